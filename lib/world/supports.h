/* Wheels on bodies and objects. To a wheel, those are ground that moves. */
#ifndef DG_WORLD_SUPPORTS_H
#define DG_WORLD_SUPPORTS_H

#include "world/island.h"

/* Adds the pairs' touches to those of the ground. */
void dg_answer_wheels(dg_island *island);
/* Once components have prepared, and so have said which rows stand on which touch. */
void dg_find_supports(dg_islander *islander);
void dg_sum_supports(dg_island *island, const dg_islander *islander);
/* Before they are prepared: dg_ride_round, for the touches that are on colliders. */
void dg_ride_colliders(const dg_island *island, dg_islander *islander);

#endif
