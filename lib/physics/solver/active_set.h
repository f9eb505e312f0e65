/* Finds which rows hold and which are at a bound: a linear complementarity problem. */
#ifndef DG_PHYSICS_SOLVER_ACTIVE_SET_H
#define DG_PHYSICS_SOLVER_ACTIVE_SET_H

#include "physics/solver/system.h"

/* Leaves the accelerations in the workspace, and the rows' and meshes' forces in the state. False
 * if the matrix is singular or not finite. */
bool dg_solve_rows(dg_system *system);
void dg_forget_rows(const dg_system *system);

#endif
