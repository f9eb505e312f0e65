/* Wheels on bodies and objects. To a wheel, those are ground that moves. */
#ifndef DG_WORLD_FOOTHOLDS_H
#define DG_WORLD_FOOTHOLDS_H

#include "world/island.h"

/* Adds the pairs' touches to those of the ground. */
void dg_answer_wheels(dg_island *island);
/* Once components have prepared, and so have said which rows stand on which touch. */
void dg_find_footholds(dg_islander *islander);
void dg_tally_footholds(dg_island *island, const dg_islander *islander);
/* Before they are prepared: dg_ride_round, for the touches that are on pieces. */
void dg_ride_pieces(const dg_island *island, dg_islander *islander);

#endif
