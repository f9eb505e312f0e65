#include "physics/solver/joint.h"

/* 1 + cos(swing) is taken no lower, where the axis has turned right round and twist has no meaning.
 */
#define LEAST_ALIGNMENT 1e-6

/* The child's joint frame in the parent's. */
static dg_pose relative_pose(const dg_joint *joint, dg_pose parent, dg_pose child)
{
    const dg_pose between = dg_pose_between(parent, child);
    return dg_pose_between(joint->frames[0], dg_pose_times(between, joint->frames[1]));
}

void dg_joint_measure(const dg_joint *joint, dg_pose parent, dg_pose child, double *values)
{
    const dg_pose pose = relative_pose(joint, parent, child);
    const dg_vec axis = dg_rotate(pose.rotation, (dg_vec){1, 0, 0});
    const double scale = 2 / dg_max(1 + axis.x, LEAST_ALIGNMENT);
    dg_store(values, pose.position);
    values[DG_TWIST] = dg_unwrapped(2 * atan2(pose.rotation.x, pose.rotation.w), values[DG_TWIST]);
    values[DG_SWING_Y] = -scale * axis.z;
    values[DG_SWING_Z] = scale * axis.y;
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
void dg_joint_jacobians(const dg_joint *joint, const dg_body *parent, const dg_body *child,
                        double jacobians[DG_JOINT_COORDINATES][DG_JOINT_SPEEDS])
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
