/* Vehicles that touch the same loose body of a host's must be solved together, however far apart
 * they are. Only a step finds that out, so it holds for the next. */
#ifndef DG_WORLD_SHARING_H
#define DG_WORLD_SHARING_H

#include "world/world.h"

/* After a step: gives each entry its `sharer`. */
void dg_find_sharers(dg_world *world);

#endif
