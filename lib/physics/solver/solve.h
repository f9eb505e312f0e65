/* A step of the system: begin, describe and solve, once or more; then commit. */
#ifndef DG_PHYSICS_SOLVER_SOLVE_H
#define DG_PHYSICS_SOLVER_SOLVE_H

#include "physics/solver/system.h"

void dg_describe_begin(dg_system *system, double h);
/* Finds `solved`. False if the matrix is singular or not finite. */
bool dg_solve(dg_system *system);
/* The same with every shaft held to its own body, for settling. */
bool dg_solve_held(dg_system *system);
/* The stages of dg_solve, for join.c, which repeats the middle two. The first of those leaves
 * equations over the bodies alone, and the second goes on from the bodies' accelerations. */
void dg_solve_begin(dg_system *system);
bool dg_solve_reduce(const dg_system *system);
void dg_solve_expand(const dg_system *system);
void dg_solve_end(const dg_system *system);
/* Takes the solved speeds, and moves the bodies. */
void dg_commit(dg_system *system);

/* Forgets all motion and all forces. */
void dg_system_rest(dg_system *system);
void dg_end_pushes(dg_system *system);

#endif
