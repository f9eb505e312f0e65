/* `make bench`: drivegraph beside Bullet's raycast vehicle. Both drive laps on one heightfield, in
 * turns of a simulated second. Each figure is the mean over a lap, and the median of several. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "course.h"
#include "rival.h"

#define MOST_LAPS 41

typedef struct heat {
    const char *graph;
    int wheels, count, laps;
} heat;

typedef struct results {
    double ours[MOST_LAPS], theirs[MOST_LAPS], ratios[MOST_LAPS];
    size_t memory;
} results;

/* A vehicle that has fallen off or stuck would be cheap to step. */
static void expect_driving(const pack *p, const rival *r)
{
    bool driving = !r || rival_is_driving(r);
    for (int i = 0; i < p->count; i++)
        driving &= p->speeds[i] > 2 && p->speeds[i] < 15;
    if (!driving) {
        fputs("a vehicle is not driving its lap\n", stderr);
        exit(1);
    }
}

static void race(const heat *h, const dg_model *model, const dg_ground *field, results *all,
                 int lap)
{
    const pack p = enter_pack(model, field, h->count);
    rival *r = rival_create(h->wheels, h->count);
    const double share = 1.0 / LAP_STEPS / h->count;
    for (int first = 0; first < LAP_STEPS; first += RATE) {
        const double began = microseconds();
        for (int step = first; step < first + RATE; step++)
            step_pack(&p, step);
        const double between = microseconds();
        for (int step = first; step < first + RATE; step++)
            rival_step(r, step);
        all->theirs[lap] += r ? share * (microseconds() - between) : NAN;
        all->ours[lap] += share * (between - began);
        if (first == 10 * RATE)
            expect_driving(&p, r);
    }
    all->ratios[lap] = all->ours[lap] / all->theirs[lap];
    all->memory = dg_vehicle_statistics(*p.vehicles)->memory;
    destroy_pack(&p);
    rival_destroy(r);
}

static void compare(const heat *h, const dg_ground *field)
{
    results all = {0};
    dg_model *model;
    require(dg_model_load(NULL, h->graph, &model, errors));
    for (int lap = 0; lap < h->laps; lap++)
        race(h, model, field, &all, lap);
    const size_t laps = (size_t)h->laps;
    printf("%-9s %8d %16.2f %12.2f %6.2f %12.1f\n", h->graph, h->count, median(all.ours, laps),
           median(all.theirs, laps), median(all.ratios, laps), (double)all.memory / 1000);
    dg_model_destroy(model);
}

/* An argument keeps to that many of the heats. */
int main(int count, char **words)
{
    static const heat heats[] = {{"awd_8x8", 8, 1, MOST_LAPS},
                                 {"awd_4x4", 4, 1, MOST_LAPS},
                                 {"awd_8x8", 8, 1000, 3},
                                 {"awd_4x4", 4, 1000, 3}};
    const long wanted = count > 1 ? strtol(words[1], NULL, 10) : 4;
    errors = dg_errors_create();
    dg_ground *field = load_field();
    puts("\ngraph     vehicles  drivegraph (us)  Bullet (us)  ratio  memory (kB)");
    for (long i = 0; i < wanted && i < 4; i++)
        compare(&heats[i], field);
#ifndef HAVE_BULLET
    puts("Bullet was not found: install libbullet-dev, and configure again.");
#endif
    dg_ground_destroy(field);
    dg_errors_destroy(errors);
    return 0;
}
