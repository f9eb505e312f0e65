/* `make bench`: what a world costs, for vehicles that are apart and for a pile-up. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "course.h"

#define SPACING 12.0 /* m */
#define PILED 50
#define PILING_TIME 8 /* s */

typedef struct crowd {
    int count;
    dg_vehicle **vehicles;
    dg_world *world;
} crowd;

static crowd enter_crowd(const dg_model *model, int count, dg_placement (*place)(int))
{
    crowd c = {count, calloc((size_t)count, sizeof(dg_vehicle *)), NULL};
    if (!c.vehicles)
        abort();
    require(dg_world_create(&(dg_world_def){sizeof(dg_world_def), .threads = 1}, &c.world, errors));
    for (int i = 0; i < count; i++) {
        const dg_placement at = place(i);
        require(dg_vehicle_create(model, &c.vehicles[i], errors));
        const dg_resident_def def = {sizeof def, .vehicle = c.vehicles[i], .placement = &at};
        require(dg_world_add_vehicle(c.world, &def, errors));
    }
    require(dg_world_start(c.world, errors));
    return c;
}

static void destroy_crowd(const crowd *c)
{
    dg_world_destroy(c->world);
    for (int i = 0; i < c->count; i++)
        dg_vehicle_destroy(c->vehicles[i]);
    free(c->vehicles);
}

static double time_world(const crowd *c)
{
    const double began = microseconds();
    require(dg_world_step(c->world, 1.0 / RATE, errors));
    return microseconds() - began;
}

static dg_placement apart(int index)
{
    const int row = index / 100;
    return (dg_placement){sizeof(dg_placement), SPACING * row, SPACING * (index % 100), .yaw = 0.5,
                          .speed = 10};
}

/* The fleet is a second crowd, whose world is not used. Returns a vehicle's step in the world. */
static double measure_apart(const dg_model *model, int count, int steps)
{
    const crowd together = enter_crowd(model, count, apart),
                alone = enter_crowd(model, count, apart);
    const dg_fleet_def def = {sizeof def, alone.vehicles, (size_t)count, .threads = 1};
    dg_fleet *fleet;
    double costs[RATE], ratios[RATE];
    require(dg_fleet_create(&def, &fleet, errors));
    for (int i = 0; i < steps; i++) {
        const double began = microseconds();
        require(dg_fleet_step(fleet, 1.0 / RATE, 1, NULL, NULL, errors));
        const double independent = microseconds() - began;
        costs[i] = time_world(&together);
        ratios[i] = costs[i] / independent;
    }
    const double each = median(costs, (size_t)steps) / count;
    printf("%d apart: %.2f us each, %.2f times the same as a fleet\n", count, each,
           median(ratios, (size_t)steps));
    dg_fleet_destroy(fleet);
    destroy_crowd(&together);
    destroy_crowd(&alone);
    return each;
}

/* Five lanes, a little out of line. The first of each is across it, and the rest come at 20 m/s. */
static dg_placement in_traffic(int index)
{
    const int row = index / 5, lane = index % 5;
    const double wobble = sin(2.4 * index);
    if (row == 0)
        return (dg_placement){sizeof(dg_placement), 8 + wobble, 6.5 * (lane - 2), .yaw = 1.4};
    return (dg_placement){sizeof(dg_placement), -9.0 * row + wobble, 4 * (lane - 2) + 0.3 * wobble,
                          .yaw = 0.03 * wobble, .speed = 20};
}

/* A wall behind the first row keeps the pile together. */
static void measure_pile_up(const dg_model *model)
{
    const crowd c = enter_crowd(model, PILED, in_traffic);
    const dg_object_def wall = {sizeof wall, .box = {1, 80, 10}, .motion.position = {16, 0, 5}};
    require(dg_world_add_object(c.world, &wall, NULL, errors));
    double total = 0, worst = 0;
    size_t most = 0;
    for (int second = 0; second < PILING_TIME; second++) {
        double sum = 0;
        for (int i = 0; i < RATE; i++) {
            sum += time_world(&c);
            const size_t contacts = dg_world_describe(c.world)->contact_count;
            most = contacts > most ? contacts : most;
        }
        total += sum;
        worst = fmax(sum, worst);
    }
    printf("A pile-up of %d, with up to %zu contacts: %.3f of real time, and %.3f in its worst "
           "second\n",
           PILED, most, total / 1e6 / PILING_TIME, worst / 1e6);
    destroy_crowd(&c);
}

/* An argument keeps to one measurement: "apart" or "pile". */
int main(int count, char **words)
{
    dg_model *model;
    errors = dg_errors_create();
    require(dg_model_load(NULL, "awd_8x8", &model, errors));
    puts("\nawd_8x8s in one world, on level ground and one thread");
    if (count == 1 || strcmp(words[1], "apart") == 0) {
        const double few = measure_apart(model, 1000, RATE / 2);
        printf("Each of 10000 costs %.2f times one of 1000\n",
               measure_apart(model, 10000, 9) / few);
    }
    if (count == 1 || strcmp(words[1], "pile") == 0)
        measure_pile_up(model);
    dg_model_destroy(model);
    dg_errors_destroy(errors);
    return 0;
}
