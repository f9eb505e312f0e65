#include "course.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum {
    THROTTLE,
    BRAKE,
    STEERING,
    GEAR,
    CONTROLS
};

dg_errors *errors;

void require(dg_status status)
{
    if (status == DG_OK)
        return;
    fputs(dg_errors_text(errors), stderr);
    exit(1);
}

double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_value);
    return values[count / 2];
}

double drive(const dg_model *model, dg_vehicle *vehicle)
{
    static const char *const paths[CONTROLS] = {
        "vehicle_control.throttle", "vehicle_control.brake_input", "vehicle_control.steering_input",
        "vehicle_control.gear_selection"};
    const dg_field *controls[CONTROLS];
    for (int k = 0; k < CONTROLS; k++)
        require(dg_model_find(model, paths[k], &controls[k], errors));
    const double began = microseconds();
    for (int i = 0; i < STEPS; i++) {
        const double t = (double)i / RATE, throttle = t < 15 ? 1 : 0.4;
        const double inputs[CONTROLS] = {t < 48 ? throttle : 0, t < 48 ? 0 : 0.6,
                                         0.04 * cos(0.8 * t), 9};
        for (int k = 0; k < CONTROLS; k++)
            require(dg_set(vehicle, controls[k], inputs[k], errors));
        require(dg_vehicle_step(vehicle, 1.0 / RATE, errors));
    }
    return (microseconds() - began) / STEPS;
}
