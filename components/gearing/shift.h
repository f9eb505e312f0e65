/* A change of gear, as the row that the gearbox's clutches make.
 *
 * The slip across the oncoming clutch is brought evenly to zero. A slipping clutch can only oppose
 * its slip, so torque of one sign goes through the oncoming clutch and torque of the other through
 * the offgoing one: the drive is never broken, and a shift never adds energy. A manual box has no
 * offgoing clutch, and first spends a while in neutral. */
#ifndef DG_COMPONENTS_SHIFT_H
#define DG_COMPONENTS_SHIFT_H

#include "sdk/component.h"

typedef struct dg_shift {
    bool active;
    double gap, duration; /* in neutral, and then slipping, s */
    double old_ratio;     /* 0 if there is no offgoing clutch */

    double elapsed;        /* at the end of this step */
    double first_slip;     /* across the oncoming clutch as the gap ends, rad/s */
    bool offgoing_carries; /* else the oncoming clutch does */
    bool handed_over;      /* in this step */
} dg_shift;

/* Moves on by a step. `slip` is across the oncoming clutch at its start. */
void dg_shift_advance(dg_shift *shift, double h, double slip);
/* The law of the row input - carrying * output. `carrying` is the new gear's ratio, and becomes the
 * old one's if that clutch carries the torque. */
dg_row_law dg_shift_law(const dg_shift *shift, double output_speed, double *carrying);
/* True if the other clutch must take over, in another solve. */
bool dg_shift_review(dg_shift *shift, bool carried_nothing);

#endif
