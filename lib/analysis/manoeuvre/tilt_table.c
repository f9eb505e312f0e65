/* Tilts the ground sideways under the standing vehicle, each way, until it would fall. */
#include "analysis/manoeuvre/procedure.h"

#define GRIP 10.0 /* friction, in place of a rail beside the lower wheels */
#define STEEPEST (80 * DEGREE)
#define SLOWEST (0.25 * DEGREE) /* a second, as the wheels come to lift */
#define FASTEST (3 * DEGREE)
#define SLOWING (8 * DEGREE)  /* a second, for the whole of an upper wheel's load */
#define GENTLE (0.7 * DEGREE) /* change of that rate, a second, lest the table rock it */
#define FALLING (25 * DEGREE) /* a body's lean on the table */
#define SLIDING 1.0           /* m */

typedef struct tilt {
    double first_lift, overturn; /* NaN if it does not come to that */
    const char *first_wheel;
    const char *fallen; /* a body that went over by itself, or NULL */
} tilt;

static const wheel_part *lightest_wheel(const test_site *site, int side)
{
    const wheel_part *lightest = NULL;
    DG_EACH (const wheel_part, wheel, site->car.wheels)
        if (side_of(wheel) == side &&
            (!lightest || site_read(site, wheel->load) < site_read(site, lightest->load)))
            lightest = wheel;
    return lightest;
}

static const char *falling_body(const test_site *site, double bank)
{
    DG_EACH (const body_part, body, site->car.bodies)
        if (fabs(site_read(site, body->roll) - bank) > FALLING)
            return body->info->path;
    return NULL;
}

/* `side` is the one that rises. */
static tilt raise_side(test_site *site, int side)
{
    robot self =
        dg_robot_start(site, &(run_start){.friction = GRIP, .in_neutral = true, .traced = true});
    const double usual_load = site->car.mass * GRAVITY / (double)site->car.wheels.count;
    tilt found = {NAN, NAN, NULL, NULL};
    double rate = 0, wanted = FASTEST;
    self.brake = 1;
    dg_site_work(site, DG_HANDBRAKE, 1);
    for (double angle = 0; angle < STEEPEST && fabs(site->now.y) < SLIDING + fabs(site->now.z);) {
        angle += rate * site->h;
        if (!dg_site_lay_ground(site, 0, side * angle, GRIP) || !dg_robot_step(&self))
            break;
        const wheel_part *lightest = lightest_wheel(site, side);
        const double least = site_read(site, lightest->load) / usual_load;
        const double all = dg_site_side_load(site, side);
        if (least <= 0 && !found.first_wheel)
            found = (tilt){angle, NAN, lightest->path, NULL};
        found.fallen = all > 0 ? falling_body(site, side * angle) : NULL;
        if (all <= 0 || found.fallen) {
            found.overturn = angle;
            break;
        }
        wanted = dg_clamp(SLOWING * least, SLOWEST, wanted);
        rate = dg_clamp(wanted, rate - GENTLE * site->h, rate + GENTLE * site->h);
    }
    return found;
}

void dg_test_tilt_table(test_site *site, sheet *page)
{
    if (!lightest_wheel(site, 1) || !lightest_wheel(site, -1)) {
        SHEET_REFUSE(page, "it needs wheels on both sides of its centre of mass");
        return;
    }
    const tilt rightwards = raise_side(site, 1), leftwards = raise_side(site, -1);
    const bool to_left = leftwards.overturn < rightwards.overturn || isnan(rightwards.overturn);
    const tilt *worse = to_left ? &leftwards : &rightwards;
    const tilt *better = to_left ? &rightwards : &leftwards;
    if (isnan(worse->overturn)) {
        SHEET_REFUSE(page,
                     "it slides off, or still stands at %.0f deg; see that its tyres have "
                     "friction, and that %s has a center_of_mass",
                     STEEPEST / DEGREE, site->car.chassis->info->path);
        return;
    }
    dg_sheet_add(page, "angle", "Overturning angle", AS_ANGLE, worse->overturn);
    dg_sheet_add(page, "ratio", "Tilt-table ratio, its tangent", AS_COEFFICIENT,
                 tan(worse->overturn));
    dg_sheet_add(page, "first_lift_angle", "First wheel lifts", AS_ANGLE, worse->first_lift);
    if (worse->fallen)
        SHEET_NOTE(page, "%s falls while other upper wheels still carry load.", worse->fallen);
    if (better->overturn > worse->overturn + 0.5 * DEGREE)
        SHEET_NOTE(page, "That is to the %s; the other way it stands until %.1f deg.",
                   to_left ? "left" : "right", better->overturn / DEGREE);
}
