/* Ropes in the solve. A rope's row is the rate of its slack: its length, less the distance between
 * its ends. */
#ifndef DG_WORLD_ROPE_ROWS_H
#define DG_WORLD_ROPE_ROWS_H

#include "world/island.h"

dg_rope_constraint dg_rope_of(const dg_island *island, dg_rope_entry *rope_entry);
/* These are as a component's. Its vehicles describe themselves first, and integrate after. */
void dg_rope_prepare(const dg_island *island, dg_rope_constraint *rope);
void dg_rope_describe(const dg_island *island, dg_rope_constraint *rope);
bool dg_rope_review(const dg_island *island, dg_rope_constraint *rope);
void dg_rope_advance(const dg_island *island, dg_rope_constraint *rope);
/* Once the step has succeeded. */
void dg_rope_keep(const dg_rope_constraint *rope, double dt);

#endif
