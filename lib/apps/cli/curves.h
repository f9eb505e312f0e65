/* The curves of an engine or a motor, as measured on a dynamometer. */
#ifndef DG_APPS_CLI_CURVES_H
#define DG_APPS_CLI_CURVES_H

#include "apps/cli/cli.h"

typedef struct cli_curve_point {
    double rpm;
    double torque, power; /* at full throttle */
    double braking;       /* at closed throttle; of a motor, in regeneration */
} cli_curve_point;

typedef DG_LIST_OF(cli_curve_point) cli_curve;

/* About `rows` points, with the values that the component has in `vehicle`; none for other types.
 */
cli_curve cli_measure_curve(const cli_call *call, const dg_vehicle *vehicle, const dg_group *group,
                            int rows);

#endif
