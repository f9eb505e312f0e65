/* The kinds of test. Each has a file, a name here, and a line in the table of manoeuvre.c. */
#ifndef DG_ANALYSIS_MANOEUVRE_PROCEDURE_H
#define DG_ANALYSIS_MANOEUVRE_PROCEDURE_H

#include "analysis/manoeuvre/robot.h"

#define STANDARD_SPEED (100 * KMH)

/* Fills the sheet, or says on it why it cannot. */
typedef void test_fn(test_site *site, sheet *page);

test_fn dg_test_acceleration, dg_test_top_speed, dg_test_braking, dg_test_coast_down, dg_test_grade,
    dg_test_tilt_table, dg_test_turning_circle, dg_test_steady_circle, dg_test_step_steer,
    dg_test_lane_change;

/* What a test asks of a graph. */
enum {
    NEEDS_DRIVE = 1,
    NEEDS_BRAKES = 2,
    NEEDS_STEERING = 4,
    NEEDS_NEUTRAL = 8,
    NEEDS_BOX = 16,
    NEEDS_HANDLING = NEEDS_DRIVE | NEEDS_STEERING
};

typedef struct advice {
    const char *text; /* what to add; NULL if nothing is lacking */
    dg_where where;
} advice;

advice dg_advise(const vehicle_parts *car, dg_pool *pool, unsigned needs);

/* The vehicle's top speed, or some speed well above the standard one and any that the user asked
 * for. For a vehicle that does not move it is 0, with the reason on the sheet. */
double dg_reachable_speed(test_site *site, sheet *page);
/* The user's, or the standard speed, or a round one that leaves the vehicle power to spare. */
double dg_choose_speed(test_site *site);

/* Where between two samples a value was passed, from 0 to 1. */
static inline double crossing(double before, double now, double value)
{
    return now == before ? 1 : dg_clamp((value - before) / (now - before), 0, 1);
}

#endif
