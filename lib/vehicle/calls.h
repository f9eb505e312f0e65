/* Goes through one of the model's lists of callbacks. */
#ifndef DG_VEHICLE_CALLS_H
#define DG_VEHICLE_CALLS_H

#include "vehicle/vehicle.h"

/* A little after each call, so that the memory is busy all through the step. */
static inline void dg_fetch_ahead(dg_footprint *upcoming)
{
    if (upcoming) {
        dg_fetch(&upcoming->parts[0]);
        dg_fetch(&upcoming->parts[0]);
        dg_fetch(&upcoming->parts[1]);
    }
}

#define DG_EACH_CALL(call, vehicle, list)                    \
    for (const dg_call *call = (list).items; call->describe; \
         call++, dg_fetch_ahead((vehicle)->upcoming))

#endif
