#include "analysis/manoeuvre/subject.h"

#include "analysis/manoeuvre/sheet.h"

double subject_read(const dg_vehicle *vehicle, const dg_field *field)
{
    double value = NAN;
    return field && dg_get(vehicle, field, &value) == DG_OK ? value : NAN;
}

dg_pose subject_pose(const dg_vehicle *vehicle, const dg_field *field)
{
    double n[7] = {0};
    dg_get_numbers(vehicle, field, n, DG_COUNT(n), NULL);
    return (dg_pose){dg_load(n), {n[3], n[4], n[5], n[6]}};
}

/* Of the components of a type that drive the wheels: the one that a control leads straight to, or
 * else the first. */
static const dg_group *part_behind(const subject *car, dg_pool *pool, control which,
                                   const char *type)
{
    const cli_groups drives = cli_find_drives(pool, car->model, type);
    const dg_field *target;
    for (size_t k = 0; (target = dg_field_target(car->controls[which], k, NULL)); k++)
        DG_EACH (const dg_group *, group, drives)
            if (cli_field(*group, dg_field_describe(target)->name) == target)
                return *group;
    return drives.count ? drives.items[0] : NULL;
}

static void find_controls(subject *car)
{
    const dg_group *group;
    for (size_t i = 0; (group = dg_model_interface(car->model, i)); i++)
        if (dg_same(dg_group_describe(group)->path, "vehicle_control"))
            break;
    car->interface = group ? dg_group_describe(group) : NULL;
    for (int i = 0; i < CONTROLS; i++) {
        const dg_field *field = cli_field(group, CONTROL_NAMES[i]);
        const dg_field_info *info = field ? dg_field_describe(field) : NULL;
        if (info && info->role <= DG_PARAMETER && info->type <= DG_BOOL && !info->wired)
            car->controls[i] = field;
    }
}

static void add_body(subject *car, dg_pool *pool, const dg_vehicle *vehicle, const dg_group *group)
{
    double size[3] = {NAN, NAN, NAN}, center[3] = {0};
    dg_get_numbers(vehicle, cli_field(group, "size"), size, 3, NULL);
    dg_get_numbers(vehicle, cli_field(group, "size_center"), center, 3, NULL);
    *DG_PUSH(pool, car->bodies) = (subject_body){.info = dg_group_describe(group),
                                                 .pose = cli_field(group, "pose"),
                                                 .roll = cli_field(group, "roll"),
                                                 .box_load = cli_field(group, "box_load"),
                                                 .has_box = size[0] > 0,
                                                 .size = dg_load(size),
                                                 .center = dg_load(center)};
}

static void add_wheel(subject *car, dg_pool *pool, const dg_vehicle *vehicle, const dg_group *group)
{
    *DG_PUSH(pool, car->wheels) =
        (subject_wheel){.path = dg_group_describe(group)->path,
                        .pose = cli_field(group, "pose"),
                        .load = cli_field(group, "load"),
                        .slip_ratio = cli_field(group, "slip_ratio"),
                        .steering_angle = cli_field(group, "steering_angle"),
                        .width = subject_read(vehicle, cli_field(group, "width"))};
}

static void find_chassis(subject *car)
{
    static const char *const velocity[] = {"vx", "vy", "vz"}, *const gain[] = {"ax", "ay", "az"};
    const dg_group *chassis = cli_component(car->model, "chassis");
    DG_EACH (const subject_body, body, car->bodies)
        if (dg_same(body->info->type, "chassis"))
            car->chassis = body;
    car->x = cli_field(chassis, "x");
    car->y = cli_field(chassis, "y");
    car->z = cli_field(chassis, "z");
    car->yaw = cli_field(chassis, "yaw");
    car->pitch = cli_field(chassis, "pitch");
    for (int i = 0; i < 3; i++) {
        car->velocity[i] = cli_field(chassis, velocity[i]);
        car->acceleration[i] = cli_field(chassis, gain[i]);
    }
}

