/* Where a vehicle's memory is, so that the step before its own can fetch it. */
#ifndef DG_VEHICLE_FOOTPRINT_H
#define DG_VEHICLE_FOOTPRINT_H

#include "vehicle/vehicle.h"

/* It never changes. All zero is no vehicle's. */
typedef struct dg_footprint {
    dg_stretch own;
    uintptr_t scripts;
} dg_footprint;

static inline dg_footprint dg_footprint_of(const dg_vehicle *vehicle)
{
    const uintptr_t own = (uintptr_t)vehicle;
    return (dg_footprint){{own, own + vehicle->total_size},
                          (uintptr_t)vehicle->values.heap.block.base};
}

/* Another thread may have the next vehicle, so its scripts are taken to be like this one's. */
static inline dg_prefetch dg_plan_prefetch(const dg_footprint *next, const dg_vehicle *vehicle)
{
    const size_t used = next->scripts ? vehicle->values.heap.block.used : 0;
    return (dg_prefetch){next->own, {next->scripts, next->scripts + used}};
}

#endif
