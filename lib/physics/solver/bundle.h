/* A row is a force F between `min` and `max` that holds J v1 = target - compliance F for as long as
 * it can. With no compliance it is dry friction, a stop or a rigid link. Bounds that are equal
 * switch it off, and so does leaving it out of a solve.
 *
 * Rows are solved in bundles of four, whichever components they come from. */
#ifndef DG_PHYSICS_SOLVER_BUNDLE_H
#define DG_PHYSICS_SOLVER_BUNDLE_H

#include "physics/solver/system.h"

/* A rigid row is given this much of the mobility of what it acts on, as a compliance about its
 * remembered force. That makes redundant rows solvable, and it cannot creep: under a steady force
 * it gives way by nothing. */
#define DG_RIGID_COMPLIANCE 1e-8

typedef struct dg_row_law {
    double min, max, target, compliance;
} dg_row_law;

/* Four of those. */
typedef struct dg_laws {
    dg_quad min, max, target, compliance;
} dg_laws;

typedef enum dg_row_state {
    DG_OFF,
    DG_HOLDING,
    DG_AT_MIN,
    DG_AT_MAX
} dg_row_state;

typedef struct dg_bundle {
    _Alignas(32) dg_laws law;
    dg_quad force; /* the best so far that is within the bounds, and in the end the result */
    dg_mask state; /* each a dg_row_state */

    /* The force that would hold is drive - weight J (v1 - v0). */
    dg_quad drive, weight;
    dg_quad anchor, anchored_force; /* their product is part of `drive` */
    /* In their present states, the rows add J' applied to the forces and inertia J' J to the
     * matrix. */
    dg_quad applied, inertia;

    dg_quad holding_force; /* at the latest solution */
    dg_quad size;          /* of the terms of J a there */
} dg_bundle;

/* Holds a speed at zero with up to `limit`. */
static inline dg_row_law dg_friction(double limit)
{
    return (dg_row_law){.min = -limit, .max = limit};
}

DG_INLINE dg_laws dg_frictions(dg_quad limit)
{
    return (dg_laws){.min = -limit, .max = limit};
}

/* Opposes a speed with `viscosity` times it, up to `limit`. */
static inline dg_row_law dg_viscous(double viscosity, double limit)
{
    return viscosity > 0 ? (dg_row_law){.min = -limit, .max = limit, .compliance = 1 / viscosity}
                         : dg_friction(0);
}

/* The speeds that saturated rows gave way by: J v1 - target + compliance F. */
DG_INLINE dg_quad dg_slips_of(const dg_bundle *b)
{
    return dg_keep(b->state >= DG_AT_MIN, (b->force - b->holding_force) / b->weight);
}

/* ---- For the solver -------------------------------------------------------------------------- */

DG_INLINE dg_quad dg_within_bounds(const dg_bundle *b, dg_quad force)
{
    return dg_min4(dg_max4(force, b->law.min), b->law.max);
}

/* Of rows that are on. */
DG_INLINE dg_mask dg_states(dg_mask low, dg_mask high)
{
    return DG_HOLDING + (low & (DG_AT_MIN - DG_HOLDING)) + (high & (DG_AT_MAX - DG_HOLDING));
}

/* Of the rows that are `on`, those that are neither `low` nor `high` hold. */
DG_INLINE void dg_set_states(dg_bundle *b, dg_mask on, dg_mask low, dg_mask high, double h)
{
    b->state = on & dg_states(low, high);
    b->applied = dg_pick(low, b->law.min, dg_pick(high, b->law.max, b->drive));
    b->inertia = dg_keep(~(low | high), h * b->weight);
}

/* Takes rows that have their laws and their last forces and states into the solve, by solving
 * J v1 - target = -compliance F - softening (F - last F) for F. `speed` is J v0. A row starts where
 * it was last, or if it is new, where its present slip would put it. One that is off has bounds of
 * zero. */
DG_INLINE void dg_start_rows(dg_bundle *b, dg_quad speed, dg_quad mobility, double h)
{
    const dg_laws *law = &b->law;
    const dg_mask on = law->min < law->max, last = b->state, fresh = last == DG_OFF;
    const dg_quad slip = dg_keep(on, speed - law->target);
    const dg_quad least = DG_RIGID_COMPLIANCE * h * dg_pick(mobility > 0, mobility, dg_splat(1));
    const dg_quad compliance = dg_max4(law->compliance, least);
    b->force = b->anchored_force = dg_within_bounds(b, b->force);
    b->weight = dg_keep(on, 1 / compliance);
    b->anchor = dg_keep(on, compliance - law->compliance) * b->weight;
    b->drive = b->anchor * b->force - b->weight * slip;
    const dg_mask low = (fresh & (slip > 1e-9)) | (last == DG_AT_MIN);
    const dg_mask high = (fresh & (slip < -1e-9)) | (last == DG_AT_MAX);
    dg_set_states(b, on, low & (law->min > -INFINITY), high & (law->max < INFINITY), h);
}

DG_INLINE void dg_activate(const dg_system *system, dg_bundle *b, dg_quad speed, dg_quad mobility)
{
    dg_start_rows(b, speed, mobility, system->h);
    *system->work->active_end++ = b;
}

/* Takes J a, and the sum of its terms' sizes. */
DG_INLINE void dg_measure(dg_bundle *b, dg_quad acceleration, dg_quad size, double h)
{
    b->holding_force = b->drive - h * b->weight * acceleration;
    b->size = size;
}

#endif
