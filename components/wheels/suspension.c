/* What wheels add to the system besides their contacts: mass, weight, springs, stops and brakes. */
#include "wheels/gang.h"

/* The stops are left out while they are this far beyond twice the step's motion, in metres. */
#define STOP_MARGIN 0.02

/* Vectors are in the body's axes. */
typedef struct hubs {
    dg_quad mass, inertia, rate, spin;
    dg_vec4 place, line, axle;
} hubs;

DG_INLINE dg_mask passes_stop(const dg_wheels *w, dg_quad rise, dg_quad fall)
{
    const dg_quad travel = DG_GATHER(w->each, travel);
    return (travel + rise > DG_GATHER(w->each, bump_travel)) |
           (fall - travel > DG_GATHER(w->each, droop_travel));
}

static DG_WIDE void prepare(dg_wheel *leader, const dg_step *step)
{
    const dg_wheels w = dg_wheels_of(leader, step->system);
    const dg_quad reach =
        STOP_MARGIN + 2 * step->h * dg_abs4(dg_own_speeds(&w, step->system->speeds, DG_TRAVEL));
    leader->near_stop = step->settling || dg_any(passes_stop(&w, reach, reach));
}

void dg_suspensions_prepare(void *leader, const dg_step *step)
{
    prepare(leader, step);
}

static DG_WIDE bool review(dg_wheel *leader, const dg_step *step)
{
    const dg_wheels w = dg_wheels_of(leader, step->system);
    const dg_quad move = step->h * dg_own_speeds(&w, step->system->solved, DG_TRAVEL);
    return leader->near_stop = dg_any(passes_stop(&w, move, -move));
}

/* If it is on an axle, the axle reviews its spring. */
static bool review_spring(dg_wheel *wheel, const dg_step *step)
{
    if (wheel->suspension || step->settling)
        return false;
    const dg_stroke estimate = dg_stroke_of(wheel, step);
    wheel->settled_by = dg_surplus_of(wheel, step);
    return dg_spring_was_off(wheel, estimate, wheel->settled_by);
}

bool dg_suspensions_review(void *self, const dg_step *step)
{
    dg_wheel *leader = self;
    bool repeat = !leader->near_stop && review(leader, step);
    for (int i = 0; i < leader->lanes; i++) {
        dg_wheel *wheel = (void *)((char *)leader + leader->mates[i]);
        repeat |= wheel->spring_table->count && review_spring(wheel, step);
    }
    return repeat;
}

/* A hub moves at J v = velocity + w x r + rate e, and adds mass J' J. Its spin adds
 * inertia (spin + w . axle)^2 / 2 to the energy, of which the rotor has the first term. */
DG_INLINE void describe_inertia(const hubs *at, bool solid, dg_quad *matrix)
{
    const dg_quad zero = {0}, m = at->mass;
    const dg_vec4 moment = dg_scale4(at->place, m), e = at->line;
    const dg_quad cross[3][3] = {
        {zero, moment.z, -moment.y}, {-moment.z, zero, moment.x}, {moment.y, -moment.x, zero}};
    dg_quad r[3], mr[3], axle[3];
    dg_store4(r, at->place);
    dg_store4(mr, moment);
    dg_store4(axle, at->axle);
    DG_UNROLL
    for (int j = 0; j < 3; j++) {
        DG_UNROLL
        for (int i = 0; i < 3; i++) {
            matrix[DG_UPPER(i, j + 3)] = cross[i][j];
            if (i > j)
                continue;
            matrix[DG_UPPER(i, j)] = zero;
            matrix[DG_UPPER(i + 3, j + 3)] = at->inertia * axle[j] * axle[i] - mr[j] * r[i];
        }
        matrix[DG_UPPER(j, j)] = m;
        matrix[DG_UPPER(j + 3, j + 3)] += dg_dot4(moment, at->place);
        matrix[DG_UPPER(j, DG_SPIN)] = zero;
        matrix[DG_UPPER(j + 3, DG_SPIN)] = at->inertia * axle[j];
    }
    dg_store4(&matrix[DG_UPPER(0, DG_TRAVEL)], dg_scale4(e, m));
    dg_store4(&matrix[DG_UPPER(3, DG_TRAVEL)], dg_cross4(moment, e));
    matrix[DG_UPPER(DG_TRAVEL, DG_TRAVEL)] = m * dg_dot4(e, e);
    matrix[DG_UPPER(DG_TRAVEL, DG_SPIN)] = zero;
    for (int i = 0; solid && i <= DG_OPPOSITE; i++)
        matrix[DG_UPPER(i, DG_OPPOSITE)] = zero;
}

/* Weight, Coriolis and centrifugal forces. The moment of the last, and the gyroscopic torque, go
 * through the body's angular momentum, where they cannot add energy. */
DG_INLINE void describe_weight(const dg_wheels *w, const hubs *at, dg_vec gravity, dg_quad *force)
{
    const dg_vec4 spin = dg_body_spin4(w), swing = dg_cross4(spin, at->place);
    const dg_vec4 down = dg_splat_vec(dg_into_axes(&w->body->axes, gravity));
    const dg_vec4 pull =
        dg_scale4(dg_add_scaled4(down, -2 * at->rate, dg_cross4(spin, at->line)), at->mass);
    const dg_vec4 total = dg_add_scaled4(pull, -at->mass, dg_cross4(spin, swing));
    dg_store4(force, total);
    dg_store4(force + 3, dg_cross4(at->place, pull));
    force[DG_TRAVEL] = dg_dot4(total, at->line);
    force[DG_OPPOSITE] = dg_splat(0);

    const dg_quad turning = at->spin + dg_dot4(spin, at->axle);
    const dg_vec4 momentum = dg_add_scaled4(dg_scale4(dg_cross4(at->place, swing), at->mass),
                                            at->inertia * turning, at->axle);
    w->body->momentum = dg_add(w->body->momentum, dg_vec4_sum(dg_first_lanes(w->count), momentum));
}

