#include "base/geometry.h"

#include "base/trig.h"

dg_quat dg_quat_normalized(dg_quat q)
{
    const double scale = 1 / sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (dg_quat){q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

dg_quat dg_quat_from_turn(dg_vec turn)
{
    const double x = dg_dot(turn, turn) / 4;
    if (x < 4e-3) { /* as in a step: the series for the sine and the cosine of half the angle */
        const double sinc =
            1 + x * (-1 / 6.0 + x * (1 / 120.0 + x * (-1 / 5040.0 + x * (1 / 362880.0))));
        const dg_vec half = dg_scale(turn, sinc / 2);
        return (dg_quat){
            half.x, half.y, half.z,
            1 + x * (-1 / 2.0 + x * (1 / 24.0 + x * (-1 / 720.0 + x * (1 / 40320.0))))};
    }
    const double angle = dg_length(turn);
    const dg_vec axis = dg_scale(turn, sin(angle / 2) / angle);
    return (dg_quat){axis.x, axis.y, axis.z, cos(angle / 2)};
}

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

dg_axes dg_axes_of(dg_quat q)
{
    const double x = q.x, y = q.y, z = q.z, w = q.w;
    return (dg_axes){{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                     {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                     {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
}
