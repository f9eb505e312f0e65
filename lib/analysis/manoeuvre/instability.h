/* What makes any run worthless: a body that goes over, or a trailer that folds. */
#ifndef DG_ANALYSIS_MANOEUVRE_INSTABILITY_H
#define DG_ANALYSIS_MANOEUVRE_INSTABILITY_H

#include "analysis/manoeuvre/parts.h"

/* Once the wheels and the controls are found. */
void dg_find_hitches(vehicle_parts *car, dg_pool *pool, const dg_vehicle *vehicle);
/* What has spoilt a run, to follow "it", as in "overturns"; or NULL. */
const char *dg_find_instability(const vehicle_parts *car, const dg_vehicle *vehicle, double grade);

#endif
