#include "analysis/manoeuvre/parts.h"

#include "analysis/manoeuvre/sheet.h"

const char *const dg_control_names[CONTROLS] = {"throttle",       "brake_input", "steering_input",
                                                "gear_selection", "clutch",      "handbrake",
                                                "low_range",      "lock_torque"};

const bool *dg_find_joined(dg_pool *pool, const dg_model *model, dg_type port, const char *from,
                           const dg_group *barrier)
{
    bool *joined = DG_NEW(pool, bool, model->parts.count);
    DG_EACH (dg_part *, part, model->parts)
        joined[(*part)->group.index] = dg_same((*part)->group.info.type, from);
    for (bool grew = true; grew;) {
        grew = false;
        DG_EACH (const dg_connection, link, model->connections) {
            const dg_group *a = link->from->group, *b = link->to->group;
            if (link->from->info.type == port && joined[a->index] != joined[b->index] &&
                (joined[a->index] ? a : b) != barrier)
                grew = joined[a->index] = joined[b->index] = true;
        }
    }
    return joined;
}

/* Of the components of a type that shafts join to a wheel, which those of a generator set are not:
 * the one that a control leads straight to, or else the first. */
static const dg_group *part_behind(const vehicle_parts *car, const bool *drives, control which,
                                   const char *type)
{
    const dg_field *target;
    const dg_group *group;
    for (size_t i = 0; (target = dg_field_target(car->controls[which], i, NULL)); i++)
        if (drives[target->group->index] && dg_same(target->group->info.type, type))
            return target->group;
    for (size_t i = 0; (group = dg_model_component(car->model, i)); i++)
        if (drives[group->index] && dg_same(group->info.type, type))
            break;
    return group;
}

static void find_controls(vehicle_parts *car)
{
    const dg_group *group;
    for (size_t i = 0; (group = dg_model_interface(car->model, i)); i++)
        if (dg_same(group->info.path, "vehicle_control"))
            break;
    car->interface = group ? &group->info : NULL;
    for (int i = 0; i < CONTROLS; i++) {
        const dg_field *field = field_of(group, dg_control_names[i]);
        const dg_field_info *info = field ? &field->info : NULL;
        if (info && info->role <= DG_PARAMETER && info->type <= DG_BOOL && !info->wired)
            car->controls[i] = field;
    }
}

static void add_body(vehicle_parts *car, dg_pool *pool, const dg_vehicle *vehicle,
                     const dg_group *group)
{
    double size[3] = {NAN, NAN, NAN}, center[3] = {0};
    dg_get_numbers(vehicle, field_of(group, "size"), size, 3, NULL);
    dg_get_numbers(vehicle, field_of(group, "size_center"), center, 3, NULL);
    *DG_PUSH(pool, car->bodies) = (body_part){.info = &group->info,
                                              .pose = field_of(group, "pose"),
                                              .roll = field_of(group, "roll"),
                                              .box_load = field_of(group, "box_load"),
                                              .has_box = size[0] > 0,
                                              .size = dg_load(size),
                                              .center = dg_load(center)};
}

static void add_wheel(vehicle_parts *car, dg_pool *pool, const dg_vehicle *vehicle,
                      const dg_group *group)
{
    *DG_PUSH(pool, car->wheels) =
        (wheel_part){.path = group->info.path,
                     .pose = field_of(group, "pose"),
                     .load = field_of(group, "load"),
                     .slip_ratio = field_of(group, "slip_ratio"),
                     .steering_angle = field_of(group, "steering_angle"),
                     .width = dg_read_number(vehicle, field_of(group, "width"))};
}

static void find_chassis(vehicle_parts *car)
{
    static const char *const velocity[] = {"vx", "vy", "vz"}, *const gain[] = {"ax", "ay", "az"};
    DG_EACH (const body_part, body, car->bodies)
        if (dg_same(body->info->type, "chassis"))
            car->chassis = body;
    const dg_group *chassis = car->chassis ? car->chassis->pose->group : NULL;
    car->x = field_of(chassis, "x");
    car->y = field_of(chassis, "y");
    car->z = field_of(chassis, "z");
    car->yaw = field_of(chassis, "yaw");
    car->pitch = field_of(chassis, "pitch");
    for (int i = 0; i < 3; i++) {
        car->velocity[i] = field_of(chassis, velocity[i]);
        car->acceleration[i] = field_of(chassis, gain[i]);
    }
}

