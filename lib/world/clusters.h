/* An island's solve. Only the vehicles that rows do join are solved as one, as a cluster. */
#ifndef DG_WORLD_CLUSTERS_H
#define DG_WORLD_CLUSTERS_H

#include "world/island.h"

/* As dg_solve_speeds, for all of them. It may shorten `h`. */
bool dg_solve_island(dg_island *island);

#endif
