/* The figures of a run, as they were read from Project Chrono's logs. */
#include <math.h>
#include <string.h>

#include "replay.h"

#define STOPPED 0.1 /* m/s */
/* Braking is averaged between these speeds, and gradients between these accelerations. */
#define FAST 16.0
#define SLOW 6.0
#define LEAST_AY 1.0
#define MOST_AY 3.0
/* The step steer begins, is half done, and has settled, s. */
#define STEER_BEGINS 0.5
#define HALF_STEER 0.6
#define SETTLED 6.0

static double end_of(const trace *t)
{
    return t->rows[t->count - 1][TIME];
}

/* `wanted` at the first moment at which `watched` crosses `level`, between rows. */
static double when(const trace *t, channel watched, double level, channel wanted)
{
    for (size_t i = 1; i < t->count; i++) {
        const double *a = t->rows[i - 1], *b = t->rows[i];
        if ((a[watched] - level) * (b[watched] - level) <= 0 && a[watched] != b[watched])
            return a[wanted] +
                   (b[wanted] - a[wanted]) * (level - a[watched]) / (b[watched] - a[watched]);
    }
    return NAN;
}

static double mean(const trace *t, channel c, double from, double until)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < t->count; i++)
        if (t->rows[i][TIME] >= from && t->rows[i][TIME] <= until) {
            sum += t->rows[i][c];
            count++;
        }
    return count > 0 ? sum / count : NAN;
}

static double at_time(const trace *t, channel c, double time)
{
    return when(t, TIME, time, c);
}

static double time_to(const trace *t, channel c, double level)
{
    return when(t, c, level, TIME);
}

static double at_stop(const trace *t, channel c, double speed)
{
    return when(t, VX, speed, c);
}

static double mean_of_last(const trace *t, channel c, double seconds)
{
    return mean(t, c, end_of(t) - seconds, end_of(t));
}

static double fall_since(const trace *t, channel c, double time)
{
    return (at_time(t, c, time) - t->rows[t->count - 1][c]) / (end_of(t) - time);
}

static double braking_rate(const trace *t, channel c, double slow)
{
    return (FAST - slow) / (time_to(t, c, slow) - time_to(t, c, FAST));
}

static double gain_in_braking(const trace *t, channel c, double slow)
{
    return mean(t, c, time_to(t, GROUND_SPEED, FAST), time_to(t, GROUND_SPEED, slow)) -
           t->rows[0][c];
}

static double response_time(const trace *t, channel c, double share)
{
    const double before = at_time(t, c, STEER_BEGINS), after = mean(t, c, SETTLED, end_of(t));
    return time_to(t, c, before + share * (after - before)) - HALF_STEER;
}

/* By least squares, against the lateral acceleration. */
static double gradient(const trace *t, channel c, double most)
{
    double n = 0, x = 0, y = 0, xx = 0, xy = 0;
    for (size_t i = 0; i < t->count; i++) {
        const double ay = t->rows[i][AY];
        if (ay >= LEAST_AY && ay <= most) {
            n++;
            x += ay;
            y += t->rows[i][c];
            xx += ay * ay;
            xy += ay * t->rows[i][c];
        }
    }
    return n > 1 ? (n * xy - x * y) / (n * xx - x * x) : NAN;
}

static const struct {
    const char *name;
    double (*read)(const trace *, channel, double);
    channel channel;
    double argument;
} FIGURES[] = {
    {"time_to_10", time_to, VX, 10},
    {"time_to_15", time_to, VX, 15},
    {"time_to_19", time_to, VX, 19},
    {"time_to_20", time_to, VX, 20},
    {"speed_at_10s", at_time, VX, 10},
    {"speed_at_20s", at_time, VX, 20},
    {"shift_1_2", time_to, GEAR, 2},
    {"shift_2_3", time_to, GEAR, 3},
    {"shift_3_4", time_to, GEAR, 4},
    {"shift_4_5", time_to, GEAR, 5},
    {"shift_5_6", time_to, GEAR, 6},
    {"deceleration", fall_since, VX, 1},
    {"start_speed", at_time, VX, 0},
    {"stopping_distance", at_stop, DISTANCE, STOPPED},
    {"stopping_time", at_stop, TIME, STOPPED},
    {"mean_deceleration", braking_rate, GROUND_SPEED, SLOW},
    {"pitch_change", gain_in_braking, PITCH, SLOW},
    {"front_axle_load_gain", gain_in_braking, FRONT_LOAD, SLOW},
    {"axle1_angle", mean_of_last, AXLE_ANGLE, 1},
    {"axle2_angle", mean_of_last, AXLE_ANGLE + 1, 1},
    {"axle3_angle", mean_of_last, AXLE_ANGLE + 2, 1},
    {"axle4_angle", mean_of_last, AXLE_ANGLE + 3, 1},
    {"steady_yaw_rate", mean_of_last, YAW_RATE, 1},
    {"steady_ay", mean_of_last, AY, 1},
    {"steady_roll", mean_of_last, ROLL, 1},
    {"steady_sideslip", mean_of_last, SIDESLIP, 1},
    {"yaw_response_time", response_time, YAW_RATE, 0.9},
    {"roll_gradient", gradient, ROLL, MOST_AY},
    {"steer_gradient", gradient, AXLE_ANGLE, MOST_AY},
    {"ay_at_end", mean_of_last, AY, 0.5},
    {"speed", mean_of_last, VX, 0.5},
    {"gear", mean_of_last, GEAR, 0},
    {"engine_rpm", mean_of_last, ENGINE_RPM, 0.5},
    {"distance_10s", at_time, DISTANCE, 10},
};

double figure_of(const trace *t, const char *name)
{
    for (size_t i = 0; i < sizeof FIGURES / sizeof *FIGURES; i++)
        if (strcmp(FIGURES[i].name, name) == 0)
            return FIGURES[i].read(t, FIGURES[i].channel, FIGURES[i].argument);
    fail("no such figure: ", name);
}
