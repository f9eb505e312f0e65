/* Rill's TMeasy tyre. Five numbers give the curve in each direction, and each is linear in the
 * load. Its slip is the sliding speed over the tread's own speed, not the hub's. */
#include "physics/tire/model.h"

/* The numbers follow the load up to this many times the nominal one, and to no less than this share
 * of their nominal values. */
#define MOST_LOAD 3.5
#define LEAST_SHARE 0.1
/* The friction at rest holds up to the first of these speeds, and is gone by the second, m/s. */
#define RESTING 1.0
#define ROLLING 3.0

/* `excess` is the load over the nominal one, less 1. */
static double at_load(const dg_array *list, int index, double excess)
{
    DG_ASSERT(list->count == DG_TM_NUMBERS || list->count == 2 * (size_t)DG_TM_NUMBERS);
    const double nominal = list->numbers[index];
    if (list->count == DG_TM_NUMBERS)
        return nominal;
    return dg_max(dg_lerp(nominal, list->numbers[index + DG_TM_NUMBERS], excess),
                  LEAST_SHARE * nominal);
}

/* From the peak down to sliding: a parabola that goes on with the rising curve's curvature, then
 * one that flattens out. Where the first is too wide for that, a cubic. */
static double falling(const double *p, double slip)
{
    const double span = p[DG_TM_SLIDING_SLIP] - p[DG_TM_PEAK_SLIP],
                 past = slip - p[DG_TM_PEAK_SLIP];
    if (past >= span)
        return p[DG_TM_SLIDING];
    const double drop = p[DG_TM_PEAK] - p[DG_TM_SLIDING],
                 chord = p[DG_TM_PEAK] / p[DG_TM_PEAK_SLIP];
    const double bend = chord * chord / (p[DG_TM_SLOPE] * p[DG_TM_PEAK_SLIP]),
                 joint = drop / (bend * span);
    if (joint >= span) {
        const double n = past / span;
        return p[DG_TM_PEAK] - drop * n * n * (3 - 2 * n);
    }
    return past <= joint
               ? p[DG_TM_PEAK] - bend * past * past
               : p[DG_TM_SLIDING] + bend * joint / (span - joint) * (span - past) * (span - past);
}

static void blend_with_rest(double rest_friction, double speed, double *p)
{
    if (speed >= ROLLING || isnan(rest_friction))
        return;
    const double share = dg_min((ROLLING - speed) / (ROLLING - RESTING), 1);
    p[DG_TM_PEAK] = dg_lerp(p[DG_TM_PEAK], rest_friction, share);
    p[DG_TM_SLIDING] = dg_lerp(p[DG_TM_SLIDING], rest_friction, share);
}

/* Friction scales forces and slips alike, which leaves the slope as it is. The trail is a share of
 * the patch's length, 2 sqrt(radius flattening). */
static void read_lane(const dg_tires *tires, const dg_rollings *at, int i, dg_slip_curves *curves)
{
    const double reference = dg_slip_reference(at, i), size = dg_slip_size(at, i);
    const double rolling =
        dg_max(fabs(at->speed[i] - at->slip.x[i] * reference), DG_CRAWL_SPEED) / reference;
    const double x = size > 1e-12 ? at->slip.x[i] / size : at->direction.x[i];
    const double y = size > 1e-12 ? at->slip.y[i] / size : at->direction.y[i];
    const double excess = dg_min(at->load[i] / tires->details->tmeasy.load[i], MOST_LOAD) - 1;
    double p[DG_TM_NUMBERS];
    for (int k = 0; k < DG_TM_NUMBERS; k++)
        p[k] = dg_hypot(x * at_load(tires->tmeasy_x[i], k, excess),
                        y * at_load(tires->tmeasy_y[i], k, excess));
    blend_with_rest(tires->details->tmeasy.rest_friction[i], fabs(at->speed[i]), p);

    const double slope = p[DG_TM_SLOPE], peak = p[DG_TM_PEAK], peak_slip = p[DG_TM_PEAK_SLIP];
    const double slip = size / (rolling * at->friction[i]), n = slip / peak_slip;
    const double grip = at->friction[i] * (n < 1 ? peak : falling(p, slip));
    const double compliance =
        n < 1 ? rolling * (1 + (n + slope * peak_slip / peak - 2) * n) / slope : size / grip;
    const double length = 2 * sqrt(tires->radius[i] * at->load[i] / tires->stiffness[i]);
    dg_set_round_curve(curves, i, compliance, n, grip);
    curves->trail[i] = tires->details->tmeasy.trail[i] * length *
                       dg_max(1 - slip * fabs(y) / tires->details->tmeasy.trail_slip[i], 0);
}

void dg_tmeasy_tire(const dg_tires *tires, const dg_rollings *at, dg_slip_curves *curves)
{
    DG_EACH_LANE (i, dg_bits(at->lanes))
        read_lane(tires, at, i, curves);
}
