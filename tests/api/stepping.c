/* A step calls no allocator, in a vehicle of any size, on a road or where it meets soil. */
#include <drivegraph.h>
#include <stdio.h>

#include "allocator.h"
#include "raft.h"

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
    const dg_ground_def road = {.size = sizeof road,
                                .road = "patches: [{x: [5, 60], material: clay}]"};
    dg_vehicle *vehicle = NULL;
    dg_ground *ground = NULL;
    dg_status status = dg_ground_load(NULL, &road, &ground, errors);
    if (status == DG_OK)
        status = dg_vehicle_create(model, &vehicle, errors);
    if (status == DG_OK)
        status = dg_vehicle_set_ground(vehicle, ground);
    if (status == DG_OK)
        status = dg_vehicle_start(vehicle, &moving, errors);
    watch_allocations(0, false);
    for (int i = 0; i < 100 && status == DG_OK; i++)
        status = dg_vehicle_step(vehicle, 1.0 / 60, errors);
    const size_t asked = stop_watching().asked;
    dg_vehicle_destroy(vehicle);
    dg_ground_destroy(ground);
    printf("%s: %zu allocations\n", dg_model_describe(model)->name, asked);
    return status == DG_OK && asked == 0;
}

/* A crash, which is repeated from a snapshot, once the world's memory has grown to suit it. */
static bool crashes_without_allocating(const dg_ground *ground, dg_errors *errors)
{
    dg_model *model = NULL;
    dg_vehicle *vehicles[3] = {NULL};
    dg_world *world = NULL;
    dg_snapshot *start = NULL;
    bool going = dg_model_load(NULL, "awd_4x4", &model, errors) == DG_OK &&
                 dg_world_create(&(dg_world_def){sizeof(dg_world_def), 1}, &world, errors) == DG_OK;
    for (int i = 0; going && i < 3; i++) {
        const dg_placement at = {sizeof at, 6.0 * i, 0.5 * i, .speed = 10 - 5 * i};
        going = dg_vehicle_create(model, &vehicles[i], errors) == DG_OK &&
                dg_vehicle_set_ground(vehicles[i], ground) == DG_OK;
        const dg_resident_def def = {sizeof def, .vehicle = vehicles[i], .placement = &at};
        going = going && dg_world_add_vehicle(world, &def, errors) == DG_OK;
    }
    going = going && dg_world_start(world, errors) == DG_OK &&
            dg_snapshot_create(&start, errors) == DG_OK &&
            dg_world_save(world, start, errors) == DG_OK;
    size_t asked = 0, contacts = 0;
    for (int run = 0; going && run < 3; run++) {
        going = dg_world_restore(world, start, errors) == DG_OK;
        watch_allocations(0, false);
        for (int i = 0; going && i < 40; i++) {
            going = dg_world_step(world, 1.0 / 60, errors) == DG_OK;
            contacts += dg_world_describe(world)->contact_count;
        }
        asked = stop_watching().asked;
    }
    dg_snapshot_destroy(start);
    dg_world_destroy(world);
    for (int i = 0; i < 3; i++)
        dg_vehicle_destroy(vehicles[i]);
    dg_model_destroy(model);
    printf("a world: %zu allocations\n", asked);
    return going && contacts > 0 && asked == 0;
}

/* Once it has been on the host's body for a while. */
static bool floats_without_allocating(const dg_ground *raft, dg_errors *errors)
{
    dg_model *model = NULL;
    dg_vehicle *vehicle = NULL;
    bool going = dg_model_load(NULL, "awd_4x4", &model, errors) == DG_OK &&
                 dg_vehicle_create(model, &vehicle, errors) == DG_OK &&
                 dg_vehicle_set_ground(vehicle, raft) == DG_OK;
    size_t asked = 0;
    for (int run = 0; run < 2; run++) {
        watch_allocations(0, false);
        for (int i = 0; going && i < 20; i++)
            going =
                dg_vehicle_step(vehicle, 0.05, errors) == DG_OK && dg_vehicle_reaction(vehicle, 0);
        asked = stop_watching().asked;
    }
    dg_vehicle_destroy(vehicle);
    dg_model_destroy(model);
    printf("on a host's body: %zu allocations\n", asked);
    return going && asked == 0;
}

int main(void)
{
    static const char *const graphs[] = {"awd_8x8",  "hybrid_4x4", "hydrostatic_loader",
                                         "loader",   "man_8x8",    "power_split_tractor",
                                         "semi_6x4", NULL};
    int passed = 0, failed = 0;
    dg_errors *errors = dg_errors_create();
    for (size_t i = 0; i < sizeof graphs / sizeof *graphs; i++) {
        dg_model *model = NULL;
        const dg_status status = graphs[i] ? dg_model_load(NULL, graphs[i], &model, errors)
                                           : load_centipede(&model, errors);
        *(status == DG_OK && steps_without_allocating(model, errors) ? &passed : &failed) += 1;
        dg_model_destroy(model);
    }
    dg_ground *raft = NULL;
    dg_ground_create_custom(answer_with_raft, NULL, &raft, errors);
    *(crashes_without_allocating(NULL, errors) ? &passed : &failed) += 1;
    *(crashes_without_allocating(raft, errors) ? &passed : &failed) += 1;
    *(floats_without_allocating(raft, errors) ? &passed : &failed) += 1;
    dg_ground_destroy(raft);
    printf("%s%d passed, %d failed\n", dg_errors_text(errors), passed, failed);
    dg_errors_destroy(errors);
    return failed != 0;
}
