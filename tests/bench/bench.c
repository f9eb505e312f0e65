/* `make bench`: what each shipped vehicle costs on level ground, with its Lua controllers running.
 * A step's figure is the mean over the course; every figure is the median of several. */
#include <stdio.h>
#include <string.h>

#include "course.h"

#define REPEATS 21
#define POSTURES 201

static void measure(const char *graph)
{
    double loads[REPEATS], creations[REPEATS], starts[REPEATS], steps[REPEATS];
    dg_statistics counts = {0};
    for (int i = 0; i < REPEATS; i++) {
        dg_model *model;
        dg_vehicle *vehicle, *another;
        double began = microseconds();
        require(dg_model_load(NULL, graph, &model, errors));
        loads[i] = microseconds() - began;
        vehicle = enter_lap(model, NULL, 0);

        began = microseconds();
        require(dg_vehicle_create(model, &another, errors));
        creations[i] = microseconds() - began;
        require(dg_vehicle_start(another, NULL, errors));
        starts[i] = microseconds() - began;

        steps[i] = drive(model, vehicle);
        counts = *dg_vehicle_statistics(vehicle);
        dg_vehicle_destroy(another);
        dg_vehicle_destroy(vehicle);
        dg_model_destroy(model);
    }
    const char *slash = strrchr(graph, '/');
    printf("%-19s %9.2f %15.2f %10.2f %12.0f %15.0f %12.1f\n", slash ? slash + 1 : graph,
           median(steps, REPEATS), (double)counts.factorizations / STEPS,
           median(loads, REPEATS) / 1000, median(creations, REPEATS), median(starts, REPEATS),
           (double)counts.memory / 1000);
}

static void measure_posture(void)
{
    const dg_joint_target targets[] = {{"lift", 0, 0.8}, {"waist", 0, 0.5}, {"tilt", 0, -0.6}};
    const dg_posture_def def = {.size = sizeof def, .targets = targets, .target_count = 3};
    double times[POSTURES];
    dg_model *model;
    require(dg_model_load(NULL, "loader", &model, errors));
    dg_vehicle *vehicle = enter_lap(model, NULL, 0);
    for (int i = 0; i < POSTURES; i++) {
        dg_posture *posture;
        const double began = microseconds();
        require(dg_posture_compute(vehicle, &def, &posture, errors));
        dg_posture_destroy(posture);
        times[i] = microseconds() - began;
    }
    printf("A posture of the loader's boom, waist and bucket: %.0f us\n", median(times, POSTURES));
    dg_vehicle_destroy(vehicle);
    dg_model_destroy(model);
}

/* Arguments name other graphs. */
int main(int count, char **words)
{
    static const char *const shipped[] = {"awd_8x8",     "awd_6x6",  "awd_4x4",
                                          "towing_4x4",  "loader",   "hydrostatic_loader",
                                          "tracked_apc", "semi_6x4", "power_split_tractor"};
    errors = dg_errors_create();
    puts("graph               step (us)  factorizations  load (ms)  create (us)  and start (us)  "
         "memory "
         "(kB)");
    for (int i = 1; i < count; i++)
        measure(words[i]);
    for (size_t i = 0; count == 1 && i < sizeof shipped / sizeof *shipped; i++)
        measure(shipped[i]);
    if (count == 1)
        measure_posture();
    dg_errors_destroy(errors);
    return 0;
}
