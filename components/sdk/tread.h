/* Friction in the plane of four contacts, at any speed down to standstill.
 *
 * A tread is a spring and damper (the carcass) in series with a slider. The slider yields at
 * |vx| s / F(s) for each newton, which reproduces the slip curve F(s) in steady state and is rigid
 * at rest; beyond the grip it yields freely. That makes two bounded rows, one along the force and
 * one across it. A tyre model supplies only F(s); dry friction is the rigid limit. */
#ifndef DG_COMPONENTS_SDK_TREAD_H
#define DG_COMPONENTS_SDK_TREAD_H

#include "physics/tire/model.h"
#include "sdk/component.h"

/* The carcass's damping over its stiffness, in seconds. */
#define DG_CARCASS_LAG 0.01
/* A solve is repeated if a force misses the friction circle by more than this share. */
#define DG_GRIP_TOLERANCE 0.02
/* Turns a load into a mass, where that only affects convergence. */
#define DG_NOMINAL_GRAVITY 10.0
/* While settling, a tread gives way by this much for a side force equal to its load, in metres. If
 * it were stiffer, many tyres would fight over the least scrub. */
#define DG_SETTLING_GIVE 1e-2

/* The estimate of how the step ends, and after it the result. */
typedef struct dg_treads {
    dg_quad load;
    dg_planar4 force;
    dg_planar4 direction;  /* unit: of the first row */
    dg_planar4 slip;       /* the slider's velocity over the hub's speed */
    dg_quad sliding;       /* the part of the slider's speed that is beyond the grip, m/s */
    dg_planar4 deflection; /* of the carcass, m */
} dg_treads;

extern const dg_saved dg_treads_saved[];

/* What holds for one solve. In the rows' axes, slip = free - compliance * force / load. */
typedef struct dg_sliders {
    dg_planar4 compliance, free;
    dg_quad turning; /* what sliding adds to the cross row, in m/s for each newton */
    dg_quad grip, per_load;
    dg_quad speed; /* of the hub, either way */
    dg_quad give;  /* of the carcass, m/N; 0 where it is rigid */
} dg_sliders;

/* Takes all force off those lanes. */
void dg_treads_release(dg_treads *treads, unsigned lanes);

DG_INLINE dg_planar4 dg_from_rows(const dg_treads *t, dg_quad along, dg_quad across)
{
    const dg_planar4 n = t->direction;
    return (dg_planar4){along * n.x - across * n.y, along * n.y + across * n.x};
}

DG_INLINE dg_planar4 dg_into_rows(const dg_treads *t, dg_planar4 v)
{
    const dg_planar4 n = t->direction;
    return (dg_planar4){v.x * n.x + v.y * n.y, v.y * n.x - v.x * n.y};
}

DG_INLINE dg_planar4 dg_direction_of(dg_planar4 v)
{
    const dg_quad length = dg_planar_length4(v), scale = 1 / length;
    return (dg_planar4){dg_pick(length > 1e-9, v.x * scale, dg_splat(1)),
                        dg_keep(length > 1e-9, v.y * scale)};
}

/* Before the peak the curve gives the compliance, and after it the bound. A tyre that is stiffer
 * one way slips at an angle to its force; that part of the slip is taken from the estimate. While
 * it slides, a sideways speed turns the force in proportion, as a friction circle does. */
DG_INLINE dg_sliders dg_sliders_of(const dg_treads *t, const dg_slip_curves *curves, dg_quad speed,
                                   dg_quad give)
{
    const dg_planar4 n = t->direction, c = curves->compliance;
    dg_sliders s = {
        c,   dg_into_rows(t, curves->free_slip), {0}, curves->grip, 1 / t->load, dg_abs4(speed),
        give};
    if (!dg_any((c.x != c.y) | (curves->saturation > 1) | (t->sliding > 0)))
        return s;
    const dg_quad lopsided = c.y - c.x, shift = lopsided * n.y * n.y;
    const dg_quad elastic = 1 / dg_at_least(curves->saturation, 1), across = c.y - shift;
    s.compliance = (dg_planar4){(c.x + shift) * elastic, across * elastic};
    s.free.y -= lopsided * n.x * n.y * dg_min4(dg_planar_length4(t->force) * s.per_load, s.grip);
    s.turning = s.per_load * dg_max4(t->sliding / s.grip, s.speed * across * (1 - elastic));
    return s;
}

/* The laws of the rows along `direction` and to its left, for ground that is at rest. The carcass
 * yields at (F + k d0) / (k (h + lag)), by backward Euler.
 *
 * The two make a box around the friction circle. It narrows as solves are repeated, which stops
 * redundant tyres from throwing a force from corner to corner, and ends so thin that its corners
 * are within the tolerance. */
