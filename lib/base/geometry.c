#include "base/geometry.h"

dg_quat dg_quat_normalized(dg_quat q)
{
    const double scale = 1 / sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    return (dg_quat){q.x * scale, q.y * scale, q.z * scale, q.w * scale};
}

dg_quat dg_quat_from_turn(dg_vec turn)
{
    const double angle = dg_length(turn);
    const dg_vec axis = dg_scale(turn, angle > 0 ? sin(angle / 2) / angle : 0);
    return (dg_quat){axis.x, axis.y, axis.z, cos(angle / 2)};
}

dg_quat dg_quat_from_angles(dg_vec angles)
{
    const dg_quat roll = {sin(angles.x / 2), 0, 0, cos(angles.x / 2)};
    const dg_quat pitch = {0, sin(angles.y / 2), 0, cos(angles.y / 2)};
    const dg_quat yaw = {0, 0, sin(angles.z / 2), cos(angles.z / 2)};
    return dg_quat_times(yaw, dg_quat_times(pitch, roll));
}

dg_vec dg_angles_of(const dg_axes *axes)
{
    const double level = dg_hypot(axes->x.x, axes->x.y);
    const double pitch = atan2(0 - axes->x.z, level);
    if (level < 1e-12) /* pointing straight up or down, roll and yaw are one angle */
        return (dg_vec){0, pitch, atan2(-axes->y.x, axes->y.y)};
    return (dg_vec){atan2(axes->y.z, axes->z.z), pitch, atan2(axes->x.y, axes->x.x)};
}

dg_axes dg_axes_of(dg_quat q)
{
    const double x = q.x, y = q.y, z = q.z, w = q.w;
    return (dg_axes){{1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)},
                     {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)},
                     {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)}};
}

dg_vec dg_pose_apply(dg_pose pose, dg_vec point)
{
    return dg_add(pose.position, dg_rotate(pose.rotation, point));
}

dg_pose dg_pose_times(dg_pose outer, dg_pose inner)
{
    return (dg_pose){dg_pose_apply(outer, inner.position),
                     dg_quat_times(outer.rotation, inner.rotation)};
}

dg_pose dg_pose_inverse(dg_pose pose)
{
    return dg_pose_between(pose, DG_IDENTITY);
}

dg_pose dg_pose_between(dg_pose from, dg_pose to)
{
    const dg_quat back = dg_quat_inverse(from.rotation);
    return (dg_pose){dg_rotate(back, dg_sub(to.position, from.position)),
                     dg_quat_times(back, to.rotation)};
}
