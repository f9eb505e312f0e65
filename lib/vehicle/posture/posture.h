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
        return slides ? DG_SLIDE : twists ? DG_TWIST : -1;
    return coordinate == 1 && slides && twists ? DG_TWIST : -1;
}

/* ---- clearance.c ---- */

/* Adds a measure for each wheel and each octant of each box: how deep it is in the ground. The
 * linkage must have no values and no demands yet. */
void dg_watch_ground(dg_posture *posture, const dg_vehicle *vehicle, dg_errors *errors);
/* Once those have been measured, sets how deep each may go. */
void dg_limit_depths(const dg_posture *posture);
/* The wheel or the body that an extra measure is of. */
const char *dg_depth_owner(const dg_posture *posture, size_t extra);

/* ---- refusal.c ---- */

/* "lift" or "spindle.angle" */
const char *dg_measure_name(dg_posture *posture, size_t measure);
const char *dg_measure_unit(size_t measure);
/* Says which targets were missed, by how much, and why. */
void dg_explain_miss(dg_posture *posture, dg_errors *errors);

#endif
