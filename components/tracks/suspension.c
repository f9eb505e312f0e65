/* What a track adds to the system besides its contacts: its wheels' mass, weight, springs and
 * stops, the pull of the band on them, and the friction within it. */
#include "tracks/stages.h"

/* In radians a step, of a span. */
#define BRISK_TURN 0.1

/* The band's share of the matrix is an inertia that changes with the slopes, so it would lend
 * energy to wheels that turn their spans briskly. For those it becomes a damper: this is how far.
 */
DG_INLINE dg_quad briskness_of(const dg_bogie_stance *own, double h)
{
    const dg_quad turn = h / 2 * dg_abs4(own->rate) * own->sag;
    return dg_at_most(dg_at_least(turn * (1 / BRISK_TURN) - 1, 0), 1);
}

/* The band's stiffness k couples all the wheels, by k g g' with g their slopes. The diagonal
 * k |g| sum|g| is no less than that, so the step is stable with it, and each travel stays private
 * to its lane. As it acts on the change of speed alone, it moves no equilibrium and damps nothing.
 */
DG_INLINE void describe_springs(const dg_track *t, const dg_track_stance *s, int b,
                                const dg_step *step, dg_scheme scheme)
{
    const dg_bogie_shape *shape = &t->shapes[b];
    const dg_bogie_stance *own = &s->bogies[b];
    const double k = t->suspension_stiffness, c = t->suspension_damping;
    const dg_quad band =
        t->band_stiffness * s->gearing * dg_abs4(own->slope) + t->tension * own->sag;
    const dg_quad damping = c + scheme.damper / 4 * band * briskness_of(own, step->h);
    const dg_quad force = t->suspension_preload + k * DG_OF_BOGIE(t->travel, b) +
                          damping * own->rate + t->tension * own->slope;
    dg_quad *inertia = &own->batch->matrix[DG_UPPER(DG_TRAVEL, DG_TRAVEL)];
    *inertia += scheme.spring * (k + band) + scheme.damper * c;
    own->batch->force[DG_TRAVEL] -= dg_keep(shape->sprung, force);
    own->batch->force[DG_SPIN] = own->batch->matrix[DG_UPPER(DG_SPIN, DG_SPIN)] = dg_splat(0);
    const dg_quad mobility = 1 / *inertia;
    for (int i = 0; i < 4; i++)
        step->system->mobilities[shape->rate[i]] = mobility[i];
}

/* The travel to a stop that is unset is NaN. */
DG_INLINE void describe_stops(const dg_track *t, dg_batch *batch, int b, double h, bool settling)
{
    const dg_quad travel = DG_OF_BOGIE(t->travel, b);
    const dg_quad gaps[] = {t->bump_travel - travel, t->droop_travel + travel};
    for (int k = 0; k < 2; k++)
        dg_add_own_rows(batch, DG_BOGIE_BUMP + k, t->shapes[b].sprung & (gaps[k] > -INFINITY),
                        dg_splat(k ? 1 : -1), dg_splat(0),
                        settling ? dg_settling_barriers(gaps[k], h) : dg_barriers(gaps[k], h));
}

static DG_WIDE void describe(const dg_track *t, const dg_step *step, bool settling)
{
    const dg_system *system = step->system;
    dg_track_stance *s = dg_track_stance_of(t, system);
    const dg_scheme scheme = settling ? dg_settling_scheme(step->h) : dg_stepping_scheme(step->h);
    const dg_vec4 axle = dg_splat_vec(t->axes.y);
    const double speed = system->speeds[t->shaft];
    for (int b = 0; b < t->bogie_count; b++) {
        const dg_bogie_shape *shape = &t->shapes[b];
        const dg_bogie_stance *own = &s->bogies[b];
        const dg_quad mass = dg_pick(shape->sprung, dg_splat(t->road_wheel_mass),
                                     dg_keep(shape->live, dg_splat(t->end_wheel_mass)));
        const dg_quad coupling = {b ? 0 : t->coupling};
        const dg_rollers wheels = {&own->hub, &axle, &own->line, &mass, &coupling};
        dg_describe_inertia(wheels, own->batch->matrix);
        dg_describe_weight(wheels, s->body, system->gravity, s->spin, own->rate, dg_splat(speed),
                           own->batch->force);
        describe_springs(t, s, b, step, scheme);
        if (settling || s->near_stop || step->solves_left == 0)
            describe_stops(t, own->batch, b, step->h, settling);
    }
    const double r = t->sprocket_radius;
    s->loss = r * (t->load * (t->rolling_resistance + t->speed_resistance * r * fabs(speed)) +
                   t->tension * t->tension_resistance);
    if (!settling)
        dg_add_row(system, t->element, 0, (const double[]){1},
                   dg_friction(s->loss + dg_brake_of(t)));
}

void dg_bogies_describe(const dg_track *t, const dg_step *step, bool settling)
{
    describe(t, step, settling);
}

/* True if a wheel has passed a stop that was left out. */
static DG_WIDE bool review(const dg_track *t, const dg_step *step)
{
    dg_track_stance *s = dg_track_stance_of(t, step->system);
    if (s->near_stop)
        return false;
    for (int b = 0; b < t->bogie_count; b++) {
        const dg_quad travel = DG_OF_BOGIE(t->travel, b) +
                               step->h * dg_gather_at(step->system->solved, t->shapes[b].rate);
        s->near_stop |=
            dg_any(t->shapes[b].sprung & ((travel > t->bump_travel) | (-travel > t->droop_travel)));
    }
    return s->near_stop;
}

bool dg_bogies_review(const dg_track *t, const dg_step *step)
{
    return review(t, step);
}
