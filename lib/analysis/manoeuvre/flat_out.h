/* Acceleration and top speed, which come from one run at full throttle. Other tests learn from it
 * how fast the vehicle can go, and in which gears. */
#ifndef DG_ANALYSIS_MANOEUVRE_FLAT_OUT_H
#define DG_ANALYSIS_MANOEUVRE_FLAT_OUT_H

#include "analysis/manoeuvre/procedure.h"

#define STANDARD_SPEED (100 * KMH)

/* Its top speed, or some speed well above the standard one and any that the user asked for.
 * For a vehicle that does not move it is 0, with the reason on the sheet. */
double dg_reachable_speed(test_site *site, sheet *page);
/* The user's, or the standard speed, or a round one that leaves the vehicle power to spare. */
double dg_test_speed(test_site *site);

#endif
