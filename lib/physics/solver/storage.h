/* A system's memory. All of it grows in proportion to the vehicle. */
#ifndef DG_PHYSICS_SOLVER_STORAGE_H
#define DG_PHYSICS_SOLVER_STORAGE_H

#include "physics/solver/system.h"

/* Lays the system out over zeroed memory: what a failed step must restore in `state`, the rest in
 * `tuned`. With carvers that only measure, the system cannot be used. */
void dg_system_carve(dg_system *system, const dg_layout *layout, dg_carver *state,
                     dg_carver *tuned);
/* Tuning, starting and stepping need a workspace. This makes one of `memory`, which begins a cache
 * line and need not be zeroed, and returns its size; with NULL it takes the workspace away. */
size_t dg_system_lend(dg_system *system, void *memory);

#endif