static void find_gearbox(subject *car, dg_pool *pool, const dg_vehicle *vehicle)
{
    const dg_group *box = part_behind(car, pool, GEAR, "transmission");
    if (!box)
        return;
    const dg_field *ratios = cli_field(box, "gear_ratios");
    const dg_field *selection = cli_field(box, "gear_selection");
    const char *mode = cli_text_of(pool, vehicle, cli_field(box, "mode"));
    car->gearbox.gear = cli_field(box, "gear");
    car->gearbox.shifting = cli_field(box, "shifting");
    car->gearbox.selection = selection;
    car->gearbox.by_hand =
        car->controls[GEAR] && (dg_same(mode, "manual") || dg_same(mode, "semi_automatic"));
    car->gearbox.in_gear =
        dg_field_describe(selection)->wired || subject_read(vehicle, selection) > 0;
    dg_get_numbers(vehicle, ratios, NULL, 0, &car->gearbox.count);
    car->gearbox.ratios = DG_NEW(pool, double, car->gearbox.count + 1);
    dg_get_numbers(vehicle, ratios, car->gearbox.ratios, car->gearbox.count, NULL);
}

void subject_find_parts(subject *car, dg_pool *pool, const dg_vehicle *vehicle)
{
    const dg_group *group;
    for (size_t i = 0; (group = dg_model_component(car->model, i)); i++) {
        const char *type = dg_group_describe(group)->type;
        if (dg_same(type, "chassis") || dg_same(type, "body"))
            add_body(car, pool, vehicle, group);
        else if (dg_same(type, "wheel"))
            add_wheel(car, pool, vehicle, group);
    }
    find_controls(car);
    subject_find_hitches(car, pool, vehicle);
    find_chassis(car);
    find_gearbox(car, pool, vehicle);

    const dg_group *engine = part_behind(car, pool, THROTTLE, "engine");
    car->engine.rpm = cli_field(engine, "rpm");
    car->engine.torque = cli_field(engine, "torque");
    car->engine.limiting = cli_field(engine, "limiting");
    car->engine.firing = cli_field(engine, "firing");
    car->engine.idle_rpm = subject_read(vehicle, cli_field(engine, "idle_rpm"));
    car->clutch_speed = cli_field(part_behind(car, pool, CLUTCH, "clutch"), "speed");
    car->motor_power = cli_field(part_behind(car, pool, THROTTLE, "electric_motor"), "power");
}

bool subject_outline(const subject *car, const dg_vehicle *vehicle, size_t index, dg_vec corners[4])
{
    static const double along[] = {0.5, 0.5, -0.5, -0.5}, across[] = {0.5, -0.5, -0.5, 0.5};
    const dg_field *frame = NULL;
    dg_vec size = DG_ZERO, center = DG_ZERO;
    if (index < car->wheels.count) {
        frame = car->wheels.items[index].pose;
        size.y = car->wheels.items[index].width;
    }
    size_t place = car->wheels.count;
    DG_EACH (const subject_body, body, car->bodies)
        if (body->has_box && place++ == index) {
            frame = body->pose;
            size = body->size;
            center = body->center;
        }
    if (!frame)
        return false;
    const dg_pose pose = subject_pose(vehicle, frame);
    for (int i = 0; i < 4; i++) {
        const dg_vec offset = {along[i] * size.x, across[i] * size.y, -size.z / 2};
        corners[i] = dg_pose_apply(pose, dg_add(center, offset));
    }
    return true;
}

void subject_measure(subject *car, const dg_vehicle *vehicle)
{
    car->front_axle = car->nose = car->left = -INFINITY;
    car->rear_axle = car->tail = car->right = INFINITY;
    DG_EACH (subject_wheel, wheel, car->wheels) {
        wheel->hub = subject_pose(vehicle, wheel->pose).position;
        car->mass += subject_read(vehicle, wheel->load) / GRAVITY;
        car->front_axle = dg_max(car->front_axle, wheel->hub.x);
        car->rear_axle = dg_min(car->rear_axle, wheel->hub.x);
    }
    DG_EACH (const subject_body, body, car->bodies)
        car->mass += subject_read(vehicle, body->box_load) / GRAVITY;
    dg_vec corners[4];
    for (size_t i = 0; subject_outline(car, vehicle, i, corners); i++)
        for (int k = 0; k < 4; k++) {
            car->nose = dg_max(car->nose, corners[k].x);
            car->tail = dg_min(car->tail, corners[k].x);
            car->left = dg_max(car->left, corners[k].y);
            car->right = dg_min(car->right, corners[k].y);
        }
}
