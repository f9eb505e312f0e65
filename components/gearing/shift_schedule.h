/* Which gear an automatic transmission should be in. */
#ifndef DG_COMPONENTS_SHIFT_SCHEDULE_H
#define DG_COMPONENTS_SHIFT_SCHEDULE_H

#include "component.h"

/* The gears that may be used, counted from 1, and the input speeds at which to leave one. */
typedef struct dg_schedule {
    const dg_array *ratios;
    int lowest, highest;
    double up, down; /* rad/s */
} dg_schedule;

/* The gear to go to from `gear` (0: from neutral), with the output turning forward at `speed`. */
int dg_scheduled_gear(const dg_schedule *schedule, int gear, double speed);

#endif