static bool has_plain_springs(const dg_wheel *wheel)
{
    return !wheel->suspension && !wheel->spring_table->count && !wheel->damper_table->count;
}

/* If it is on an axle, the axle has its spring and damper. */
static dg_resistance other_springs(const dg_wheel *wheel, const dg_step *step)
{
    if (wheel->suspension)
        return (dg_resistance){0, 0};
    const dg_resistance spring = dg_spring(wheel, step, dg_stroke_of(wheel, step));
    const dg_resistance damper = dg_damper(wheel, step, step->system->speeds[wheel->rate]);
    return (dg_resistance){spring.force + damper.force, spring.inertia + damper.inertia};
}

DG_INLINE void describe_springs(const dg_wheels *w, const hubs *at, const dg_step *step,
                                dg_batch *gang)
{
    const dg_quad k = DG_GATHER(w->each, suspension_stiffness),
                  drag = DG_GATHER(w->each, spin_damping);
    const dg_quad c = DG_GATHER(w->each, suspension_damping);
    dg_quad force =
        DG_GATHER(w->each, suspension_preload) + k * DG_GATHER(w->each, travel) + c * at->rate;
    dg_quad inertia = dg_spring_inertia(step, 1) * k + dg_damper_inertia(step, 1) * c;
    const dg_quad mobility = 1 / (at->mass + inertia);
    DG_UNROLL
    for (int i = 0; i < 4; i++) {
        step->system->mobilities[w->each[i]->rate] = mobility[i];
        if (!has_plain_springs(w->each[i])) {
            const dg_resistance other = other_springs(w->each[i], step);
            force[i] = other.force;
            inertia[i] = other.inertia;
        }
    }
    gang->force[DG_TRAVEL] -= force + DG_GATHER(w->each, suspension_force);
    gang->matrix[DG_UPPER(DG_TRAVEL, DG_TRAVEL)] += inertia;
    gang->force[DG_SPIN] = -drag * at->spin;
    gang->matrix[DG_UPPER(DG_SPIN, DG_SPIN)] = step->h * drag;
}

DG_INLINE void describe_stops(const dg_wheels *w, const dg_step *step, dg_batch *batch)
{
    const dg_quad travel = DG_GATHER(w->each, travel);
    const dg_quad gaps[] = {[DG_BUMP] = DG_GATHER(w->each, bump_travel) - travel,
                            [DG_DROOP] = DG_GATHER(w->each, droop_travel) + travel};
    for (int row = 0; row < DG_STOPS; row++) {
        const dg_quad jacobian[DG_BATCH_SIZE] = {[DG_TRAVEL] = dg_splat(row == DG_BUMP ? -1 : 1)};
        dg_add_rows(batch, DG_STOP_ROWS + row, dg_first_lanes(w->count) & (gaps[row] < INFINITY),
                    jacobian,
                    step->settling ? dg_settling_barriers(gaps[row], step->h)
                                   : dg_barriers(gaps[row], step->h));
    }
}

DG_INLINE void describe_brakes(const dg_wheels *w, dg_batch *batch)
{
    const dg_quad torque = DG_GATHER(w->each, braking_torque) +
                           DG_GATHER(w->each, handbrake) * DG_GATHER(w->each, handbrake_torque);
    if (!dg_any(torque > 0))
        return;
    const dg_quad jacobian[DG_BATCH_SIZE] = {
        [DG_TRAVEL] = -DG_GATHER(w->each, caliper_turn), [DG_SPIN] = dg_splat(1)};
    dg_add_rows(batch, DG_BRAKE_ROW, dg_first_lanes(w->count), jacobian, dg_frictions(torque));
}

static DG_WIDE void describe(const dg_wheel *leader, const dg_step *step)
{
    const dg_system *system = step->system;
    const dg_wheels w = dg_wheels_of(leader, system);
    const hubs at = {.mass = DG_GATHER(w.each, mass),
                     .inertia = DG_GATHER(w.each, inertia),
                     .rate = dg_own_speeds(&w, system->speeds, DG_TRAVEL),
                     .spin = dg_own_speeds(&w, system->speeds, DG_SPIN),
                     .place = DG_GATHER_VEC(w.each, hub),
                     .line = DG_GATHER_VEC(w.each, guide.line),
                     .axle = DG_GATHER_VEC(w.each, axle)};
    dg_batch *gang = dg_batch_at(system, leader->batch);
    describe_inertia(&at, w.solid, gang->matrix);
    describe_weight(&w, &at, system->gravity, gang->force);
    describe_springs(&w, &at, step, gang);
    if (!step->settling)
        describe_brakes(&w, gang);
    if (leader->near_stop || step->solves_left == 0)
        describe_stops(&w, step, gang);
}

void dg_suspensions_describe(void *leader, const dg_step *step)
{
    describe(leader, step);
}
