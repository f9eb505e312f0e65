#include "analysis/manoeuvre/instability.h"

#include "analysis/manoeuvre/sheet.h"

#define ON_ITS_SIDE (60 * DEGREE) /* of an axle, from the level */
#define ON_END (60 * DEGREE)      /* of the chassis, from the road */
#define FOLDED (90 * DEGREE)      /* past this, no steady turn can draw a trailer */
#define AT_STOP (0.05 * DEGREE)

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
void dg_find_hitches(vehicle_parts *car, dg_pool *pool, const dg_vehicle *vehicle)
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

const char *dg_find_instability(const vehicle_parts *car, const dg_vehicle *vehicle, double grade)
{
    if (fabs(dg_read_number(vehicle, car->cockpit.chassis.pitch) + grade) > ON_END)
        return "overturns";
    DG_EACH (const wheel_part, wheel, car->wheels) {
        const dg_quat turn = read_pose(vehicle, wheel->pose).rotation;
        if (fabs(dg_rotate(turn, (dg_vec){0, 1, 0}).z) > sin(ON_ITS_SIDE))
            return "overturns";
    }
    DG_EACH (const hitch_part, hitch, car->hitches) {
        const double angle = dg_read_number(vehicle, hitch->angle);
        if (angle <= hitch->min || angle >= hitch->max)
            return hitch->instability;
    }
    return NULL;
}
