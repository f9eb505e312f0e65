/* The runs, as they were made in Project Chrono. The vehicle gets only a driver's controls. */
#include "replay.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FRICTION 0.8
#define CONTROL "vehicle_control."
/* A rolling start's speed is first held this long, in seconds. A stop is so sensitive to its speed
 * that it waits until the controller has met the one that Chrono had. */
#define RUN_UP 5.0
#define BRAKING_RUN_UP 25.0
#define STALL_TIME 1.0 /* at full throttle against the brakes, before a climb, s */
#define PEDAL_TIME 0.2 /* s */
#define NEUTRAL_INERTIA                                                       \
    0.25 /* what Chrono leaves of the gearbox's output when it disconnects it \
          */
#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct subject {
    const char *graph;
    const char *axles;   /* the letter in each one's wheels' names */
    double logged_point; /* how far ahead of the sprung centre of mass Chrono logs, m */
} subject;

typedef enum gearing {
    AUTOMATIC,
    NEUTRAL,
    HELD /* in its gear, and at its speed */
} gearing;

typedef struct run {
    const char *graph, *name;
    double duration;
    double speed, gear; /* of a rolling start */
    gearing gearing;
    double throttle, pedal, grade;
    double steer, steer_from, steer_until;
} run;

static const subject SUBJECTS[] = {{"hmmwv_4x4", "fr", -0.0017}, {"man_8x8", "1234", 0.0226}};

static const run RUNS[] = {
    {"hmmwv_4x4", "launch", 20, .throttle = 1},
    {"hmmwv_4x4", "launch_part", 10, .throttle = 0.3},
    {"hmmwv_4x4", "coast_neutral", 10, 20, 3, .gearing = NEUTRAL},
    {"hmmwv_4x4", "coast_in_gear", 20, 20, 3, .gearing = AUTOMATIC},
    {"hmmwv_4x4", "brake_partial", 6, 20.01, 3, NEUTRAL, .pedal = 0.3},
    {"hmmwv_4x4", "brake_full", 6, 20.01, 3, NEUTRAL, .pedal = 1},
    {"hmmwv_4x4", "step_10", 7, 10, 3, HELD, .steer = 0.15, 0.5, 0.7},
    {"hmmwv_4x4", "ramp_15", 20, 15, 3, HELD, .steer = 0.3, 0, 20},
    {"hmmwv_4x4", "grade20", 15, .throttle = 1, .grade = 0.2},
    {"man_8x8", "launch", 26, .throttle = 1},
    {"man_8x8", "coast_neutral", 8, 20, 6, .gearing = NEUTRAL},
    {"man_8x8", "coast_in_gear", 12, 20, 6, .gearing = AUTOMATIC},
    {"man_8x8", "brake_partial", 9, 20.08, 6, NEUTRAL, .pedal = 0.3},
    {"man_8x8", "brake_full", 5, 20.08, 6, NEUTRAL, .pedal = 1},
    {"man_8x8", "step_10", 7, 10, 4, HELD, .steer = 0.2, 0.5, 0.7},
    {"man_8x8", "ramp_15", 20, 15, 5, HELD, .steer = 0.3, 0, 20},
    {"man_8x8", "grade20", 12, .throttle = 1, .grade = 0.2},
};

typedef struct driver {
    const subject *subject;
    const run *run;
    double dt;
    dg_model *model;
    dg_ground *ground;
    dg_vehicle *vehicle;
    dg_errors *errors;
    double error_sum; /* of the speed, m */
    double x0, y0, z0, yaw0;
} driver;

_Noreturn void fail(const char *what, const char *name)
{
    fprintf(stderr, "%s%s\n", what, name);
    exit(2);
}

static void require(const driver *d, dg_status status)
{
    if (status != DG_OK)
        fail("", dg_errors_text(d->errors));
}

static const dg_field *field(const driver *d, const char *path)
{
    const dg_field *found;
    require(d, dg_model_find(d->model, path, &found, d->errors));
    return found;
}

static double get(const driver *d, const char *path)
{
    double value = 0;
    require(d, dg_get(d->vehicle, field(d, path), &value));
    return value;
}

static void set(const driver *d, const char *path, double value)
{
    require(d, dg_set(d->vehicle, field(d, path), value, d->errors));
}

static double axle_sum(const driver *d, char axle, const char *name)
{
    double sum = 0;
    for (const char *side = "lr"; *side; side++) {
        char path[64];
        snprintf(path, sizeof path, "wheel_%c%c.%s", axle, *side, name);
        sum += get(d, path);
    }
    return sum;
}

static double share(double value)
{
    return fmin(fmax(value, 0), 1);
}

static void step(const driver *d)
{
    require(d, dg_vehicle_step(d->vehicle, d->dt, d->errors));
}

static void hold_speed(driver *d)
{
    const double error = d->run->speed - get(d, "chassis.vx");
    d->error_sum += error * d->dt;
    set(d, CONTROL "throttle", share(error + 0.5 * d->error_sum));
}

