/* Pacejka's Magic Formula: from a fit to measurements, or else a generic curve. */
#include "base/trig.h"
#include "physics/tire/model.h"

/* The generic curve is F = friction sin(C atan(B s)), with B set by the slip stiffness. This C
 * leaves 88 % of the peak to a locked wheel on a dry road, and 81 % in the limit. */
#define SHAPE 1.4
#define PEAK 2.0765213965723364 /* B s at the peak: tan(pi / (2 C)) */
/* A fit is read at no less than this load, in newtons. */
#define LEAST_LOAD 1e-3
/* The most that the compliance along one axis may be, over that along the other. */
#define MOST_ANISOTROPY 4.0

/* The trail falls to nothing at the peak. */
static DG_WIDE void read_generic(const dg_tires *tires, const dg_rollings *at,
                                 dg_slip_curves *curves)
{
    const dg_mask lanes = at->lanes;
    const dg_quad stiffness = tires->slip_stiffness, friction = at->friction, one = dg_splat(1);
    const dg_quad slip = dg_planar_length4(at->slip);
    const dg_quad x = dg_keep(lanes, stiffness / (SHAPE * friction) * slip);
    const dg_quad force = friction * dg_phasors_of(SHAPE * dg_atan4(x, one)).sin;
    const dg_quad compliance =
        dg_keep(lanes, dg_pick(x < 1e-6, one, slip) / dg_pick(x < 1e-6, stiffness, force));
    const dg_quad saturation = x * (1 / PEAK);
    curves->compliance.x += compliance;
    curves->compliance.y += compliance;
    curves->saturation += saturation;
    curves->grip += dg_keep(lanes, dg_pick(x < PEAK, friction, force));
    curves->trail += dg_keep(lanes, tires->trail * dg_at_least(1 - saturation, 0));
}

/* Far past the peak, a fit may leave one axis almost no grip, and the rows would then swing about.
 * A steeper line through the same point has the same steady force. */
static void even_out(dg_secant *s, const double slip[2])
{
    for (int i = 0; i < 2; i++) {
        const double share = MOST_ANISOTROPY * s->compliance[1 - i] / s->compliance[i];
        if (share < 1) {
            s->free_slip[i] = dg_lerp(slip[i], s->free_slip[i], share);
            s->compliance[i] *= share;
        }
    }
}

static __attribute__((noinline)) void read_fit(const dg_tires *tires, const dg_rollings *at, int i,
                                               dg_slip_curves *curves)
{
    const double slip[2] = {at->slip.x[i], at->slip.y[i]};
    const dg_rolling rolling = {.load = dg_max(at->load[i], LEAST_LOAD),
                                .slip_x = slip[0],
                                .slip_y = slip[1],
                                .camber = asin(dg_clamp(at->lean[i], -1, 1)),
                                .friction = at->friction[i],
                                .sliding = dg_slip_size(at, i) * dg_slip_reference(at, i),
                                .on_right = tires->outward[i] < 0};
    dg_secant s = dg_magic_formula_secant(at->fits[i], &rolling);
    DG_ASSERT(at->friction[i] > 0);
    even_out(&s, slip);
    const double force = dg_hypot((slip[0] - s.free_slip[0]) / s.compliance[0],
                                  (slip[1] - s.free_slip[1]) / s.compliance[1]);
    const double peak =
        1 / dg_hypot(at->direction.x[i] / s.peak[0], at->direction.y[i] / s.peak[1]);
    curves->compliance.x[i] = s.compliance[0];
    curves->compliance.y[i] = s.compliance[1];
    curves->free_slip.x[i] = s.free_slip[0];
    curves->free_slip.y[i] = s.free_slip[1];
    curves->saturation[i] = s.saturation;
    curves->grip[i] = s.saturation < 1 ? dg_max(peak, force) : force;
    curves->trail[i] = 0;
    curves->moment[i] = s.moment * at->load[i];
}

void dg_magic_formula_tire(const dg_tires *tires, const dg_rollings *at, dg_slip_curves *curves)
{
    read_generic(tires, at, curves);
    DG_UNROLL
    for (int i = 0; i < 4; i++)
        if (at->fits[i] && at->lanes[i])
            read_fit(tires, at, i, curves);
}
