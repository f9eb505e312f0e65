#include "physics/solver/joint.h"

#include <float.h>

#include "base/trig.h"
#include "physics/solver/six.h"

/* 1 + cos(swing) is taken no lower, where the axis has turned right round and twist has no meaning.
 */
#define LEAST_ALIGNMENT 1e-6

/* A joint is measured at two moments at once. The lanes are the parent at the first and at the
 * second, and then the child at each. */
typedef struct quat4 {
    dg_vec4 v;
    dg_quad w;
} quat4;

DG_INLINE quat4 quat4_of(dg_quat a, dg_quat b, dg_quat c, dg_quat d)
{
    return (quat4){{{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}},
                   {a.w, b.w, c.w, d.w}};
}

#define BOTH(make, parent, child) make(parent, parent, child, child)
#define OF_CHILD(q) DG_HIGHS(q, q)

DG_INLINE dg_vec4 of_child(dg_vec4 v)
{
    return (dg_vec4){OF_CHILD(v.x), OF_CHILD(v.y), OF_CHILD(v.z)};
}

DG_INLINE quat4 times(quat4 a, quat4 b)
{
    return (quat4){dg_add_scaled4(dg_add_scaled4(dg_cross4(a.v, b.v), a.w, b.v), b.w, a.v),
                   a.w * b.w - dg_dot4(a.v, b.v)};
}

DG_INLINE dg_vec4 rotate(quat4 q, dg_vec4 v)
{
    const dg_vec4 once = dg_cross4(q.v, v), twice = dg_add4(once, once);
    return dg_add4(dg_add_scaled4(v, q.w, twice), dg_cross4(q.v, twice));
}

/* Each body has the point `center` of its frame at `position`. */
DG_INLINE void measure_twice(const dg_joint *joint, quat4 rotation, dg_vec4 position,
                             dg_vec4 center, dg_quad values[DG_JOINT_COORDINATES])
{
    const dg_pose *frames = joint->frames;
    const dg_vec4 arm = dg_sub4(BOTH(dg_vec4_of, frames[0].position, frames[1].position), center);
    const dg_vec4 anchor = dg_add4(position, rotate(rotation, arm));
    const quat4 frame = times(rotation, BOTH(quat4_of, frames[0].rotation, frames[1].rotation));
    const quat4 back = {frame.v, -frame.w};
    const quat4 q = times(back, (quat4){of_child(frame.v), OF_CHILD(frame.w)});
    const dg_quad scale = 4 / dg_at_least(2 * (q.w * q.w + q.v.x * q.v.x), LEAST_ALIGNMENT);
    dg_store4(values, rotate(back, dg_sub4(of_child(anchor), anchor)));
    values[DG_TWIST] =
        2 * dg_atan4(dg_pick(q.w < 0, -q.v.x, q.v.x), dg_at_least(dg_abs4(q.w), DBL_MIN));
    values[DG_SWING_Y] = scale * (q.v.y * q.w - q.v.x * q.v.z);
    values[DG_SWING_Z] = scale * (q.v.z * q.w + q.v.x * q.v.y);
}

DG_INLINE void take_moment(const dg_quad both[DG_JOINT_COORDINATES], int moment, double *values)
{
    const double twist = dg_unwrapped(both[DG_TWIST][moment], values[DG_TWIST]);
    DG_UNROLL
    for (int i = 0; i < DG_JOINT_COORDINATES; i++)
        values[i] = i == DG_TWIST ? twist : both[i][moment];
}

static DG_WIDE void measure(const dg_joint *joint, const dg_pose *parent, const dg_pose *child,
                            double *values)
{
    dg_quad both[DG_JOINT_COORDINATES];
    measure_twice(joint, BOTH(quat4_of, parent->rotation, child->rotation),
                  BOTH(dg_vec4_of, parent->position, child->position), dg_splat_vec(DG_ZERO), both);
    take_moment(both, 0, values);
}

void dg_joint_measure(const dg_joint *joint, dg_pose parent, dg_pose child, double *values)
{
    measure(joint, &parent, &child, values);
}

/* The bodies move as in dg_body_ahead. */
static DG_WIDE void foresee(dg_joint *joint, const dg_body *parent, const dg_body *child,
                            const double *const speeds[2], double h, double *ahead)
{
    const dg_quat still = DG_IDENTITY.rotation;
    const quat4 turn = quat4_of(still, dg_quat_from_turn(dg_scale(dg_load(speeds[0] + 3), h)),
                                still, dg_quat_from_turn(dg_scale(dg_load(speeds[1] + 3), h)));
    const quat4 rotation = BOTH(quat4_of, parent->rotation, child->rotation);
    const dg_vec4 velocity = BOTH(dg_vec4_of, dg_load(speeds[0]), dg_load(speeds[1]));
    const dg_vec apart = dg_sub(child->position, parent->position);
    const dg_vec4 position = dg_add_scaled4(BOTH(dg_vec4_of, DG_ZERO, apart),
                                            dg_quad_of(0, h, 0, h), rotate(rotation, velocity));
    dg_quad both[DG_JOINT_COORDINATES];
    measure_twice(joint, times(rotation, turn), position,
                  BOTH(dg_vec4_of, parent->center, child->center), both);
    take_moment(both, 0, joint->values);
    take_moment(both, 1, ahead);
}