static void find_gearbox(vehicle_parts *car, dg_pool *pool, const dg_vehicle *vehicle,
                         const dg_group *box)
{
    const dg_field *ratios = field_of(box, "gear_ratios");
    const dg_field *selection = field_of(box, "gear_selection");
    const dg_field *modes = field_of(box, "mode");
    const char *mode = modes->info.choices[(int)dg_read_number(vehicle, modes)];
    car->gearbox.gear = field_of(box, "gear");
    car->gearbox.shifting = field_of(box, "shifting");
    car->gearbox.selection = selection;
    car->gearbox.by_hand =
        car->controls[GEAR] && (dg_same(mode, "manual") || dg_same(mode, "semi_automatic"));
    car->gearbox.in_gear = selection->info.wired || dg_read_number(vehicle, selection) > 0;
    dg_get_numbers(vehicle, ratios, NULL, 0, &car->gearbox.count);
    car->gearbox.ratios = DG_NEW(pool, double, car->gearbox.count + 1);
    dg_get_numbers(vehicle, ratios, car->gearbox.ratios, car->gearbox.count, NULL);
}

void dg_find_parts(vehicle_parts *car, dg_pool *pool, const dg_vehicle *vehicle)
{
    const dg_group *group;
    for (size_t i = 0; (group = dg_model_component(car->model, i)); i++) {
        const char *type = group->info.type;
        if (dg_same(type, "chassis") || dg_same(type, "body"))
            add_body(car, pool, vehicle, group);
        else if (dg_same(type, "wheel"))
            add_wheel(car, pool, vehicle, group);
    }
    find_controls(car);
    find_chassis(car);

    const bool *drives = dg_find_joined(pool, car->model, DG_SHAFT, "wheel", NULL);
    const dg_group *box = part_behind(car, drives, GEAR, "transmission");
    if (box)
        find_gearbox(car, pool, vehicle, box);
    const dg_group *engine = part_behind(car, drives, THROTTLE, "engine");
    car->engine.rpm = field_of(engine, "rpm");
    car->engine.torque = field_of(engine, "torque");
    car->engine.limiting = field_of(engine, "limiting");
    car->engine.firing = field_of(engine, "firing");
    car->engine.idle_rpm = dg_read_number(vehicle, field_of(engine, "idle_rpm"));
    car->clutch_speed = field_of(part_behind(car, drives, CLUTCH, "clutch"), "speed");
    car->motor_power = field_of(part_behind(car, drives, THROTTLE, "electric_motor"), "power");
}

bool dg_outline(const vehicle_parts *car, const dg_vehicle *vehicle, size_t index,
                dg_vec corners[4])
{
    static const double along[] = {0.5, 0.5, -0.5, -0.5}, across[] = {0.5, -0.5, -0.5, 0.5};
    const dg_field *frame = NULL;
    dg_vec size = DG_ZERO, center = DG_ZERO;
    if (index < car->wheels.count) {
        frame = car->wheels.items[index].pose;
        size.y = car->wheels.items[index].width;
    }
    size_t place = car->wheels.count;
    DG_EACH (const body_part, body, car->bodies)
        if (body->has_box && place++ == index) {
            frame = body->pose;
            size = body->size;
            center = body->center;
        }
    if (!frame)
        return false;
    const dg_pose pose = read_pose(vehicle, frame);
    for (int i = 0; i < 4; i++) {
        const dg_vec offset = {along[i] * size.x, across[i] * size.y, -size.z / 2};
        corners[i] = dg_pose_apply(pose, dg_add(center, offset));
    }
    return true;
}

void dg_measure_at_rest(vehicle_parts *car, const dg_vehicle *vehicle)
{
    car->front_axle = car->nose = car->left = -INFINITY;
    car->rear_axle = car->tail = car->right = INFINITY;
    DG_EACH (wheel_part, wheel, car->wheels) {
        wheel->hub = read_pose(vehicle, wheel->pose).position;
        car->mass += dg_read_number(vehicle, wheel->load) / GRAVITY;
        car->front_axle = dg_max(car->front_axle, wheel->hub.x);
        car->rear_axle = dg_min(car->rear_axle, wheel->hub.x);
    }
    DG_EACH (const body_part, body, car->bodies)
        car->mass += dg_read_number(vehicle, body->box_load) / GRAVITY;
    dg_vec corners[4];
    for (size_t i = 0; dg_outline(car, vehicle, i, corners); i++)
        for (int k = 0; k < 4; k++) {
            car->nose = dg_max(car->nose, corners[k].x);
            car->tail = dg_min(car->tail, corners[k].x);
            car->left = dg_max(car->left, corners[k].y);
            car->right = dg_min(car->right, corners[k].y);
        }
}
