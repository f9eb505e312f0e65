/* Which gear a box that shifts by itself should be in. */
#ifndef DG_COMPONENTS_SHIFT_SCHEDULE_H
#define DG_COMPONENTS_SHIFT_SCHEDULE_H

#include "sdk/component.h"

/* The situation in this step. Gears count from 1, and speeds and torques are positive in the
 * direction that is selected. */
typedef struct dg_schedule {
    const dg_array *ratios;
    int lowest, highest;
    double up, down;  /* the shift points at this throttle, as input speeds */
    double overspeed; /* an input speed at which nothing holds an upshift back */
    bool fixed;       /* the shift points alone decide */
    double throttle;
    double speed, torque; /* at the output */

    /* These two matter only in neutral, and above the upshift point. */
    double traction; /* the share of that speed which is not wheelspin */
    double load; /* the part of that torque which does not speed the vehicle up; NaN on a bench */
} dg_schedule;

/* What it has learnt, so as not to shift into a gear that cannot carry the load. */
typedef struct dg_shift_memory {
    double usual_throttle, usual_torque; /* over about the last second */
    double trial; /* for this much longer, a downshift undoes the last upshift, s */

    /* What the next gear would give, from when the input last turned as it would there. */
    int foreseen_gear; /* 0 for none */
    double foreseen_torque, foreseen_throttle;

    /* What a gear gave when it last fell short. */
    int failed_gear; /* 0 for none */
    double failed_torque, failed_throttle;
} dg_shift_memory;

/* Call once a step, with the gear that is fully engaged, or else 0. */
void dg_schedule_observe(const dg_schedule *schedule, dg_shift_memory *memory, int gear, double h);
/* The gear to go to from `gear`; from 0, the one to engage. */
int dg_scheduled_gear(const dg_schedule *schedule, dg_shift_memory *memory, int gear);

#endif
