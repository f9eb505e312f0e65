/* Which numbers a scene logs, and reading them. */
#include "scene/readings.h"
#include "scene/sections.h"

static const char *const PARTS[] = {"x", "y", "z", "roll", "pitch", "yaw"};

static size_t part_count(dg_type type)
{
    return type == DG_TRANSFORM ? 6 : type == DG_VECTOR ? 3 : dg_is_scalar(type);
}

/* A field's columns stand together. False if it has no fixed set of numbers. */
static bool add_field(dg_scene_reader *r, size_t entrant, const dg_field *field)
{
    dg_pool *pool = r->pool;
    dg_scene *scene = r->scene;
    const dg_field_info *info = &field->info;
    const char *path = info->path;
    if (scene->fleet.count > 1)
        path = dg_format(pool, "%s/%s", scene->fleet.items[entrant].entrant.id, path);
    for (size_t element = 0; element < info->length && !dg_map_get(&r->logged, path); element++) {
        const char *name = info->array ? dg_format(pool, "%s.%zu", path, element + 1) : path;
        for (size_t part = 0; part < part_count(info->type); part++)
            *DG_PUSH(pool, scene->columns) = (dg_column){
                dg_is_scalar(info->type) ? name : dg_format(pool, "%s.%s", name, PARTS[part]),
                part < 3 ? info->unit : "rad", field, entrant};
    }
    dg_map_put(pool, &r->logged, path, r);
    return part_count(info->type) > 0;
}

/* A path need only exist in one vehicle of the fleet. */
static void add_path(dg_scene_reader *r, const char *path, dg_where where)
{
    const dg_actor *tried = NULL;
    const char *slash = strchr(path, '/'), *own = slash ? slash + 1 : path;
    const char *id = dg_copy_part(r->pool, path, strcspn(path, "/"));
    bool added = false;
    dg_spend(r->pool, where, DG_SCAN_COST(r->scene->fleet));
    DG_EACH (dg_actor, actor, r->scene->fleet) {
        if (slash && !dg_same(id, actor->entrant.id))
            continue;
        dg_fields fields = {0};
        dg_lookup lookup = {.pool = r->pool, .scope = actor->entrant.model->root, .where = where};
        dg_resolve(&lookup, own, &fields);
        DG_EACH (dg_field *, field, fields)
            added |= add_field(r, (size_t)(actor - r->scene->fleet.items), *field);
        tried = tried ? tried : actor;
    }
    if (added)
        return;
    if (!tried) {
        dg_refuse_id(r, path, where);
        return;
    }
    dg_fields fields = {0};
    dg_lookup lookup = dg_lookup_in(r, tried->entrant.model, where);
    if (dg_resolve(&lookup, own, &fields))
        dg_report(r->errors, where, "%s is %s, which cannot be logged", fields.items[0]->info.path,
                  dg_field_kind(r->pool, fields.items[0]));
}

static void add_readings(dg_scene_reader *r, const char *path, dg_where where)
{
    const dg_readings found = dg_find_readings(r, path, where);
    DG_EACH (dg_column, column, found) {
        if (!dg_map_get(&r->logged, column->name))
            *DG_PUSH(r->pool, r->scene->columns) = *column;
        dg_map_put(r->pool, &r->logged, column->name, r);
    }
}

static void add_paths(dg_scene_reader *r, const char *paths, dg_where where)
{
    const dg_words words = dg_split(r->pool, paths, "," DG_SPACE);
    DG_EACH (const char *, path, words)
        (dg_names_reading(r, *path) ? add_readings : add_path)(r, *path, where);
}

static void add_outputs(dg_scene_reader *r, size_t entrant, const dg_group *group)
{
    DG_EACH (dg_field *, field, group->fields)
        if ((*field)->info.role == DG_OUTPUT && dg_is_scalar((*field)->info.type))
            add_field(r, entrant, *field);
}

/* Where the vehicle is and what its interfaces show; for a bench without any, every output. */
static void add_defaults(dg_scene_reader *r, size_t entrant)
{
    static const char *const motion[] = {"x", "y", "yaw", "speed"};
    const dg_model *model = r->scene->fleet.items[entrant].entrant.model;
    const size_t before = r->scene->columns.count;
    for (size_t i = 0; model->chassis && i < DG_COUNT(motion); i++)
        add_field(r, entrant, dg_group_find(&model->chassis->group, motion[i]));
    DG_EACH (const dg_group *, interface, model->interfaces)
        if (!strchr((*interface)->info.path, '.'))
            add_outputs(r, entrant, *interface);
    if (r->scene->columns.count == before)
        DG_EACH (dg_part *, part, model->parts)
            add_outputs(r, entrant, &(*part)->group);
}

void dg_read_log(dg_scene_reader *r, const dg_yaml *log)
{
    if (!r->scene->fleet.count || r->lost_vehicle)
        return;
    if (r->def.log)
        add_paths(r, r->def.log, DG_NOWHERE);
    else if (!log)
        for (size_t i = 0; i < r->scene->fleet.count; i++)
            add_defaults(r, i);
    else if (log->kind == DG_SCALAR)
        add_paths(r, log->text, log->where);
    else if (dg_yaml_expect(&r->reader, log, DG_SEQUENCE, "log"))
        DG_EACH (dg_yaml_item, item, log->items)
            if (dg_yaml_expect(&r->reader, item->value, DG_SCALAR, "log"))
                add_paths(r, item->value->text, item->where);
    if (!r->def.log && !log && dg_world_rope(r->world, 0))
        add_readings(r, "tension", DG_NOWHERE);
    const size_t count = r->scene->info.column_count = r->scene->columns.count;
    r->scene->row = DG_NEW(r->pool, double, count + count / 6); /* see dg_scene_row */
}

/* In place: seven numbers each, with a quaternion, become six. */
static void convert_transforms(double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const double *from = numbers + 7 * i;
        const dg_axes axes = dg_axes_of((dg_quat){from[3], from[4], from[5], from[6]});
        dg_store(numbers + 6 * i, dg_load(from));
        dg_store(numbers + 6 * i + 3, dg_angles_of(&axes));
    }
}

/* Each field is read straight into the row, which has room for a transform's seventh number. */
const double *dg_scene_row(dg_scene *scene)
{
    if (!scene)
        return NULL;
    for (size_t i = 0; i < scene->columns.count;) {
        const dg_column *column = &scene->columns.items[i];
        const dg_field_info *info = &column->field->info;
        const dg_vehicle *vehicle = scene->vehicles.items[column->entrant];
        if (dg_is_scalar(info->type) && !info->array) {
            scene->row[i++] = dg_is_reading_field(column->field)
                                  ? dg_read_reading(scene->world, column->field)
                                  : dg_read_number(vehicle, column->field);
            continue;
        }
        dg_get_numbers(vehicle, column->field, &scene->row[i], dg_field_width(column->field), NULL);
        if (info->type == DG_TRANSFORM)
            convert_transforms(&scene->row[i], info->length);
        i += part_count(info->type) * info->length;
        DG_ASSERT(i <= scene->columns.count);
    }
    return scene->row;
}

const dg_column *dg_scene_column(const dg_scene *scene, size_t index)
{
    return scene && index < scene->columns.count ? &scene->columns.items[index] : NULL;
}
