/* The outputs that are means over a step: forces, torques, powers, flows and accelerations. */
#ifndef DG_VEHICLE_MEANS_H
#define DG_VEHICLE_MEANS_H

#include "vehicle/vehicle.h"

typedef struct dg_means {
    double *sums; /* one of the vehicle's; it need not be zeroed */
    double time;  /* that they cover */
} dg_means;

/* Counts the outputs as they stand, for a time h. */
void dg_means_add(dg_vehicle *vehicle, dg_means *means, double h);
void dg_means_publish(dg_vehicle *vehicle, const dg_means *means);

#endif
