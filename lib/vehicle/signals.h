/* Carries values along wires, and calls scripts, in the order that the model fixed. */
#ifndef DG_VEHICLE_SIGNALS_H
#define DG_VEHICLE_SIGNALS_H

#include "vehicle/vehicle.h"

/* Updates every link and calls every script, in signal order. */
bool dg_run_signals(dg_vehicle *vehicle, dg_callback callback, dg_errors *errors);
/* Updates the links alone. */
bool dg_update_links(dg_vehicle *vehicle, dg_errors *errors);
/* Keeps the values that delayed wires will give next. */
void dg_latch_signals(dg_vehicle *vehicle);

/* The first and the last stage of a step. */
bool dg_run_pre_step(dg_vehicle *vehicle, double time, double dt, dg_errors *errors);
bool dg_run_post_step(dg_vehicle *vehicle, double time, dg_errors *errors);

#endif
