/* Vehicles that start on top of objects or other vehicles. */
#ifndef DG_WORLD_STACKING_H
#define DG_WORLD_STACKING_H

#include "world/world.h"

/* Places again, from the lowest up, those that `may_stack` and have something below them. It needs
 * the grid, and dg_pool_run of the world's pool. */
dg_status dg_stack_vehicles(dg_world *world, dg_errors *errors);

#endif
