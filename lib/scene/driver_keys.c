#include "scene/driver_keys.h"

#include "formats/table/columns.h"
#include "model/model.h"
#include "scene/timeline_keys.h"

static const char *const CONTROLS[] = {"throttle", "brake_input", "gear_selection",
                                       "steering_input"};

static const dg_field *find_field(dg_scene_reader *r, dg_actor *actor, const char *path)
{
    dg_fields found = {0};
    dg_lookup lookup = dg_lookup_in(r, actor->entrant.model, DG_NOWHERE);
    lookup.errors = NULL;
    return dg_resolve(&lookup, path, &found) ? found.items[0] : NULL;
}

static bool can_work(const dg_field *field, dg_type type)
{
    return field && field->info.type == type && field->info.role == DG_INPUT &&
           !field->info.wired && !field->info.array;
}

static dg_gear_gauges gauges_of(const dg_group *box)
{
    dg_gear_gauges gauges = {
        .mode = dg_group_find(box, "mode"),
        .gear = dg_group_find(box, "gear"),
        .shifting = dg_group_find(box, "shifting"),
        .speed = dg_group_find(box, "speed"),
        .input_speed = dg_group_find(box, "input_speed"),
        .ratios = {dg_group_find(box, "gear_ratios"), dg_group_find(box, "reverse_ratios")},
        .upshift = {dg_group_find(box, "light_upshift_rpm"),
                    dg_group_find(box, "full_upshift_rpm")},
        .downshift = {dg_group_find(box, "light_downshift_rpm"),
                      dg_group_find(box, "full_downshift_rpm")}};
    const char *const *modes = gauges.mode->info.choices;
    gauges.manual_modes =
        1U << dg_word_index(modes, "manual") | 1U << dg_word_index(modes, "semi_automatic");
    return gauges;
}

static void find_gauges(dg_scene_reader *r, dg_actor *actor)
{
    dg_driver *driver = &actor->driver;
    const dg_group *box = NULL;
    DG_EACH (dg_target, target, driver->controls[DG_GEAR]->targets)
        if (dg_same(target->field->group->info.type, "transmission"))
            box = target->field->group;
    if (!box)
        return;
    dg_gear_gauges *gauges = DG_NEW(r->pool, dg_gear_gauges, 1);
    *gauges = gauges_of(box);
    const dg_group *part;
    for (size_t i = 0; (part = dg_model_component(actor->entrant.model, i)); i++) {
        if (dg_same(part->info.type, "wheel"))
            *DG_PUSH(r->pool, gauges->slip_ratios) = dg_group_find(part, "slip_ratio");
        if (dg_same(part->info.type, "engine") && !gauges->rpm) {
            gauges->rpm = dg_group_find(part, "rpm");
            gauges->idle_rpm = dg_group_find(part, "idle_rpm");
        }
    }
    const dg_field *clutch = find_field(r, actor, "vehicle_control.clutch");
    driver->controls[DG_CLUTCH] = gauges->rpm && can_work(clutch, DG_REAL) ? clutch : NULL;
    driver->gauges = gauges;
}

static void find_control(dg_scene_reader *r, dg_actor *actor, dg_control control, dg_where where)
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
    for (dg_control control = DG_THROTTLE; control <= DG_GEAR; control++)
        find_control(r, actor, control, node->where);
    actor->driver.has_gears = actor->driver.controls[DG_GEAR] != NULL;
    if (actor->driver.has_gears)
        find_gauges(r, actor);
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
    const dg_group *chassis = &actor->entrant.model->chassis->group;
    *driver = (dg_driver){.x = dg_group_find(chassis, "x"),
                          .y = dg_group_find(chassis, "y"),
                          .yaw = dg_group_find(chassis, "yaw"),
                          .vx = dg_group_find(chassis, "vx"),
                          .vy = dg_group_find(chassis, "vy"),
                          .yaw_rate = dg_group_find(chassis, "yaw_rate")};
    if (dg_yaml_get(node, "speed"))
        read_cycle(r, actor, dg_yaml_get(node, "speed"));
    if (dg_yaml_get(node, "path"))
        read_path(r, actor, dg_yaml_get(node, "path"));
    yield_controls(actor);
}