DG_INLINE void dg_treads_describe(const dg_treads *t, const dg_sliders *s, const dg_step *step,
                                  dg_laws laws[2])
{
    const double narrowing = step->solves_left == 0 ? 0.2 : step->solves_left == 1 ? 0.4 : 1;
    const dg_quad rate = dg_keep(s->give > 0, dg_splat(1 / (step->h + DG_CARCASS_LAG)));
    const dg_quad limit = s->grip * t->load, per_force = s->speed * s->per_load;
    const dg_planar4 deflection = dg_into_rows(t, t->deflection);
    laws[0] = dg_frictions(limit);
    laws[1] = dg_frictions(limit * narrowing);
    laws[0].target = s->speed * s->free.x - rate * deflection.x;
    laws[1].target = s->speed * s->free.y - rate * deflection.y;
    laws[0].compliance = per_force * s->compliance.x + rate * s->give;
    laws[1].compliance = per_force * s->compliance.y + s->turning + rate * s->give;
}

/* The slip that a solve implies. `force` and `yielded` are in the rows' axes. */
DG_INLINE dg_planar4 dg_implied_slip(const dg_treads *t, const dg_sliders *s, dg_planar4 force,
                                     dg_planar4 yielded)
{
    const dg_mask gripping = s->grip * t->load > 0;
    const dg_quad per_speed = 1 / dg_at_least(s->speed, DG_CRAWL_SPEED);
    const dg_quad along =
        s->free.x - s->compliance.x * force.x * s->per_load + yielded.x * per_speed;
    const dg_quad across = s->free.y - s->compliance.y * force.y * s->per_load +
                           (yielded.y - s->turning * force.y) * per_speed;
    return dg_from_rows(t, dg_keep(gripping, along), dg_keep(gripping, across));
}

/* Takes the two rows' forces and slips, and the new loads. Returns the lanes for which the solve
 * should be repeated. */
DG_INLINE dg_mask dg_treads_review(dg_treads *t, const dg_sliders *s, double h, dg_planar4 force,
                                   dg_planar4 yielded, dg_quad load)
{
    const dg_quad assumed = s->grip * t->load;
    const dg_mask saturated = (yielded.x != 0) | (yielded.y != 0) | ~(assumed > 0);
    const dg_planar4 excess = {yielded.x,
                               yielded.y - dg_keep(assumed > 0, t->sliding * force.y / assumed)};
    t->slip = dg_implied_slip(t, s, force, yielded);
    t->force = dg_from_rows(t, force.x, force.y);
    t->sliding = dg_keep(saturated, dg_planar_length4(excess));
    t->load = load;

    /* The force gives the direction while it sticks, and the sliding once it is fast. */
    const dg_quad rho = dg_keep(saturated, load * (1 / (DG_NOMINAL_GRAVITY * h)));
    t->direction =
        dg_direction_of(dg_from_rows(t, force.x - rho * excess.x, force.y - rho * excess.y));
    const dg_quad size = dg_planar_length4(force), limit = s->grip * load;
    return (size > limit * (1 + DG_GRIP_TOLERANCE) + 1e-6) |
           (saturated & (size < limit * (1 - DG_GRIP_TOLERANCE)));
}

/* F = -k (d1 + lag (d1 - d0) / h), solved for d1. */
DG_INLINE void dg_treads_advance(dg_treads *t, const dg_sliders *s, double h)
{
    const double share = h / (h + DG_CARCASS_LAG);
    t->deflection.x -= (t->force.x * s->give + t->deflection.x) * share;
    t->deflection.y -= (t->force.y * s->give + t->deflection.y) * share;
}

/* In settling, the law of both rows: a tread that is loaded holds, whatever the force. */
DG_INLINE dg_laws dg_treads_holding(const dg_treads *t, double h)
{
    dg_laws law = dg_frictions(dg_keep(t->load > 0, dg_splat(INFINITY)));
    law.compliance = DG_SETTLING_GIVE / h / t->load;
    return law;
}

/* After that: each carries its rows' force at rest, or as much of it as friction allows. */
DG_INLINE void dg_treads_hold(dg_treads *t, const dg_sliders *s, dg_planar4 force, dg_quad load)
{
    const dg_quad size = dg_min4(dg_planar_length4(force), s->grip * load), zero = {0};
    t->direction = dg_direction_of(dg_from_rows(t, force.x, force.y));
    t->load = load;
    t->force = dg_from_rows(t, size, zero);
    t->deflection = dg_from_rows(t, zero - size * s->give, zero);
    t->slip = (dg_planar4){zero, zero};
    t->sliding = zero;
}

#endif