/* Everything before time 0. */
static void line_up(driver *d)
{
    const run *r = d->run;
    const bool rolling = r->speed > 0;
    set(d, CONTROL "gear_selection", rolling ? r->gear : 99);
    set(d, "transmission.min_gear_selection", r->gear);
    set(d, CONTROL "brake_input", !rolling);
    set(d, CONTROL "throttle", r->grade > 0);
    require(d, dg_vehicle_start(d->vehicle,
                                &(dg_placement){.size = sizeof(dg_placement), .speed = r->speed},
                                d->errors));
    const double run_up = r->pedal > 0 ? BRAKING_RUN_UP : RUN_UP,
                 stall = r->grade > 0 ? STALL_TIME : 0;
    for (long i = lround((rolling ? run_up : stall) / d->dt); i > 0; i--) {
        if (rolling)
            hold_speed(d);
        step(d);
    }
    set(d, CONTROL "throttle", r->throttle);
    if (r->gearing != HELD)
        set(d, "transmission.min_gear_selection", 0);
    if (r->gearing == NEUTRAL) {
        set(d, CONTROL "gear_selection", 0);
        set(d, "diff_center.inertia", NEUTRAL_INERTIA);
    }
    d->x0 = get(d, "chassis.x");
    d->y0 = get(d, "chassis.y");
    d->z0 = get(d, "chassis.z");
    d->yaw0 = get(d, "chassis.yaw");
}

static void control(driver *d, double time)
{
    const run *r = d->run;
    if (r->gearing == HELD) {
        hold_speed(d);
        set(d, CONTROL "steering_input",
            r->steer * share((time - r->steer_from) / (r->steer_until - r->steer_from)));
    }
    set(d, CONTROL "brake_input", r->pedal * share(time / PEDAL_TIME));
}

static void record(const driver *d, double time, double *row)
{
    const double slope = atan(d->run->grade);
    const double ahead =
        (get(d, "chassis.x") - d->x0) * cos(d->yaw0) + (get(d, "chassis.y") - d->y0) * sin(d->yaw0);
    row[TIME] = time;
    row[DISTANCE] = ahead * cos(slope) + (get(d, "chassis.z") - d->z0) * sin(slope);
    row[VX] = get(d, "chassis.vx");
    row[YAW_RATE] = get(d, "chassis.yaw_rate");
    const double vy = get(d, "chassis.vy") + d->subject->logged_point * row[YAW_RATE];
    row[GROUND_SPEED] = hypot(row[VX], vy);
    row[SIDESLIP] = atan2(vy, row[VX]);
    row[AY] = get(d, "chassis.ay");
    row[ROLL] = get(d, "chassis.roll");
    row[PITCH] = get(d, "chassis.pitch");
    row[ENGINE_RPM] = get(d, CONTROL "rpm");
    row[GEAR] = get(d, CONTROL "gear");
    const char *axles = d->subject->axles;
    row[FRONT_LOAD] = axle_sum(d, axles[0], "load");
    for (int i = 0; axles[i] && d->run->gearing == HELD; i++)
        row[AXLE_ANGLE + i] = axle_sum(d, axles[i], "road_wheel_angle") / 2;
}

/* Chrono turns a wheel at its loaded radius and rolls it on a larger one, which makes energy. */
static void use_chrono_s_torque_arm(const driver *d)
{
    const dg_field *arms[8];
    size_t count = 0;
    require(d, dg_model_match(d->model, "*.torque_arm", arms, COUNT(arms), &count, d->errors));
    for (size_t i = 0; i < count; i++)
        require(d, dg_set_text(d->vehicle, arms[i], "loaded", d->errors));
}

static driver make_driver(const char *graph, const char *name, double rate)
{
    driver d = {.dt = 1 / rate, .errors = dg_errors_create()};
    for (size_t i = 0; i < COUNT(SUBJECTS); i++)
        if (strcmp(SUBJECTS[i].graph, graph) == 0)
            d.subject = &SUBJECTS[i];
    for (size_t i = 0; i < COUNT(RUNS); i++)
        if (strcmp(RUNS[i].graph, graph) == 0 && strcmp(RUNS[i].name, name) == 0)
            d.run = &RUNS[i];
    if (!d.subject || !d.run)
        fail("no such run: ", name);
    require(&d, dg_model_load(NULL, graph, &d.model, d.errors));
    require(&d, dg_ground_create_plane(atan(d.run->grade), 0, FRICTION, &d.ground, d.errors));
    require(&d, dg_vehicle_create(d.model, &d.vehicle, d.errors));
    require(&d, dg_vehicle_set_ground(d.vehicle, d.ground));
    use_chrono_s_torque_arm(&d);
    return d;
}

trace replay(const char *graph, const char *name, double rate)
{
    driver d = make_driver(graph, name, rate);
    trace t = {.count = (size_t)lround(d.run->duration * rate) + 1};
    t.rows = calloc(t.count, sizeof *t.rows);
    if (!t.rows)
        fail("out of memory in ", name);
    line_up(&d);
    record(&d, 0, t.rows[0]);
    for (size_t i = 1; i < t.count; i++) {
        control(&d, t.rows[i - 1][TIME]);
        step(&d);
        record(&d, (double)i / rate, t.rows[i]);
    }
    dg_vehicle_destroy(d.vehicle);
    dg_ground_destroy(d.ground);
    dg_model_destroy(d.model);
    dg_errors_destroy(d.errors);
    return t;
}
