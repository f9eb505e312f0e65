/* Lua's share of a vehicle: of a step, of its start and of its memory. This looks inside the
 * library, to call the scripts by themselves. Each time is the median of several means. */
#include <stdio.h>

#include "vehicle/vehicle.h"

#include "course.h"

#define REPEATS 21
#define CALLS 2000
#define STARTS 50

static void succeed(bool succeeded)
{
    require(succeeded ? DG_OK : DG_FAILED);
}

static void call_all(dg_vehicle *vehicle, dg_callback callback)
{
    for (size_t i = 0; i < vehicle->runtime.count; i++)
        succeed(dg_runtime_call(&vehicle->runtime, i, callback, errors));
}

static double time_steps(dg_vehicle *vehicle)
{
    const double began = microseconds();
    for (int i = 0; i < CALLS; i++) {
        call_all(vehicle, DG_PRE_STEP);
        call_all(vehicle, DG_POST_STEP);
    }
    return (microseconds() - began) / CALLS;
}

/* With a new heap each time, as a new vehicle has. `vehicle` lends its fields. */
static double time_starts(dg_vehicle *vehicle)
{
    const dg_script_options *options = vehicle->model->script_options;
    dg_heap *heap = &vehicle->values.heap;
    const double began = microseconds();
    for (int i = 0; i < STARTS; i++) {
        dg_heap_destroy(heap);
        succeed(dg_heap_create(heap, dg_runtime_estimate(&vehicle->runtime), options->memory) &&
                dg_runtime_open(&vehicle->runtime, options, 0, errors));
        call_all(vehicle, DG_ON_START);
        call_all(vehicle, DG_PAUSED_UPDATE);
    }
    return (microseconds() - began) / STARTS;
}

static void measure(const char *graph)
{
    dg_model *model;
    require(dg_model_load(NULL, graph, &model, errors));
    const cockpit c = find_cockpit(model);
    dg_vehicle *vehicle = enter_lap(model, NULL, 0);
    for (int i = 0; i < LAP_STEPS / 3; i++)
        step_lap(&c, vehicle, i);
    double steps[REPEATS], starts[REPEATS];
    for (int i = 0; i < REPEATS; i++)
        steps[i] = time_steps(vehicle);
    const dg_heap heap = vehicle->values.heap;
    for (int i = 0; i < REPEATS; i++)
        starts[i] = time_starts(vehicle);
    printf("%-10s %10.2f %11.0f %12.1f %14.1f\n", graph, median(steps, REPEATS),
           median(starts, REPEATS), (double)heap.top / 1000, (double)heap.block.size / 1000);
    dg_vehicle_destroy(vehicle);
    dg_model_destroy(model);
}

int main(void)
{
    errors = dg_errors_create();
    puts("\nLua in      step (us)  start (us)  in use (kB)  allocated (kB)");
    measure("awd_8x8");
    measure("awd_4x4");
    dg_errors_destroy(errors);
    return 0;
}
