/* Road load, F = A + B v + C v^2, from coasting in neutral.
 *
 * What slows is the mass together with all that spins. A second run against a known force P tells
 * how much that is: the fit is of -dv/dt = (A + B v + C v^2 + P) / m over both runs. */
#include "analysis/manoeuvre/fit.h"
#include "analysis/manoeuvre/procedure.h"

#define AIR_DENSITY 1.225 /* kg/m^3 */
#define TIME_LIMIT 300.0  /* s */
#define LEAD_IN 1.0       /* in which the suspension settles, s */
#define FINAL_SHARE 0.2   /* of the speed */
#define STRAYED (20 * DEGREE)
#define KNOWN_FORCE 0.03 /* of the weight */

/* Side forces then slow it too. */
static bool has_strayed(const test_site *site)
{
    return site->instability || fabs(site->now.yaw) > STRAYED;
}

/* Speeds enter the fit as shares of the first, which keeps it well conditioned. Returns whether it
 * slowed to the final speed. */
static bool coast(test_site *site, double speed, bool held_back, fit *load, bool *regenerates)
{
    robot self =
        dg_robot_start(site, &(run_start){.speed = speed, .in_neutral = true, .traced = true});
    const double force = held_back ? KNOWN_FORCE * site->car.mass * GRAVITY : 0;
    const motion *now = &site->now, *before = &site->before;
    while (site->status == DG_OK && now->speed > FINAL_SHARE * speed && now->time < TIME_LIMIT &&
           !has_strayed(site)) {
        const double course = now->yaw + now->sideslip;
        dg_vehicle_push(site->vehicle,
                        (const double[]){-force * cos(course), -force * sin(course), 0}, NULL, NULL,
                        NULL);
        dg_robot_hold_heading(&self);
        if (!dg_robot_step(&self) || now->time < LEAD_IN)
            continue;
        const double share = (now->speed + before->speed) / 2 / speed;
        dg_fit_add(load, (const double[]){1, share, share * share, held_back},
                   (before->speed - now->speed) / site->h);
        *regenerates |= site_read(site, site->car.cockpit.motor_power) < -1;
    }
    return now->speed <= FINAL_SHARE * speed;
}

void dg_test_coast_down(test_site *site, sheet *page)
{
    const vehicle_parts *car = &site->car;
    const double speed = dg_choose_speed(site);
    fit load = {.terms = 4};
    bool regenerates = false;
    const bool slowed = coast(site, speed, false, &load, &regenerates);
    const motion end = site->now;
    double terms[4];
    if (!has_strayed(site))
        coast(site, speed, true, &load, &regenerates);
    if (has_strayed(site)) {
        SHEET_REFUSE(page, "as it coasts it %s; give a lower speed",
                     site->instability ? site->instability : "leaves a straight course");
        return;
    }
    if (!dg_fit_solve(&load, terms) || terms[3] <= 0) {
        SHEET_REFUSE(page,
                     "it stops in %.1f s, too soon to measure; see that no brake is on, or "
                     "give a higher speed",
                     end.time);
        return;
    }
    const double mass = KNOWN_FORCE * car->mass * GRAVITY / terms[3];
    const double a = mass * terms[0], c = mass * terms[2] / (speed * speed);
    dg_sheet_add(page, "speed", "From", AS_SPEED, speed);
    dg_sheet_add(page, "final_speed", "To", AS_SPEED, FINAL_SHARE * speed);
    dg_sheet_add(page, "distance", "Distance", AS_DISTANCE, slowed ? end.distance : NAN);
    dg_sheet_add(page, "time", "Time", AS_TIME, slowed ? end.time : NAN);
    dg_sheet_add(page, "a", "A, of A + B v + C v^2", AS_FORCE, a);
    dg_sheet_add(page, "b", "B", AS_FORCE_BY_SPEED, mass * terms[1] / speed);
    dg_sheet_add(page, "c", "C", AS_FORCE_BY_SPEED_SQUARED, c);
    dg_sheet_add(page, "effective_mass", "Mass, with all that spins", AS_MASS, mass);
    const bool engaged = car->cockpit.engine.rpm && !car->cockpit.gearbox.gear &&
                         !car->cockpit.controls[DG_GEAR] && !car->cockpit.controls[DG_CLUTCH];
    const bool pure = !engaged && !regenerates;
    dg_sheet_add(page, "rolling_resistance", "Rolling resistance, from A", AS_COEFFICIENT,
                 pure ? a / (car->mass * GRAVITY) : NAN);
    dg_sheet_add(page, "drag_area", "Drag area, from C", AS_AREA, pure ? 2 * c / AIR_DENSITY : NAN);
    if (!pure)
        SHEET_NOTE(page, "The load includes %s.",
                   engaged ? "the engine, which has no neutral" : "a motor that regenerates");
}
