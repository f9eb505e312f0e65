/* Uses the library from several threads, in every way that it allows, and expects the bits that one
 * thread gives. Most of its worth is under ThreadSanitizer. */
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "drivegraph.h"
#include "raft.h"

#define THREADS 4
#define VEHICLES 8
#define FRAMES 30

typedef struct shared {
    dg_context *context;
    dg_model *model;
    dg_ground *ground;
    dg_snapshot *start; /* that vehicles are restored from */
} shared;

/* One fleet's drive, by a thread of the host's. */
typedef struct job {
    const shared *shared;
    size_t threads;
    double poses[VEHICLES][7];
    bool loads; /* a model and a ground of its own */
    bool done;
} job;

static bool load(const dg_context *context, shared *s, dg_errors *errors)
{
    const dg_ground_def road = {.size = sizeof road, .road = "{surface: 0.05 * sin(x + y)}"};
    dg_vehicle *first = NULL;
    const bool loaded =
        dg_model_load(context, "awd_8x8.xml", &s->model, errors) == DG_OK &&
        dg_ground_load(context, &road, &s->ground, errors) == DG_OK &&
        dg_vehicle_create(s->model, &first, errors) == DG_OK &&
        dg_vehicle_set_ground(first, s->ground) == DG_OK &&
        dg_vehicle_set_tuning(first, "vehicle_control.gear_selection: 5", errors) == DG_OK &&
        dg_vehicle_start(first, NULL, errors) == DG_OK &&
        dg_snapshot_create(&s->start, errors) == DG_OK &&
        dg_vehicle_save(first, s->start, errors) == DG_OK;
    dg_vehicle_destroy(first);
    return loaded;
}

static void unload(shared *s)
{
    dg_snapshot_destroy(s->start);
    dg_ground_destroy(s->ground);
    dg_model_destroy(s->model);
}

/* Half are restored, and half are left to start on the fleet's threads. */
static bool prepare(const shared *s, dg_vehicle **vehicles, dg_errors *errors)
{
    for (int i = 0; i < VEHICLES; i++)
        if (dg_vehicle_create(s->model, &vehicles[i], errors) != DG_OK ||
            dg_vehicle_set_ground(vehicles[i], s->ground) != DG_OK ||
            (i >= VEHICLES / 2 && dg_vehicle_restore(vehicles[i], s->start, errors) != DG_OK))
            return false;
    return true;
}

/* In one frame, every other vehicle is refused its input, so that errors are raised on threads. */
static bool steer(job *j, dg_fleet *fleet, dg_errors *errors)
{
    for (int frame = 0; frame < FRAMES; frame++) {
        double inputs[VEHICLES][2];
        for (int i = 0; i < VEHICLES; i++) {
            inputs[i][0] = (i + 1.0) / VEHICLES;
            inputs[i][1] = frame == 9 && i % 2 ? -1 : 9000 + 10 * frame;
        }
        if (dg_fleet_step(fleet, 1.0 / 60, 2, *inputs, *j->poses, errors) !=
            (frame == 9 ? DG_BAD_INPUT : DG_OK))
            return false;
    }
    return true;
}

static bool drive(job *j, const shared *s, dg_errors *errors)
{
    dg_vehicle *vehicles[VEHICLES] = {NULL};
    const dg_field *inputs[2], *pose;
    const dg_fleet_def def = {sizeof def, vehicles, VEHICLES, inputs, 2, &pose, 1, j->threads};
    dg_fleet *fleet = NULL;
    const bool done =
        dg_model_find(s->model, "vehicle_control.throttle", &inputs[0], errors) == DG_OK &&
        dg_model_find(s->model, "chassis.mass", &inputs[1], errors) == DG_OK &&
        dg_model_find(s->model, "chassis.pose", &pose, errors) == DG_OK &&
        prepare(s, vehicles, errors) && dg_fleet_create(&def, &fleet, errors) == DG_OK &&
        dg_fleet_describe(fleet)->threads == j->threads && steer(j, fleet, errors);
    dg_fleet_destroy(fleet);
    for (int i = 0; i < VEHICLES; i++)
        dg_vehicle_destroy(vehicles[i]);
    return done;
}

static void *work(void *argument)
{
    job *j = argument;
    shared own = {0};
    dg_errors *errors = dg_errors_create();
    j->done = j->loads ? load(j->shared->context, &own, errors) && drive(j, &own, errors)
                       : drive(j, j->shared, errors);
    if (!j->done)
        fputs(dg_errors_text(errors), stdout);
    unload(&own);
    dg_errors_destroy(errors);
    return NULL;
}

