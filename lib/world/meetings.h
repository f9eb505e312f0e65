/* Shapes that touch: rigidly, without a bounce, and with dry friction. */
#ifndef DG_WORLD_MEETINGS_H
#define DG_WORLD_MEETINGS_H

#include "world/island.h"

/* Fills the crew's `meetings` from its pairs, once the substep's length is chosen. */
void dg_find_meetings(dg_island *island);
/* For one that is asleep: whether its bodies' solved speeds would close a gap. */
bool dg_is_disturbed(const dg_meeting *meeting, double h);
/* These two are as a component's. */
void dg_meeting_describe(dg_meeting *meeting, const dg_step *step);
bool dg_meeting_review(dg_meeting *meeting, double h);
/* After the solve: tallies them, and keeps their grips. */
void dg_end_meetings(dg_island *island);

#endif
