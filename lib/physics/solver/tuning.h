/* Masses and ratios. A component gives its own whenever its parameters change, and the system then
 * works out again only what follows from those that differ. */
#ifndef DG_PHYSICS_SOLVER_TUNING_H
#define DG_PHYSICS_SOLVER_TUNING_H

#include "physics/solver/system.h"

void dg_set_mass(dg_system *system, int index, dg_mass mass);
void dg_set_point_mass(dg_system *system, int index, dg_point_mass mass);
void dg_set_rotor(dg_system *system, int index, dg_rotor rotor);
void dg_set_mesh(dg_system *system, int index, const double *coefficients);

/* The two as one, by the parallel-axis theorem. Neither may be at NaN. */
DG_INLINE dg_mass dg_join_masses(dg_mass a, dg_mass b)
{
    const double share = b.mass > 0 ? b.mass / (a.mass + b.mass) : 0;
    const dg_vec r = dg_sub(b.at, a.at);
    const dg_vec squares = {r.y * r.y + r.z * r.z, r.z * r.z + r.x * r.x, r.x * r.x + r.y * r.y};
    const dg_vec products = {r.x * r.y, r.x * r.z, r.y * r.z};
    return (dg_mass){a.mass + b.mass, dg_add_scaled(a.at, share, r),
                     dg_add_scaled(dg_add(a.moments, b.moments), a.mass * share, squares),
                     dg_add_scaled(dg_add(a.products, b.products), -a.mass * share, products)};
}

/* Returns -1, or a shaft that can move without moving any inertia. */
int dg_tuning_end(dg_system *system);

#endif
