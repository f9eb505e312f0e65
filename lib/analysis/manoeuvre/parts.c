#include "analysis/manoeuvre/parts.h"

#define FOLDED (90 * DEGREE) /* past this, no steady turn can draw a trailer */
#define AT_STOP (0.05 * DEGREE)

static void add_body(vehicle_parts *car, dg_pool *pool, const dg_vehicle *vehicle,
                     const dg_group *group)
{
    double size[3] = {NAN, NAN, NAN}, center[3] = {0};
    dg_get_numbers(vehicle, dg_field_in(group, "size"), size, 3, NULL);
    dg_get_numbers(vehicle, dg_field_in(group, "size_center"), center, 3, NULL);
    *DG_PUSH(pool, car->bodies) = (body_part){.info = &group->info,
                                              .pose = dg_field_in(group, "pose"),
                                              .roll = dg_field_in(group, "roll"),
                                              .box_load = dg_field_in(group, "box_load"),
                                              .has_box = size[0] > 0,
                                              .size = dg_load(size),
                                              .center = dg_load(center)};
}

static void add_wheel(vehicle_parts *car, dg_pool *pool, const dg_vehicle *vehicle,
                      const dg_group *group)
{
    *DG_PUSH(pool, car->wheels) =
        (wheel_part){.path = group->info.path,
                     .pose = dg_field_in(group, "pose"),
                     .load = dg_field_in(group, "load"),
                     .slip_ratio = dg_field_in(group, "slip_ratio"),
                     .steering_angle = dg_field_in(group, "steering_angle"),
                     .x = dg_field_in(group, "x"),
                     .y = dg_field_in(group, "y"),
                     .z = dg_field_in(group, "z"),
                     .ground_length = dg_field_in(group, "ground_length"),
                     .width = dg_read_number(vehicle, dg_field_in(group, "width"))};
}

static bool is_worked(const vehicle_parts *car, const dg_field *field)
{
    return field->info.wired || dg_leads_to(car->cockpit.controls[DG_STEERING], field);
}

/* A castor has one wheel, and a joint that a ram or a track rod holds has a way round it. */
static bool draws_wheels(const vehicle_parts *car, dg_pool *pool, const dg_group *joint)
{
    const bool *ahead = dg_find_joined(pool, car->model, DG_BODY, "chassis", joint);
    size_t behind = 0;
    DG_EACH (const wheel_part, wheel, car->wheels)
        behind += !ahead[wheel->pose->group->index];
    return behind > 1;
}

static bool is_hitch(const vehicle_parts *car, dg_pool *pool, const dg_vehicle *vehicle,
                     const dg_group *joint)
{
    const dg_group_info *info = &joint->info;
    double axis[3] = {0};
    if (!dg_same(info->type, "hinge") && !dg_same(info->type, "ball"))
        return false;
    dg_get_numbers(vehicle, dg_field_in(joint, "axis"), axis, 3, NULL);
    return fabs(axis[2]) > hypot(axis[0], axis[1]) &&
           !is_worked(car, dg_field_in(joint, "motor_speed")) &&
           !is_worked(car, dg_field_in(joint, "rest")) && draws_wheels(car, pool, joint);
}

/* fmax and fmin pass over a stop that is unset. */
static void find_hitches(vehicle_parts *car, dg_pool *pool, const dg_vehicle *vehicle)
{
    const dg_group *joint;
    for (size_t i = 0; (joint = dg_model_component(car->model, i)); i++) {
        if (!is_hitch(car, pool, vehicle, joint))
            continue;
        const hitch_part hitch = {
            dg_format(pool, "jack-knifes at %s", joint->info.path), dg_field_in(joint, "position"),
            fmax(dg_read_number(vehicle, dg_field_in(joint, "min")) + AT_STOP, -FOLDED),
            fmin(dg_read_number(vehicle, dg_field_in(joint, "max")) - AT_STOP, FOLDED)};
        if (hitch.min < 0 && hitch.max > 0) /* or else its stops hold it straight */
            *DG_PUSH(pool, car->hitches) = hitch;
    }
}

void dg_find_parts(vehicle_parts *car, dg_pool *pool, const dg_vehicle *vehicle)
{
    const dg_group *group;
    for (size_t i = 0; (group = dg_model_component(car->model, i)); i++) {
        const char *type = group->info.type;
        if (dg_same(type, "chassis") || dg_same(type, "body"))
            add_body(car, pool, vehicle, group);
        else if (dg_same(type, "wheel") || dg_same(type, "track"))
            add_wheel(car, pool, vehicle, group);
    }
    DG_EACH (const body_part, body, car->bodies)
        if (dg_same(body->info->type, "chassis"))
            car->chassis = body;

    car->cockpit = dg_find_cockpit(pool, car->model);
    const dg_cockpit *cockpit = &car->cockpit;
    const dg_field *selection = cockpit->gearbox.gear_selection;
    car->by_hand = cockpit->controls[DG_GEAR] && dg_is_shifted_by_hand(cockpit, vehicle);
    car->in_gear = selection && (selection->info.wired || dg_read_number(vehicle, selection) > 0);
    car->gear_count = selection ? dg_read_value(vehicle, cockpit->gearbox.gear_ratios).count : 0;
    find_hitches(car, pool, vehicle);
}

static dg_pose pose_of(const wheel_part *wheel, const dg_vehicle *vehicle)
{
    const dg_vec hub = {dg_read_number(vehicle, wheel->x), dg_read_number(vehicle, wheel->y),
                        dg_read_number(vehicle, wheel->z)};
    return (dg_pose){hub, read_pose(vehicle, wheel->pose).rotation};
}

bool dg_outline(const vehicle_parts *car, const dg_vehicle *vehicle, size_t index,
                dg_vec corners[4])
{
    static const double along[] = {0.5, 0.5, -0.5, -0.5}, across[] = {0.5, -0.5, -0.5, 0.5};
    dg_pose pose = DG_IDENTITY;
    dg_vec size = DG_ZERO, center = DG_ZERO;
    if (index < car->wheels.count) {
        pose = pose_of(&car->wheels.items[index], vehicle);
        size = (dg_vec){car->wheels.items[index].length, car->wheels.items[index].width, 0};
    }
    size_t place = car->wheels.count;
    DG_EACH (const body_part, body, car->bodies)
        if (body->has_box && place++ == index) {
            pose = read_pose(vehicle, body->pose);
            size = body->size;
            center = body->center;
        }
    if (index >= place)
        return false;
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
        wheel->hub = pose_of(wheel, vehicle).position;
        wheel->length = wheel->ground_length ? dg_read_number(vehicle, wheel->ground_length) : 0;
        car->mass += dg_read_number(vehicle, wheel->load) / GRAVITY;
        car->front_axle = dg_max(car->front_axle, wheel->hub.x + wheel->length / 2);
        car->rear_axle = dg_min(car->rear_axle, wheel->hub.x - wheel->length / 2);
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
