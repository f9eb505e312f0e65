/* Acceleration and top speed, which come from one run at full throttle. Other tests learn from it
 * how fast the vehicle can go, and in which gears. */
#include "analysis/manoeuvre/procedure.h"

#define TIME_LIMIT 600.0 /* s */
#define WINDOW 5.0       /* over which the speed is averaged, s */
#define STEADY 5e-4      /* the share by which that mean may change */
#define STEADY_WINDOWS 2
#define STANDSTILL 0.2 /* m/s */
#define SPRINT 400.0   /* m */
#define RESERVE 1.25   /* top speed over test speed, at least */
#define SPINNING 0.3   /* slip ratio */
#define SPIN_TIME 0.3  /* that is worth a more careful run, s */
#define SMOOTHING 0.25 /* of the acceleration, s */

static const struct {
    const char *key, *label;
    double speed;
} MARKS[] = {{"time_to_30_kmh", "0-30 km/h", 30 * KMH},
             {"time_to_50_kmh", "0-50 km/h", 50 * KMH},
             {"time_to_80_kmh", "0-80 km/h", 80 * KMH},
             {"time_to_100_kmh", "0-100 km/h", 100 * KMH}};

typedef struct flat_out {
    double mark_times[DG_COUNT(MARKS)], sprint_time, sprint_speed;
    double acceleration, peak_acceleration, spin_time;
    double *upshift_speeds;
    bool careful;                        /* the driver eased the throttle against wheelspin */
    double speed, peak_speed, gear, rpm; /* the speeds are means over a window */
    bool steady, stalled, lost;
} flat_out;

static void take_times(flat_out *run, const test_site *site)
{
    const motion *now = &site->now, *before = &site->before;
    for (size_t i = 0; i < DG_COUNT(MARKS); i++)
        if (isnan(run->mark_times[i]) && now->speed >= MARKS[i].speed)
            run->mark_times[i] =
                before->time + site->h * crossing(before->speed, now->speed, MARKS[i].speed);
    if (isnan(run->sprint_time) && now->distance >= SPRINT) {
        const double share = crossing(before->distance, now->distance, SPRINT);
        run->sprint_time = before->time + site->h * share;
        run->sprint_speed = dg_lerp(before->speed, now->speed, share);
    }
    run->acceleration = dg_lerp(run->acceleration, now->ax, site->h / (site->h + SMOOTHING));
    run->peak_acceleration = dg_max(run->peak_acceleration, run->acceleration);

    run->spin_time += dg_site_wheelspin(site) > SPINNING ? site->h : 0;
    run->lost = site->instability || fabs(now->yaw) > 1;
}

/* Returns the mean speed. */
static double drive_one_window(robot *self, flat_out *run)
{
    test_site *site = self->site;
    const double end = site->now.time + WINDOW;
    double sum = 0, steps = 0;
    for (; site->now.time < end && !run->lost && dg_robot_step(self); steps++) {
        dg_robot_hold_heading(self);
        if (run->careful)
            dg_robot_accelerate(self);
        take_times(run, site);

        sum += site->now.speed;
    }
    return steps > 0 ? sum / steps : 0;
}

/* From idle, until the speed is steady, or has passed `enough` with the sprint done. */
static flat_out *drive_once(test_site *site, double enough, bool careful, bool traced)
{
    DG_ASSERT(site->car.cockpit.controls[DG_THROTTLE]);
    flat_out *run = DG_NEW(site->pool, flat_out, 1);
    run->careful = careful;
    run->upshift_speeds = site->upshift_speeds =
        DG_NEW(site->pool, double, site->car.gear_count + 2);
    run->sprint_time = run->sprint_speed = NAN;
    for (size_t i = 0; i < DG_COUNT(MARKS); i++)
        run->mark_times[i] = NAN;

    robot self = dg_robot_start(site, &(run_start){.traced = traced});
    self.throttle = 1;
    self.racing = true;
    for (int calm = 0; site->status == DG_OK && site->now.time < TIME_LIMIT && !run->lost;) {
        const double speed = drive_one_window(&self, run);
        calm = fabs(speed - run->speed) < STEADY * dg_max(speed, 1) ? calm + 1 : 0;
        run->speed = speed;
        run->peak_speed = dg_max(run->peak_speed, speed);
        run->steady = calm >= STEADY_WINDOWS;
        if (!isnan(run->sprint_time) ? run->steady || speed > enough
                                     : run->steady && speed < STANDSTILL)
            break;
    }
    run->gear = site_read(site, site->car.cockpit.gearbox.gear);
    run->rpm = site_read(site, site->car.cockpit.engine.rpm);
    run->stalled = site_read(site, site->car.cockpit.engine.firing) == 0;
    return run;
}

