/* Whatever changes a vehicle and can fail is a transaction. It has scratch to work in, and if it
 * fails, the vehicle and its scripts are as they were before. */
#ifndef DG_VEHICLE_TRANSACTION_H
#define DG_VEHICLE_TRANSACTION_H

#include "vehicle/vehicle.h"

/* Up to this size, the scratch and the backup are on the stack. They then cost a vehicle no memory,
 * and stay in the cache from one vehicle to the next. What is left over is for a copy of Lua. */
#define DG_STACK_SCRATCH 106496

typedef bool dg_job_fn(dg_vehicle *vehicle, const void *argument, dg_errors *errors);

bool dg_transact(dg_vehicle *vehicle, dg_job_fn *job, const void *argument, dg_errors *errors);
/* The same for a step, which backs up only the lines that steps change. */
bool dg_transact_step(dg_vehicle *vehicle, dg_job_fn *job, const void *argument, dg_errors *errors);

#endif
