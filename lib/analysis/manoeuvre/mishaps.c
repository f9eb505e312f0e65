/* What makes any run worthless: a body that goes over, or a trailer that folds. */
#include "analysis/manoeuvre/sheet.h"
#include "analysis/manoeuvre/subject.h"

#define ON_ITS_SIDE (60 * DEGREE) /* of an axle, from the level */
#define ON_END (60 * DEGREE)      /* of the chassis, from the road */
#define FOLDED (90 * DEGREE)      /* past this, no steady turn can draw a trailer */
#define AT_STOP (0.05 * DEGREE)

static bool is_worked(const subject *car, const dg_field *field)
{
    const dg_field *target;
    for (size_t i = 0; (target = dg_field_target(car->controls[STEERING], i, NULL)); i++)
        if (target == field)
            return true;
    return dg_field_describe(field)->wired;
}

/* A castor has one wheel, and a joint that a ram or a track rod holds has a way round it. */
static bool draws_wheels(const subject *car, dg_pool *pool, const char *joint)
{
    const dg_map ahead = cli_reach(pool, car->model, DG_BODY, "chassis", joint);
    size_t behind = 0;
    DG_EACH (const subject_wheel, wheel, car->wheels)
        behind += !dg_map_get(&ahead, wheel->path);
    return behind > 1;
}

static bool is_hitch(const subject *car, dg_pool *pool, const dg_vehicle *vehicle,
                     const dg_group *joint)
{
    const dg_group_info *info = dg_group_describe(joint);
    double axis[3] = {0};
    if (!dg_same(info->type, "hinge") && !dg_same(info->type, "ball"))
        return false;
    dg_get_numbers(vehicle, cli_field(joint, "axis"), axis, 3, NULL);
    return fabs(axis[2]) > hypot(axis[0], axis[1]) &&
           !is_worked(car, cli_field(joint, "motor_speed")) &&
           !is_worked(car, cli_field(joint, "rest")) && draws_wheels(car, pool, info->path);
}

/* fmax and fmin pass over a stop that is unset. */
void subject_find_hitches(subject *car, dg_pool *pool, const dg_vehicle *vehicle)
{
    const dg_group *joint;
    for (size_t i = 0; (joint = dg_model_component(car->model, i)); i++) {
        if (!is_hitch(car, pool, vehicle, joint))
            continue;
        const subject_hitch hitch = {
            dg_format(pool, "jack-knifes at %s", dg_group_describe(joint)->path),
            cli_field(joint, "position"),
            fmax(subject_read(vehicle, cli_field(joint, "min")) + AT_STOP, -FOLDED),
            fmin(subject_read(vehicle, cli_field(joint, "max")) - AT_STOP, FOLDED)};
        if (hitch.min < 0 && hitch.max > 0) /* or else its stops hold it straight */
            *DG_PUSH(pool, car->hitches) = hitch;
    }
}

const char *subject_mishap(const subject *car, const dg_vehicle *vehicle, double grade)
{
    if (fabs(subject_read(vehicle, car->pitch) + grade) > ON_END)
        return "overturns";
    DG_EACH (const subject_wheel, wheel, car->wheels) {
        const dg_quat turn = subject_pose(vehicle, wheel->pose).rotation;
        if (fabs(dg_rotate(turn, (dg_vec){0, 1, 0}).z) > sin(ON_ITS_SIDE))
            return "overturns";
    }
    DG_EACH (const subject_hitch, hitch, car->hitches) {
        const double angle = subject_read(vehicle, hitch->angle);
        if (angle <= hitch->min || angle >= hitch->max)
            return hitch->mishap;
    }
    return NULL;
}
