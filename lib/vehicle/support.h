/* Finds the ground that a vehicle is to be put on: under its wheels, or if it has none, under the
 * corners of its box. */
#ifndef DG_VEHICLE_SUPPORT_H
#define DG_VEHICLE_SUPPORT_H

#include "vehicle/vehicle.h"

typedef struct dg_support {
    dg_vec normal; /* the mean */
    double rise;   /* that would leave it just touching; not finite if there is no ground */
} dg_support;

/* Drops plumb lines from `ceiling` at the aimed probes of a vehicle around `center`. If there is
 * nothing below the ceiling, it is raised to take the topmost ground. */
bool dg_find_support(const dg_vehicle *vehicle, dg_vec center, double *ceiling, dg_support *support,
                     dg_errors *errors);

/* How far a vehicle has to turn for each metre along `heading`, to follow a smooth hill or hollow.
 * Zero on any other ground. */
bool dg_find_bend(const dg_vehicle *vehicle, dg_vec center, dg_vec heading, dg_vec *bend,
                  dg_errors *errors);

#endif
