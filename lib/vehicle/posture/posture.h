/* A pose of a whole machine, as it is computed (compute.c), kept off the ground (clearance.c),
 * refused (refusal.c) and applied (apply.c). */
#ifndef DG_VEHICLE_POSTURE_POSTURE_H
#define DG_VEHICLE_POSTURE_POSTURE_H

#include "joints/joint.h"
#include "physics/kinematics/linkage.h"
#include "vehicle/vehicle.h"

struct dg_posture {
    dg_pool pool;
    const dg_model *model;
    dg_posture_info info;
    dg_linkage linkage;
    dg_body_place *bodies;
    DG_LIST_OF(dg_joint_target) coordinates;
};

/* The measure that a joint's first or second coordinate is; -1 if it has none such. */
static inline int dg_measure_of(const dg_joint *joint, int coordinate)
{
    const bool slides = dg_is_freedom(joint, DG_SLIDE), twists = dg_is_freedom(joint, DG_TWIST);
    if (coordinate == 0)
        return slides ? DG_SLIDE : DG_TWIST;
    return coordinate == 1 && slides && twists ? DG_TWIST : -1;
}

#endif