static void run_together(job *jobs, const shared *s, bool loads)
{
    pthread_t threads[2];
    bool started[2];
    for (int i = 0; i < 2; i++) {
        jobs[i] = (job){.shared = s, .loads = loads, .threads = THREADS};
        started[i] = pthread_create(&threads[i], NULL, work, &jobs[i]) == 0;
    }
    for (int i = 0; i < 2; i++)
        if (started[i])
            pthread_join(threads[i], NULL);
}

static bool agrees(const job *j, const job *alone)
{
    bool same = j->done && alone->done && alone->poses[0][0] != alone->poses[VEHICLES - 1][0];
    for (int i = 0; i < VEHICLES; i++)
        for (int k = 0; k < 7; k++)
            same &= j->poses[i][k] == alone->poses[i][k];
    return same;
}

/* Its runs share one model and one terrain. Returns the sum of their rows' bits, or 0. */
static uint64_t sweep_on(size_t threads, const dg_context *context)
{
    char file[4096];
    const char *source = getenv("DRIVEGRAPH_DATA");
    snprintf(file, sizeof file, "%s/examples/obstacle_course.yaml", source ? source : ".");
    const dg_scene_def scene = {sizeof scene, file, .duration = "0.5"};
    const dg_sweep_axis axis = {.path = "mu", .values = "0.2..0.9:8"};
    const dg_sweep_def def = {sizeof def, &scene, &axis, 1, .threads = threads};
    const dg_sweep_row *row = NULL;
    dg_sweep *sweep = NULL;
    uint64_t sum = 0, bits;
    dg_sweep_load(context, &def, &sweep, NULL);
    dg_sweep_submit(sweep, 0, 8, NULL);
    while (dg_sweep_collect(sweep, INFINITY, &row, NULL) == DG_OK && row && !row->error) {
        memcpy(&bits, &row->values[1], sizeof bits);
        sum += bits;
    }
    dg_sweep_destroy(sweep);
    return row ? 0 : sum;
}

/* Pairs that collide, among others that are alone. Every other pair is on a host's body. Returns
 * the sum of their contacts' bits, or 0.
 */
static uint64_t crash_on(size_t threads, const dg_model *model)
{
    dg_vehicle *vehicles[VEHICLES] = {NULL};
    dg_world *world = NULL;
    dg_ground *raft = NULL;
    const dg_contact *contact;
    uint64_t sum = 0, bits;
    dg_ground_create_custom(answer_with_raft, NULL, &raft, NULL);
    dg_world_create(&(dg_world_def){sizeof(dg_world_def), threads}, &world, NULL);
    for (int i = 0; i < VEHICLES; i++) {
        const int lane = i / 2;
        const dg_placement at = {sizeof at, i % 2 * (5.5 + lane), 20 * lane + i % 2,
                                 .speed = i % 2 ? 0 : 6};
        dg_vehicle_create(model, &vehicles[i], NULL);
        dg_vehicle_set_ground(vehicles[i], lane % 2 ? raft : NULL);
        const dg_resident_def def = {sizeof def, .vehicle = vehicles[i], .placement = &at};
        dg_world_add_vehicle(world, &def, NULL);
    }
    for (int frame = 0; frame < FRAMES && dg_world_step(world, 1.0 / 60, NULL) == DG_OK; frame++)
        for (size_t i = 0; (contact = dg_world_contact(world, i)); i++) {
            memcpy(&bits, &contact->load, sizeof bits);
            sum += bits;
        }
    dg_world_destroy(world);
    for (int i = 0; i < VEHICLES; i++)
        dg_vehicle_destroy(vehicles[i]);
    dg_ground_destroy(raft);
    return sum;
}

/* The process's very first loads are made at once, as the libraries below set themselves up. */
int main(void)
{
    shared s = {0};
    job jobs[4] = {0}, alone = {.shared = &s, .threads = 1};
    if (dg_context_create(NULL, &s.context, NULL) != DG_OK)
        return 1;
    run_together(jobs, &s, true);
    if (load(s.context, &s, NULL)) {
        run_together(jobs + 2, &s, false);
        work(&alone);
    }
    const uint64_t swept = sweep_on(1, s.context);
    int passed = swept && sweep_on(THREADS, s.context) == swept;
    for (int i = 0; i < 4; i++)
        passed += agrees(&jobs[i], &alone);
    const uint64_t crashed = crash_on(1, s.model);
    passed += crashed && crash_on(THREADS, s.model) == crashed;
    unload(&s);
    dg_context_destroy(s.context);
    printf("%d passed, %d failed\n", passed, 6 - passed);
    return passed != 6;
}
