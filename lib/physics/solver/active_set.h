/* Finds which rows hold and which are at a bound: a linear complementarity problem. */
#ifndef DG_PHYSICS_SOLVER_ACTIVE_SET_H
#define DG_PHYSICS_SOLVER_ACTIVE_SET_H

#include "physics/solver/bundle.h"

/* The active rows of one system, or of several that are joined. */
typedef struct dg_row_problem {
    dg_bundle **bundles, **end;
    double h;
    /* Solves with the rows in their present states, and measures them. */
    bool (*solve)(void *owner);
    void *owner;
    int bulk_passes; /* to try before rows are switched one at a time, where that would be slow */
    uint64_t factorizations, unconverged;
} dg_row_problem;

/* Leaves the rows' forces in their bundles. False if the matrix is singular or not finite. */
bool dg_find_forces(dg_row_problem *problem);

#endif
