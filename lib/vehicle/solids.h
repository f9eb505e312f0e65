/* The shapes of a vehicle's bodies. The model's `solids` lists the parts that may have one. */
#ifndef DG_VEHICLE_SOLIDS_H
#define DG_VEHICLE_SOLIDS_H

#include "vehicle/vehicle.h"

/* In its body's frame, as last tuned. False if that part has none. */
static inline bool dg_solid_of(const dg_vehicle *vehicle, size_t index, dg_solid *solid)
{
    const dg_part *part = vehicle->model->solids.items[index];
    return part->type->solid(dg_self(vehicle, part), solid);
}

static inline dg_convex dg_solid_in_world(const dg_vehicle *vehicle, const dg_solid *solid)
{
    const dg_body *body = &vehicle->system.bodies[solid->body];
    return dg_convex_placed(&solid->shape, dg_body_point(body, DG_ZERO), &body->axes);
}

#endif
