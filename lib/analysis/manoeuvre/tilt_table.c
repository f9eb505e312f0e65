/* Tilts the ground sideways under the standing vehicle, each way, until it would fall. */
#include "analysis/manoeuvre/tests.h"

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

static const subject_wheel *lightest_wheel(const track *site, int side)
{
    const subject_wheel *lightest = NULL;
    DG_EACH (const subject_wheel, wheel, site->car.wheels)
        if (side_of(wheel) == side &&
            (!lightest || track_read(site, wheel->load) < track_read(site, lightest->load)))
            lightest = wheel;
    return lightest;
}

static const char *falling_body(const track *site, double bank)
{
    DG_EACH (const subject_body, body, site->car.bodies)
        if (fabs(track_read(site, body->roll) - bank) > FALLING)
            return body->info->path;
    return NULL;
}

/* `side` is the one that rises. */
static tilt raise_side(track *site, int side)
{
    driver self =
        driver_start(site, &(outset){.friction = GRIP, .in_neutral = true, .traced = true});
    const double usual_load = site->car.mass * GRAVITY / (double)site->car.wheels.count;
    tilt found = {NAN, NAN, NULL, NULL};
    double rate = 0, wanted = FASTEST;
    self.brake = 1;
    track_work(site, HANDBRAKE, 1);
    for (double angle = 0; angle < STEEPEST && fabs(site->now.y) < SLIDING + fabs(site->now.z);) {
        angle += rate * site->h;
        if (!track_lay_ground(site, 0, side * angle, GRIP) || !driver_step(&self))
            break;
        const subject_wheel *lightest = lightest_wheel(site, side);
        const double least = track_read(site, lightest->load) / usual_load;
        const double all = track_side_load(site, side);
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

void test_tilt_table(track *site, sheet *page)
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
    sheet_add(page, "angle", "Overturning angle", AS_ANGLE, worse->overturn);
    sheet_add(page, "ratio", "Tilt-table ratio, its tangent", AS_COEFFICIENT, tan(worse->overturn));
    sheet_add(page, "first_lift_angle", "First wheel lifts", AS_ANGLE, worse->first_lift);
    if (worse->fallen)
        SHEET_NOTE(page, "%s falls while other upper wheels still carry load.", worse->fallen);
    if (better->overturn > worse->overturn + 0.5 * DEGREE)
        SHEET_NOTE(page, "That is to the %s; the other way it stands until %.1f deg.",
                   to_left ? "left" : "right", better->overturn / DEGREE);
}
