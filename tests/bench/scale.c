/* `make bench`: the slowest steps, and how cost grows with vehicles, threads and wheels. */
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "course.h"

#define REPEATS 11
#define FEW 100
#define MANY 10000

/* The median of each step over several identical drives leaves out the machine's interruptions. */
static void measure_tail(const dg_model *model, const dg_ground *field)
{
    static double times[LAP_STEPS * 4][REPEATS], typical[LAP_STEPS * 4];
    const size_t count = sizeof typical / sizeof *typical;
    const cockpit c = find_cockpit(model);
    const dg_field *lock;
    require(dg_model_find(model, "vehicle_control.lock_torque", &lock, errors));
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        dg_vehicle *vehicle = enter_lap(model, field, 0);
        for (size_t i = 0; i < count; i++) {
            require(dg_set(vehicle, lock, i / (4 * (size_t)RATE) % 2 ? 2e4 : 0, errors));
            const double began = wall_microseconds();
            step_lap(&c, vehicle, (int)i % LAP_STEPS);
            times[i][repeat] = wall_microseconds() - began;
        }
        dg_vehicle_destroy(vehicle);
    }
    for (size_t i = 0; i < count; i++)
        typical[i] = median(times[i], REPEATS);
    const double middle = median(typical, count), tail = typical[count - count / 1000 - 1];
    printf(
        "Through shifts, locks and stops: median %.2f us, 99.9th percentile %.2f us (%.1f times)\n",
        middle, tail, tail / middle);
}

/* A vehicle's step, in the fleet's call or in a host's own loop. */
static double time_step(const pack *p, const cockpit *own_loop, int step)
{
    const double began = microseconds();
    for (int i = 0; own_loop && i < p->count; i++)
        step_lap(own_loop, p->vehicles[i], step);
    if (!own_loop)
        step_pack(p, step);
    return (microseconds() - began) / p->count;
}

/* Early in their laps. The few are brought back into the cache before they are timed. */
static void measure_crowd(const dg_model *model, const dg_ground *field, bool own_loop)
{
    const cockpit c = find_cockpit(model), *loop = own_loop ? &c : NULL;
    const pack few = enter_pack(model, field, FEW), many = enter_pack(model, field, MANY);
    double small[RATE / 2], large[RATE / 2], ratios[RATE / 2];
    for (int i = 0; i < RATE / 2; i++) {
        for (int warming = 0; warming < 2; warming++)
            time_step(&few, loop, 3 * i + warming);
        small[i] = time_step(&few, loop, 3 * i + 2);
        large[i] = time_step(&many, loop, i);
        ratios[i] = large[i] / small[i];
    }
    printf("%s: %.2f us among %d, %.2f us among %d (%.2f times)\n",
           own_loop ? "In a host's loop" : "In a fleet", median(small, RATE / 2), FEW,
           median(large, RATE / 2), MANY, median(ratios, RATE / 2));
    destroy_pack(&few);
    destroy_pack(&many);
}

static double time_fleet(dg_fleet *fleet)
{
    const double began = wall_microseconds();
    for (int i = 0; i < 5; i++)
        require(dg_fleet_step(fleet, 1.0 / RATE, 1, NULL, NULL, errors));
    return wall_microseconds() - began;
}

static void measure_threads(const dg_model *model, const dg_ground *field)
{
    const pack p = enter_pack(model, field, 1000);
    const dg_fleet_def def = {sizeof def, p.vehicles, (size_t)p.count, .threads = 2};
    dg_fleet *shared;
    double gains[3 * REPEATS];
    for (int step = 0; step < RATE; step++)
        step_pack(&p, step);
    require(dg_fleet_create(&def, &shared, errors));
    for (size_t i = 0; i < sizeof gains / sizeof *gains; i++) {
        const double alone = time_fleet(p.fleet);
        gains[i] = alone / time_fleet(shared);
    }
    printf("A fleet of %d on two threads: %.2f times as fast as on one\n", p.count,
           median(gains, sizeof gains / sizeof *gains));
    dg_fleet_destroy(shared);
    destroy_pack(&p);
}

/* Every axle is driven, through a binary tree of differentials whose node n feeds 2n and 2n + 1. */
static void write_axles(FILE *stream, int axles)
{
    for (int n = 1; n < axles; n++)
        fprintf(stream, "<differential name='n%d' file='truck_differential.xml'/>\n", n);
    for (int i = 0; i < axles; i++)
        fprintf(stream,
                "<assembly name='n%d' file='driven_axle.xml'>"
                "<set field='tuning.position' value='%g'/></assembly>\n",
                axles + i, 1.2 * (axles / 2.0 - 0.5 - i));
    fputs("<connections name='tree'>\n", stream);
    for (int n = 2; n < 2 * axles; n++)
        fprintf(stream, "<connect from='n%d.output_%c' to='n%d.%s'/>\n", n / 2, 'a' + n % 2, n,
                n < axles ? "input" : "ports.shaft");
    fputs("</connections>\n", stream);
}

