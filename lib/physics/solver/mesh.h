/* Rigid meshes: their forces and their coefficients. */
#ifndef DG_PHYSICS_SOLVER_MESH_H
#define DG_PHYSICS_SOLVER_MESH_H

#include "physics/solver/element.h"

/* The Jacobian of a crossing between bodies that are held. */
static const double DG_CROSSING_ROW[DG_CROSSING_SPEEDS] = {1, -1};

/* In the last solve, the mesh gave each of its shafts this, times the shaft's coefficient. It needs
 * no workspace. */
static inline double dg_mesh_force(const dg_system *system, int mesh)
{
    const dg_element *element = system->layout->meshes.items[mesh].element;
    return element ? dg_row_force(system, element, 0) : system->mesh_forces[mesh];
}

static inline const double *dg_coefficients_of(const dg_system *system, const dg_mesh *mesh)
{
    return mesh->crossing ? DG_CROSSING_ROW : system->coefficients + mesh->first_coefficient;
}

#endif
