/* Finds the last moment at which a pickup can brake and still stop short of a wall, by trying: it
 * saves the present, looks into the future, and goes back.
 *
 *     cc rewind.c $(pkg-config --cflags --libs drivegraph) -o rewind */
#include <drivegraph.h>
#include <stdio.h>
#include <stdlib.h>

#define STEP (1.0 / 60)
#define WALL 60.0 /* m */

static dg_errors *errors;
static dg_model *model;
static dg_vehicle *vehicle;

static void require(dg_status status)
{
    if (status == DG_OK)
        return;
    fputs(dg_errors_text(errors), stderr);
    exit(1);
}

static const dg_field *find(const char *path)
{
    const dg_field *field;
    require(dg_model_find(model, path, &field, errors));
    return field;
}

/* Returns where it comes to rest. */
static double brake(void)
{
    const dg_field *speed = find("chassis.speed");
    double value;
    require(dg_set(vehicle, find("vehicle_control.throttle"), 0, errors));
    require(dg_set(vehicle, find("vehicle_control.brake_input"), 1, errors));
    do {
        require(dg_vehicle_step(vehicle, STEP, errors));
        require(dg_get(vehicle, speed, &value));
    } while (value > 0.01);
    require(dg_get(vehicle, find("chassis.x"), &value));
    return value;
}

int main(void)
{
    dg_snapshot *now, *safe;
    errors = dg_errors_create();
    require(dg_model_load(NULL, "awd_4x4", &model, errors));
    require(dg_vehicle_create(model, &vehicle, errors));
    require(dg_snapshot_create(&now, errors));
    require(dg_snapshot_create(&safe, errors));
    require(dg_set(vehicle, find("vehicle_control.gear_selection"), 6, errors));
    require(dg_set(vehicle, find("vehicle_control.throttle"), 1, errors));

    for (;;) {
        require(dg_vehicle_save(vehicle, now, errors));
        if (brake() > WALL)
            break;
        require(dg_vehicle_restore(vehicle, now, errors));
        require(dg_vehicle_save(vehicle, safe, errors));
        require(dg_vehicle_step(vehicle, STEP, errors));
    }
    require(dg_vehicle_restore(vehicle, safe, errors));
    printf("It brakes at %.2f s, ", dg_vehicle_statistics(vehicle)->time);
    const double gap = WALL - brake();
    printf("and stops %.2f m short of the wall.\n", gap);

    dg_snapshot_destroy(safe);
    dg_snapshot_destroy(now);
    dg_vehicle_destroy(vehicle);
    dg_model_destroy(model);
    dg_errors_destroy(errors);
    return gap >= 0 && gap < 1 ? 0 : 1;
}