static dg_model *load_carrier(int axles)
{
    const char *file = "bench-carrier.xml";
    FILE *stream = fopen(file, "w");
    if (!stream) {
        perror(file);
        exit(1);
    }
    fprintf(stream,
            "<graph name='carrier'><chassis name='chassis' mass='%d' inertia='%d %d %d'/>\n"
            "<engine name='engine' file='diesel_205kw.xml'/>\n"
            "<torque_converter name='converter' file='truck_converter.xml'/>\n"
            "<transmission name='transmission' file='truck_automatic_5.xml'/>\n"
            "<script name='brakes' file='brake_bias.lua' max_torque='7 kN*m'/>\n",
            2500 * axles, 2000 * axles, 500 * axles * axles * axles, 500 * axles * axles * axles);
    write_axles(stream, axles);
    fprintf(
        stream,
        "<connections name='rest'><connect from='chassis.body' to='*.mount *.ports.mount'/>\n"
        "<connect from='engine.shaft' to='converter.input'/>\n"
        "<connect from='converter.output' to='transmission.input'/>\n"
        "<connect from='transmission.output' to='n1.input'/>\n"
        "<connect from='brakes.braking_torque_f' to='*.ports.braking_torque'/></connections>\n"
        "<interface name='vehicle_control'><output name='speed' from='chassis.vx'/>\n"
        "<input name='throttle' to='*.throttle'/><input name='brake_input' to='*.brake_input'/>\n"
        "<input name='steering_input' to='n%d.wheel_*.steering_angle'/>\n"
        "<input name='gear_selection' to='*.gear_selection'/></interface></graph>\n",
        axles);
    fclose(stream);
    dg_model *model;
    const dg_status status = dg_model_load(NULL, file, &model, errors);
    remove(file);
    require(status);
    return model;
}

static void measure_wheels(void)
{
    dg_model *models[] = {load_carrier(4), load_carrier(16)};
    double costs[2][REPEATS];
    for (int i = 0; i < 2 * REPEATS; i++) {
        dg_vehicle *vehicle = enter_lap(models[i % 2], NULL, 0);
        costs[i % 2][i / 2] = drive(models[i % 2], vehicle);
        dg_vehicle_destroy(vehicle);
    }
    const double few = median(costs[0], REPEATS), many = median(costs[1], REPEATS);
    printf("8 driven wheels: %.2f us; 32: %.2f us (%.2f times)\n", few, many, many / few);
    dg_model_destroy(models[0]);
    dg_model_destroy(models[1]);
}

static size_t bytes_in_use(void)
{
    const struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* The carrier with 4 axles is of the 8x8's size. Loading includes writing its few lines.
 * Returns a vehicle's memory. */
static double measure_loading(int axles)
{
    double loading[REPEATS], starting[REPEATS];
    size_t model_bytes = 0, vehicle_bytes = 0;
    for (int i = 0; i < REPEATS; i++) {
        const size_t before = bytes_in_use();
        const double began = microseconds();
        dg_model *model = load_carrier(axles);
        const double loaded = microseconds();
        model_bytes = bytes_in_use() - before;
        dg_vehicle *vehicle = enter_lap(model, NULL, 0);
        loading[i] = loaded - began;
        starting[i] = microseconds() - loaded;
        vehicle_bytes = dg_vehicle_statistics(vehicle)->memory;
        dg_vehicle_destroy(vehicle);
        dg_model_destroy(model);
    }
    printf("%d driven wheels: loading %.1f ms and %.2f MB; a vehicle %.2f ms and %.1f kB\n",
           2 * axles, median(loading, REPEATS) / 1e3, (double)model_bytes / 1e6,
           median(starting, REPEATS) / 1e3, (double)vehicle_bytes / 1e3);
    return (double)vehicle_bytes;
}

static void measure_sizes(void)
{
    const double small = measure_loading(4), large = measure_loading(40);
    measure_loading(160);
    printf("A vehicle's memory at ten times the wheels: %.1f times\n", large / small);
}

static bool is_wanted(int count, char **words, const char *name)
{
    return count == 1 || strcmp(words[1], name) == 0;
}

/* An argument keeps to one measurement. */
int main(int count, char **words)
{
    dg_model *model;
    errors = dg_errors_create();
    require(dg_model_load(NULL, "awd_8x8", &model, errors));
    dg_ground *field = load_field();
    puts("\nawd_8x8 on the heightfield");
    if (is_wanted(count, words, "tail"))
        measure_tail(model, field);
    for (int own_loop = 0; own_loop < 2 && is_wanted(count, words, "crowd"); own_loop++)
        measure_crowd(model, field, own_loop);
    if (is_wanted(count, words, "threads"))
        measure_threads(model, field);
    if (is_wanted(count, words, "wheels"))
        measure_wheels();
    if (is_wanted(count, words, "loading"))
        measure_sizes();
    dg_ground_destroy(field);
    dg_model_destroy(model);
    dg_errors_destroy(errors);
    return 0;
}
