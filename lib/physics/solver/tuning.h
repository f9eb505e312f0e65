/* Masses and ratios. A component gives its own whenever its parameters change, and the system then
 * works out again only what follows from those that differ. */
#ifndef DG_PHYSICS_SOLVER_TUNING_H
#define DG_PHYSICS_SOLVER_TUNING_H

#include "physics/solver/system.h"

void dg_set_mass(dg_system *system, int index, dg_mass mass);
void dg_set_rotor(dg_system *system, int index, dg_rotor rotor);
void dg_set_mesh(dg_system *system, int index, const double *coefficients);
/* The two as one. Neither may be at NaN. */
dg_mass dg_join_masses(dg_mass a, dg_mass b);

/* Returns -1, or a shaft that can move without moving any inertia. */
int dg_tuning_end(dg_system *system);

#endif
