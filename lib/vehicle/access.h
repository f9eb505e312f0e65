/* Reading and writing fields, by handle. */
#ifndef DG_VEHICLE_ACCESS_H
#define DG_VEHICLE_ACCESS_H

#include "vehicle/outputs.h"

/* False for an output, a port, a field that a wire writes, or a constant once it has started. */
bool dg_may_write(const dg_vehicle *vehicle, const dg_field *field, dg_where where,
                  dg_errors *errors);
/* The same for a host's handle, which may be null or of another model. */
dg_status dg_check_handle(const dg_vehicle *vehicle, const dg_field *field, dg_errors *errors);
/* The value has been checked. */
dg_status dg_write_value(dg_vehicle *vehicle, const dg_field *field, dg_value value,
                         dg_errors *errors);

bool dg_settings_are_complete(const dg_setting *settings, size_t count);

#endif