/* If a wheel spins, a second run shows whether easing the throttle is quicker. */
static const flat_out *drive_flat_out(test_site *site, double enough, bool traced)
{
    flat_out *run = drive_once(site, enough, false, traced);
    if (run->lost || run->spin_time > SPIN_TIME) {
        flat_out *other = drive_once(site, enough, true, traced);
        if (!other->lost && (run->lost || other->sprint_time < run->sprint_time))
            run = other;
    }
    site->upshift_speeds = run->upshift_speeds;
    return site->flat_out = run;
}

static bool has_moved(const test_site *site, const flat_out *run, sheet *page)
{
    if (run->lost)
        SHEET_REFUSE(page,
                     "it spins, jack-knifes or overturns at full throttle on a straight road");
    else if (run->peak_speed > STANDSTILL)
        return site->status == DG_OK;
    else if (run->stalled && !site->car.cockpit.controls[DG_CLUTCH] &&
             site->car.cockpit.clutch_speed)
        SHEET_REFUSE(page,
                     "its engine stalls; add to vehicle_control:\n"
                     "    <input name=\"clutch\" to=\"%s.engagement\"/>",
                     site->car.cockpit.clutch_speed->group->info.path);
    else if (run->stalled)
        SHEET_REFUSE(page, "its engine is not firing; leave `running` true, and give an engine "
                           "that can stall a <torque_converter> or a <clutch>");
    else
        SHEET_REFUSE(page, "it does not move forward at full throttle; see that shafts join its "
                           "engine or motor to its wheels, with no differential's output left "
                           "free, and that no brake is on");
    return false;
}

static double ample_speed(const test_site *site)
{
    return RESERVE * dg_max(STANDARD_SPEED, site->speed);
}

double dg_reachable_speed(test_site *site, sheet *page)
{
    const flat_out *run =
        site->flat_out ? site->flat_out : drive_flat_out(site, ample_speed(site), false);
    return has_moved(site, run, page) ? run->peak_speed : 0;
}

double dg_choose_speed(test_site *site)
{
    if (site->speed > 0)
        return site->speed;
    sheet unused = {.pool = site->pool};
    const bool driven = !dg_advise(&site->car, unused.pool, NEEDS_DRIVE).text;
    const double most = driven ? dg_reachable_speed(site, &unused) / RESERVE : 0;
    if (most <= 0)
        return STANDARD_SPEED;
    const double step = most >= 40 * KMH ? 20 * KMH : most >= 10 * KMH ? 5 * KMH : KMH / 2;
    return dg_min(STANDARD_SPEED, step * floor(most / step));
}

void dg_test_acceleration(test_site *site, sheet *page)
{
    const flat_out *run = drive_flat_out(site, ample_speed(site), true);
    if (!has_moved(site, run, page))
        return;
    for (size_t i = 0; i < DG_COUNT(MARKS); i++)
        dg_sheet_add(page, MARKS[i].key, MARKS[i].label, AS_TIME, run->mark_times[i]);
    dg_sheet_add(page, "time_to_400_m", "400 m", AS_TIME, run->sprint_time);
    dg_sheet_add(page, "speed_at_400_m", "Speed at 400 m", AS_SPEED, run->sprint_speed);
    dg_sheet_add(page, "peak_acceleration", "Peak acceleration", AS_ACCELERATION,
                 run->peak_acceleration);
    if (run->careful)
        SHEET_NOTE(page, "The throttle is eased against wheelspin.");
    else if (run->spin_time > SPIN_TIME)
        SHEET_NOTE(page, "A wheel spins for %.1f s.", run->spin_time);
}

void dg_test_top_speed(test_site *site, sheet *page)
{
    const bool known = site->flat_out && site->flat_out->steady;
    const flat_out *run = known ? site->flat_out : drive_flat_out(site, 1000 * KMH, true);
    if (!has_moved(site, run, page))
        return;
    if (!run->steady && run->speed >= run->peak_speed) {
        SHEET_REFUSE(page, "it is still gaining speed at %.0f km/h; add drag_area to %s",
                     run->speed / KMH, site->car.chassis->info->path);
        return;
    }
    dg_sheet_add(page, "speed", "Top speed", AS_SPEED, run->peak_speed);
    dg_sheet_add(page, "gear", "Gear", AS_COUNT, run->gear);
    dg_sheet_add(page, "engine_speed", "Engine speed", AS_RPM, run->rpm);
    const bool fades = run->speed < 0.99 * run->peak_speed;
    dg_sheet_add(page, "sustained_speed", "Sustained speed", AS_SPEED, fades ? run->speed : NAN);
}
