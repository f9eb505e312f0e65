/* `make bench`: the slowest steps, and how cost grows with vehicles, threads and wheels. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "course.h"

#define REPEATS 11
#define FEW 100
#define MANY 10000
#define FLEET_STEPS RATE

static dg_vehicle *vehicles[MANY];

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

static double step_all(const dg_model *model, int count, int first_step)
{
    const cockpit c = find_cockpit(model);
    const double began = microseconds();
    for (int step = first_step; step < first_step + FLEET_STEPS; step++)
        for (int i = 0; i < count; i++)
            step_lap(&c, vehicles[i], step);
    return (microseconds() - began) / count / FLEET_STEPS;
}

/* In the second second of their laps. */
static double cost_among(const dg_model *model, const dg_ground *field, int count)
{
    for (int i = 0; i < count; i++)
        vehicles[i] = enter_lap(model, field, i * (MANY / count + 1));
    step_all(model, count, 0);
    const double cost = step_all(model, count, FLEET_STEPS);
    for (int i = 0; i < count; i++)
        dg_vehicle_destroy(vehicles[i]);
    return cost;
}

static void measure_crowd(const dg_model *model, const dg_ground *field)
{
    double few[REPEATS];
    for (int i = 0; i < REPEATS; i++)
        few[i] = cost_among(model, field, FEW);
    const double small = median(few, REPEATS), large = cost_among(model, field, MANY);
    printf("A vehicle among %d: %.2f us; among %d: %.2f us (%.2f times)\n", FEW, small, MANY, large,
           large / small);
}

static double time_fleet(dg_fleet *fleet)
{
    const double began = wall_microseconds();
    for (int i = 0; i < 10; i++)
        require(dg_fleet_step(fleet, 1.0 / RATE, 1, NULL, NULL, errors));
    return wall_microseconds() - began;
}

static void measure_threads(const dg_model *model, const dg_ground *field)
{
    dg_fleet_def def = {.size = sizeof def, .vehicles = vehicles, .vehicle_count = 1000};
    dg_fleet *fleets[2];
    double gains[3 * REPEATS];
    for (size_t i = 0; i < def.vehicle_count; i++)
        vehicles[i] = enter_lap(model, field, (int)i);
    step_all(model, (int)def.vehicle_count, 0);
    for (def.threads = 1; def.threads <= 2; def.threads++)
        require(dg_fleet_create(&def, &fleets[def.threads - 1], errors));
    for (size_t i = 0; i < sizeof gains / sizeof *gains; i++) {
        const double alone = time_fleet(fleets[0]);
        gains[i] = alone / time_fleet(fleets[1]);
    }
    printf("A fleet of %zu on two threads: %.2f times as fast as on one\n", def.vehicle_count,
           median(gains, sizeof gains / sizeof *gains));
    dg_fleet_destroy(fleets[0]);
    dg_fleet_destroy(fleets[1]);
    for (size_t i = 0; i < def.vehicle_count; i++)
        dg_vehicle_destroy(vehicles[i]);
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
    if (is_wanted(count, words, "crowd"))
        measure_crowd(model, field);
    if (is_wanted(count, words, "threads"))
        measure_threads(model, field);
    if (is_wanted(count, words, "wheels"))
        measure_wheels();
    dg_ground_destroy(field);
    dg_model_destroy(model);
    dg_errors_destroy(errors);
    return 0;
}
