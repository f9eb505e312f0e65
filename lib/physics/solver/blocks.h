/* Solves for the bodies, once all else is eliminated. That system is the vehicle's Schur complement
 * on its bodies: all that a contact with another vehicle needs of it. */
#ifndef DG_PHYSICS_SOLVER_BLOCKS_H
#define DG_PHYSICS_SOLVER_BLOCKS_H

#include "physics/solver/system.h"

/* In numbers. */
#define DG_BLOCK 36

/* In place. False unless all the pivots are positive and finite. */
bool dg_blocks_factor(const dg_pivots *blocks, double *matrix);
/* Turns the forces on the bodies into their accelerations. */
void dg_blocks_solve(const dg_pivots *blocks, const double *factors, double *vector);

#endif
