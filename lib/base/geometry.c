#include "base/geometry.h"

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

dg_axes dg_axes_of(dg_quat q)
{
    const double x = q.x, y = q.y, z = q.z, w = q.w;
    return (dg_axes){{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                     {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                     {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
}
