/* Vectors, rotations and poses. */
#ifndef DG_BASE_GEOMETRY_H
#define DG_BASE_GEOMETRY_H

#include <math.h>
#include <stdbool.h>

#define DG_PI 3.14159265358979323846
#define DG_RPM (DG_PI / 30) /* rad/s */

typedef struct dg_vec {
    double x, y, z;
} dg_vec;

typedef struct dg_quat {
    double x, y, z, w;
} dg_quat;

/* A rotation matrix, as the rotated frame's axes. */
typedef struct dg_axes {
    dg_vec x, y, z;
} dg_axes;

typedef struct dg_pose {
    dg_vec position;
    dg_quat rotation;
} dg_pose;

#define DG_ZERO ((dg_vec){0, 0, 0})
#define DG_UP ((dg_vec){0, 0, 1})
#define DG_IDENTITY ((dg_pose){{0, 0, 0}, {0, 0, 0, 1}})

/* Unlike fmin and fmax, these are single instructions. */
static inline double dg_min(double a, double b)
{
    return a < b ? a : b;
}

static inline double dg_max(double a, double b)
{
    return a > b ? a : b;
}

static inline double dg_clamp(double value, double low, double high)
{
    return dg_min(dg_max(value, low), high);
}

static inline double dg_lerp(double from, double to, double share)
{
    return from + (to - from) * share;
}

static inline double dg_hypot(double a, double b)
{
    return sqrt(a * a + b * b);
}

/* `angle`, plus the whole turns that bring it closest to `near`. */
static inline double dg_unwrapped(double angle, double near)
{
    return angle + 2 * DG_PI * rint((near - angle) / (2 * DG_PI));
}

static inline dg_vec dg_load(const double *numbers)
{
    return (dg_vec){numbers[0], numbers[1], numbers[2]};
}

static inline void dg_store(double *numbers, dg_vec v)
{
    numbers[0] = v.x;
    numbers[1] = v.y;
    numbers[2] = v.z;
}

static inline dg_vec dg_add(dg_vec a, dg_vec b)
{
    return (dg_vec){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline dg_vec dg_sub(dg_vec a, dg_vec b)
{
    return (dg_vec){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline dg_vec dg_scale(dg_vec v, double factor)
{
    return (dg_vec){v.x * factor, v.y * factor, v.z * factor};
}

/* a + factor b */
static inline dg_vec dg_add_scaled(dg_vec a, double factor, dg_vec b)
{
    return dg_add(a, dg_scale(b, factor));
}

static inline double dg_dot(dg_vec a, dg_vec b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline dg_vec dg_cross(dg_vec a, dg_vec b)
{
    return (dg_vec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double dg_length(dg_vec v)
{
    return sqrt(dg_dot(v, v));
}

static inline dg_vec dg_normalized(dg_vec v)
{
    const double length = dg_length(v);
    return length > 0 ? dg_scale(v, 1 / length) : v;
}

static inline dg_vec dg_from_axes(const dg_axes *axes, dg_vec v)
{
    return dg_add_scaled(dg_add_scaled(dg_scale(axes->x, v.x), v.y, axes->y), v.z, axes->z);
}

static inline dg_vec dg_into_axes(const dg_axes *axes, dg_vec v)
{
    return (dg_vec){dg_dot(axes->x, v), dg_dot(axes->y, v), dg_dot(axes->z, v)};
}

/* b, then a */
static inline dg_quat dg_quat_times(dg_quat a, dg_quat b)
{
    return (dg_quat){a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                     a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                     a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                     a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z};
}

/* Of a unit quaternion. */
static inline dg_quat dg_quat_inverse(dg_quat q)
{
    return (dg_quat){-q.x, -q.y, -q.z, q.w};
}

static inline dg_vec dg_rotate(dg_quat q, dg_vec v)
{
    const dg_vec axis = {q.x, q.y, q.z}, twice = dg_scale(dg_cross(axis, v), 2);
    return dg_add(dg_add_scaled(v, q.w, twice), dg_cross(axis, twice));
}

dg_quat dg_quat_normalized(dg_quat q);
/* The rotation about `turn` by its length. */
dg_quat dg_quat_from_turn(dg_vec turn);
/* Roll, pitch and yaw are the x, y and z of a z-y'-x'' rotation. */
dg_quat dg_quat_from_angles(dg_vec angles);
dg_vec dg_angles_of(const dg_axes *axes);
dg_axes dg_axes_of(dg_quat q);
/* Three vectors whose v v' add up to the matrix. False if that is not symmetric and positive
 * semidefinite, to single precision. */
bool dg_matrix_root(const double matrix[3][3], dg_axes *root);

static inline dg_vec dg_pose_apply(dg_pose pose, dg_vec point)
{
    return dg_add(pose.position, dg_rotate(pose.rotation, point));
}

/* `inner` is given in the frame `outer`. */
static inline dg_pose dg_pose_times(dg_pose outer, dg_pose inner)
{
    return (dg_pose){dg_pose_apply(outer, inner.position),
                     dg_quat_times(outer.rotation, inner.rotation)};
}

/* `to`, in the frame `from`. */
static inline dg_pose dg_pose_between(dg_pose from, dg_pose to)
{
    const dg_quat back = dg_quat_inverse(from.rotation);
    return (dg_pose){dg_rotate(back, dg_sub(to.position, from.position)),
                     dg_quat_times(back, to.rotation)};
}

static inline dg_pose dg_pose_inverse(dg_pose pose)
{
    return dg_pose_between(pose, DG_IDENTITY);
}

#endif
