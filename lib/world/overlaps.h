/* Entities that start inside each other. */
#ifndef DG_WORLD_OVERLAPS_H
#define DG_WORLD_OVERLAPS_H

#include "world/world.h"

/* Reports the pairs of which one is new. It needs the grid, and dg_pool_run of the world's pool. */
bool dg_check_overlaps(dg_world *world, dg_errors *errors);

#endif
