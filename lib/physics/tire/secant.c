/* A fit of the Magic Formula as a vehicle needs it: in ISO's signs, on either side, and sound for
 * any input. */
#include "base/geometry.h"
#include "physics/tire/fit.h"

#define LEAST_GRIP 0.01   /* of a tyre that slides at its peak force */
#define MOST_FORCE 1.5    /* of the peak */
#define MOST_OFFSET 0.25  /* of 1 + the slip: the slip that the shifts may stand for */
#define SLIDING 0.1       /* the slip beyond which no shift may outweigh friction */
#define FARTHEST_PEAK 100 /* Bx, for a curve that never peaks */

/* How many times over the slip reaches the edge of its range; at least 1. More friction moves the
 * peak outwards, and the edge goes with it. */
static double overshoot(const dg_tire_fit *tire, const double slip[2], double friction)
{
    double most = 0;
    for (int i = 0; i < 2; i++)
        most = dg_max(most, slip[i] / (slip[i] < 0 ? tire->slips[i].low : tire->slips[i].high));
    return dg_max(most / dg_max(friction, 1), 1);
}

/* For x >= 0, to 0.003 rad. */
static double rough_atan(double x)
{
    const double fit = 0.596;
    return DG_PI / 2 * x * (fit + x) / (1 + x * (2 * fit + x));
}

/* Solves Bx - E (Bx - atan Bx) = tan(pi / 2C) for Bx. Newton's steps approach from one side. */
static double peak_location(double tangent, double curvature)
{
    if (tangent == 0)
        return FARTHEST_PEAK;
    const double e = dg_clamp(curvature, -50, 1);
    double bx = tangent;
    for (int i = 0; i < 3; i++) {
        const double excess = bx - e * (bx - rough_atan(bx)) - tangent;
        bx = dg_clamp(bx - excess / (1 - e + e / (1 + bx * bx)), 0.1 * bx, FARTHEST_PEAK);
    }
    return bx;
}

/* A fit may push along the slip, as weighting functions do far out, or exceed its own peak. */
static dg_tire_line make_sound(dg_tire_line line, const dg_tire_curve *curve, double slip,
                               double whole_slip)
{
    const double peak = fabs(curve->d);
    const double least = LEAST_GRIP * peak / (whole_slip + fabs(peak / curve->stiffness));
    if (line.slope < least)
        line = (dg_tire_line){least, line.offset + (least - line.slope) * curve->sh};
    const double excess = fabs(dg_line_at(line, slip)) / (MOST_FORCE * (peak + fabs(curve->sv)));
    return excess > 1 ? (dg_tire_line){line.slope / excess, line.offset / excess} : line;
}

/* Where little slope is left, the offset would stand for a huge free slip. A steeper line through
 * the same point gives the same force. */
static dg_tire_line steepen(dg_tire_line line, double slip, double whole_slip)
{
    const double slope = dg_max(line.slope, fabs(line.offset) / (MOST_OFFSET * (1 + whole_slip)));
    return (dg_tire_line){slope, line.offset - (slope - line.slope) * slip};
}

/* A curve that falls far past its peak can be outweighed by its vertical shift, and would then
 * drive the slide. This adds what drag is lacking; the demand fades out below SLIDING. */
static void keep_dissipating(dg_secant *secant, const dg_rolling *rolling)
{
    const double slip[2] = {rolling->slip_x, rolling->slip_y};
    const double size = sqrt(slip[0] * slip[0] + slip[1] * slip[1]);
    const double shortfall = dg_max(1 - size / (SLIDING * dg_max(rolling->friction, 1)), 0);
    double lack = size * (LEAST_GRIP * dg_min(secant->peak[0], secant->peak[1]) / 2 -
                          2 * shortfall * (secant->peak[0] + secant->peak[1]));
    for (int i = 0; i < 2; i++)
        lack -= slip[i] * (slip[i] - secant->free_slip[i]) / secant->compliance[i];
    if (lack <= 0 || size == 0)
        return;
    for (int i = 0; i < 2; i++) {
        const double stiffening = 1 + secant->compliance[i] * lack / (size * size);
        secant->compliance[i] /= stiffening;
        secant->free_slip[i] /= stiffening;
    }
}

dg_secant dg_magic_formula_secant(const dg_tire_fit *tire, const dg_rolling *rolling)
{
    const double mirror = rolling->on_right == (tire->data.measured_on_right != 0) ? 1 : -1;
    const double slip[2] = {-rolling->slip_x, mirror * rolling->slip_y};
    const double beyond = overshoot(tire, slip, rolling->friction), tangent = slip[1] / beyond;
    const double camber = mirror * tire->camber_sign * rolling->camber;
    const dg_tire_point at = {dg_clamp(rolling->load, tire->loads.low, tire->loads.high),
                              {slip[0] / beyond, atan(tangent)},
                              dg_clamp(camber, tire->cambers.low, tire->cambers.high),
                              rolling->friction * dg_sliding_share(&tire->data, rolling->sliding)};
    const dg_tire_response response = dg_tire_respond(&tire->data, &at);

    /* The vehicle's slips over the formula's; the sign that makes a force rise with its slip. */
    const double stretch[2] = {beyond, at.slip[1] == 0 ? beyond : beyond * tangent / at.slip[1]};
    const double direction[2] = {-1, mirror};
    const double rising[2] = {tire->force_sign[0], -tire->force_sign[1]};
    const double shifted[2] = {at.slip[0] + response.curves[0].sh,
                               at.slip[1] + response.curves[1].sh};
    const double whole_slip = sqrt(shifted[0] * shifted[0] + shifted[1] * shifted[1]);
    dg_secant secant = {.moment = mirror * tire->moment_sign * response.moment};
    for (int i = 0; i < 2; i++) {
        const dg_tire_curve *curve = &response.curves[i];
        dg_tire_line line = {rising[i] * response.forces[i].slope,
                             rising[i] * response.forces[i].offset};
        line = steepen(make_sound(line, curve, at.slip[i], whole_slip), at.slip[i], whole_slip);
        secant.compliance[i] = stretch[i] / line.slope;
        secant.free_slip[i] = -direction[i] * line.offset * secant.compliance[i];
        secant.peak[i] = fabs(curve->d) + fabs(curve->sv);
        const double share =
            stretch[i] * curve->b * shifted[i] / peak_location(tire->peak_tangent[i], curve->e);
        secant.saturation += share * share;
    }
    secant.saturation = sqrt(secant.saturation);
    keep_dissipating(&secant, rolling);
    return secant;
}
