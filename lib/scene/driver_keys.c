/* Reads a scene's `driver`. */
#include "formats/table/columns.h"
#include "scene/sections.h"

static bool take_control(dg_driver *driver, dg_control control)
{
    const dg_field *field = driver->cockpit->controls[control];
    if (field && field->info.role == DG_INPUT &&
        field->info.type == (control == DG_GEAR ? DG_INTEGER : DG_REAL))
        driver->controls[control] = field;
    return driver->controls[control] != NULL;
}

static void need_control(dg_scene_reader *r, dg_driver *driver, dg_control control, dg_where where)
{
    if (!take_control(driver, control))
        dg_report(r->errors, where,
                  "the driver needs vehicle_control.%s, as an input of type %s that no wire "
                  "writes; add it to the graph",
                  dg_control_names[control], control == DG_GEAR ? "integer" : "real");
}

static void take_pedals(dg_scene_reader *r, dg_driver *driver, dg_where where)
{
    const dg_cockpit *cockpit = driver->cockpit;
    need_control(r, driver, DG_THROTTLE, where);
    need_control(r, driver, DG_BRAKE, where);
    driver->has_gears = dg_field_in(cockpit->interface, dg_control_names[DG_GEAR]) != NULL;
    if (driver->has_gears)
        need_control(r, driver, DG_GEAR, where);
    if (cockpit->engine.rpm)
        take_control(driver, DG_CLUTCH);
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
    take_pedals(r, &actor->driver, node->where);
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
    need_control(r, &actor->driver, DG_STEERING, node->where);
}

/* It leaves alone whatever has a timeline, and the clutch if any event sets that. */
static void yield_controls(dg_actor *actor)
{
    for (dg_control control = 0; control < DG_CONTROLS; control++)
        DG_EACH (dg_timeline, timeline, actor->timelines)
            dg_relieve_driver(&actor->driver, control, timeline->field);
    DG_EACH (dg_event, event, actor->events.list)
        DG_EACH (dg_assignment, change, event->changes.assignments)
            dg_relieve_driver(&actor->driver, DG_CLUTCH, change->field);
}

void dg_read_driver(dg_scene_reader *r, dg_actor *actor, const dg_yaml *node)
{
    if (!node || !dg_yaml_expect(&r->reader, node, DG_MAPPING, "driver"))
        return;
    dg_check_keys(r, node, "a driver", DG_KEYS("speed", "path"));
    if (!actor->entrant.model->chassis || !node->items.count) {
        dg_report(r->errors, node->where,
                  "a driver needs a speed or a path, and a graph with a chassis");
        return;
    }
    dg_cockpit *cockpit = DG_NEW(r->pool, dg_cockpit, 1);
    *cockpit = dg_find_cockpit(r->pool, actor->entrant.model);
    actor->driver.cockpit = cockpit;
    if (dg_yaml_get(node, "speed"))
        read_cycle(r, actor, dg_yaml_get(node, "speed"));
    if (dg_yaml_get(node, "path"))
        read_path(r, actor, dg_yaml_get(node, "path"));
    yield_controls(actor);
}
