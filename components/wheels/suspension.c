/* What wheels add to the system besides their contacts: mass, weight, springs, stops and brakes. */
#include "wheels/springs.h"
#include "wheels/stages.h"

DG_INLINE void describe_mass(const dg_wheels *w, const dg_stance *s, const dg_system *system)
{
    const dg_rollers wheels = {&s->hub, &s->axle, &s->guides.line, &w->mass, &w->inertia};
    dg_batch *batch = s->batch;
    dg_describe_inertia(wheels, batch->matrix);
    if (w->on_axles) {
        DG_UNROLL
        for (int i = 0; i <= DG_OPPOSITE; i++)
            batch->matrix[DG_UPPER(i, DG_OPPOSITE)] = dg_splat(0);
    }
    dg_describe_weight(wheels, s->body, system->gravity, s->body_spin, s->rate, s->spin,
                       batch->force);
    batch->force[DG_OPPOSITE] = dg_splat(0);
}

/* If a wheel is on an axle, the axle has its spring and damper. */
DG_INLINE void describe_springs(const dg_wheels *w, const dg_stance *s, const dg_step *step,
                                const dg_scheme *scheme)
{
    dg_batch *batch = s->batch;
    const dg_quad k = w->suspension_stiffness, c = w->suspension_damping;
    dg_quad force = w->suspension_preload + k * w->travel + c * s->rate;
    dg_quad inertia = scheme->spring * k + scheme->damper * c;
    const dg_quad mobility = 1 / (w->mass + inertia);
    for (int i = 0; i < w->lanes.count; i++)
        step->system->mobilities[w->rate[i]] = mobility[i];
    if (w->on_axles) {
        force = dg_keep(~dg_mask_of(w->on_axles), force);
        inertia = dg_keep(~dg_mask_of(w->on_axles), inertia);
    }
    DG_EACH_LANE (i, w->with_tables & ~w->on_axles) {
        const dg_resistance spring = dg_spring(w, i, scheme, dg_stroke_of(w, i, step));
        const dg_resistance damper = dg_damper(w, i, scheme, s->rate[i]);
        force[i] = spring.force + damper.force;
        inertia[i] = spring.inertia + damper.inertia;
    }
    batch->force[DG_TRAVEL] -= force + w->suspension_force;
    batch->matrix[DG_UPPER(DG_TRAVEL, DG_TRAVEL)] += inertia;
    batch->force[DG_SPIN] = -w->spin_damping * s->spin;
    batch->matrix[DG_UPPER(DG_SPIN, DG_SPIN)] = step->h * w->spin_damping;
}

DG_INLINE void describe_forces(const dg_wheels *w, const dg_stance *s, const dg_step *step,
                               dg_scheme scheme)
{
    describe_mass(w, s, step->system);
    describe_springs(w, s, step, &scheme);
}

/* The travel to a stop that is unset is NaN. */
DG_INLINE void describe_stops(const dg_wheels *w, dg_batch *batch, dg_laws bump, dg_laws droop)
{
    dg_add_own_rows(batch, DG_BUMP, w->live & (w->bump_travel >= 0), dg_splat(-1), dg_splat(0),
                    bump);
    dg_add_own_rows(batch, DG_DROOP, w->live & (w->droop_travel >= 0), dg_splat(1), dg_splat(0),
                    droop);
}

static DG_WIDE void describe(const dg_wheels *w, const dg_step *step)
{
    const dg_stance *s = dg_stance_of(w, step->system);
    const dg_quad torque = w->braking_torque + w->handbrake * w->handbrake_torque;
    describe_forces(w, s, step, dg_stepping_scheme(step->h));
    if (dg_any(torque > 0))
        dg_add_own_rows(s->batch, DG_BRAKE, w->live, -w->caliper_turn, dg_splat(1),
                        dg_frictions(torque));
    if (s->near_stop || step->solves_left == 0)
        describe_stops(w, s->batch, dg_barriers(w->bump_travel - w->travel, step->h),
                       dg_barriers(w->droop_travel + w->travel, step->h));
}

void dg_suspensions_describe(const dg_wheels *w, const dg_step *step)
{
    describe(w, step);
}

void dg_suspensions_describe_settling(const dg_wheels *w, const dg_step *step)
{
    const dg_stance *s = dg_stance_of(w, step->system);
    describe_forces(w, s, step, dg_settling_scheme(step->h));
    describe_stops(w, s->batch, dg_settling_barriers(w->bump_travel - w->travel, step->h),
                   dg_settling_barriers(w->droop_travel + w->travel, step->h));
}

/* An axle reviews the springs of its wheels. */
static DG_WIDE bool review(dg_wheels *w, const dg_step *step)
{
    dg_stance *s = dg_stance_of(w, step->system);
    const dg_quad move = step->h * dg_gather_at(step->system->solved, w->rate);
    bool repeat = !s->near_stop && dg_passes_stop(w, move, -move);
    s->near_stop |= repeat;
    DG_EACH_LANE (i, w->with_tables & ~w->on_axles) {
        const dg_stroke estimate = dg_stroke_of(w, i, step);
        repeat |= dg_spring_was_off(w, i, estimate, dg_revise_stroke(w, i, step));
    }
    return repeat;
}

bool dg_suspensions_review(dg_wheels *w, const dg_step *step)
{
    return review(w, step);
}
