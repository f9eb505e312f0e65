/* modelDescription.xml: all that an importer knows of the FMU. */
#include <math.h>

#include "apps/fmi/export.h"
#include "apps/fmi/manifest.h"
#include "base/map.h"
#include "base/number.h"
#include "base/units.h"
#include "formats/xml/writer.h"

typedef struct writer {
    const fmu_export *export;
    dg_pool *pool;
    FILE *xml;
} writer;

/* A script's texts may be any bytes, and XML takes only UTF-8 without control characters. */
static void put_attribute(const writer *w, const char *name, const char *value)
{
    fprintf(w->xml, " %s=\"", name);
    for (const char *c = cli_utf8(w->pool, value); *c; c++) {
        const size_t forbidden = dg_xml_forbidden(c);
        if (strchr("&<>\"\t\r\n", *c))
            fprintf(w->xml, "&#%d;", *c);
        else
            fputc(forbidden ? ' ' : *c, w->xml);
        c += forbidden ? forbidden - 1 : 0;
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
        fprintf(w->xml, " %s=\"%s\"", name, dg_exact(value).text);
    else if (type == FMU_BOOLEAN)
        fprintf(w->xml, " %s=\"%s\"", name, value != 0 ? "true" : "false");
    else
        fprintf(w->xml, " %s=\"%d\"", name, fmu_to_integer(value));
}

static void put_opening(const writer *w)
{
    const fmu_export *export = w->export;
    const dg_model_info *model = dg_model_describe(dg_scene_entrant(export->scene, 0)->model);
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<fmiModelDescription fmiVersion=\"2.0\"",
          w->xml);
    put_attribute(w, "modelName", model->name);
    put_attribute(w, "guid", export->guid);
    put_unless_empty(w, "description", model->doc && *model->doc ? model->doc : model->label);
    fprintf(
        w->xml,
        "\n    generationTool=\"drivegraph %s\" variableNamingConvention=\"structured\">\n"
        "  <CoSimulation modelIdentifier=\"%s\" canHandleVariableCommunicationStepSize=\"true\"\n"
        "    canNotUseMemoryManagementFunctions=\"true\" canGetAndSetFMUstate=\"true\"\n"
        "    canSerializeFMUstate=\"true\"/>\n",
        dg_version(), export->identifier);
}

static void put_unit(const writer *w, const char *name)
{
    static const char *const bases[DG_DIMENSIONS] = {[DG_MASS] = "kg",
                                                     [DG_LENGTH] = "m",
                                                     [DG_TIME] = "s",
                                                     [DG_ANGLE] = "rad",
                                                     [DG_CURRENT] = "A"};
    dg_unit unit;
    dg_unit_parse(name, &unit, NULL);
    fputs("    <Unit", w->xml);
    put_attribute(w, "name", name);
    fputs("><BaseUnit", w->xml);
    for (int i = 0; i < DG_DIMENSIONS; i++)
        if (unit.power[i])
            put_number(w, bases[i], FMU_INTEGER, unit.power[i]);
    if (unit.scale != 1)
        put_number(w, "factor", FMU_REAL, unit.scale);
    fputs("/></Unit>\n", w->xml);
}

/* The schema allows no empty list, here or below. */
static void put_units(const writer *w)
{
    dg_map seen = {0};
    DG_EACH (fmu_variable, variable, w->export->variables.all) {
        if (variable->type != FMU_REAL || !*variable->unit || dg_map_get(&seen, variable->unit))
            continue;
        fputs(seen.count ? "" : "  <UnitDefinitions>\n", w->xml);
        dg_map_put(w->pool, &seen, variable->unit, variable);
        put_unit(w, variable->unit);
    }
    fputs(seen.count ? "  </UnitDefinitions>\n" : "", w->xml);
}

/* A type may not share a variable's name. */
static const char *type_name_of(const writer *w, const fmu_variable *variable)
{
    return dg_format(w->pool, "%s.choices", variable->info->path);
}

static void put_types(const writer *w)
{
    bool any = false;
    DG_EACH (const fmu_variable, variable, w->export->variables.all) {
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
    const dg_scene_info *scene = dg_scene_describe(w->export->scene);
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
    const fmu_variables *variables = &w->export->variables;
    const bool is_set = variable->role != DG_OUTPUT;
    fprintf(w->xml, "      <%s", fmu_type_names[variable->type]);
    if (variable->type == FMU_ENUMERATION)
        put_attribute(w, "declaredType", type_name_of(w, variable));
    if (variable->type == FMU_REAL)
        put_unless_empty(w, "unit", variable->unit);
    if (is_set && variable->type <= FMU_INTEGER && variable->info->type != DG_TRANSFORM)
        put_limits(w, variable);
    if (is_set && variable->type == FMU_STRING)
        put_attribute(
            w, "start",
            fmu_setting_of(w->export, cli_text_of(w->pool, variables->vehicle, variable->field)));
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
               ? dg_format(w->pool, "%s%s[%s]", doc, *doc ? " " : "", info->unit)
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
            "    <ScalarVariable name=\"%s\" valueReference=\"%zu\" causality=\"%s\" "
            "variability=\"%s\"",
            variable->name, reference, causalities[variable->role], variability);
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
    DG_EACH (const fmu_variable, variable, w->export->variables.all) {
        if (variable->role != DG_OUTPUT)
            continue;
        if (!any)
            fprintf(w->xml, "    <%s>\n", list);
        any = true;
        fprintf(w->xml, "      <Unknown index=\"%td\"%s/>\n",
                variable - w->export->variables.all.items + 1,
                while_running && follows_steps_alone(variable) ? " dependencies=\"\"" : "");
    }
    if (any)
        fprintf(w->xml, "    </%s>\n", list);
}

void fmu_describe(fmu_export *export)
{
    fmu_draft *draft = fmu_draft_begin(export->pool);
    const writer w = {export, export->pool, draft->stream};
    put_opening(&w);
    put_units(&w);
    put_types(&w);
    put_experiment(&w);
    fputs("  <ModelVariables>\n", w.xml);
    for (size_t i = 0; i < export->variables.all.count; i++)
        put_variable(&w, &export->variables.all.items[i], i);
    fputs("  </ModelVariables>\n  <ModelStructure>\n", w.xml);
    put_outputs(&w, "Outputs", true);
    put_outputs(&w, "InitialUnknowns", false);
    fputs("  </ModelStructure>\n</fmiModelDescription>\n", w.xml);
    *DG_PUSH(w.pool, export->entries) = fmu_draft_end(w.pool, draft, "modelDescription.xml");
}
