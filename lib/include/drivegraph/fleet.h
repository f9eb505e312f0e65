/* Fleets: many vehicles, stepped together on threads. */
#ifndef DRIVEGRAPH_FLEET_H
#define DRIVEGRAPH_FLEET_H

#include "errors.h"

DG_BEGIN_API

typedef struct dg_fleet dg_fleet;

/* The lists are copied. Fields are those of fixed width: not lists, tables or strings. With any
 * field, all the vehicles are of its model. */
typedef struct dg_fleet_def {
    size_t size;
    dg_vehicle *const *vehicles; /* each at most once */
    size_t vehicle_count;
    const dg_field *const *inputs;
    size_t input_count;
    const dg_field *const *outputs;
    size_t output_count;
    size_t threads; /* the caller's included [dg_cpu_count] */
} dg_fleet_def;

typedef struct dg_fleet_info {
    size_t vehicle_count;
    size_t input_width, output_width; /* numbers for each vehicle */
    size_t threads;
} dg_fleet_info;

/* The CPUs that the calling thread may run on, which taskset, mpirun or a scheduler may narrow. */
DG_API size_t dg_cpu_count(void);

/* The vehicles stay the caller's, to use between the fleet's steps. Its threads do not survive a
 * fork. */
DG_API dg_status dg_fleet_create(const dg_fleet_def *def, dg_fleet **fleet, dg_errors *errors);
DG_API void dg_fleet_destroy(dg_fleet *fleet);
DG_API const dg_fleet_info *dg_fleet_describe(const dg_fleet *fleet);

/* For each vehicle: writes its row of `inputs`, takes `steps` steps of `dt` (which may be none),
 * and reads its row of `outputs`. Either array may be NULL. Results do not depend on the threads.
 * A vehicle that has not started, and takes no step, is read as it would start, and stays
 * unstarted. A vehicle that fails keeps its last good state, and the others go on; the first
 * failure is returned. The host's ground and print callbacks are called on the fleet's threads. */
DG_API dg_status dg_fleet_step(dg_fleet *fleet, double dt, size_t steps, const double *inputs,
                               double *outputs, dg_errors *errors);
/* How each vehicle fared in the latest call. */
DG_API const dg_status *dg_fleet_statuses(const dg_fleet *fleet);

DG_END_API

#endif
