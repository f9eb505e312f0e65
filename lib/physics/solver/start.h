/* The speeds that shafts start at. Components state linear wishes, the most binding first. Each is
 * granted unless earlier ones have already decided it, and what is left undecided stays as near
 * zero as it can. */
#ifndef DG_PHYSICS_SOLVER_START_H
#define DG_PHYSICS_SOLVER_START_H

#include "physics/solver/system.h"

typedef struct dg_wishes {
    dg_system *system; /* its `speeds` always meet the wishes so far */
    int granted;
} dg_wishes;

/* Stops every shaft. */
dg_wishes dg_wishes_begin(dg_system *system);

/* Wishes that sum(coefficient * speed) = value. False if it is decided already, and otherwise. */
bool dg_wish(dg_wishes *wishes, const int *shafts, const double *coefficients, int count,
             double value);

static inline bool dg_wish_speed(dg_wishes *wishes, int shaft, double speed)
{
    return dg_wish(wishes, &shaft, (const double[]){1}, 1, speed);
}

#endif
