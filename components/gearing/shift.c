#include "gearing/shift.h"

#define SAME_TIME 1e-9

static bool is_in_gap(const dg_shift *shift)
{
    return shift->elapsed <= shift->gap + SAME_TIME;
}

void dg_shift_advance(dg_shift *shift, double h, double slip)
{
    if (is_in_gap(shift))
        shift->first_slip = slip;
    shift->handed_over = false;
    shift->elapsed += h;
    shift->active = shift->elapsed < shift->gap + shift->duration - SAME_TIME;
}

/* Torque on the input of one sign only. */
static dg_row_law one_way(double sign, double target)
{
    return (dg_row_law){
        .min = sign < 0 ? -INFINITY : 0, .max = sign < 0 ? 0 : INFINITY, .target = target};
}

dg_row_law dg_shift_law(const dg_shift *shift, double output_speed, double *carrying)
{
    if (is_in_gap(shift))
        return dg_friction(0);
    const double sign = shift->first_slip < 0 ? -1 : 1;
    const double slip = shift->first_slip * (1 - (shift->elapsed - shift->gap) / shift->duration);
    const double old_slip = slip + (*carrying - shift->old_ratio) * output_speed;
    if (!shift->offgoing_carries)
        return one_way(-sign, slip);
    /* Nothing may hold the input back, until the oncoming clutch stops slipping. */
    if (shift->old_ratio == 0 || sign * old_slip >= 0)
        return one_way(sign, 0);
    *carrying = shift->old_ratio;
    return one_way(sign, old_slip);
}

/* A clutch that carries nothing was the wrong one of the two. */
bool dg_shift_review(dg_shift *shift, bool carried_nothing)
{
    if (!shift->active || shift->handed_over || !carried_nothing)
        return false;
    shift->offgoing_carries = !shift->offgoing_carries;
    shift->handed_over = true;
    return true;
}
