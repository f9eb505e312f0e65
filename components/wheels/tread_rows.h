/* The two rows of each of four treads; tread.h has the model. It is all inline, for the wheel's and
 * the box's own loops. */
#ifndef DG_COMPONENTS_TREAD_ROWS_H
#define DG_COMPONENTS_TREAD_ROWS_H

#include "wheels/tread.h"

/* The carcass's damping over its stiffness, in seconds. */
#define CARCASS_LAG 0.01
/* A solve is repeated if a force misses the friction circle by more than this share. */
#define GRIP_TOLERANCE 0.02
/* Turns a load into the mass that the tread has to stop. It only affects convergence. */
#define NOMINAL_GRAVITY 10.0
/* While settling, it gives way by this much for a side force equal to its load, in metres. If
 * it were stiffer, many tyres would fight over the least scrub. */
#define SETTLING_GIVE 1e-2

/* What both describing and reviewing read of them. */
typedef struct dg_treads {
    dg_tread *each[4];
    dg_quad load, grip, speed, sliding;
    dg_planar4 direction, force;
} dg_treads;

/* The slider in the rows' axes: slip = free - compliance * force / load. */
typedef struct dg_sliders {
    dg_planar4 compliance, free;
    dg_quad turning; /* what sliding adds to the cross row, in m/s for each newton */
} dg_sliders;

DG_INLINE dg_treads dg_treads_of(dg_tread *a, dg_tread *b, dg_tread *c, dg_tread *d)
{
    dg_tread *const t[] = {a, b, c, d};
    return (dg_treads){{a, b, c, d},
                       .load = DG_GATHER(t, load),
                       .grip = DG_GATHER(t, curve.grip),
                       .speed = dg_abs4(DG_GATHER(t, speed)),
                       .sliding = DG_GATHER(t, sliding),
                       .direction = DG_GATHER_PLANAR(t, direction),
                       .force = DG_GATHER_PLANAR(t, force)};
}

/* Of four contacts, of any kind that has a `tread`. */
#define DG_TREADS_OF(four) \
    dg_treads_of(&(four)[0]->tread, &(four)[1]->tread, &(four)[2]->tread, &(four)[3]->tread)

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

/* Before the peak the curve gives the compliance, and after it the bound. A tyre that is stiffer
 * one way slips at an angle to its force; that part of the slip is taken from the estimate. While
 * it slides, a sideways speed turns the force in proportion, as a friction circle does. */
DG_INLINE dg_sliders dg_sliders_of(const dg_treads *t, dg_quad per_load)
{
    const dg_planar4 n = t->direction, c = DG_GATHER_PLANAR(t->each, curve.compliance);
    const dg_quad saturation = DG_GATHER(t->each, curve.saturation);
    dg_sliders s = {c, dg_into_rows(t, DG_GATHER_PLANAR(t->each, curve.free_slip)), {0}};
    if (!dg_any((c.x != c.y) | (saturation > 1) | (t->sliding > 0)))
        return s;
    const dg_quad lopsided = c.y - c.x, shift = lopsided * n.y * n.y;
    const dg_quad elastic = 1 / dg_at_least(saturation, 1), across = c.y - shift;
    s.compliance = (dg_planar4){(c.x + shift) * elastic, across * elastic};
    s.free.y -= lopsided * n.x * n.y * dg_min4(dg_planar_length4(t->force) * per_load, t->grip);
    s.turning = per_load * dg_max4(t->sliding / t->grip, t->speed * across * (1 - elastic));
    return s;
}

/* Two bounded rows make a box around the friction circle. The box narrows as solves are repeated,
 * which stops redundant tyres from throwing a force from corner to corner, and ends so thin that
 * its corners are within the tolerance. */
static inline double dg_cross_share(const dg_step *step)
{
    return step->solves_left == 0 ? 0.2 : step->solves_left == 1 ? 0.4 : 1;
}

/* Of the carcass, m/N; 0 where it is rigid. */
DG_INLINE dg_quad dg_carcass_give(dg_tread *const each[4])
{
    const dg_quad stiffness = DG_GATHER(each, carcass_stiffness);
    return dg_keep(stiffness > 0, 1 / stiffness);
}

/* The laws of the rows along `direction` and to its left, for ground that is at rest. The carcass
 * yields at (F + k d0) / (k (h + lag)), by backward Euler. */
DG_INLINE void dg_treads_describe(const dg_treads *t, const dg_step *step, dg_laws laws[2])
{
    const dg_quad per_load = 1 / t->load;
    if (step->settling) {
        laws[0] = dg_frictions(dg_keep(t->load > 0, dg_splat(INFINITY)));
        laws[0].compliance = SETTLING_GIVE / step->h * per_load;
        laws[1] = laws[0];
        return;
    }
    const dg_sliders s = dg_sliders_of(t, per_load);
    const dg_quad give = dg_carcass_give(t->each);
    const dg_quad rate = dg_keep(give > 0, dg_splat(1 / (step->h + CARCASS_LAG)));
    const dg_planar4 deflection = dg_into_rows(t, DG_GATHER_PLANAR(t->each, deflection));
    laws[0] = dg_frictions(t->grip * t->load);
    laws[1] = dg_frictions(t->grip * t->load * dg_cross_share(step));
    laws[0].target = t->speed * s.free.x - rate * deflection.x;
    laws[1].target = t->speed * s.free.y - rate * deflection.y;
    laws[0].compliance = t->speed * per_load * s.compliance.x + rate * give;
    laws[1].compliance = t->speed * per_load * s.compliance.y + s.turning + rate * give;
}

