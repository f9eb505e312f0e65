/* `make bench`: the cost of a step of each shipped vehicle, with its Lua controllers running.
 *
 * Each drives a minute at 60 Hz on level ground, through launch, shifts, a slalom, braking and
 * standstill, with the host writing its controls every step. The figure is the mean over that
 * minute, and the median of several minutes. */
#include <drivegraph.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define RATE 60
#define STEPS (60 * RATE)
#define REPEATS 31

enum {
    THROTTLE,
    BRAKE,
    STEERING,
    GEAR,
    CONTROLS
};

static dg_errors *errors;

static void require(dg_status status)
{
    if (status == DG_OK)
        return;
    fputs(dg_errors_text(errors), stderr);
    exit(1);
}

static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double median(double *values)
{
    qsort(values, REPEATS, sizeof *values, by_value);
    return values[REPEATS / 2];
}

static void drive(dg_vehicle *vehicle, const dg_field *const *controls)
{
    for (int i = 0; i < STEPS; i++) {
        const double t = (double)i / RATE;
        const double inputs[CONTROLS] = {t < 15   ? 1
                                         : t < 48 ? 0.4
                                                  : 0,
                                         t < 48 ? 0 : 0.6, 0.04 * sin(0.8 * t), 9};
        for (int k = 0; k < CONTROLS; k++)
            require(dg_set(vehicle, controls[k], inputs[k], errors));
        require(dg_vehicle_step(vehicle, 1.0 / RATE, errors));
    }
}

static void measure(const char *graph)
{
    static const char *const paths[CONTROLS] = {
        "vehicle_control.throttle", "vehicle_control.brake_input", "vehicle_control.steering_input",
        "vehicle_control.gear_selection"};
    double loads[REPEATS], starts[REPEATS], steps[REPEATS];
    dg_statistics counts = {0};
    for (int i = 0; i < REPEATS; i++) {
        dg_model *model;
        dg_vehicle *vehicle;
        const dg_field *controls[CONTROLS];
        const double began = microseconds();
        require(dg_model_load(NULL, graph, &model, errors));
        const double loaded = microseconds();
        require(dg_vehicle_create(model, &vehicle, errors));
        require(dg_vehicle_start(vehicle, NULL, errors));
        starts[i] = microseconds() - loaded;
        loads[i] = loaded - began;

        for (int k = 0; k < CONTROLS; k++)
            require(dg_model_find(model, paths[k], &controls[k], errors));
        const double set_off = microseconds();
        drive(vehicle, controls);
        steps[i] = (microseconds() - set_off) / STEPS;
        counts = *dg_vehicle_statistics(vehicle);
        dg_vehicle_destroy(vehicle);
        dg_model_destroy(model);
    }
    printf("%-9s %9.2f %17.2f %9.2f %19.0f %10.0f\n", graph, median(steps),
           (double)counts.factorizations / STEPS, median(loads) / 1000, median(starts),
           (double)counts.memory / 1000);
}

int main(int count, char **words)
{
    errors = dg_errors_create();
    puts("graph     step (us)   factorizations  load (ms)  create, start (us)  memory (kB)");
    for (int i = 1; i < count; i++)
        measure(words[i]);
    dg_errors_destroy(errors);
    return 0;
}
