#include "apps/fmi/description.h"

#include <math.h>

#include "apps/common/fields.h"
#include "apps/common/text.h"

typedef fmu_description writer;

/* A script's texts may be any bytes, and XML takes only UTF-8 without control characters. */
static void put_attribute(const writer *w, const char *name, const char *value)
{
    fprintf(w->xml, " %s=\"", name);
    for (const char *c = cli_utf8(w->pool, value); *c; c = g_utf8_next_char(c)) {
        const gunichar code = g_utf8_get_char(c);
        if (strchr("&<>\"\t\r\n", *c))
            fprintf(w->xml, "&#%d;", *c);
        else if (code < ' ' || code == 0xfffe || code == 0xffff)
            fputc(' ', w->xml);
        else
            fwrite(c, 1, (size_t)(g_utf8_next_char(c) - c), w->xml);
    }
    fputc('"', w->xml);
}

static void put_unless_empty(const writer *w, const char *name, const char *value)
{
    if (value && *value)
        put_attribute(w, name, value);
}

static void put_number(const writer *w, const char *name, fmu_type type, double value)
{
    if (type == FMU_REAL)
        fprintf(w->xml, " %s=\"%s\"", name, cli_number(value).text);
    else if (type == FMU_BOOLEAN)
        fprintf(w->xml, " %s=\"%s\"", name, value != 0 ? "true" : "false");
    else
        fprintf(w->xml, " %s=\"%d\"", name, fmu_to_integer(value));
}

static void put_opening(const writer *w)
{
    const dg_model_info *model = dg_model_describe(dg_scene_entrant(w->scene, 0)->model);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<fmiModelDescription fmiVersion=\"2.0\"",
          w->xml);
    put_attribute(w, "modelName", model->name);
    put_attribute(w, "guid", w->guid);
    put_unless_empty(w, "description", model->doc && *model->doc ? model->doc : model->label);
    fprintf(
        w->xml,
        "\n    generationTool=\"drivegraph %s\" variableNamingConvention=\"structured\">\n"
        "  <CoSimulation modelIdentifier=\"%s\" canHandleVariableCommunicationStepSize=\"true\"\n"
        "    canNotUseMemoryManagementFunctions=\"true\" canGetAndSetFMUstate=\"true\"\n"
        "    canSerializeFMUstate=\"true\"/>\n",
        dg_version(), w->identifier);
}

static void put_unit(const writer *w, const char *name)
{
    static const char *const bases[] = {"kg", "m", "s", "rad", "A"};
    dg_unit_info unit = {.size = sizeof unit, .factor = 1};
    dg_unit_describe(name, &unit, NULL);
    const int powers[] = {unit.kg, unit.m, unit.s, unit.rad, unit.A};
    fputs("    <Unit", w->xml);
    put_attribute(w, "name", name);
    fputs("><BaseUnit", w->xml);
    for (size_t i = 0; i < G_N_ELEMENTS(bases); i++)
        if (powers[i])
            put_number(w, bases[i], FMU_INTEGER, powers[i]);
    if (unit.factor != 1)
        put_number(w, "factor", FMU_REAL, unit.factor);
    fputs("/></Unit>\n", w->xml);
}

/* The schema allows no empty list, here or below. */
static void put_units(const writer *w)
{
    GHashTable *seen = cli_table(w->pool);
    FMU_EACH (variable, w->variables)
        if (variable->type == FMU_REAL && *variable->unit &&
            g_hash_table_add(seen, (char *)variable->unit)) {
            fputs(g_hash_table_size(seen) > 1 ? "" : "  <UnitDefinitions>\n", w->xml);
            put_unit(w, variable->unit);
        }
    fputs(g_hash_table_size(seen) ? "  </UnitDefinitions>\n" : "", w->xml);
}

/* A type may not share a variable's name. */
static const char *type_name_of(const writer *w, const fmu_variable *variable)
{
    return cli_format(w->pool, "%s.choices", variable->info->path);
}

static void put_types(const writer *w)
{
    bool any = false;
    FMU_EACH (variable, w->variables) {
        if (variable->type != FMU_ENUMERATION || variable->first)
            continue;
        fputs(any ? "    <SimpleType" : "  <TypeDefinitions>\n    <SimpleType", w->xml);
        any = true;
        put_attribute(w, "name", type_name_of(w, variable));
        fputs(">\n      <Enumeration>\n", w->xml);
        for (int i = 0; variable->info->choices[i]; i++) {
            fputs("        <Item", w->xml);
            put_attribute(w, "name", variable->info->choices[i]);
            fprintf(w->xml, " value=\"%d\"/>\n", i);
        }
        fputs("      </Enumeration>\n    </SimpleType>\n", w->xml);
    }
    fputs(any ? "  </TypeDefinitions>\n" : "", w->xml);
}

