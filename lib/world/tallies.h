/* Contacts, as a host reads them. */
#ifndef DG_WORLD_TALLIES_H
#define DG_WORLD_TALLIES_H

#include "world/island.h"

/* Counts a force on a pair's first piece, for the present substep. */
void dg_tally_force(dg_island *island, dg_pair_of_pieces pair, dg_vec point, dg_vec normal,
                    dg_vec force);
/* In bytes, and then into its occupant's records, which must have that room. */
size_t dg_tallies_size(const dg_islander *islander);
void dg_record_tallies(const dg_islander *islander, double dt);

#endif
