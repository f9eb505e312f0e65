/* How deep a posture's wheels and boxes are in the ground. Their bodies carry them rigidly. */
#ifndef DG_VEHICLE_POSTURE_CLEARANCE_H
#define DG_VEHICLE_POSTURE_CLEARANCE_H

#include "vehicle/posture/posture.h"

/* Adds a measure for each wheel and each octant of each box: how deep it is in the ground. The
 * linkage must have no values and no demands yet. */
void dg_watch_ground(dg_posture *posture, const dg_vehicle *vehicle, dg_errors *errors);
/* Once those have been measured, sets how deep each may go. */
void dg_limit_depths(const dg_posture *posture);
/* The wheel or the body that an extra measure is of. */
const char *dg_depth_owner(const dg_posture *posture, size_t extra);

#endif
