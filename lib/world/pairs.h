/* The middle phase: which colliders of an island are near each other. */
#ifndef DG_WORLD_PAIRS_H
#define DG_WORLD_PAIRS_H

#include "world/island.h"

/* Once a step. */
void dg_find_neighbours(dg_island *island);
/* In each substep, once the probes are aimed: fills the worker's `pairs`. */
void dg_find_pairs(dg_island *island);

#endif
