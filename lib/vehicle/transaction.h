/* Whatever changes a vehicle and can fail is a transaction. It has scratch to work in, and if it
 * fails, the vehicle and its scripts are as they were before. */
#ifndef DG_VEHICLE_TRANSACTION_H
#define DG_VEHICLE_TRANSACTION_H

#include "vehicle/vehicle.h"

/* Up to this size, a workspace is on the stack; a larger one is borrowed from the model. Either way
 * it costs a vehicle no memory. What is left of the stack's is for a copy of Lua. */
#define DG_STACK_SCRATCH 106496

/* A workspace holds the scratch and the backup, from its first whole cache line on. */
static inline size_t dg_workspace_size(const dg_vehicle *vehicle)
{
    return DG_CACHE_LINE + vehicle->scratch_size + vehicle->state_size;
}

typedef bool dg_job_fn(dg_vehicle *vehicle, const void *argument, dg_errors *errors);

dg_status dg_transact(dg_vehicle *vehicle, dg_job_fn *run, const void *argument, dg_errors *errors);
/* The same for a step, which backs up only the lines that steps change. */
dg_status dg_transact_step(dg_vehicle *vehicle, dg_job_fn *run, const void *argument,
                           dg_errors *errors);

#endif
