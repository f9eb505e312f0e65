/* Roll, pitch and yaw. */
#include "base/trig.h"

dg_quat dg_quat_from_angles(dg_vec angles)
{
    const dg_quat roll = {sin(angles.x / 2), 0, 0, cos(angles.x / 2)};
    const dg_quat pitch = {0, sin(angles.y / 2), 0, cos(angles.y / 2)};
    const dg_quat yaw = {0, 0, sin(angles.z / 2), cos(angles.z / 2)};
    return dg_quat_times(yaw, dg_quat_times(pitch, roll));
}

static DG_WIDE dg_vec angles_of(const dg_axes *axes)
{
    const double level = dg_hypot(axes->x.x, axes->x.y);
    if (level < 1e-12) /* pointing straight up or down, roll and yaw are one angle */
        return (dg_vec){0, atan2(-axes->x.z, level), atan2(-axes->y.x, axes->y.y)};
    const dg_quad y = {axes->y.z, 0 - axes->x.z, axes->x.y, 0},
                  x = {axes->z.z, level, axes->x.x, 1};
    const dg_quad acute = dg_atan4(y, dg_abs4(x));
    const dg_quad angles =
        dg_pick(x < 0, dg_pick(y < 0, dg_splat(-DG_PI), dg_splat(DG_PI)) - acute, acute);
    return (dg_vec){angles[0], angles[1], angles[2]};
}

dg_vec dg_angles_of(const dg_axes *axes)
{
    return angles_of(axes);
}
