/* Checks the components' parameters, and gives their masses and ratios to the system. */
#ifndef DG_VEHICLE_RETUNE_H
#define DG_VEHICLE_RETUNE_H

#include "vehicle/vehicle.h"

bool dg_check_part(const dg_vehicle *vehicle, const dg_part *part, dg_errors *errors);
/* Checks every component, but for those that wait for a wire. */
bool dg_check_parameters(const dg_vehicle *vehicle, bool *all_known, dg_errors *errors);

/* These two are for transactions. The second does only what the changed parameters call for. */
bool dg_tune_all(dg_vehicle *vehicle, dg_errors *errors);
bool dg_retune(dg_vehicle *vehicle, dg_errors *errors);

#endif
