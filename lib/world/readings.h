/* What a host reads of a world, besides its vehicles. */
#ifndef DG_WORLD_READINGS_H
#define DG_WORLD_READINGS_H

#include "world/world.h"

/* Numbers and names the records, and sums their loads. */
void dg_publish_contacts(dg_world *world);
/* Where its ends are. */
void dg_publish_rope(const dg_world *world, dg_rope_entry *rope_entry);

#endif
