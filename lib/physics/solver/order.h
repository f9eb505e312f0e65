/* The order in which coordinates are eliminated. */
#ifndef DG_PHYSICS_SOLVER_ORDER_H
#define DG_PHYSICS_SOLVER_ORDER_H

#include "physics/solver/layout.h"

/* Sorts the meshes into `peeled` and `row_meshes`, and declares the rows of the second kind. */
void dg_peel_meshes(dg_layout *layout, dg_pool *scratch);
/* Then makes the nodes, with their neighbours. `skipped` marks the coordinates that have none. */
void dg_order_nodes(dg_layout *layout, const bool *skipped, dg_pool *scratch);

#endif
