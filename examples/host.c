/* A host program: loads the 8x8, lists its controls, and drives it up to a speed and back to rest.
 *
 *     cc host.c $(pkg-config --cflags --libs drivegraph) -o host && ./host [GRAPH]
 */
#include <drivegraph.h>
#include <stdio.h>
#include <string.h>

#define DT (1.0 / 60)
#define CRUISE 15.0 /* m/s */

typedef struct controls {
    const dg_field *throttle, *brake, *gear, *speed, *pose;
} controls;

static void list_controls(const dg_model *model)
{
    const dg_group *interface;
    const dg_field *field;
    for (size_t i = 0; (interface = dg_model_interface(model, i)); i++) {
        const dg_group_info *info = dg_group_describe(interface);
        printf("%s\n", info->label);
        for (size_t k = 0; (field = dg_group_field(interface, k)); k++)
            if (strcmp(info->path, "vehicle_control") == 0)
                printf("  %-16s %s\n", dg_field_describe(field)->name,
                       dg_field_describe(field)->doc);
    }
}

/* Handles are resolved once, and serve every vehicle of the model. */
static bool find_controls(const dg_model *model, controls *c, dg_errors *errors)
{
    return dg_model_find(model, "vehicle_control.throttle", &c->throttle, errors) == DG_OK &&
           dg_model_find(model, "vehicle_control.brake_input", &c->brake, errors) == DG_OK &&
           dg_model_find(model, "vehicle_control.gear_selection", &c->gear, errors) == DG_OK &&
           dg_model_find(model, "vehicle_control.speed", &c->speed, errors) == DG_OK &&
           dg_model_find(model, "chassis.pose", &c->pose, errors) == DG_OK;
}

/* One frame of the host's loop: a proportional speed controller, then a step. */
static bool frame(dg_vehicle *vehicle, const controls *c, double wanted, dg_errors *errors)
{
    double speed = 0;
    dg_get(vehicle, c->speed, &speed);
    /* Inputs saturate, so there is no need to clamp them. */
    return dg_set(vehicle, c->throttle, wanted - speed, errors) == DG_OK &&
           dg_set(vehicle, c->brake, wanted > 0 ? 0 : 0.6, errors) == DG_OK &&
           dg_vehicle_step(vehicle, DT, errors) == DG_OK;
}

static bool drive(dg_vehicle *vehicle, const controls *c, dg_errors *errors)
{
    const dg_placement start = {.size = sizeof start, .x = 100, .y = 50};
    if (dg_set(vehicle, c->gear, 9, errors) != DG_OK ||
        dg_vehicle_start(vehicle, &start, errors) != DG_OK)
        return false;
    for (int i = 1; i <= 30 * 60; i++) {
        if (!frame(vehicle, c, i <= 20 * 60 ? CRUISE : 0, errors))
            return false;
        double speed = 0, pose[7]; /* position, then quaternion x y z w: where to draw it */
        dg_get(vehicle, c->speed, &speed);
        dg_get_numbers(vehicle, c->pose, pose, 7, NULL);
        if (i % (5 * 60) == 0)
            printf("%2.0f s: x = %5.1f m, %4.1f m/s\n", dg_vehicle_statistics(vehicle)->time,
                   pose[0], speed);
    }
    return dg_vehicle_stop(vehicle, errors) == DG_OK;
}

int main(int count, char **words)
{
    dg_errors *errors = dg_errors_create();
    dg_model *model = NULL;
    dg_vehicle *vehicle = NULL;
    controls c;
    bool ok = dg_model_load(NULL, count > 1 ? words[1] : "awd_8x8.xml", &model, errors) == DG_OK &&
              find_controls(model, &c, errors) &&
              dg_vehicle_create(model, &vehicle, errors) == DG_OK;
    if (ok) {
        list_controls(model);
        ok = drive(vehicle, &c, errors);
    }
    fputs(dg_errors_text(errors), stderr);
    dg_vehicle_destroy(vehicle);
    dg_model_destroy(model);
    dg_errors_destroy(errors);
    return ok ? 0 : 1;
}
