/* Where a suspension holds its wheel: the hub's path, and the wheel's toe and camber on it. */
#include "wheels/axle.h"

void dg_guide_tune(dg_wheel *wheel)
{
    const dg_axes *axes = &wheel->rest_axes;
    const double recession = tan(wheel->anti_squat_angle);
    wheel->path = dg_add_scaled(axes->z, -recession, axes->x);
    /* A caliper that pitches with the travel carries the braked tread forward of the hub. */
    wheel->caliper_turn = isnan(wheel->anti_dive_angle)
                              ? 0
                              : -(tan(wheel->anti_dive_angle) + recession) / wheel->radius;
    wheel->is_guided = wheel->suspension || wheel->toe != 0 || wheel->camber != 0 ||
                       wheel->bump_steer != 0 || wheel->bump_steer_table->count;
    wheel->guide = (dg_guide){.line = wheel->path, .tread_line = wheel->path};
}

dg_guide dg_guide_of(const dg_wheel *wheel, const dg_system *system)
{
    const double outward = dg_is_on_right(wheel) ? -1 : 1;
    double toe = wheel->toe + wheel->bump_steer * wheel->travel;
    if (wheel->bump_steer_table->count)
        toe += dg_curve_at(wheel->bump_steer_table, wheel->travel, NULL);
    dg_guide guide = {.line = wheel->path,
                      .tread_line = wheel->path,
                      .steer = -outward * toe,
                      .lean = -outward * wheel->camber};
    if (wheel->suspension)
        dg_axle_guide(dg_axle_of(wheel), wheel, system, &guide);
    return guide;
}