DG_INLINE dg_planar4 dg_direction_of(dg_planar4 v)
{
    const dg_quad length = dg_planar_length4(v), scale = 1 / length;
    return (dg_planar4){dg_pick(length > 1e-9, v.x * scale, dg_splat(1)),
                        dg_keep(length > 1e-9, v.y * scale)};
}

DG_INLINE void dg_treads_store(const dg_treads *t, dg_planar4 slip)
{
    DG_SCATTER(t->each, load, t->load);
    DG_SCATTER(t->each, sliding, t->sliding);
    DG_SCATTER_PLANAR(t->each, force, t->force);
    DG_SCATTER_PLANAR(t->each, direction, t->direction);
    DG_SCATTER_PLANAR(t->each, slip, slip);
}

/* Makes each carry a force at rest, or as much of it as friction allows. */
DG_INLINE void dg_treads_hold(dg_treads *t, dg_planar4 force, dg_quad load)
{
    const dg_quad size = dg_min4(dg_planar_length4(force), t->grip * load), zero = {0};
    t->direction = dg_direction_of(force);
    t->load = load;
    t->force = dg_from_rows(t, size, zero);
    t->sliding = zero;
    dg_treads_store(t, (dg_planar4){zero, zero});
    const dg_planar4 deflection = dg_from_rows(t, -size * dg_carcass_give(t->each), zero);
    DG_SCATTER_PLANAR(t->each, deflection, deflection);
}

/* The slip that a solve implies. `force` and `yielded` are in the rows' axes. */
DG_INLINE dg_planar4 dg_implied_slip(const dg_treads *t, dg_planar4 force, dg_planar4 yielded)
{
    const dg_mask gripping = t->grip * t->load > 0;
    const dg_quad per_load = 1 / t->load, per_speed = 1 / dg_at_least(t->speed, DG_CRAWL_SPEED);
    const dg_sliders s = dg_sliders_of(t, per_load);
    const dg_quad along = s.free.x - s.compliance.x * force.x * per_load + yielded.x * per_speed;
    const dg_quad across = s.free.y - s.compliance.y * force.y * per_load +
                           (yielded.y - s.turning * force.y) * per_speed;
    return dg_from_rows(t, dg_keep(gripping, along), dg_keep(gripping, across));
}

/* Takes the two rows' forces and slips, and the new loads. Returns the lanes for which the solve
 * should be repeated. */
DG_INLINE dg_mask dg_treads_review(dg_treads *t, const dg_step *step, dg_planar4 force,
                                   dg_planar4 yielded, dg_quad load)
{
    if (step->settling) {
        dg_treads_hold(t, dg_from_rows(t, force.x, force.y), load);
        return (dg_mask){0};
    }
    const dg_quad assumed = t->grip * t->load;
    const dg_mask saturated = (yielded.x != 0) | (yielded.y != 0) | ~(assumed > 0);
    const dg_planar4 excess = {yielded.x,
                               yielded.y - dg_keep(assumed > 0, t->sliding * force.y / assumed)};
    const dg_planar4 slip = dg_implied_slip(t, force, yielded);
    t->force = dg_from_rows(t, force.x, force.y);
    t->sliding = dg_keep(saturated, dg_planar_length4(excess));
    t->load = load;

    /* The force gives the direction while it sticks, and the sliding once it is fast. */
    const dg_quad rho = dg_keep(saturated, load * (1 / (NOMINAL_GRAVITY * step->h)));
    t->direction =
        dg_direction_of(dg_from_rows(t, force.x - rho * excess.x, force.y - rho * excess.y));
    dg_treads_store(t, slip);
    const dg_quad size = dg_planar_length4(force), limit = t->grip * load;
    return (size > limit * (1 + GRIP_TOLERANCE) + 1e-6) |
           (saturated & (size < limit * (1 - GRIP_TOLERANCE)));
}

/* F = -k (d1 + lag (d1 - d0) / h), solved for d1. */
DG_INLINE void dg_treads_advance(const dg_treads *t, double h)
{
    const double share = h / (h + CARCASS_LAG);
    const dg_quad give = dg_carcass_give(t->each);
    dg_planar4 d = DG_GATHER_PLANAR(t->each, deflection);
    d.x += (-t->force.x * give - d.x) * share;
    d.y += (-t->force.y * give - d.y) * share;
    DG_SCATTER_PLANAR(t->each, deflection, d);
}

#endif
