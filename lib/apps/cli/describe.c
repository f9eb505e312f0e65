/* `drivegraph describe`: a graph's or a type's fields, for people. */
#include "apps/cli/reference.h"
#include "apps/common/command.h"
#include "apps/common/fields.h"
#include "apps/common/text.h"

#define MAX_VALUE_WIDTH 30

static const char *with_unit(cli_pool *pool, const char *value, const char *unit)
{
    const bool cut = strlen(value) > MAX_VALUE_WIDTH;
    return cli_format(pool, "%.*s%s%s%s", cut ? MAX_VALUE_WIDTH - 4 : MAX_VALUE_WIDTH, value,
                      cut ? " ..." : "", *value && *unit ? " " : "", unit);
}

/* The value in a vehicle, or without one, the default. */
static const char *show_value(cli_pool *pool, const dg_vehicle *vehicle, const dg_field *field)
{
    const dg_field_info *info = dg_field_describe(field);
    const char *unit = (info->type == DG_TABLE || info->type == DG_MAP) && *info->unit
                           ? cli_format(pool, "[%s]", info->unit)
                           : info->unit;
    if (info->role == DG_PORT || info->role == DG_OUTPUT)
        return unit;
    if (info->wired || (!vehicle && info->required))
        return with_unit(pool, info->wired ? "(wired)" : "(required)", unit);
    const char *text = vehicle ? cli_text_of(pool, vehicle, field) : info->default_text;
    const bool mixed = vehicle && cli_is_mixed(pool, vehicle, field);
    return cli_format(pool, "%s%s%s", with_unit(pool, text, g_str_equal(text, "none") ? "" : unit),
                      mixed ? " (mixed)" : "", info->sealed ? " (sealed)" : "");
}

static int wider(int width, const char *text)
{
    return (int)strlen(text) > width ? (int)strlen(text) : width;
}

static void print_fields(cli_pool *pool, const dg_vehicle *vehicle, const dg_group *group)
{
    int name_width = 0, value_width = 0;
    CLI_ENUMERATE (field, dg_group_field, group) {
        name_width = wider(name_width, dg_field_describe(field)->name);
        value_width = wider(value_width, show_value(pool, vehicle, field));
    }
    CLI_ENUMERATE (field, dg_group_field, group) {
        const dg_field_info *info = dg_field_describe(field);
        const char *range = cli_range(pool, field);
        const char *type =
            cli_format(pool, "%s%s", dg_type_name(info->type), info->array ? "[]" : "");
        cli_print(stdout, "  %-*s  %-9s  %-9s  %-*s  %s%s%s%s\n", name_width, info->name,
                  dg_role_name(info->role), type, value_width, show_value(pool, vehicle, field),
                  info->doc, *range ? " (" : "", range, *range ? ")" : "");
    }
}

static void print_group(cli_pool *pool, const dg_vehicle *vehicle, const dg_group *group)
{
    const dg_group_info *info = dg_group_describe(group);
    const bool labelled = !g_str_equal(
        info->label, strrchr(info->path, '.') ? strrchr(info->path, '.') + 1 : info->path);
    cli_print(stdout, "\n%s %s%s%s\n", info->type, info->path, labelled ? ": " : "",
              labelled ? info->label : "");
    if (*info->doc)
        cli_print(stdout, "  %s\n", info->doc);
    print_fields(pool, vehicle, group);
}

static void print_presets(const cli_call *call, const dg_model *model, bool all)
{
    if (dg_model_preset(model, 0))
        printf("\npresets (--set preset=NAME chooses one)\n");
    CLI_ENUMERATE (preset, dg_model_preset, model) {
        cli_print(stdout, "  %-26s %s\n", preset->name, *preset->doc ? preset->doc : preset->label);
        const dg_vehicle *vehicle = all ? cli_vehicle_with(call, model, preset->name) : NULL;
        for (size_t i = 0; all && i < preset->field_count; i++)
            cli_print(stdout, "    %s = %s\n", dg_field_describe(preset->fields[i])->path,
                      show_value(call->pool, vehicle, preset->fields[i]));
    }
}

