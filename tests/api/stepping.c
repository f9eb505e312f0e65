/* A step calls no allocator, in a vehicle of any size. */
#include <drivegraph.h>
#include <stdio.h>

#include "allocator.h"

/* So many that their scratch is too large for the stack. */
#define WHEELS 400

static dg_status load_centipede(dg_model **model, dg_errors *errors)
{
    const char *file = "stepping.xml";
    FILE *stream = fopen(file, "w");
    if (!stream)
        return DG_FAILED;
    fputs("<graph><chassis name='chassis' mass='1e5' inertia='1e5 1e7 1e7'/>", stream);
    for (int i = 0; i < WHEELS; i++)
        fprintf(stream, "<wheel name='w%d' file='pickup_wheel.xml' transform='%g %d 0'/>", i,
                0.25 * (i - i % 2 - WHEELS / 2.0), i % 2 ? -1 : 1);
    fputs("<connections name='mounts'><connect from='chassis.body' "
          "to='*.mount'/></connections></graph>",
          stream);
    fclose(stream);
    const dg_status status = dg_model_load(NULL, file, model, errors);
    remove(file);
    return status;
}

static bool steps_without_allocating(const dg_model *model, dg_errors *errors)
{
    const dg_placement moving = {.size = sizeof moving, .speed = 5};
    dg_vehicle *vehicle;
    dg_status status = dg_vehicle_create(model, &vehicle, errors);
    if (status == DG_OK)
        status = dg_vehicle_start(vehicle, &moving, errors);
    watch_allocations(0, false);
    for (int i = 0; i < 100 && status == DG_OK; i++)
        status = dg_vehicle_step(vehicle, 1.0 / 60, errors);
    const size_t asked = stop_watching().asked;
    dg_vehicle_destroy(vehicle);
    printf("%s: %zu allocations\n", dg_model_describe(model)->name, asked);
    return status == DG_OK && asked == 0;
}

int main(void)
{
    static const char *const graphs[] = {
        "awd_8x8", "hybrid_4x4", "loader", "man_8x8", "power_split_tractor", "semi_6x4", NULL};
    int passed = 0, failed = 0;
    dg_errors *errors = dg_errors_create();
    for (size_t i = 0; i < sizeof graphs / sizeof *graphs; i++) {
        dg_model *model = NULL;
        const dg_status status = graphs[i] ? dg_model_load(NULL, graphs[i], &model, errors)
                                           : load_centipede(&model, errors);
        *(status == DG_OK && steps_without_allocating(model, errors) ? &passed : &failed) += 1;
        dg_model_destroy(model);
    }
    printf("%s%d passed, %d failed\n", dg_errors_text(errors), passed, failed);
    dg_errors_destroy(errors);
    return failed != 0;
}
