/* A tread's two rows in the solve; tread.h has the model. It is all inline, for the wheel's and the
 * box's own loops. */
#ifndef DG_COMPONENTS_TREAD_ROWS_H
#define DG_COMPONENTS_TREAD_ROWS_H

#include "wheels/tread.h"

/* The carcass's damping over its stiffness, in seconds. */
#define CARCASS_LAG 0.01
/* A solve is repeated if a force misses the friction circle by more than this share. */
#define GRIP_TOLERANCE 0.02
/* Turns a load into the mass that the tread has to stop. It only affects convergence. */
#define NOMINAL_GRAVITY 10.0
/* While settling, it gives way by this much for a side force equal to its load, in metres. */
#define SETTLING_GIVE 1e-4

/* The slider in the rows' axes: slip = free - compliance * force / load. */
typedef struct slider {
    dg_planar compliance, free;
    double turning; /* what sliding adds to the cross row, in m/s for each newton */
} slider;

static inline dg_planar from_rows(const dg_tread *tread, double along, double across)
{
    const dg_planar n = tread->direction;
    return (dg_planar){along * n.x - across * n.y, along * n.y + across * n.x};
}

static inline dg_planar into_rows(const dg_tread *tread, dg_planar v)
{
    const dg_planar n = tread->direction;
    return (dg_planar){v.x * n.x + v.y * n.y, v.y * n.x - v.x * n.y};
}

/* Before the peak the curve gives the compliance, and after it the bound. A tyre that is stiffer
 * one way slips at an angle to its force; that part of the slip is taken from the estimate. While
 * it slides, a sideways speed turns the force in proportion, as a friction circle does. */
static inline slider slider_of(const dg_tread *tread)
{
    const dg_slip_curve *curve = &tread->curve;
    const dg_planar n = tread->direction, c = curve->compliance;
    if (c.x == c.y && curve->saturation <= 1 && tread->sliding == 0)
        return (slider){c, into_rows(tread, curve->free_slip), 0};
    const double along = c.x * n.x * n.x + c.y * n.y * n.y, across = c.x + c.y - along;
    const double elastic = curve->saturation > 1 ? 1 / curve->saturation : 1;
    const double per_load = 1 / tread->load;
    slider s = {{along * elastic, across * elastic}, into_rows(tread, curve->free_slip), 0};
    if (c.x != c.y)
        s.free.y -= (c.y - c.x) * n.x * n.y *
                    dg_min(dg_planar_length(tread->force) * per_load, curve->grip);
    if (tread->sliding > 0 || elastic < 1)
        s.turning = per_load * dg_max(tread->sliding / curve->grip,
                                      fabs(tread->speed) * across * (1 - elastic));
    return s;
}

/* Two bounded rows make a box around the friction circle. The box narrows as solves are repeated,
 * which stops redundant tyres from throwing a force from corner to corner, and ends so thin that
 * its corners are within the tolerance. */
static inline double cross_share(const dg_step *step)
{
    return step->solves_left == 0 ? 0.2 : step->solves_left == 1 ? 0.4 : 1;
}

/* The carcass yields at (F + k d0) / (k (h + lag)), by backward Euler. */
static inline void add_carcass(const dg_tread *tread, double h, dg_row_law laws[2])
{
    const dg_planar deflection = into_rows(tread, tread->deflection);
    const double rate = 1 / (h + CARCASS_LAG);
    laws[0].target -= rate * deflection.x;
    laws[1].target -= rate * deflection.y;
    laws[0].compliance += rate / tread->carcass_stiffness;
    laws[1].compliance += rate / tread->carcass_stiffness;
}

