/* Finds the speeds that shafts start at, from what each component asks of them. */
#ifndef DG_VEHICLE_INITIAL_SPEEDS_H
#define DG_VEHICLE_INITIAL_SPEEDS_H

#include "vehicle/vehicle.h"

/* In a transaction. False if two imposed speeds disagree. */
bool dg_start_shafts(dg_vehicle *vehicle, dg_errors *errors);
/* The same around the `speeds` of the coordinates that are `known`, which overrule all else. */
bool dg_start_other_shafts(dg_vehicle *vehicle, const double *speeds, const bool *known,
                           dg_errors *errors);

#endif
