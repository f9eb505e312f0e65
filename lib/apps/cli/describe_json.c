/* `drivegraph describe --json`. */
#include "apps/cli/reference.h"

#include <math.h>

#include "apps/common/fields.h"
#include "apps/common/text.h"

typedef struct describer {
    cli_pool *pool;
    const dg_vehicle *vehicle; /* NULL for types */
} describer;

static json_t *element(const describer *d, const dg_field_info *info, const double *numbers,
                       size_t width)
{
    if (info->type == DG_BOOL)
        return json_boolean(*numbers != 0);
    if (info->type == DG_ENUM)
        return cli_json_text(d->pool, info->choices[(size_t)*numbers]);
    if (info->type == DG_INTEGER)
        return json_integer((json_int_t)*numbers);
    if (width == 1 || isnan(*numbers))
        return cli_json_number(*numbers);
    json_t *list = json_array();
    for (size_t i = 0; i < width; i++)
        json_array_append_new(list, cli_json_number(numbers[i]));
    return list;
}

/* As a scene has it: its first row has no corner. */
static json_t *map_of(const double *numbers, size_t count)
{
    json_t *rows = json_array(), *row = NULL;
    for (size_t i = 1; i < count; i++) {
        if (!row || i % ((size_t)numbers[0] + 1) == 0)
            json_array_append_new(rows, row = json_array());
        json_array_append_new(row, cli_json_number(numbers[i]));
    }
    return rows;
}

static json_t *value_of(const describer *d, const dg_field *field)
{
    const dg_field_info *info = dg_field_describe(field);
    size_t count = 0;
    if (!d->vehicle || info->role == DG_PORT)
        return json_null();
    if (info->type == DG_STRING)
        return cli_json_text(d->pool, cli_text_of(d->pool, d->vehicle, field));
    const double *numbers = cli_numbers_of(d->pool, d->vehicle, field, &count);
    if (info->type == DG_MAP)
        return map_of(numbers, count);

    const size_t width = info->type == DG_TRANSFORM ? 7
                         : info->type == DG_VECTOR  ? 3
                         : info->type == DG_TABLE   ? 2
                                                    : 1;
    if (!info->array && info->type != DG_LIST && info->type != DG_TABLE)
        return element(d, info, numbers, width);
    json_t *list = json_array();
    for (size_t i = 0; i < count; i += width)
        json_array_append_new(list, element(d, info, numbers + i, width));
    return list;
}

static void add_targets(const describer *d, json_t *object, const dg_field *field)
{
    json_t *targets = json_array();
    const dg_field *target;
    for (size_t i = 0; (target = dg_field_target(field, i, NULL)); i++)
        json_array_append_new(targets, json_string(dg_field_describe(target)->path));
    json_object_set_new(object, "targets", targets);
    if (cli_is_mixed(d->pool, d->vehicle, field))
        json_object_set_new(object, "mixed", json_true());
}

static void add_flag(json_t *object, const char *name, bool set)
{
    if (set)
        json_object_set_new(object, name, json_true());
}

static json_t *describe_field(const describer *d, const dg_field *field)
{
    const dg_field_info *info = dg_field_describe(field);
    json_t *object = json_pack(
        "{ss ss ss so so so so so so so}", "name", info->name, "role", dg_role_name(info->role),
        "type", dg_type_name(info->type), "unit", cli_json_text(d->pool, info->unit), "value",
        value_of(d, field), "min", cli_json_number(info->min), "max", cli_json_number(info->max),
        "doc", cli_json_text(d->pool, info->doc), "label", cli_json_text(d->pool, info->label),
        "default", cli_json_text(d->pool, info->default_text));
    add_flag(object, "min_excluded", info->min_excluded);
    add_flag(object, "max_excluded", info->max_excluded);
    add_flag(object, "required", info->required);
    add_flag(object, "wired", info->wired);
    add_flag(object, "sealed", info->sealed);
    add_flag(object, "array", info->array);
    if (info->choices) {
        json_t *choices = json_array();
        for (const char *const *choice = info->choices; *choice; choice++)
            json_array_append_new(choices, cli_json_text(d->pool, *choice));
        json_object_set_new(object, "choices", choices);
    }
    if (dg_field_target(field, 0, NULL) != field)
        add_targets(d, object, field);
    return object;
}

static json_t *describe_group(const describer *d, const dg_group *group)
{
    const dg_group_info *info = dg_group_describe(group);
    json_t *fields = json_array();
    CLI_ENUMERATE (field, dg_group_field, group)
        json_array_append_new(fields, describe_field(d, field));
    return json_pack("{ss ss so so so}", "name", info->path, "type", info->type, "label",
                     cli_json_text(d->pool, info->label), "doc", cli_json_text(d->pool, info->doc),
                     "fields", fields);
}

static json_t *describe_connection(const dg_connection *connection)
{
    json_t *object = json_pack("{ss ss ss}", "container", connection->container, "from",
                               dg_field_describe(connection->from)->path, "to",
                               dg_field_describe(connection->to)->path);
    add_flag(object, "delay", connection->delayed);
    return object;
}

const dg_vehicle *cli_vehicle_with(const cli_call *call, const dg_model *model, const char *preset)
{
    dg_vehicle *vehicle = NULL;
    cli_require(call, dg_vehicle_create(model, &vehicle, call->errors));
    CLI_OWN(call->pool, vehicle, dg_vehicle_destroy);
    cli_require(call, dg_vehicle_set_preset(vehicle, preset, call->errors));
    return vehicle;
}

static json_t *describe_presets(const cli_call *call, const dg_model *model)
{
    json_t *presets = json_array();
    CLI_ENUMERATE (preset, dg_model_preset, model) {
        const describer d = {call->pool, cli_vehicle_with(call, model, preset->name)};
        json_t *values = json_object();
        for (size_t i = 0; i < preset->field_count; i++)
            json_object_set_new(values, dg_field_describe(preset->fields[i])->path,
                                value_of(&d, preset->fields[i]));
        json_array_append_new(presets,
                              json_pack("{ss so so so}", "name", preset->name, "label",
                                        cli_json_text(d.pool, preset->label), "doc",
                                        cli_json_text(d.pool, preset->doc), "values", values));
    }
    return presets;
}

void cli_print_json(const cli_call *call, const dg_model *model, const dg_vehicle *vehicle,
                    const dg_group *type)
{
    const describer d = {call->pool, vehicle};
    json_t *components = json_array(), *interfaces = json_array(), *connections = json_array();
    const dg_group *group;
    const dg_connection *connection;
    for (size_t i = 0;
         (group = model ? dg_model_component(model, i) : dg_context_type(call->context, i)); i++)
        if (!type || group == type)
            json_array_append_new(components, describe_group(&d, group));
    for (size_t i = 0; (group = dg_model_interface(model, i)); i++)
        json_array_append_new(interfaces, describe_group(&d, group));
    for (size_t i = 0; (connection = dg_model_connection(model, i)); i++)
        json_array_append_new(connections, describe_connection(connection));

    json_t *root = json_pack("{so so so}", "components", components, "interfaces", interfaces,
                             "connections", connections);
    if (model) {
        json_object_set_new(root, "presets", describe_presets(call, model));
        add_flag(root, "sealed", dg_model_describe(model)->sealed);
    }
    cli_dump_json(call->pool, root, 15);
}
