/* Poses jointed bodies without simulating them.
 *
 * The unknowns are the freedoms of the tree's joints, which give every body's pose. Whatever is
 * measured from those poses may have a demand on it. Targets are approached in strides, each closed
 * by Gauss and Newton's method from the last, which keeps a loop on its branch. */
#ifndef DG_PHYSICS_KINEMATICS_LINKAGE_H
#define DG_PHYSICS_KINEMATICS_LINKAGE_H

#include "physics/solver/joint.h"

/* What is measured of each joint: its coordinates, then the angle of its swing. */
#define DG_SWING DG_JOINT_COORDINATES
#define DG_JOINT_MEASURES (DG_JOINT_COORDINATES + 1)
/* A target or a constraint is met if it is this close, in metres or radians. */
#define DG_POSE_TOLERANCE 1e-6

typedef enum dg_demand_kind {
    DG_ANYTHING, /* within its range */
    DG_STAY,     /* as near to `value` as the others allow */
    DG_HOLD,
    DG_REACH
} dg_demand_kind;

typedef struct dg_demand {
    dg_demand_kind kind;
    double value, min, max;
    int stop; /* -1 or 1 while it is held at its min or its max */
} dg_demand;

typedef struct dg_linkage {
    const dg_layout *layout;
    dg_joint *joints;
    int reference;
    dg_pose reference_pose;
    int iterations; /* that are left */

    /* Each joint's measures, then `extra_count` more, which `measure_extra` takes from the poses.
     */
    double *values;
    dg_demand *demands;
    size_t extra_count;
    bool (*measure_extra)(void *user, const dg_pose *poses, double *values);
    void *user;

    dg_pose *poses; /* of each body's frame */
    int loop;       /* the last that was worked on; 0 for the whole linkage */
} dg_linkage;

static inline size_t dg_measure_count(const dg_linkage *linkage)
{
    return linkage->layout->joints.count * DG_JOINT_MEASURES + linkage->extra_count;
}

/* Of one body's frame, from that of the body above it in the tree. */
dg_pose dg_pose_below(const dg_joint_shape *shape, const dg_joint *joint, const double *values,
                      int body, dg_pose above);
/* Finds the poses from the tree's freedoms in `values`, and from them the rest of `values`. False
 * if `measure_extra` fails. */
bool dg_linkage_measure(const dg_linkage *linkage, double *values);
/* Moves `values` and `poses` as near to the demands as it can. True if it has met them. */
bool dg_linkage_solve(dg_linkage *linkage, dg_pool *scratch);

#endif
