/* The tests, and what they share. Each fills a sheet, or says on it why it cannot. */
#ifndef DG_ANALYSIS_MANOEUVRE_TESTS_H
#define DG_ANALYSIS_MANOEUVRE_TESTS_H

#include "analysis/manoeuvre/driver.h"

void test_acceleration(track *site, sheet *page);
void test_top_speed(track *site, sheet *page);
void test_braking(track *site, sheet *page);
void test_coast_down(track *site, sheet *page);
void test_turning_circle(track *site, sheet *page);
void test_grade(track *site, sheet *page);
void test_tilt_table(track *site, sheet *page);
void test_steady_circle(track *site, sheet *page);
void test_step_steer(track *site, sheet *page);
void test_lane_change(track *site, sheet *page);

/* flat_out.c */

#define STANDARD_SPEED (100 * KMH)

/* Its top speed, or some speed well above the standard one and any that the user asked for.
 * For a vehicle that does not move it is 0, with the reason on the sheet. */
double reachable_speed(track *site, sheet *page);
/* The user's, or the standard speed, or a round one that leaves the vehicle power to spare. */
double test_speed(track *site);

/* Where between two samples a value was passed, from 0 to 1. */
static inline double crossing(double before, double now, double value)
{
    return now == before ? 1 : dg_clamp((value - before) / (now - before), 0, 1);
}

#endif
