/* The kinematics of a joint: where a frame on its child is, in a frame on its parent. Their x is
 * the joint's axis. Six coordinates say it; those that are not the joint's freedoms stay at zero.
 */
#ifndef DG_PHYSICS_SOLVER_JOINT_H
#define DG_PHYSICS_SOLVER_JOINT_H

#include "physics/solver/body.h"

enum {
    DG_SLIDE, /* the child's anchor, along x, y and z */
    DG_SIDE_Y,
    DG_SIDE_Z,
    DG_TWIST,   /* about the axis, counted through whole turns */
    DG_SWING_Y, /* of the axis, about y and z: 2 tan(angle / 2) together */
    DG_SWING_Z,
    DG_JOINT_COORDINATES
};

typedef struct dg_joint {
    unsigned freedoms; /* a bit for each coordinate */
    dg_pose frames[2]; /* in the parent's frame, and in the child's */
    double values[DG_JOINT_COORDINATES];
} dg_joint;

static inline bool dg_is_freedom(const dg_joint *joint, int coordinate)
{
    return joint->freedoms >> coordinate & 1;
}

static inline double dg_swing_angle(const double *values)
{
    return 2 * atan(dg_hypot(values[DG_SWING_Y], values[DG_SWING_Z]) / 2);
}

/* From its bodies' poses. The twist is the one nearest to that in `values`. */
void dg_joint_measure(const dg_joint *joint, dg_pose parent, dg_pose child, double *values);
/* The same into its own `values`, and into `ahead` for after a step at the bodies' `speeds`. */
void dg_joint_foresee(dg_joint *joint, const dg_body *parent, const dg_body *child,
                      const double *const speeds[2], double h, double *ahead);
/* The child's frame in the parent's, with its freedoms at `values` and the rest at zero. */
dg_pose dg_joint_pose(const dg_joint *joint, const double *values);
/* How fast each coordinate changes with each speed. */
void dg_joint_jacobians(const dg_joint *joint, const dg_body *parent, const dg_body *child,
                        double jacobians[DG_JOINT_COORDINATES][DG_JOINT_SPEEDS]);

#endif
