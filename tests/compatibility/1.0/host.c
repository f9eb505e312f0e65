/* A host of release 1.0. It loads the cart that its argument names, and checks it against
 * a = (T n / r) / (m + 4 I / r^2). */
#include <drivegraph.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define DT 0.01
#define ROLLING_MASS (1000 + 4 * 20 + 4 * 1 / (0.4 * 0.4))
#define ACCELERATION (0.5 * 200 * 2 / 0.4 / ROLLING_MASS)

static dg_errors *errors;

static void expect(bool condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "expected %s\n%s", what, dg_errors_text(errors));
        exit(1);
    }
}

#define CALL(call) expect((call) == DG_OK, #call)

static void level_ground(void *user, dg_ground_query *const *queries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        dg_ground_query *query = queries[i];
        if (query->probe != DG_WHEEL_PROBE && query->probe != DG_PLUMB_PROBE)
            continue;
        query->touches[query->count++] = (dg_touch){.point = {query->center[0], query->center[1]},
                                                    .normal = {0, 0, 1},
                                                    .friction = *(double *)user};
    }
}

/* Half throttle for one second, through a fleet of one. Returns the speed. */
static double launch(const dg_model *model, dg_vehicle *vehicle)
{
    const dg_field *input, *output;
    CALL(dg_model_find(model, "vehicle_control.throttle", &input, errors));
    CALL(dg_model_find(model, "vehicle_control.speed", &output, errors));
    expect(dg_field_describe(input)->max == 0.9, "the interface's range");
    const dg_fleet_def def = {sizeof def, &vehicle, 1, &input, 1, &output, 1, 1};
    dg_fleet *fleet;
    double throttle = 0.5, speed = 0;
    CALL(dg_fleet_create(&def, &fleet, errors));
    CALL(dg_fleet_step(fleet, DT, 100, &throttle, &speed, errors));
    dg_fleet_destroy(fleet);
    return speed;
}

static void drive(const dg_model *model, const dg_ground *ground)
{
    dg_vehicle *vehicle;
    dg_snapshot *start;
    const dg_setting mass = {"chassis.mass", "1 t", NULL, 0};
    const dg_placement placement = {.size = sizeof placement, .speed = 2};
    CALL(dg_vehicle_create(model, &vehicle, errors));
    CALL(dg_vehicle_apply(vehicle, &mass, 1, errors));
    CALL(dg_vehicle_set_ground(vehicle, ground));
    CALL(dg_vehicle_start(vehicle, &placement, errors));
    CALL(dg_snapshot_create(&start, errors));
    CALL(dg_vehicle_save(vehicle, start, errors));

    const double speed = launch(model, vehicle);
    expect(fabs((speed - 2) / ACCELERATION - 1) < 0.01, "the closed form's acceleration");
    expect(dg_vehicle_statistics(vehicle)->steps == 100, "100 steps");
    CALL(dg_vehicle_restore(vehicle, start, errors));
    expect(launch(model, vehicle) == speed, "the same again after a rewind");

    expect(dg_vehicle_set_tuning(vehicle, "tuning.final_drive: 10", errors) == DG_BAD_INPUT &&
               dg_errors_at(errors, 0)->line == 1,
           "a value out of range to be refused");
    CALL(dg_vehicle_stop(vehicle, errors));
    dg_snapshot_destroy(start);
    dg_vehicle_destroy(vehicle);
}

int main(int count, char **arguments)
{
    const dg_context_def def = {.size = sizeof def, .script_instructions = 1000000};
    double friction = 0.9;
    dg_context *context;
    dg_model *model;
    dg_ground *ground;
    errors = dg_errors_create();
    expect(count == 2, "the path of cart.xml");
    CALL(dg_context_create(&def, &context, errors));
    CALL(dg_model_load(context, arguments[1], &model, errors));
    CALL(dg_ground_create_custom(level_ground, &friction, &ground, errors));
    drive(model, ground);
    dg_ground_destroy(ground);
    dg_model_destroy(model);
    dg_context_destroy(context);
    dg_errors_destroy(errors);
    return 0;
}
