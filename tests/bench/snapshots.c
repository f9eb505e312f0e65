/* What a snapshot of the 8x8 costs, in mid-drive. Each figure is the median of several means. */
#include <stdio.h>

#include "course.h"

#define REPEATS 21

typedef struct workload {
    dg_vehicle *vehicle, *other;
    dg_snapshot *snapshot, *decoded;
    const void *bytes;
    size_t size;
} workload;

static void save(workload *s)
{
    require(dg_vehicle_save(s->vehicle, s->snapshot, errors));
}

static void restore(workload *s)
{
    require(dg_vehicle_restore(s->other, s->snapshot, errors));
}

static void step(workload *s)
{
    require(dg_vehicle_step(s->other, 1.0 / RATE, errors));
}

static void restore_and_step(workload *s)
{
    restore(s);
    step(s);
}

static void save_as_file(workload *s)
{
    save(s);
    require(dg_snapshot_encode(s->snapshot, &s->bytes, &s->size, errors));
}

static void restore_from_file(workload *s)
{
    require(dg_snapshot_decode(s->decoded, s->bytes, s->size, errors));
    require(dg_vehicle_restore(s->other, s->decoded, errors));
}

static void measure(const char *what, void (*job)(workload *), workload *s, int count)
{
    double times[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
        const double began = microseconds();
        for (int k = 0; k < count; k++)
            job(s);
        times[i] = (microseconds() - began) / count;
    }
    printf("%-28s %8.1f\n", what, median(times, REPEATS));
}

int main(void)
{
    dg_model *model;
    workload s;
    errors = dg_errors_create();
    require(dg_model_load(NULL, "awd_8x8", &model, errors));
    require(dg_snapshot_create(&s.snapshot, errors));
    require(dg_snapshot_create(&s.decoded, errors));
    require(dg_vehicle_create(model, &s.other, errors));
    const cockpit c = find_cockpit(model);
    s.vehicle = enter_lap(model, NULL, 0);
    for (int i = 0; i < LAP_STEPS / 3; i++)
        step_lap(&c, s.vehicle, i);

    printf("\n%-28s %8s\n", "a snapshot of the 8x8", "us");
    measure("save", save, &s, 200);
    measure("restore", restore, &s, 200);
    measure("restore, and step", restore_and_step, &s, 200);
    measure("step", step, &s, 200);
    measure("save and encode", save_as_file, &s, 5);
    measure("decode and restore", restore_from_file, &s, 5);
    printf("%-28s %8.1f kB\n", "its file", (double)s.size / 1000);

    dg_snapshot_destroy(s.decoded);
    dg_snapshot_destroy(s.snapshot);
    dg_vehicle_destroy(s.other);
    dg_vehicle_destroy(s.vehicle);
    dg_model_destroy(model);
    dg_errors_destroy(errors);
    return 0;
}
