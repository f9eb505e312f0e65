/* `make bench`: the cost of a step of each shipped vehicle on level ground, with its Lua
 * controllers running. The figure is the mean over the course, and the median of several. */
#include <stdio.h>

#include "course.h"

#define REPEATS 31

static void measure(const char *graph)
{
    double loads[REPEATS], starts[REPEATS], steps[REPEATS];
    dg_statistics counts = {0};
    for (int i = 0; i < REPEATS; i++) {
        dg_model *model;
        dg_vehicle *vehicle;
        const double began = microseconds();
        require(dg_model_load(NULL, graph, &model, errors));
        const double loaded = microseconds();
        require(dg_vehicle_create(model, &vehicle, errors));
        require(dg_vehicle_start(vehicle, NULL, errors));
        starts[i] = microseconds() - loaded;
        loads[i] = loaded - began;

        steps[i] = drive(model, vehicle);
        counts = *dg_vehicle_statistics(vehicle);
        dg_vehicle_destroy(vehicle);
        dg_model_destroy(model);
    }
    printf("%-9s %9.2f %17.2f %9.2f %19.0f %10.0f\n", graph, median(steps, REPEATS),
           (double)counts.factorizations / STEPS, median(loads, REPEATS) / 1000,
           median(starts, REPEATS), (double)counts.memory / 1000);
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
