/* Rill's TMeasy tyre. Five numbers give the curve in each direction, and each is linear in the
 * load. Its slip is the sliding speed over the tread's own speed, not the hub's. */
#include "wheels/wheel.h"

enum {
    SLOPE,
    PEAK,
    PEAK_SLIP,
    SLIDING,
    SLIDING_SLIP,
    NUMBERS
};
/* The numbers follow the load up to this many times the nominal one, and to no less than this share
 * of their nominal values. */
#define MOST_LOAD 3.5
#define LEAST_SHARE 0.1
/* tmeasy_rest_friction holds up to the first of these speeds, and is gone by the second, m/s. */
#define RESTING 1.0
#define ROLLING 3.0

static bool check_list(const dg_wheel *wheel, const char *name, const dg_array *list,
                       dg_writer *fault)
{
    const size_t both = 2 * (size_t)NUMBERS;
    if (list->count != NUMBERS && list->count != both) {
        dg_write(fault,
                 "%s has %zu numbers; expected 5 (slope, peak, its slip, sliding force, its slip), "
                 "or 10 with those at twice the nominal load",
                 name, list->count);
        return false;
    }
    for (const double *p = list->numbers; p < list->numbers + list->count; p += NUMBERS)
        if (p[SLIDING] > p[PEAK] || p[SLIDING_SLIP] <= p[PEAK_SLIP]) {
            dg_write(fault,
                     "%s slides with %g from a slip of %g; expected no more than its peak, "
                     "%g, and after that peak's slip, %g",
                     name, p[SLIDING], p[SLIDING_SLIP], p[PEAK], p[PEAK_SLIP]);
            return false;
        }
    if (list->count == both && isnan(wheel->tmeasy_load)) {
        dg_write(fault, "%s is given at two loads; set tmeasy_load to the first", name);
        return false;
    }
    return true;
}

bool dg_check_tmeasy(const dg_wheel *wheel, dg_writer *fault)
{
    return check_list(wheel, "tmeasy_x", wheel->tmeasy_x, fault) &&
           check_list(wheel, "tmeasy_y", wheel->tmeasy_y, fault);
}

/* `excess` is the load over the nominal one, less 1. */
static double at_load(const dg_array *list, int index, double excess)
{
    const double nominal = list->numbers[index];
    if (list->count == NUMBERS)
        return nominal;
    return dg_max(dg_lerp(nominal, list->numbers[index + NUMBERS], excess), LEAST_SHARE * nominal);
}

/* From the peak down to sliding: a parabola that goes on with the rising curve's curvature, then
 * one that flattens out. Where the first is too wide for that, a cubic. */
static double falling(const double *p, double slip)
{
    const double span = p[SLIDING_SLIP] - p[PEAK_SLIP], past = slip - p[PEAK_SLIP];
    if (past >= span)
        return p[SLIDING];
    const double drop = p[PEAK] - p[SLIDING], chord = p[PEAK] / p[PEAK_SLIP];
    const double bend = chord * chord / (p[SLOPE] * p[PEAK_SLIP]), joint = drop / (bend * span);
    if (joint >= span) {
        const double n = past / span;
        return p[PEAK] - drop * n * n * (3 - 2 * n);
    }
    return past <= joint
               ? p[PEAK] - bend * past * past
               : p[SLIDING] + bend * joint / (span - joint) * (span - past) * (span - past);
}

static void blend_with_rest(const dg_wheel *wheel, double speed, double *p)
{
    if (speed >= ROLLING || isnan(wheel->tmeasy_rest_friction))
        return;
    const double share = dg_min((ROLLING - speed) / (ROLLING - RESTING), 1);
    p[PEAK] = dg_lerp(p[PEAK], wheel->tmeasy_rest_friction, share);
    p[SLIDING] = dg_lerp(p[SLIDING], wheel->tmeasy_rest_friction, share);
}

/* The trail is a share of the patch's length, 2 sqrt(radius flattening). */
static double trail_of(const dg_wheel *wheel, const dg_contact *contact, double side_slip)
{
    const double length = 2 * sqrt(wheel->radius * contact->tread.load / wheel->tire_stiffness);
    return wheel->tmeasy_trail * length * dg_max(1 - side_slip / wheel->tmeasy_trail_slip, 0);
}

/* Friction scales forces and slips alike, which leaves the slope as it is. */
void dg_read_tmeasy(const dg_wheel *wheel, dg_contact *contact)
{
    dg_tread *tread = &contact->tread;
    const double reference = dg_max(fabs(tread->speed), DG_CRAWL_SPEED);
    const double rolling =
        dg_max(fabs(tread->speed - tread->slip.x * reference), DG_CRAWL_SPEED) / reference;
    const double size = dg_planar_length(tread->slip), friction = contact->friction;
    const dg_planar way =
        size > 1e-12 ? (dg_planar){tread->slip.x / size, tread->slip.y / size} : tread->direction;
    const double excess = dg_min(tread->load / wheel->tmeasy_load, MOST_LOAD) - 1;
    double p[NUMBERS];
    for (int i = 0; i < NUMBERS; i++)
        p[i] = dg_hypot(way.x * at_load(wheel->tmeasy_x, i, excess),
                        way.y * at_load(wheel->tmeasy_y, i, excess));
    blend_with_rest(wheel, fabs(tread->speed), p);

    const double slip = size / (rolling * friction), n = slip / p[PEAK_SLIP];
    const double grip = friction * (n < 1 ? p[PEAK] : falling(p, slip));
    const double compliance =
        n < 1 ? rolling * (1 + (n + p[SLOPE] * p[PEAK_SLIP] / p[PEAK] - 2) * n) / p[SLOPE]
              : size / grip;
    tread->curve = (dg_slip_curve){{compliance, compliance}, {0, 0}, n, grip};
    contact->trail = trail_of(wheel, contact, slip * fabs(way.y));
}
