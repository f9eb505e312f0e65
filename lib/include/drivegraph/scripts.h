/* Changing a vehicle's Lua scripts while it runs. */
#ifndef DRIVEGRAPH_SCRIPTS_H
#define DRIVEGRAPH_SCRIPTS_H

#include "errors.h"

DG_BEGIN_API

/* Reads the vehicle's script files again, replaces the scripts whose text has changed, and counts
 * them in `reloaded`, which may be NULL. The vehicle keeps its state, and each script the data that
 * it has changed. The model and its other vehicles are not affected.
 *
 * DG_BAD_INPUT, with all the old scripts still running, if a new one does not load, declares other
 * fields, or fails in a trial step. */
DG_API dg_status dg_vehicle_reload_scripts(dg_vehicle *vehicle, size_t *reloaded,
                                           dg_errors *errors);

DG_END_API

#endif