void dg_joint_foresee(dg_joint *joint, const dg_body *parent, const dg_body *child,
                      const double *const speeds[2], double h, double *ahead)
{
    foresee(joint, parent, child, speeds, h, ahead);
}

dg_pose dg_joint_pose(const dg_joint *joint, const double *values)
{
    dg_pose pose = DG_IDENTITY;
    if (dg_is_freedom(joint, DG_SLIDE))
        pose.position.x = values[DG_SLIDE];
    if (dg_is_freedom(joint, DG_TWIST))
        pose.rotation = (dg_quat){sin(values[DG_TWIST] / 2), 0, 0, cos(values[DG_TWIST] / 2)};
    if (dg_is_freedom(joint, DG_SWING_Y)) {
        const dg_quat swing = {0, values[DG_SWING_Y] / 2, values[DG_SWING_Z] / 2, 1};
        pose.rotation = dg_quat_times(dg_quat_normalized(swing), pose.rotation);
    }
    return dg_pose_times(dg_pose_times(joint->frames[0], pose), dg_pose_inverse(joint->frames[1]));
}

/* With b the child's axis in the parent's joint frame, db/dt = w x b. These are the gradients of
 * the three angles with respect to w. */
static void find_turn_gradients(dg_vec b, dg_vec gradients[3])
{
    const double scale = 1 / dg_max(1 + b.x, LEAST_ALIGNMENT);
    const dg_vec of_x = {0, b.z, -b.y}, of_y = {-b.z, 0, b.x}, of_z = {b.y, -b.x, 0};
    gradients[0] = (dg_vec){1, scale * b.y, scale * b.z};
    gradients[1] = dg_scale(dg_add_scaled(of_z, -scale * b.z, of_x), -2 * scale);
    gradients[2] = dg_scale(dg_add_scaled(of_y, -scale * b.y, of_x), 2 * scale);
}

/* Forces act at the child's anchor on both bodies, so that they have no net moment. */
static DG_WIDE void find_jacobians(const dg_joint *joint, const dg_body *parent,
                                   const dg_body *child,
                                   double jacobians[restrict DG_JOINT_COORDINATES][DG_JOINT_SPEEDS])
{
    const dg_quat to_child = dg_quat_times(dg_quat_inverse(child->rotation), parent->rotation);
    const dg_axes in_parent = dg_axes_of(joint->frames[0].rotation);
    const dg_axes in_child = dg_axes_of(dg_quat_times(to_child, joint->frames[0].rotation));
    const dg_vec child_arm = dg_sub(joint->frames[1].position, child->center);
    const dg_vec parent_arm =
        dg_into_axes(&parent->axes, dg_add(dg_sub(child->position, parent->position),
                                           dg_from_axes(&child->axes, child_arm)));
    dg_vec turns[3];
    find_turn_gradients(
        dg_into_axes(&in_child, dg_rotate(joint->frames[1].rotation, (dg_vec){1, 0, 0})), turns);
    DG_UNROLL
    for (int i = 0; i < 3; i++) {
        const dg_vec back = dg_scale(i == 0 ? in_parent.x : i == 1 ? in_parent.y : in_parent.z, -1);
        const dg_vec along = i == 0 ? in_child.x : i == 1 ? in_child.y : in_child.z;
        dg_store(jacobians[i], back);
        dg_store(jacobians[i] + 3, dg_cross(parent_arm, back));
        dg_store(jacobians[i] + 6, along);
        dg_store(jacobians[i] + 9, dg_cross(child_arm, along));
        dg_store(jacobians[DG_TWIST + i], DG_ZERO);
        dg_store(jacobians[DG_TWIST + i] + 3, dg_scale(dg_from_axes(&in_parent, turns[i]), -1));
        dg_store(jacobians[DG_TWIST + i] + 6, DG_ZERO);
        dg_store(jacobians[DG_TWIST + i] + 9, dg_from_axes(&in_child, turns[i]));
    }
}

void dg_joint_jacobians(const dg_joint *joint, const dg_body *parent, const dg_body *child,
                        double jacobians[DG_JOINT_COORDINATES][DG_JOINT_SPEEDS])
{
    find_jacobians(joint, parent, child, jacobians);
}
