/* A vehicle's life around its steps: checking, starting, placing and stopping. */
#ifndef DG_VEHICLE_LIFECYCLE_H
#define DG_VEHICLE_LIFECYCLE_H

#include "vehicle/vehicle.h"

dg_status dg_expect_phase(const dg_vehicle *vehicle, dg_phase phase, dg_errors *errors);

#endif
