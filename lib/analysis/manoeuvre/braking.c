/* Stops in neutral: at full pedal, and at the hardest steady pedal that locks no wheel. */
#include "analysis/manoeuvre/procedure.h"

#define PEDAL_TIME 0.2   /* to press it, s */
#define TIME_LIMIT 120.0 /* s */
#define STOPPED 0.02     /* m/s */
#define LOCKED_SLIP (-0.9)
#define LOCKED_TIME 0.1       /* an anti-lock system releases a wheel sooner than this, s */
#define LOCK_SPEED (15 * KMH) /* below which a locked wheel does not count, as in UN R13-H */
#define HALVINGS 9

typedef struct stop {
    double pedal, distance, time, deceleration, yaw;
    const char *first_locked; /* a wheel's path, or NULL */
    const char *instability;  /* that ended it, or NULL */
    bool stopped;
} stop;

static const char *locked_wheel(const test_site *site)
{
    DG_EACH (const wheel_part, wheel, site->car.wheels)
        if (site_read(site, wheel->slip_ratio) < LOCKED_SLIP)
            return wheel->path;
    return NULL;
}

static void note_distance_at(const test_site *site, double speed, double *distance)
{
    const motion *now = &site->now, *before = &site->before;
    if (isnan(*distance) && fabs(now->speed) <= speed)
        *distance = dg_lerp(before->distance, now->distance,
                            crossing(fabs(before->speed), fabs(now->speed), speed));
}

/* The mean fully developed deceleration is that between 80 % and 10 % of the speed. A search gives
 * up a stop as soon as a wheel locks. */
static stop brake_from(test_site *site, double speed, double pedal, bool searching)
{
    robot self = dg_robot_start(
        site, &(run_start){.speed = speed, .in_neutral = true, .traced = !searching});
    stop result = {.pedal = pedal};
    double locked_for = 0, from = NAN, to = NAN;
    while (!result.stopped && site->now.time < TIME_LIMIT && !(searching && result.first_locked)) {
        self.brake = pedal * dg_min((site->now.time + site->h / 2) / PEDAL_TIME, 1);
        dg_robot_hold_heading(&self);
        if (!dg_robot_step(&self) || (result.instability = site->instability))
            break;
        const bool counts = site->now.speed > dg_min(LOCK_SPEED, speed / 2);
        const char *locked = counts ? locked_wheel(site) : NULL;
        locked_for = locked ? locked_for + site->h : 0;
        if (locked_for > LOCKED_TIME && !result.first_locked)
            result.first_locked = locked;
        note_distance_at(site, 0.8 * speed, &from);
        note_distance_at(site, 0.1 * speed, &to);
        result.stopped = fabs(site->now.speed) < STOPPED ||
                         (site->now.speed < 0 && site->before.speed < dg_min(1, 0.1 * speed));
    }
    result.distance = site->now.distance;
    result.time = site->now.time;
    result.yaw = fabs(site->now.yaw);
    result.deceleration = (0.8 * 0.8 - 0.1 * 0.1) * speed * speed / (2 * (to - from));
    return result;
}

static stop brake_short_of_locking(test_site *site, double speed, const char **first_locked)
{
    double low = 0, high = 1;
    for (int i = 0; i < HALVINGS; i++) {
        const stop tried = brake_from(site, speed, (low + high) / 2, true);
        *(tried.first_locked || tried.instability ? &high : &low) = tried.pedal;
        *first_locked = tried.first_locked ? tried.first_locked : *first_locked;
    }
    return brake_from(site, speed, low, false);
}

void dg_test_braking(test_site *site, sheet *page)
{
    const double speed = dg_choose_speed(site);
    const stop full = brake_from(site, speed, 1, false);
    if (!full.stopped && !full.instability) {
        SHEET_REFUSE(page,
                     "it has not stopped after %.0f s at full pedal; see that brake_input "
                     "reaches the wheels' braking_torque",
                     TIME_LIMIT);
        return;
    }
    const char *first_locked = full.first_locked;
    stop best = first_locked || full.instability
                    ? brake_short_of_locking(site, speed, &first_locked)
                    : full;
    if (!best.stopped && full.instability) {
        SHEET_REFUSE(page, "at full pedal it %s, and no lighter pedal stops it cleanly",
                     full.instability);
        return;
    }
    if (!best.stopped)
        best.distance = best.time = best.deceleration = best.pedal = NAN;
    dg_sheet_add(page, "speed", "From", AS_SPEED, speed);
    dg_sheet_add(page, "distance", "Distance, no wheel locked", AS_DISTANCE, best.distance);
    dg_sheet_add(page, "time", "Time", AS_TIME, best.time);
    dg_sheet_add(page, "deceleration", "Mean developed deceleration", AS_ACCELERATION,
                 best.deceleration);
    dg_sheet_add(page, "pedal", "Pedal", AS_PERCENT, best.pedal);
    dg_sheet_add(page, "full_pedal_distance", "Distance at full pedal", AS_DISTANCE,
                 full.instability ? NAN : full.distance);
    if (full.instability)
        SHEET_NOTE(page, "At full pedal it %s.", full.instability);
    if (first_locked)
        SHEET_NOTE(page, "With more pedal, %s locks first.%s", first_locked,
                   full.yaw > 20 * DEGREE && !full.instability ? " At full pedal it slews round."
                                                               : "");
}