/* The laws of the rows along `direction` and to its left, for ground that is at rest. */
static inline void dg_tread_describe(const dg_tread *tread, const dg_step *step, dg_row_law laws[2])
{
    if (step->settling && tread->load > 0) {
        laws[0] = laws[1] = dg_friction(INFINITY);
        laws[0].compliance = laws[1].compliance = SETTLING_GIVE / (step->h * tread->load);
        return;
    }
    const double limit = tread->curve.grip * tread->load, speed = fabs(tread->speed);
    laws[0] = dg_friction(limit);
    laws[1] = dg_friction(limit * cross_share(step));
    if (!(limit > 0))
        return;
    const slider s = slider_of(tread);
    laws[0].target = speed * s.free.x;
    laws[1].target = speed * s.free.y;
    laws[0].compliance = speed / tread->load * s.compliance.x;
    laws[1].compliance = speed / tread->load * s.compliance.y + s.turning;
    if (tread->carcass_stiffness > 0)
        add_carcass(tread, step->h, laws);
}

static inline void point_along(dg_tread *tread, dg_planar v)
{
    const double length = dg_planar_length(v);
    tread->direction = length > 1e-9 ? (dg_planar){v.x / length, v.y / length} : (dg_planar){1, 0};
}

/* Makes it carry a force at rest, or as much of it as friction allows. */
static inline void hold(dg_tread *tread, dg_planar force, double load)
{
    point_along(tread, force);
    const double size = dg_min(dg_planar_length(force), tread->curve.grip * load);
    const double k = tread->carcass_stiffness;
    tread->load = load;
    tread->force = from_rows(tread, size, 0);
    tread->deflection = from_rows(tread, k > 0 ? -size / k : 0, 0);
    tread->slip = (dg_planar){0, 0};
    tread->sliding = 0;
}

/* The slip that a solve implies. `force` and `yielded` are in the rows' axes. */
static inline dg_planar find_slip(const dg_tread *tread, dg_planar force, dg_planar yielded)
{
    const slider s = slider_of(tread);
    const double per_speed = 1 / dg_max(fabs(tread->speed), DG_CRAWL_SPEED);
    const double per_load = 1 / tread->load, sideways = yielded.y - s.turning * force.y;
    return from_rows(tread, s.free.x - s.compliance.x * force.x * per_load + yielded.x * per_speed,
                     s.free.y - s.compliance.y * force.y * per_load + sideways * per_speed);
}

/* Takes the results of those rows, which begin at `row`, and the new load. True if the solve
 * should be repeated. */
static inline bool dg_tread_review(dg_tread *tread, const dg_step *step, const dg_element *element,
                                   int row, double load)
{
    const dg_planar force = {dg_row_force(element, row), dg_row_force(element, row + 1)};
    if (step->settling) {
        hold(tread, from_rows(tread, force.x, force.y), load);
        return false;
    }
    const dg_planar yielded = {dg_row_slip(element, row), dg_row_slip(element, row + 1)};
    const double assumed = tread->curve.grip * tread->load;
    const bool saturated = yielded.x != 0 || yielded.y != 0 || !(assumed > 0);
    const dg_planar excess = {yielded.x,
                              yielded.y - (assumed > 0 ? tread->sliding * force.y / assumed : 0)};
    tread->slip = assumed > 0 ? find_slip(tread, force, yielded) : (dg_planar){0, 0};
    tread->force = from_rows(tread, force.x, force.y);
    tread->sliding = saturated ? dg_planar_length(excess) : 0;
    tread->load = load;

    /* The force gives the direction while it sticks, and the sliding once it is fast. */
    const double rho = saturated ? load / (NOMINAL_GRAVITY * step->h) : 0;
    point_along(tread, from_rows(tread, force.x - rho * excess.x, force.y - rho * excess.y));
    const double size = dg_planar_length(force), limit = tread->curve.grip * load;
    return size > limit * (1 + GRIP_TOLERANCE) + 1e-6 ||
           (saturated && size < limit * (1 - GRIP_TOLERANCE));
}

/* F = -k (d1 + lag (d1 - d0) / h), solved for d1. */
static inline void dg_tread_advance(dg_tread *tread, double h)
{
    const double share = h / (h + CARCASS_LAG);
    const double give = tread->carcass_stiffness > 0 ? 1 / tread->carcass_stiffness : 0;
    tread->deflection.x = dg_lerp(tread->deflection.x, -tread->force.x * give, share);
    tread->deflection.y = dg_lerp(tread->deflection.y, -tread->force.y * give, share);
}

#endif
