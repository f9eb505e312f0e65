/* ISO 7401's step input, each way. A steady turn finds the input that gives the lateral
 * acceleration, and the gain. The step to it is then made with the throttle held still. */
#include "analysis/manoeuvre/fit.h"
#include "analysis/manoeuvre/procedure.h"
#include "analysis/manoeuvre/turn.h"

#define STANDARD_LEVEL 4.0 /* m/s^2; halved for a vehicle that cannot hold it */
#define LOWEST_LEVEL 1.0
#define RUN_UP 10.0    /* s */
#define RAMP_TIME 0.15 /* s */
#define RECORD_TIME 5.0
#define STEADY_FROM 3.0
#define RESPONDED 0.9
#define LEAST_OVERSHOOT 0.01 /* that has a peak worth timing */
#define SWAYING 0.05         /* a departure from the steady value that is worth a note */

enum {
    YAW_RATE,
    LATERAL,
    SIGNALS
};

typedef struct response {
    double time, peak_time, overshoot, sway;
} response;

typedef struct step_run {
    turn_point steady;
    double gain;
    response responses[SIGNALS];
} step_run;

/* Sample i is at (i + 1/2) h after the steering begins to move: it is a mean over its step. As the
 * throttle is still, the speed sags, so the steady value is a line through the last samples. */
static response analyse(const double *samples, int count, double h)
{
    fit trend = {.terms = 2};
    double line[2], last = 0;
    response found = {.time = NAN, .peak_time = NAN};
    for (int i = (int)(STEADY_FROM / h); i < count; i++)
        dg_fit_add(&trend, (const double[]){1, (i + 0.5) * h}, samples[i]);
    dg_fit_solve(&trend, line);
    for (int i = 0; i < count; i++) {
        const double time = (i + 0.5) * h, share = samples[i] / (line[0] + line[1] * time);
        if (isnan(found.time) && share >= RESPONDED)
            found.time = time - h + h * crossing(last, share, RESPONDED) - RAMP_TIME / 2;
        if (share - 1 > found.overshoot) {
            found.overshoot = share - 1;
            found.peak_time = found.overshoot > LEAST_OVERSHOOT ? time - RAMP_TIME / 2 : NAN;
        }
        if (time > STEADY_FROM)
            found.sway = dg_max(found.sway, fabs(share - 1));
        last = share;
    }
    return found;
}

static robot run_up(test_site *site, double speed, bool traced)
{
    robot self = dg_robot_start(site, &(run_start){.speed = speed, .traced = traced});
    do {
        dg_robot_hold_speed(&self, speed);
        dg_robot_hold_heading(&self);
    } while (dg_robot_step(&self) && site->now.time < RUN_UP);
    return self;
}

static const char *make_step(test_site *site, double speed, int way, step_run *run)
{
    robot self = run_up(site, speed, true);
    const motion straight = site->now;
    const double from = self.steering, to = way * run->steady.steering_input;
    const int count = (int)(RECORD_TIME / site->h);
    double *yaw_rates = DG_NEW(site->pool, double, count);
    double *laterals = DG_NEW(site->pool, double, count);
    for (int i = 0; i < count; i++) {
        self.steering = dg_lerp(from, to, dg_min((i + 0.5) * site->h / RAMP_TIME, 1));
        if (!dg_robot_step(&self))
            return TURN_UNSETTLED;
        if (fabs(site->now.roll) > 0.5 || fabs(site->now.sideslip) > 30 * DEGREE)
            return fabs(site->now.roll) > 0.5 ? TURN_LIFTS : TURN_SPINS;
        if (site->instability)
            return TURN_UNSTABLE;
        yaw_rates[i] = site->now.yaw_rate;
        laterals[i] = site->now.ay;
    }
    const double angle = run->steady.steer_angle - way * straight.steer_angle;
    run->gain = run->steady.steer_angle != 0 ? run->steady.yaw_rate / angle : NAN;
    run->responses[YAW_RATE] = analyse(yaw_rates, count, site->h);
    run->responses[LATERAL] = analyse(laterals, count, site->h);
    return NULL;
}

static const char *step_both_ways(test_site *site, double speed, double level, step_run runs[2])
{
    const char *lost = NULL;
    for (int i = 0; i < 2 && !lost; i++) {
        const int way = i ? -1 : 1;
        robot self = dg_robot_start(site, &(run_start){.speed = speed});
        turn bend = {.self = &self, .curvature = way * level / (speed * speed)};
        lost = dg_turn_settle(&bend, speed, &runs[i].steady);
        if (!lost)
            lost = make_step(site, speed, way, &runs[i]);
    }
    return lost;
}

static void add_response(sheet *page, const step_run runs[2], int signal)
{
    const char *key = signal == YAW_RATE ? "yaw_rate" : "lateral";
    const char *label = signal == YAW_RATE ? "Yaw rate" : "Lateral";
    const response *a = &runs[0].responses[signal], *b = &runs[1].responses[signal];
    dg_pool *pool = page->pool;
    dg_sheet_add(page, dg_format(pool, "%s_response_time", key),
                 dg_format(pool, "%s response time", label), AS_SHORT_TIME,
                 (a->time + b->time) / 2);
    dg_sheet_add(page, dg_format(pool, "%s_peak_time", key), dg_format(pool, "%s peak time", label),
                 AS_SHORT_TIME, (a->peak_time + b->peak_time) / 2);
    dg_sheet_add(page, dg_format(pool, "%s_overshoot", key), dg_format(pool, "%s overshoot", label),
                 AS_PERCENT, (a->overshoot + b->overshoot) / 2);
}

void dg_test_step_steer(test_site *site, sheet *page)
{
    if (dg_reachable_speed(site, page) <= 0)
        return;
    const double speed = dg_choose_speed(site);
    double level = site->lateral > 0 ? site->lateral : STANDARD_LEVEL;
    step_run runs[2] = {0};
    const char *lost = step_both_ways(site, speed, level, runs);
    if (lost)
        SHEET_NOTE(page, "At %g m/s^2 it %s.", level, lost);
    while (lost && site->lateral <= 0 && level > LOWEST_LEVEL) {
        level /= 2;
        lost = step_both_ways(site, speed, level, runs);
    }
    if (lost) {
        SHEET_REFUSE(page,
                     "at %.0f km/h and %g m/s^2 it %s; see that a positive steering_input "
                     "turns it left, or give another speed or lateral acceleration",
                     speed / KMH, level, lost);
        return;
    }
    const turn_point *a = &runs[0].steady, *b = &runs[1].steady;
    dg_sheet_add(page, "speed", "Speed", AS_SPEED, (a->speed + b->speed) / 2);
    dg_sheet_add(page, "lateral_acceleration", "Lateral acceleration", AS_ACCELERATION,
                 (a->ay + b->ay) / 2);
    dg_sheet_add(page, "steer_angle", "Steer angle", AS_SMALL_ANGLE,
                 a->steer_angle != 0 ? (a->steer_angle + b->steer_angle) / 2 : NAN);
    dg_sheet_add(page, "yaw_rate", "Yaw rate", AS_TURN_RATE, (a->yaw_rate + b->yaw_rate) / 2);
    dg_sheet_add(page, "yaw_rate_gain", "Yaw rate gain", AS_GAIN,
                 (runs[0].gain + runs[1].gain) / 2);
    add_response(page, runs, YAW_RATE);
    add_response(page, runs, LATERAL);
    if (dg_max(runs[0].responses[YAW_RATE].sway, runs[1].responses[YAW_RATE].sway) > SWAYING)
        SHEET_NOTE(page, "It still sways %g s after the step, so the times are rough.",
                   STEADY_FROM);
}
