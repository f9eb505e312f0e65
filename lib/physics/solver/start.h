/* The speeds that shafts start at. Components prescribe linear conditions, the most binding first.
 * Each is met unless earlier ones have already decided it, and what is left undecided stays as near
 * zero as it can. */
#ifndef DG_PHYSICS_SOLVER_START_H
#define DG_PHYSICS_SOLVER_START_H

#include "physics/solver/system.h"

typedef struct dg_conditions {
    dg_system *system; /* its `speeds` always meet the conditions so far */
    double *basis;
    int rank;
} dg_conditions;

/* How many numbers the basis needs. */
size_t dg_conditions_room(const dg_layout *layout);
/* Stops every shaft. */
dg_conditions dg_conditions_begin(dg_system *system, double *basis);

/* That sum(coefficient * speed) = value. False if it is decided already, and otherwise. */
bool dg_prescribe(dg_conditions *conditions, const int *shafts, const double *coefficients,
                  int count, double value);

static inline bool dg_prescribe_speed(dg_conditions *conditions, int shaft, double speed)
{
    return dg_prescribe(conditions, &shaft, (const double[]){1}, 1, speed);
}

#endif
