/* A full-throttle torque curve through the points that a brochure gives. */
#ifndef DG_COMPONENTS_BROCHURE_H
#define DG_COMPONENTS_BROCHURE_H

#include "sdk/component.h"

/* Speeds are in rpm, as the engine's fields are. NaN where a value is unset. */
typedef struct dg_brochure {
    double idle_torque, peak_torque, peak_torque_rpm, peak_power, peak_power_rpm, max_rpm;
} dg_brochure;

bool dg_brochure_is_used(const dg_brochure *brochure);
void dg_brochure_check(const dg_brochure *brochure, double idle_rpm, dg_writer *fault);
/* `slope` is for each rpm. */
double dg_brochure_torque(const dg_brochure *brochure, double idle_rpm, double rpm, double *slope);

#endif