static void put_experiment(const writer *w)
{
    const dg_scene_info *scene = dg_scene_describe(w->scene);
    fputs("  <LogCategories>\n"
          "    <Category name=\"" FMU_LOG_ERROR "\" description=\"Why a call failed\"/>\n"
          "    <Category name=\"" FMU_LOG_WARNING "\" description=\"Inputs that were limited\"/>\n"
          "    <Category name=\"" FMU_LOG_SCRIPTS "\" description=\"What scripts print\"/>\n"
          "  </LogCategories>\n"
          "  <DefaultExperiment startTime=\"0\"",
          w->xml);
    put_number(w, "stopTime", FMU_REAL, scene->duration);
    put_number(w, "stepSize", FMU_REAL, 1 / scene->rate);
    fputs("/>\n", w->xml);
}

/* FMI's limits are inclusive, and an Integer's are whole. */
static void put_limits(const writer *w, const fmu_variable *variable)
{
    const dg_field_info *info = variable->info;
    const bool is_whole = variable->type == FMU_INTEGER;
    const double least = info->min_excluded ? floor(info->min) + 1 : ceil(info->min);
    const double most = info->max_excluded ? ceil(info->max) - 1 : floor(info->max);
    if (isfinite(info->min))
        put_number(w, "min", variable->type, is_whole ? least : info->min);
    if (isfinite(info->max))
        put_number(w, "max", variable->type, is_whole ? most : info->max);
}

static void put_type(const writer *w, const fmu_variable *variable)
{
    const fmu_variables *variables = &w->variables;
    const bool is_set = variable->role != DG_OUTPUT;
    fprintf(w->xml, "      <%s", fmu_type_names[variable->type]);
    if (variable->type == FMU_ENUMERATION)
        put_attribute(w, "declaredType", type_name_of(w, variable));
    if (variable->type == FMU_REAL)
        put_unless_empty(w, "unit", variable->unit);
    if (is_set && variable->type <= FMU_INTEGER && variable->info->type != DG_TRANSFORM)
        put_limits(w, variable);
    if (is_set && variable->type == FMU_STRING)
        put_attribute(w, "start", cli_text_of(w->pool, variables->vehicle, variable->field));
    else if (is_set)
        put_number(w, "start", variable->type, fmu_get_number(variables, variable));
    fputs("/>\n", w->xml);
}

/* A string has no unit of its own, so its description says what its numbers are in. */
static const char *describe(const writer *w, const fmu_variable *variable)
{
    const dg_field_info *info = variable->info;
    const char *doc = info->doc && *info->doc ? info->doc : info->label ? info->label : "";
    return variable->type == FMU_STRING && *info->unit
               ? cli_format(w->pool, "%s%s[%s]", doc, *doc ? " " : "", info->unit)
               : doc;
}

static void put_variable(const writer *w, const fmu_variable *variable, size_t reference)
{
    static const char *const causalities[] = {[DG_INPUT] = "input",
                                              [DG_PARAMETER] = "parameter",
                                              [DG_CONSTANT] = "parameter",
                                              [DG_OUTPUT] = "output"};
    const char *variability = variable->role == DG_PARAMETER  ? "tunable"
                              : variable->role == DG_CONSTANT ? "fixed"
                              : variable->type == FMU_REAL    ? "continuous"
                                                              : "discrete";
    fprintf(w->xml,
            "    <ScalarVariable name=\"%s%s\" valueReference=\"%zu\" causality=\"%s\" "
            "variability=\"%s\"",
            variable->info->path, variable->suffix, reference, causalities[variable->role],
            variability);
    put_unless_empty(w, "description", describe(w, variable));
    fputs(">\n", w->xml);
    put_type(w, variable);
    fputs("    </ScalarVariable>\n", w->xml);
}

/* A component's output, or a wired field, changes only in a step. Saying so lets an importer close
 * a loop around the FMU. Any other field may read back what was just set. */
static bool follows_steps_alone(const fmu_variable *variable)
{
    const dg_field_info *target = dg_field_describe(dg_field_target(variable->field, 0, NULL));
    return target->role == DG_OUTPUT || target->wired;
}

static void put_outputs(const writer *w, const char *list, bool while_running)
{
    bool any = false;
    FMU_EACH (variable, w->variables) {
        if (variable->role != DG_OUTPUT)
            continue;
        if (!any)
            fprintf(w->xml, "    <%s>\n", list);
        any = true;
        fprintf(w->xml, "      <Unknown index=\"%td\"%s/>\n", variable - w->variables.items + 1,
                while_running && follows_steps_alone(variable) ? " dependencies=\"\"" : "");
    }
    if (any)
        fprintf(w->xml, "    </%s>\n", list);
}

void fmu_describe(const fmu_description *w)
{
    put_opening(w);
    put_units(w);
    put_types(w);
    put_experiment(w);
    fputs("  <ModelVariables>\n", w->xml);
    for (size_t i = 0; i < w->variables.count; i++)
        put_variable(w, &w->variables.items[i], i);
    fputs("  </ModelVariables>\n  <ModelStructure>\n", w->xml);
    put_outputs(w, "Outputs", true);
    put_outputs(w, "InitialUnknowns", false);
    fputs("  </ModelStructure>\n</fmiModelDescription>\n", w->xml);
}
