/* `make bench`: how much longer a step takes if a parameter is written before it. Twins drive one
 * lap in turns of a simulated second. */
#include <stdio.h>

#include "course.h"

#define LAPS 41

/* One that nothing else depends on; a spring, a mass and a ratio; and a script's. */
static const char *const PARAMETERS[] = {"engine.torque_scale", "wheel_fl.suspension_stiffness",
                                         "chassis.mass", "diff_axle_f.ratio", "brakes.max_torque"};

static double compare(const dg_model *model, const dg_ground *field, const char *parameter)
{
    const cockpit c = find_cockpit(model);
    dg_vehicle *plain = enter_lap(model, field, 0), *tuned = enter_lap(model, field, 0);
    const knob k = find_knob(model, tuned, parameter);
    double without = 0, with = 0;
    for (int first = 0; first < LAP_STEPS; first += RATE) {
        const double began = microseconds();
        for (int step = first; step < first + RATE; step++)
            step_lap(&c, plain, step);
        const double between = microseconds();
        for (int step = first; step < first + RATE; step++) {
            turn_knob(&k, tuned, step);
            step_lap(&c, tuned, step);
        }
        with += microseconds() - between;
        without += between - began;
    }
    dg_vehicle_destroy(plain);
    dg_vehicle_destroy(tuned);
    return with / without;
}

static void measure(const char *parameter)
{
    double ratios[LAPS];
    dg_model *model;
    require(dg_model_load(NULL, "awd_8x8", &model, errors));
    dg_ground *field = load_field();
    for (int lap = 0; lap < LAPS; lap++)
        ratios[lap] = compare(model, field, parameter);
    printf("%-32s %+6.1f %%\n", parameter, 100 * (median(ratios, LAPS) - 1));
    dg_ground_destroy(field);
    dg_model_destroy(model);
}

/* With an argument, it only lists the parameters. */
int main(int count, char **words)
{
    (void)words;
    errors = dg_errors_create();
    if (count == 1)
        puts("\nawd_8x8, with a parameter written in every step: time");
    for (size_t i = 0; i < sizeof PARAMETERS / sizeof *PARAMETERS; i++)
        count == 1 ? measure(PARAMETERS[i]) : (void)puts(PARAMETERS[i]);
    dg_errors_destroy(errors);
    return 0;
}
