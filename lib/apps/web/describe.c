#include "apps/web/describe.h"

#include "apps/web/solids.h"

/* The fields of components that the page draws them by. */
/* clang-format off */
static const char *const DRAWN[] = {
    "size", "size_center", "center_of_mass", "mass", "inertia", "position", /* bodies */
    "radius", "width", "rest_transform",                                    /* wheels */
    "anchor", "axis", "min", "max", "foot", "eye", "area_a", "area_b",      /* joints and rams */
    "pose", "sprocket", "idler", "road_wheels", "sprocket_radius",          /* tracks */
    "idler_radius", "road_wheel_radius", "thickness",
    "mode", "gear_ratios", NULL};
/* clang-format on */

typedef struct describer {
    cli_pool *pool;
    const dg_vehicle *vehicle;
    const dg_vehicle *untuned; /* with the graph's own values */
} describer;

static json_t *numbers_of(const describer *d, const dg_field *field)
{
    size_t count = 0;
    const double *numbers = cli_numbers_of(d->pool, d->vehicle, field, &count);
    return web_numbers(numbers, count);
}

static json_t *describe_component(const describer *d, const dg_group *group)
{
    const dg_group_info *info = dg_group_describe(group);
    json_t *values = json_object();
    CLI_ENUMERATE (field, dg_group_field, group)
        if (g_strv_contains(DRAWN, dg_field_describe(field)->name))
            json_object_set_new(values, dg_field_describe(field)->name, numbers_of(d, field));
    return json_pack("{ss ss so}", "path", info->path, "type", info->type, "values", values);
}

static json_t *describe_value(const describer *d, const dg_field *field)
{
    return json_pack("{sb so so}", "mixed", cli_is_mixed(d->pool, d->vehicle, field), "numbers",
                     numbers_of(d, field), "text",
                     cli_json_text(d->pool, cli_text_of(d->pool, d->vehicle, field)));
}

static json_t *describe_field(const describer *d, const dg_field *field)
{
    const dg_field_info *info = dg_field_describe(field);
    json_t *choices = json_array();
    for (const char *const *choice = info->choices; choice && *choice; choice++)
        json_array_append_new(choices, cli_json_text(d->pool, *choice));
    json_t *described =
        json_pack("{ss so so so ss ss so so so sb sb so}", "path", info->path, "label",
                  cli_json_text(d->pool, info->label), "doc", cli_json_text(d->pool, info->doc),
                  "unit", cli_json_text(d->pool, info->unit), "role", dg_role_name(info->role),
                  "type", dg_type_name(info->type), "min", cli_json_number(info->min), "max",
                  cli_json_number(info->max), "choices", choices, "locked",
                  info->wired || info->sealed, "array", info->array, "untuned",
                  cli_json_text(d->pool, cli_text_of(d->pool, d->untuned, field)));
    json_object_update(described, web_keep(d->pool, describe_value(d, field)));
    return described;
}

json_t *web_describe_values(cli_pool *pool, const dg_entrant *entrant)
{
    const describer d = {pool, entrant->vehicle, NULL};
    json_t *values = json_object();
    CLI_ENUMERATE (group, dg_model_interface, entrant->model)
        CLI_ENUMERATE (field, dg_group_field, group)
            if (dg_field_describe(field)->role != DG_PORT)
                json_object_set_new(values, dg_field_describe(field)->path,
                                    describe_value(&d, field));
    return values;
}

static json_t *describe_interface(const describer *d, const dg_group *group)
{
    const dg_group_info *info = dg_group_describe(group);
    json_t *fields = json_array();
    CLI_ENUMERATE (field, dg_group_field, group)
        if (dg_field_describe(field)->role != DG_PORT)
            json_array_append_new(fields, describe_field(d, field));
    return json_pack("{ss so so so}", "path", info->path, "label",
                     cli_json_text(d->pool, info->label), "doc", cli_json_text(d->pool, info->doc),
                     "fields", fields);
}

/* The pairs of ports of one type that are joined. */
static json_t *describe_links(const dg_model *model, dg_type type)
{
    json_t *links = json_array();
    CLI_ENUMERATE (link, dg_model_connection, model)
        if (dg_field_describe(link->from)->type == type)
            json_array_append_new(links, json_pack("[ss]", dg_field_describe(link->from)->path,
                                                   dg_field_describe(link->to)->path));
    return links;
}

const char *web_tuning_of(cli_pool *pool, const dg_vehicle *vehicle, const char *presets,
                          dg_errors *errors)
{
    size_t length = 0;
    if (dg_vehicle_get_tuning_after(vehicle, presets, NULL, 0, &length, errors) != DG_OK)
        return NULL;
    char *text = CLI_NEW(pool, char, length + 1);
    if (dg_vehicle_get_tuning_after(vehicle, presets, text, length + 1, NULL, NULL) != DG_OK)
        cli_out_of_memory();
    return text;
}

static json_t *describe_presets(cli_pool *pool, const dg_model *model)
{
    json_t *presets = json_array();
    CLI_ENUMERATE (preset, dg_model_preset, model)
        json_array_append_new(presets, json_pack("{ss so so}", "name", preset->name, "label",
                                                 cli_json_text(pool, preset->label), "doc",
                                                 cli_json_text(pool, preset->doc)));
    return presets;
}

static json_t *describe_vehicle(const dg_entrant *entrant)
{
    const dg_model *model = entrant->model;
    g_autoptr(cli_pool) scratch = cli_pool_new();
    g_autoptr(dg_vehicle) untuned = NULL;
    if (dg_vehicle_create(model, &untuned, NULL) != DG_OK)
        cli_out_of_memory();

    const describer d = {scratch, entrant->vehicle, untuned};
    json_t *components = json_array(), *interfaces = json_array();
    CLI_ENUMERATE (group, dg_model_component, model)
        json_array_append_new(components, describe_component(&d, group));
    CLI_ENUMERATE (group, dg_model_interface, model)
        json_array_append_new(interfaces, describe_interface(&d, group));
    return json_pack(
        "{so so so so so so so so so so}", "id", cli_json_text(scratch, entrant->id), "label",
        cli_json_text(scratch, dg_model_describe(model)->label), "components", components,
        "interfaces", interfaces, "shafts", describe_links(model, DG_SHAFT), "lines",
        describe_links(model, DG_FLUID), "mounts", describe_links(model, DG_BODY), "shapes",
        web_describe_shapes(scratch, entrant->vehicle), "presets", describe_presets(scratch, model),
        "tuning", cli_json_text(scratch, web_tuning_of(scratch, entrant->vehicle, NULL, NULL)));
}

json_t *web_describe_scene(cli_pool *pool, const web_channels *channels)
{
    const dg_scene_info *info = dg_scene_describe(channels->scene);
    json_t *vehicles = json_array(), *list = json_array();
    for (size_t i = 0; web_entrant(channels->scene, i); i++)
        json_array_append_new(vehicles, describe_vehicle(web_entrant(channels->scene, i)));
    CLI_EACH (web_channel, channel, channels->list)
        json_array_append_new(list, json_pack("{so so sI sb sb}", "name",
                                              cli_json_text(pool, channel->name), "unit",
                                              cli_json_text(pool, channel->unit), "vehicle",
                                              (json_int_t)channel->vehicle, "logged",
                                              channel->logged, "discrete", channel->discrete));
    return json_pack("{so sf sI so so so}", "label", cli_json_text(pool, info->label), "rate",
                     info->rate, "fleetSize", (json_int_t)info->vehicle_count, "vehicles", vehicles,
                     "world", web_describe_world(pool, channels->scene), "channels", list);
}
