/* A system whose rows bear on another's body gets a border: six more rows and columns. Those go
 * through its elimination afterwards, so its own pattern and code stay as they are. */
#ifndef DG_PHYSICS_SOLVER_BORDER_H
#define DG_PHYSICS_SOLVER_BORDER_H

#include "physics/solver/coupling.h"
#include "physics/solver/sparse.h"

/* Gives its member a border for its ground, unless it has one. */
void dg_border_add(const dg_bearing *bearing, dg_arena *arena);
void dg_borders_couple(const dg_joined *member, const dg_sparse *sparse);

/* Once the rows are described: puts them on that border. */
void dg_bearing_begin(const dg_bearing *bearing, dg_arena *arena);
/* After dg_solve_reduce: adds what the borders leave to the equations over the bodies. */
void dg_borders_reduce(const dg_joined *member, const dg_sparse *sparse);
/* Before dg_solve_expand and after it, from the bodies' accelerations. */
void dg_borders_substitute(const dg_joined *member, const dg_sparse *sparse);
void dg_borders_measure(const dg_joined *member, const dg_sparse *sparse);
/* Takes the rows off again. */
void dg_borders_end(const dg_joined *member);
/* After any solve: finds its `force` and `moment`. */
void dg_bearing_end(dg_bearing *bearing);

#endif
