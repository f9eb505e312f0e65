#include "course.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

dg_errors *errors;

void require(dg_status status)
{
    if (status == DG_OK)
        return;
    fputs(dg_errors_text(errors), stderr);
    exit(1);
}

static double read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return 1e6 * (double)now.tv_sec + 1e-3 * (double)now.tv_nsec;
}

double microseconds(void)
{
    return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

double wall_microseconds(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_value);
    return values[count / 2];
}

double landscape(double x, double y)
{
    return 2 * sin(x / 31) * cos(y / 43) + 0.4 * sin(x / 7.3 + y / 11) +
           0.04 * sin(x / 2.1 - y / 2.9) + 0.005 * sin(1.7 * x + 2.3 * y);
}

/* For a little-endian machine. */
void write_landscape(const char *file, int side)
{
    const int32_t counts[] = {side, side};
    const double place[] = {(1 - side) / 2.0, (1 - side) / 2.0, 1, 1};
    FILE *stream = fopen(file, "wb");
    if (stream) {
        fwrite(counts, sizeof counts, 1, stream);
        fwrite(place, sizeof place, 1, stream);
        for (int j = 0; j < side; j++)
            for (int i = 0; i < side; i++)
                fwrite(&(double){landscape(place[0] + i, place[1] + j)}, sizeof(double), 1, stream);
    }
    if (!stream || fclose(stream) != 0) {
        perror(file);
        exit(1);
    }
}

dg_ground *load_field(void)
{
    const dg_ground_def def = {.size = sizeof def, .file = "bench-field.bin"};
    dg_ground *field;
    write_landscape(def.file, FIELD_SIDE);
    const dg_status status = dg_ground_load(NULL, &def, &field, errors);
    remove(def.file);
    require(status);
    return field;
}

cockpit find_cockpit(const dg_model *model)
{
    static const char *const paths[CONTROLS] = {
        "vehicle_control.throttle", "vehicle_control.brake_input", "vehicle_control.steering_input",
        "vehicle_control.gear_selection"};
    cockpit c;
    for (int k = 0; k < CONTROLS; k++)
        require(dg_model_find(model, paths[k], &c.controls[k], errors));
    require(dg_model_find(model, "vehicle_control.speed", &c.speed, errors));
    return c;
}

static void step_with(const cockpit *c, dg_vehicle *vehicle, const double *controls)
{
    for (int k = 0; k < CONTROLS; k++)
        require(dg_set(vehicle, c->controls[k], controls[k], errors));
    require(dg_vehicle_step(vehicle, 1.0 / RATE, errors));
}

double drive(const dg_model *model, dg_vehicle *vehicle)
{
    const cockpit c = find_cockpit(model);
    const double began = microseconds();
    for (int i = 0; i < STEPS; i++) {
        const double t = (double)i / RATE, throttle = t < 15 ? 1 : 0.4;
        step_with(&c, vehicle,
                  (double[]){t < 48 ? throttle : 0, t < 48 ? 0 : 0.6, 0.04 * cos(0.8 * t), 9});
    }
    return (microseconds() - began) / STEPS;
}

void lap_controls(int step, double speed, double controls[CONTROLS])
{
    const bool braking = step >= LAP_STEPS - 3 * RATE;
    const double lack = (9 - speed) / 3;
    controls[THROTTLE] = braking || lack < 0 ? 0 : lack > 1 ? 1 : lack;
    controls[BRAKE] = braking ? 0.5 : 0;
    controls[STEERING] = 0.15 + 0.2 * abs(step % (4 * RATE) - 2 * RATE) / (2 * RATE);
    controls[GEAR] = 9;
}

/* Along a spiral that fills the middle of the field, each heading its own way. */
dg_placement lap_start(int index)
{
    const double angle = 2.39996 * index, radius = 60 * sqrt(index % 1000 / 1000.0);
    return (dg_placement){.size = sizeof(dg_placement),
                          .x = radius * cos(angle),
                          .y = radius * sin(angle),
                          .yaw = fmod(1.0 * index, 6.28)};
}

dg_vehicle *enter_lap(const dg_model *model, const dg_ground *field, int index)
{
    const dg_placement at = lap_start(index);
    dg_vehicle *vehicle;
    require(dg_vehicle_create(model, &vehicle, errors));
    require(dg_vehicle_set_ground(vehicle, field));
    require(dg_vehicle_start(vehicle, &at, errors));
    return vehicle;
}

void step_lap(const cockpit *c, dg_vehicle *vehicle, int step)
{
    double speed, controls[CONTROLS];
    require(dg_get(vehicle, c->speed, &speed));
    lap_controls(step, speed, controls);
    step_with(c, vehicle, controls);
}

knob find_knob(const dg_model *model, const dg_vehicle *vehicle, const char *path)
{
    knob k;
    require(dg_model_find(model, path, &k.field, errors));
    require(dg_get(vehicle, k.field, &k.value));
    return k;
}

void turn_knob(const knob *k, dg_vehicle *vehicle, int step)
{
    require(dg_set(vehicle, k->field, k->value * (1 + 1e-9 * (step + 1)), errors));
}

pack enter_pack(const dg_model *model, const dg_ground *field, int count)
{
    const cockpit c = find_cockpit(model);
    const size_t size = (size_t)count;
    pack p = {count, calloc(size, sizeof(dg_vehicle *)), NULL, calloc(size, sizeof *p.speeds),
              calloc(size, sizeof *p.controls)};
    if (!p.vehicles || !p.speeds || !p.controls)
        abort();
    for (int i = 0; i < count; i++)
        p.vehicles[i] = enter_lap(model, field, i);
    const dg_fleet_def def = {sizeof def, p.vehicles, size, c.controls,
                              CONTROLS,   &c.speed,   1,    .threads = 1};
    require(dg_fleet_create(&def, &p.fleet, errors));
    return p;
}

void step_pack(const pack *p, int step)
{
    for (int i = 0; i < p->count; i++)
        lap_controls(step, p->speeds[i], p->controls[i]);
    require(dg_fleet_step(p->fleet, 1.0 / RATE, 1, *p->controls, p->speeds, errors));
}

void destroy_pack(const pack *p)
{
    dg_fleet_destroy(p->fleet);
    for (int i = 0; i < p->count; i++)
        dg_vehicle_destroy(p->vehicles[i]);
    free(p->vehicles);
    free(p->speeds);
    free(p->controls);
}
