/* Shapes that touch: rigidly, without a bounce, and with dry friction. */
#ifndef DG_WORLD_CONTACTS_H
#define DG_WORLD_CONTACTS_H

#include "world/island.h"

/* Fills the worker's `constraints` from its pairs, once the substep's length is chosen. */
void dg_find_constraints(dg_island *island);
/* For one that is asleep: whether its bodies' solved speeds would close a gap. */
bool dg_is_disturbed(const dg_contact_constraint *constraint, double h);
/* These two are as a component's. */
void dg_contact_describe(dg_contact_constraint *constraint, const dg_step *step);
bool dg_contact_review(dg_contact_constraint *constraint, double h);
/* After the solve: sums their impulses, and fills their caches. */
void dg_end_constraints(dg_island *island);

#endif
