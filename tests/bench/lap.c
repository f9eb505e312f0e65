/* One lap, for instructions.sh to count: `lap GRAPH [PARAMETER]`, or `lap WHEELS` for Bullet's. */
#include <stdio.h>
#include <stdlib.h>

#include "course.h"
#include "rival.h"

#define COUNTED __attribute__((noinline)) /* callgrind looks for these by name */

static COUNTED void counted_lap(const cockpit *c, dg_vehicle *vehicle, const knob *k)
{
    for (int step = 0; step < LAP_STEPS; step++) {
        if (k->field)
            turn_knob(k, vehicle, step);
        step_lap(c, vehicle, step);
    }
}

static COUNTED void counted_rival_lap(rival *r)
{
    for (int step = 0; step < LAP_STEPS; step++)
        rival_step(r, step);
}

static void drive_ours(const char *graph, const char *parameter)
{
    dg_model *model;
    require(dg_model_load(NULL, graph, &model, errors));
    dg_ground *field = load_field();
    dg_vehicle *vehicle = enter_lap(model, field, 0);
    const cockpit c = find_cockpit(model);
    const knob k = parameter ? find_knob(model, vehicle, parameter) : (knob){0};
    counted_lap(&c, vehicle, &k);
    dg_vehicle_destroy(vehicle);
    dg_ground_destroy(field);
    dg_model_destroy(model);
}

int main(int count, char **words)
{
    if (count < 2)
        return 2;
    errors = dg_errors_create();
    const int wheels = (int)strtol(words[1], NULL, 10);
    if (wheels) {
        rival *r = rival_create(wheels, 1);
        if (!r)
            return 1;
        counted_rival_lap(r);
        rival_destroy(r);
    } else {
        drive_ours(words[1], words[2]);
    }
    printf("steps %d\n", LAP_STEPS);
    dg_errors_destroy(errors);
    return 0;
}
