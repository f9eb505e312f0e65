/* What wheels add to the system besides their contacts: mass, weight, springs, stops and brakes. */
#include "wheels/springs.h"
#include "wheels/stages.h"

/* A hub moves at J v = velocity + w x r + rate e, and adds mass J' J. Its spin adds
 * inertia (spin + w . axle)^2 / 2 to the energy, of which the rotor has the first term. */
DG_INLINE void describe_inertia(const dg_wheels *w, const dg_stance *s, dg_quad *restrict matrix)
{
    const dg_quad zero = {0}, m = w->mass;
    const dg_vec4 moment = dg_scale4(s->hub, m), e = s->guides.line;
    const dg_quad cross[3][3] = {
        {zero, moment.z, -moment.y}, {-moment.z, zero, moment.x}, {moment.y, -moment.x, zero}};
    const dg_quad about_center = dg_dot4(moment, s->hub);
    dg_quad r[3], mr[3], axle[3], turning[3];
    dg_store4(r, s->hub);
    dg_store4(mr, moment);
    dg_store4(axle, s->axle);
    dg_store4(turning, dg_scale4(s->axle, w->inertia));
    DG_UNROLL
    for (int j = 0; j < 3; j++) {
        DG_UNROLL
        for (int i = 0; i < 3; i++) {
            matrix[DG_UPPER(i, j + 3)] = cross[i][j];
            if (i > j)
                continue;
            matrix[DG_UPPER(i, j)] = zero;
            matrix[DG_UPPER(i + 3, j + 3)] = turning[j] * axle[i] - mr[j] * r[i];
        }
        matrix[DG_UPPER(j, j)] = m;
        matrix[DG_UPPER(j + 3, j + 3)] += about_center;
        matrix[DG_UPPER(j, DG_SPIN)] = zero;
        matrix[DG_UPPER(j + 3, DG_SPIN)] = turning[j];
    }
    dg_store4(&matrix[DG_UPPER(0, DG_TRAVEL)], dg_scale4(e, m));
    dg_store4(&matrix[DG_UPPER(3, DG_TRAVEL)], dg_cross4(moment, e));
    matrix[DG_UPPER(DG_TRAVEL, DG_TRAVEL)] = m * dg_dot4(e, e);
    matrix[DG_UPPER(DG_TRAVEL, DG_SPIN)] = zero;
    if (w->on_axles) {
        DG_UNROLL
        for (int i = 0; i <= DG_OPPOSITE; i++)
            matrix[DG_UPPER(i, DG_OPPOSITE)] = zero;
    }
}

/* Weight, Coriolis and centrifugal forces. The moment of the last, and the gyroscopic torque, go
 * through the body's angular momentum, where they cannot add energy. */
DG_INLINE void describe_weight(const dg_wheels *w, const dg_stance *s, const dg_system *system,
                               dg_quad *restrict force)
{
    dg_body *body = s->body;
    const dg_vec4 spin = s->body_spin, line = s->guides.line;
    const dg_vec4 swing = dg_scale4(dg_cross4(spin, s->hub), w->mass);
    const dg_vec4 down = dg_splat_vec(dg_into_axes(&body->axes, system->gravity));
    const dg_vec4 pull =
        dg_scale4(dg_add_scaled4(down, -2 * s->rate, dg_cross4(spin, line)), w->mass);
    const dg_vec4 total = dg_sub4(pull, dg_cross4(spin, swing));
    dg_store4(force, total);
    dg_store4(force + 3, dg_cross4(s->hub, pull));
    force[DG_TRAVEL] = dg_dot4(total, line);
    force[DG_OPPOSITE] = dg_splat(0);

    const dg_quad turning = w->inertia * (s->spin + dg_dot4(spin, s->axle));
    const dg_vec4 momentum = dg_add_scaled4(dg_cross4(s->hub, swing), turning, s->axle);
    body->momentum =
        dg_add(body->momentum,
               (dg_vec){dg_quad_sum(momentum.x), dg_quad_sum(momentum.y), dg_quad_sum(momentum.z)});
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
    describe_inertia(w, s, s->batch->matrix);
    describe_weight(w, s, step->system, s->batch->force);
    describe_springs(w, s, step, &scheme);
}

/* A row on a wheel's own coordinates. */
DG_INLINE void add_rows(dg_batch *batch, int row, dg_mask on, dg_quad travel, dg_quad spin,
                        dg_laws law)
{
    const dg_quad z = {0};
    dg_add_rows(batch, row, on, (const dg_quad[]){z, z, z, z, z, z, travel, spin, z}, law);
}

/* The travel to a stop that is unset is NaN. */
DG_INLINE void describe_stops(const dg_wheels *w, dg_batch *batch, dg_laws bump, dg_laws droop)
{
    add_rows(batch, DG_BUMP, w->live & (w->bump_travel >= 0), dg_splat(-1), dg_splat(0), bump);
    add_rows(batch, DG_DROOP, w->live & (w->droop_travel >= 0), dg_splat(1), dg_splat(0), droop);
}

static DG_WIDE void describe(const dg_wheels *w, const dg_step *step)
{
    const dg_stance *s = dg_stance_of(w, step->system);
    const dg_quad torque = w->braking_torque + w->handbrake * w->handbrake_torque;
    describe_forces(w, s, step, dg_stepping_scheme(step->h));
    if (dg_any(torque > 0))
        add_rows(s->batch, DG_BRAKE, w->live, -w->caliper_turn, dg_splat(1), dg_frictions(torque));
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
