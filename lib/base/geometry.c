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

/* Cholesky's method, with the largest pivot first. */
bool dg_matrix_root(const double matrix[3][3], dg_axes *root)
{
    const double trace = matrix[0][0] + matrix[1][1] + matrix[2][2];
    double rest[3][3], columns[3][3] = {{0}}, left = 0;
    for (int i = 0; i < 3; i++)
        dg_store(rest[i], dg_load(matrix[i]));
    for (int n = 0; n < 3; n++) {
        const int either = rest[1][1] > rest[0][0],
                  k = rest[2][2] > rest[either][either] ? 2 : either;
        if (!(rest[k][k] > 1e-9 * fabs(trace)))
            break;
        const dg_vec column = dg_scale(dg_load(rest[k]), 1 / sqrt(rest[k][k]));
        dg_store(columns[n], column);
        for (int i = 0; i < 3; i++)
            dg_store(rest[i], dg_add_scaled(dg_load(rest[i]), -columns[n][i], column));
    }
    for (int i = 0; i < 3; i++)
        left += dg_length(dg_load(rest[i]));
    *root = (dg_axes){dg_load(columns[0]), dg_load(columns[1]), dg_load(columns[2])};
    return isfinite(trace) && left <= 1e-3 * trace;
}
