/* Ropes in the solve. A rope's row is the rate of its slack: its length, less the distance between
 * its ends. */
#ifndef DG_WORLD_STRANDS_H
#define DG_WORLD_STRANDS_H

#include "world/island.h"

dg_strand dg_strand_of(const dg_island *island, dg_tether *tether);
/* These are as a component's. Its vehicles describe themselves first, and integrate after. */
void dg_strand_prepare(const dg_island *island, dg_strand *strand);
void dg_strand_describe(const dg_island *island, dg_strand *strand);
bool dg_strand_review(const dg_island *island, dg_strand *strand);
void dg_strand_advance(const dg_island *island, dg_strand *strand);
/* Once the step has succeeded. */
void dg_strand_keep(const dg_strand *strand, double dt);

#endif
