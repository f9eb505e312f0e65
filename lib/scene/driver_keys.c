/* Reads a scene's `driver`. */
#include "formats/table/columns.h"
#include "scene/scene.h"

static const char *const CONTROLS[DG_CONTROLS] = {"throttle", "brake_input", "gear_selection",
                                                  "steering_input"};

static const dg_field *find_field(dg_scene_reader *r, dg_actor *actor, const char *path)
{
    dg_fields found = {0};
    dg_lookup lookup = dg_lookup_in(r, actor, DG_NOWHERE);
    lookup.errors = NULL;
    return dg_resolve(&lookup, path, &found) ? found.items[0] : NULL;
}

static bool can_work(const dg_field *field, dg_type type)
{
    return field && field->info.type == type && field->info.role == DG_INPUT &&
           !field->info.wired && !field->info.array;
}

static void find_lever(dg_scene_reader *r, dg_actor *actor)
{
    dg_gear_lever *lever = &actor->driver.lever;
    DG_EACH (dg_target, target, actor->driver.controls[DG_GEAR]->targets)
        if (dg_same(target->field->group->info.type, "transmission"))
            lever->gearbox = target->field->group;
    DG_EACH (dg_part *, part, actor->entrant.model->physical)
        if (!lever->engine && dg_same((*part)->type->name, "engine"))
            lever->engine = &(*part)->group;
    const dg_field *clutch = find_field(r, actor, "vehicle_control.clutch");
    lever->clutch = lever->engine && can_work(clutch, DG_REAL) ? clutch : NULL;
    lever->mode = lever->gearbox ? dg_group_find(lever->gearbox, "mode") : NULL;
}

static void find_control(dg_scene_reader *r, dg_actor *actor, int control, dg_where where)
{
    const char *path = dg_format(r->pool, "vehicle_control.%s", CONTROLS[control]);
    const dg_field *field = find_field(r, actor, path);
    const dg_type type = control == DG_GEAR ? DG_INTEGER : DG_REAL;
    if (can_work(field, type))
        actor->driver.controls[control] = field;
    else if (field || control != DG_GEAR)
        dg_report(
            r->errors, where,
            "the driver needs %s, as an input of type %s that no wire writes; add it to the graph",
            path, dg_type_names[type]);
}

static void read_cycle(dg_scene_reader *r, dg_actor *actor, const dg_yaml *node)
{
    dg_group group = {.info.path = "driver"};
    const dg_field *speed =
        dg_field_add(r->pool, &group, &(dg_spec){.name = "speed", .unit = "m/s"});
    dg_points points = {0};
    if (!dg_read_timeline(r, speed, node, &points))
        return;
    dg_array *cycle = dg_array_new(r->pool, 2 * points.count);
    for (size_t i = 0; i < points.count; i++) {
        cycle->numbers[2 * i] = points.items[i].time;
        cycle->numbers[2 * i + 1] = points.items[i].value.numbers[0];
    }
    actor->driver.cycle = cycle;
    actor->driver.way = cycle->numbers[1] < 0 ? -1 : 1;
    for (int control = DG_THROTTLE; control <= DG_GEAR; control++)
        find_control(r, actor, control, node->where);
    actor->driver.has_gears = actor->driver.controls[DG_GEAR] != NULL;
    if (actor->driver.has_gears)
        find_lever(r, actor);
}

static dg_array *read_path_points(dg_scene_reader *r, const dg_yaml *list)
{
    dg_array *path = dg_array_new(r->pool, 2 * list->items.count);
    double *number = path->numbers;
    DG_EACH (dg_yaml_item, item, list->items) {
        if (item->value->kind != DG_SEQUENCE || item->value->items.count != 2) {
            dg_report(r->errors, item->where, "path: expected a point, [x, y]");
            return NULL;
        }
        DG_EACH (dg_yaml_item, coordinate, item->value->items)
            if (!dg_quantity_parse(&r->reader, "path", "m", coordinate->value->text,
                                   coordinate->where, number++))
                return NULL;
    }
    return path;
}

static dg_array *read_path_file(dg_scene_reader *r, const dg_yaml *name)
{
    dg_unit units[2];
    dg_columns columns;
    dg_units_parse(r->pool, "m, m", DG_TABLE, units, NULL);
    const dg_column_choice wanted = {2, (const char *[]){"x east", "y north"}, units};
    return dg_columns_read(&r->reader, name->text, name->where, &wanted, &columns) ? columns.rows
                                                                                   : NULL;
}

/* A point that repeats the one before it would make a leg with no direction. */
static void drop_repeats(dg_array *path)
{
    size_t kept = 0;
    for (size_t i = 0; i < path->count; i += 2) {
        const double x = path->numbers[i], y = path->numbers[i + 1];
        if (kept && dg_hypot(x - path->numbers[kept - 2], y - path->numbers[kept - 1]) < 1e-6)
            continue;
        path->numbers[kept++] = x;
        path->numbers[kept++] = y;
    }
    path->count = kept;
}

static void read_path(dg_scene_reader *r, dg_actor *actor, const dg_yaml *node)
{
    dg_array *path = node->kind == DG_SCALAR && *node->text ? read_path_file(r, node)
                                                            : read_path_points(r, node);
    if (!path)
        return;
    drop_repeats(path);
    if (path->count < 4) {
        dg_report(r->errors, node->where, "path: expected two or more different points");
        return;
    }
    const double *last = path->numbers + path->count - 2;
    actor->driver.path = path;
    actor->driver.closed = dg_hypot(last[0] - path->numbers[0], last[1] - path->numbers[1]) < 1e-3;
    find_control(r, actor, DG_STEERING, node->where);
}

/* The driver leaves alone whatever has a timeline. */
void dg_read_driver(dg_scene_reader *r, dg_actor *actor, const dg_yaml *node)
{
    static const char *const keys[] = {"speed", "path", NULL};
    if (!node || !dg_yaml_expect(&r->reader, node, DG_MAPPING, "driver"))
        return;
    dg_check_keys(r, node, "a driver", keys);
    if (!actor->entrant.model->chassis || !node->items.count) {
        dg_report(r->errors, node->where,
                  "a driver needs a speed or a path, and a graph with a chassis");
        return;
    }
    dg_driver *driver = &actor->driver;
    for (size_t i = 0; i < DG_SENSES; i++)
        driver->senses[i] = dg_group_find(&actor->entrant.model->chassis->group, dg_sense_names[i]);
    if (dg_yaml_get(node, "speed"))
        read_cycle(r, actor, dg_yaml_get(node, "speed"));
    if (dg_yaml_get(node, "path"))
        read_path(r, actor, dg_yaml_get(node, "path"));
    DG_EACH (dg_track, track, actor->tracks)
        dg_relieve_driver(driver, track->field);
}
