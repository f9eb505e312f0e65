/* One component of a vehicle, by itself between dynamometers. */
#ifndef DG_APPS_COMMON_DYNAMOMETER_H
#define DG_APPS_COMMON_DYNAMOMETER_H

#include "apps/common/pool.h"

typedef struct cli_bench {
    cli_pool *pool;
    dg_errors *errors;
    const char *graph; /* is the same for components that are alike */
    dg_model *model;
    dg_vehicle *vehicle;
} cli_bench;

typedef struct cli_curve_point {
    double rpm;
    double torque, power; /* at full throttle */
    double braking;       /* at closed throttle; of a motor, in regeneration */
} cli_curve_point;

/* A copy of the component, named `part`, with the values that it has in `vehicle`, and a
 * dynamometer named after each of its shafts. NULL and errors if it cannot be made. */
cli_bench *cli_open_bench(cli_pool *pool, const dg_vehicle *vehicle, const dg_group *group,
                          dg_errors *errors);
/* Takes it back to the start, and gives a field a value. */
void cli_set_bench(const cli_bench *bench, const char *path, double value, const char *unit);
/* Takes one step. False if that fails. */
bool cli_run_bench(const cli_bench *bench);
double cli_read_bench(const cli_bench *bench, const char *path);

/* Whether it is an engine or a motor. */
bool cli_has_curve(const dg_group *group);
/* Of such a one: an array of about `rows` cli_curve_point. */
GArray *cli_measure_curve(const cli_bench *bench, double rows);

#endif
