/* Why a posture could not be reached. */
#ifndef DG_VEHICLE_POSTURE_REFUSAL_H
#define DG_VEHICLE_POSTURE_REFUSAL_H

#include "vehicle/posture/posture.h"

/* "lift" or "spindle.angle" */
const char *dg_measure_name(dg_posture *posture, size_t measure);
const char *dg_measure_unit(size_t measure);
/* Says which targets were missed, by how much, and why. */
void dg_explain_miss(dg_posture *posture, dg_errors *errors);

#endif
