/* Eliminates the scalar coordinates, which leaves a system over the bodies alone. */
#ifndef DG_PHYSICS_SOLVER_SCALARS_H
#define DG_PHYSICS_SOLVER_SCALARS_H

#include "physics/solver/system.h"

/* Of the workspace's `whole` equations. False unless all the pivots are positive and finite. */
bool dg_scalars_eliminate(const dg_system *system);
/* From the bodies' accelerations, finds theirs, and the meshes' forces. */
void dg_scalars_substitute(const dg_system *system);
/* Gives each follower the speed that its mesh implies. */
void dg_scalars_follow(const dg_system *system, double *speeds);

/* One node, as if the bodies were held: for tuning. */
void dg_scalar_reduce(const dg_system *system, const dg_pivot *node);

#endif
