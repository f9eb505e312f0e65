/* What bench.py does with a fleet, in C: baseline VEHICLES FRAMES. Prints the processor's
 * seconds for it, and where the last vehicle ends. */
#include <drivegraph.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define MAX_VEHICLES 1024

static dg_vehicle *vehicles[MAX_VEHICLES];
static double inputs[MAX_VEHICLES][2], outputs[MAX_VEHICLES][8];

static double processor_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool drive(dg_fleet *fleet, size_t count, size_t frames, dg_errors *errors)
{
    for (size_t i = 0; i < count; i++) {
        inputs[i][0] = 1;
        inputs[i][1] = 0.1 * (double)i / (double)count;
    }
    if (dg_fleet_step(fleet, 1.0 / 60, 1, *inputs, *outputs, errors) != DG_OK)
        return false;
    const double start = processor_time();
    for (size_t frame = 0; frame < frames; frame++)
        if (dg_fleet_step(fleet, 1.0 / 60, 1, *inputs, *outputs, errors) != DG_OK)
            return false;
    printf("%.9f %.17g\n", processor_time() - start, outputs[count - 1][0]);
    return true;
}

int main(int count, char **words)
{
    static const char *const paths[] = {"vehicle_control.throttle",
                                        "vehicle_control.steering_input", "chassis.pose",
                                        "chassis.speed"};
    if (count != 3)
        return 2;
    const size_t size = strtoul(words[1], NULL, 10), frames = strtoul(words[2], NULL, 10);
    const dg_field *fields[4];
    const dg_fleet_def def = {sizeof def, vehicles, size, fields, 2, fields + 2, 2, .threads = 1};
    dg_errors *errors = dg_errors_create();
    dg_model *model = NULL;
    dg_fleet *fleet = NULL;
    bool ok =
        size > 0 && size <= MAX_VEHICLES && dg_model_load(NULL, "awd_8x8", &model, errors) == DG_OK;
    for (size_t i = 0; ok && i < 4; i++)
        ok = dg_model_find(model, paths[i], &fields[i], errors) == DG_OK;
    for (size_t i = 0; ok && i < size; i++)
        ok = dg_vehicle_create(model, &vehicles[i], errors) == DG_OK &&
             dg_vehicle_set_tuning(vehicles[i], "vehicle_control.gear_selection: 5", errors) ==
                 DG_OK;
    ok = ok && dg_fleet_create(&def, &fleet, errors) == DG_OK && drive(fleet, size, frames, errors);
    fputs(dg_errors_text(errors), stderr);
    dg_fleet_destroy(fleet);
    for (size_t i = 0; i < MAX_VEHICLES; i++)
        dg_vehicle_destroy(vehicles[i]);
    dg_model_destroy(model);
    dg_errors_destroy(errors);
    return !ok;
}
