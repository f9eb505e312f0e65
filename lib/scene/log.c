/* Which numbers a scene logs, and reading them. */
#include "scene/scene.h"
#include "vehicle/access.h"

static const char *const PARTS[] = {"x", "y", "z", "roll", "pitch", "yaw"};

typedef struct logger {
    dg_scene_reader *r;
    dg_map names; /* of the columns so far */
} logger;

static int part_count(dg_type type)
{
    return type == DG_TRANSFORM ? 6 : type == DG_VECTOR ? 3 : dg_is_scalar(type);
}

static void add_column(logger *l, size_t entrant, const dg_field *field, size_t element, int part)
{
    dg_pool *pool = l->r->pool;
    dg_scene *scene = l->r->scene;
    const char *name = field->info.path;
    if (scene->fleet.count > 1)
        name = dg_format(pool, "%s/%s", scene->fleet.items[entrant].entrant.id, name);
    if (field->info.array)
        name = dg_format(pool, "%s.%zu", name, element + 1);
    if (!dg_is_scalar(field->info.type))
        name = dg_format(pool, "%s.%s", name, PARTS[part]);
    if (dg_map_get(&l->names, name))
        return;
    dg_map_put(pool, &l->names, name, l);
    *DG_PUSH(pool, scene->columns) =
        (dg_log_column){{name, part < 3 ? field->info.unit : "rad", field, entrant}, element, part};
}

/* False if the field has no fixed set of numbers. */
static bool add_field(logger *l, size_t entrant, const dg_field *field)
{
    for (size_t element = 0; element < field->info.length; element++)
        for (int part = 0; part < part_count(field->info.type); part++)
            add_column(l, entrant, field, element, part);
    return part_count(field->info.type) > 0;
}

/* A path need only exist in one vehicle of the fleet. */
static void add_path(logger *l, const char *path, dg_where where)
{
    dg_scene_reader *r = l->r;
    const dg_actor *tried = NULL;
    const char *slash = strchr(path, '/'), *own = slash ? slash + 1 : path;
    dg_hint hint = {.word = dg_copy_part(r->pool, path, slash ? (size_t)(slash - path) : 0)};
    bool added = false;
    dg_spend(r->pool, where, DG_SCAN_COST(r->scene->fleet));
    DG_EACH (dg_actor, actor, r->scene->fleet) {
        if (slash && !dg_same(hint.word, actor->entrant.id))
            continue;
        dg_fields fields = {0};
        dg_lookup lookup = dg_lookup_in(r, actor, where);
        lookup.errors = NULL;
        dg_resolve(&lookup, own, &fields);
        DG_EACH (dg_field *, field, fields)
            added |= add_field(l, (size_t)(actor - r->scene->fleet.items), *field);
        tried = tried ? tried : actor;
    }
    if (added)
        return;
    if (!tried) {
        dg_spend(r->pool, where, DG_HINT_COST * r->scene->fleet.count);
        DG_EACH (dg_actor, actor, r->scene->fleet)
            dg_hint_offer(&hint, actor->entrant.id);
        dg_report(r->errors, where, "%s: no vehicle has the id '%s'%s", path, hint.word,
                  dg_hint_text(&hint));
        return;
    }
    dg_fields fields = {0};
    dg_lookup lookup = dg_lookup_in(r, tried, where);
    if (dg_resolve(&lookup, own, &fields))
        dg_report(r->errors, where, "%s is %s, which cannot be logged", fields.items[0]->info.path,
                  dg_field_kind(r->pool, fields.items[0]));
}

static void add_paths(logger *l, const char *paths, dg_where where)
{
    const dg_words words = dg_split(l->r->pool, paths, "," DG_SPACE);
    DG_EACH (const char *, path, words)
        add_path(l, *path, where);
}

static void add_outputs(logger *l, size_t entrant, const dg_group *group)
{
    DG_EACH (dg_field *, field, group->fields)
        if ((*field)->info.role == DG_OUTPUT && dg_is_scalar((*field)->info.type))
            add_field(l, entrant, *field);
}

/* Where the vehicle is and what its interfaces show; for a bench without any, every output. */
static void add_defaults(logger *l, size_t entrant)
{
    static const char *const motion[] = {"x", "y", "yaw", "speed"};
    const dg_model *model = l->r->scene->fleet.items[entrant].entrant.model;
    const size_t before = l->r->scene->columns.count;
    for (size_t i = 0; model->chassis && i < DG_COUNT(motion); i++)
        add_field(l, entrant, dg_group_find(&model->chassis->group, motion[i]));
    DG_EACH (const dg_group *, interface, model->interfaces)
        if (!strchr((*interface)->info.path, '.'))
            add_outputs(l, entrant, *interface);
    if (l->r->scene->columns.count == before)
        DG_EACH (dg_part *, part, model->parts)
            add_outputs(l, entrant, &(*part)->group);
}

void dg_read_log(dg_scene_reader *r, const dg_yaml *log)
{
    logger l = {.r = r};
    if (!r->scene->fleet.count || r->lost_vehicle)
        return;
    if (r->def.log)
        add_paths(&l, r->def.log, DG_NOWHERE);
    else if (!log)
        for (size_t i = 0; i < r->scene->fleet.count; i++)
            add_defaults(&l, i);
    else if (log->kind == DG_SCALAR)
        add_paths(&l, log->text, log->where);
    else if (dg_yaml_expect(&r->reader, log, DG_SEQUENCE, "log"))
        DG_EACH (dg_yaml_item, item, log->items)
            if (dg_yaml_expect(&r->reader, item->value, DG_SCALAR, "log"))
                add_paths(&l, item->value->text, item->where);
}

static double read_column(const dg_scene *scene, const dg_log_column *column)
{
    const dg_field *field = column->column.field->targets.items[0].field;
    const dg_vehicle *vehicle = scene->fleet.items[column->column.entrant].entrant.vehicle;
    const double *numbers =
        dg_read_value(vehicle, field).numbers + column->element * dg_type_width(field->info.type);
    if (column->part < 3)
        return numbers[column->part];
    const dg_axes axes = dg_axes_of((dg_quat){numbers[3], numbers[4], numbers[5], numbers[6]});
    double angles[3];
    dg_store(angles, dg_angles_of(&axes));
    return angles[column->part - 3];
}

const double *dg_scene_row(dg_scene *scene)
{
    for (size_t i = 0; scene && i < scene->columns.count; i++)
        scene->row[i] = read_column(scene, &scene->columns.items[i]);
    return scene ? scene->row : NULL;
}

const dg_column *dg_scene_column(const dg_scene *scene, size_t index)
{
    return scene && index < scene->columns.count ? &scene->columns.items[index].column : NULL;
}
