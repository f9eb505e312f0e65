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

/* What is outside the block. */
typedef struct dg_checkpoint {
    uint64_t saturations;
    const dg_field *last_saturated;
    dg_script_checkpoint scripts;
} dg_checkpoint;

/* A step's transaction in two halves, so that several can be open at once. The memory has that
 * size, and begins a cache line. Opening is false if the system has no memory for the scripts. */
size_t dg_open_step_size(const dg_vehicle *vehicle);
bool dg_open_step(dg_vehicle *vehicle, dg_checkpoint *kept, unsigned char *memory);
dg_status dg_close_step(dg_vehicle *vehicle, const dg_checkpoint *kept, bool done);

#endif
