/* The outputs of physical components. Some are published in every substep. Derived ones are worked
 * out when they are read. */
#ifndef DG_VEHICLE_OUTPUTS_H
#define DG_VEHICLE_OUTPUTS_H

#include "vehicle/vehicle.h"

/* In a transaction, after a solve. False if one is not finite. */
bool dg_publish(dg_vehicle *vehicle, dg_errors *errors);

/* These leave a vehicle as it seems to be, so it may be const. */
void dg_derive(const dg_vehicle *vehicle, const dg_part *part);
void dg_derive_all(const dg_vehicle *vehicle);

/* The value of a component's field, valid until the vehicle changes. */
static inline dg_value dg_read_value(const dg_vehicle *vehicle, const dg_field *field)
{
    DG_ASSERT(field->group->model == vehicle->model);
    if (field->derived)
        dg_derive(vehicle, vehicle->model->parts.items[field->group->index]);
    return dg_value_of(vehicle->state, field);
}

/* A force that is read once a step must stand for all of that step, or its impulse is lost. Where a
 * step is divided, forces, torques, powers, flows and accelerations are the means over its parts.
 */
typedef struct dg_means {
    double *sums; /* in the scratch; it need not be zeroed */
    double time;  /* that they cover */
} dg_means;

/* Counts the outputs as they stand, for a time h. */
void dg_means_add(dg_vehicle *vehicle, dg_means *means, double h);
/* Does nothing if none was counted. */
void dg_means_publish(dg_vehicle *vehicle, const dg_means *means);

#endif
