/* Contacts, as a host reads them. */
#ifndef DG_WORLD_IMPULSES_H
#define DG_WORLD_IMPULSES_H

#include "world/island.h"

/* Counts a force on a pair's first collider, for the present substep. */
void dg_sum_force(dg_island *island, dg_collider_pair pair, dg_vec point, dg_vec normal,
                  dg_vec force);
/* In bytes, and then into its entry's records, which must have that room. */
size_t dg_records_size(const dg_islander *islander);
void dg_record_contacts(const dg_islander *islander, double dt);

#endif
