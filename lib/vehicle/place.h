/* Puts a vehicle on the ground, in equilibrium and at speed. These belong in a transaction. */
#ifndef DG_VEHICLE_PLACE_H
#define DG_VEHICLE_PLACE_H

#include "vehicle/vehicle.h"

bool dg_place(dg_vehicle *vehicle, const dg_placement *placement, dg_errors *errors);
/* Stops it where it is. If it `settles` and stands on its wheels, it is left in equilibrium. */
bool dg_bring_to_rest(dg_vehicle *vehicle, bool settles, dg_errors *errors);

#endif