/* Interfaces are what an integrator needs; a graph without any shows its components in full. */
static void print_model(const cli_call *call, const dg_model *model, const dg_vehicle *vehicle)
{
    const dg_model_info *info = dg_model_describe(model);
    const bool all = cli_value(call, "--all") || !dg_model_interface(model, 0);
    cli_print(stdout, "%s%s%s\n", info->label, *info->doc ? ": " : "", info->doc);
    if (info->sealed)
        printf("It is sealed: only its interfaces can be written.\n");
    CLI_ENUMERATE (group, dg_model_interface, model)
        if (all || !strchr(dg_group_describe(group)->path, '.'))
            print_group(call->pool, vehicle, group);
    print_presets(call, model, all);
    if (!all)
        printf("\ncomponents (--all lists their fields)\n");
    CLI_ENUMERATE (group, dg_model_component, model) {
        if (all)
            print_group(call->pool, vehicle, group);
        else
            printf("  %-26s %s\n", dg_group_describe(group)->path, dg_group_describe(group)->type);
    }
}

static int describe_graph(const cli_call *call)
{
    dg_model *model = NULL;
    const dg_status status = dg_model_load(call->context, call->operand, &model, call->errors);
    if (!CLI_OWN(call->pool, model, dg_model_destroy))
        return cli_report(call, status);
    const dg_vehicle *vehicle = cli_vehicle_with(call, model, "none");
    if (cli_value(call, "--json"))
        cli_print_json(call, model, vehicle, NULL);
    else
        print_model(call, model, vehicle);
    return EXIT_OK;
}

static int describe_type(const cli_call *call, const dg_group *type)
{
    if (cli_value(call, "--json")) {
        cli_print_json(call, NULL, NULL, type);
        return EXIT_OK;
    }
    printf("<%s>: %s\n\n", dg_group_describe(type)->type, dg_group_describe(type)->doc);
    print_fields(call->pool, NULL, type);
    return EXIT_OK;
}

static int list_types(const cli_call *call)
{
    if (cli_value(call, "--markdown"))
        cli_print_markdown(call);
    else if (cli_value(call, "--json"))
        cli_print_json(call, NULL, NULL, NULL);
    else
        CLI_ENUMERATE (type, dg_context_type, call->context) {
            const dg_group_info *info = dg_group_describe(type);
            printf("%-18s%.*s\n", info->type, (int)strcspn(info->doc, "."), info->doc);
        }
    return EXIT_OK;
}

static int describe(cli_call *call)
{
    if (!call->operand)
        return list_types(call);
    if (cli_value(call, "--markdown"))
        return cli_complain(EXIT_BAD_INPUT, "--markdown describes every type, and takes no name");
    GArray *known = CLI_ARRAY(call->pool, const char *);
    CLI_ENUMERATE (type, dg_context_type, call->context) {
        if (g_str_equal(dg_group_describe(type)->type, call->operand))
            return describe_type(call, type);
        g_array_append_val(known, dg_group_describe(type)->type);
    }
    const int exit_status = describe_graph(call);
    if (exit_status == EXIT_BAD_INPUT && cli_is_name(call->operand))
        cli_complain(0, "nor is '%s' a component type%s", call->operand,
                     cli_hint(call->pool, call->operand, known));
    return exit_status;
}

const cli_command cli_describe = {
    .name = "describe",
    .operand = "[GRAPH|TYPE]",
    .summary = "Lists the fields of a graph or a component type",
    .options =
        (const cli_option[]){
            {"--all", NULL, "Lists every component's fields, not only the interfaces'", NULL},
            {"--json", NULL, "Prints everything as JSON", NULL},
            {"--markdown", NULL, "Prints the reference to all component types", NULL},
            {0}},
    .examples = "  drivegraph describe awd_8x8.xml\n"
                "  drivegraph describe wheel\n"
                "  drivegraph describe\n",
    .run = describe};
