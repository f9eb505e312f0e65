/* The rows that act where a band meets the ground. */
#include "tracks/stages.h"

/* The rim's row is left out while it is further than this beyond the step's motion, in radii. */
#define RIM_MARGIN 0.1

/* One contact of each wheel of a bogie, and where its rows go. */
typedef struct site {
    const dg_track *t;
    const dg_track_stance *s;
    const dg_bogie_stance *own;
    const dg_bogie *bogie;
    const dg_treads *tread;
    dg_band_patches *p;
    const dg_step *step;
    int first_row;
} site;

DG_INLINE site site_of(const dg_track *t, const dg_step *step, int b, int k)
{
    dg_track_stance *s = dg_track_stance_of(t, step->system);
    dg_bogie_stance *own = &s->bogies[b];
    return (site){t,
                  s,
                  own,
                  &t->bogies[b],
                  &t->bogies[b].contacts[k].tread,
                  &own->patches[k],
                  step,
                  dg_first_row_of(k)};
}

/* The speed of the band along `direction`, of which `arm` is for each unit of the shaft's. */
DG_INLINE void add_rows(const site *at, int row, dg_mask on, dg_vec4 direction, dg_quad arm,
                        dg_laws law)
{
    const dg_vec4 d = direction, turn = dg_cross4(at->p->point, d);
    const dg_quad terms[] = {d.x,  d.y, d.z, turn.x, turn.y, turn.z, dg_dot4(at->own->line, d),
                             -arm, {0}};
    dg_add_rows(at->own->batch, at->first_row + row, on, terms, law);
}

DG_INLINE dg_quad forces_of(const site *at, int row)
{
    return dg_row_forces(at->own->batch, at->first_row + row);
}

DG_INLINE bool is_dent(const site *at)
{
    return at->first_row >= dg_first_row_of(DG_DENT_AHEAD);
}

DG_INLINE dg_quad loads_of(const site *at)
{
    if (is_dent(at))
        return forces_of(at, DG_BAND_NORMAL);
    return forces_of(at, DG_BAND_NORMAL) + forces_of(at, DG_BAND_RIM);
}

/* ---- Along the ground ---- */

/* A shoe is sheared by its sliding over the time that it is on the ground, so slip is relative to
 * the band's own speed, and a band that stands does not creep. */
DG_INLINE void read_grip(const site *at)
{
    const dg_track *t = at->t;
    dg_band_patches *p = at->p;
    const dg_quad zero = {0}, compliance = dg_splat(1 / t->slip_stiffness);
    const dg_quad speed = dg_splat(t->sprocket_radius * at->step->system->speeds[t->shaft]);
    const dg_quad friction = dg_keep(p->touch.found, t->friction * p->touch.friction);
    dg_slip_curves curves = {{compliance, compliance}, {zero, zero}, zero, friction, zero, zero};
    if (p->on_soil) {
        const dg_rollings rolling = {.load = at->tread->load,
                                     .friction = friction,
                                     .speed = speed,
                                     .tread_speed = speed,
                                     .slip = at->tread->slip};
        DG_EACH_LANE (i, p->on_soil & dg_bits(friction > 0))
            dg_read_soil(&p->soil_contacts[i], &rolling, i, &curves);
    }
    p->sliders = dg_sliders_of(at->tread, &curves, speed, dg_splat(1 / t->pad_stiffness));
}

/* The rows along the treads' direction and to its left, which start from the last force. */
DG_INLINE void add_grip(const site *at, const dg_laws laws[2])
{
    const dg_band_patches *p = at->p;
    const dg_planar4 force = dg_into_rows(at->tread, at->tread->force);
    dg_planar4 n = at->tread->direction;
    DG_UNROLL
    for (int k = 0; k < 2; k++, n = (dg_planar4){-n.y, n.x}) {
        add_rows(at, DG_BAND_ALONG + k, p->touch.found,
                 dg_add_scaled4(dg_scale4(p->forward, n.x), n.y, p->left), p->arm * n.x, laws[k]);
        dg_guess_forces(at->own->batch, at->first_row + DG_BAND_ALONG + k, k ? force.y : force.x);
    }
}

DG_INLINE void describe_grip(const site *at)
{
    const dg_band_patches *p = at->p;
    const dg_quad turn = at->step->h / 2 * dg_dot4(at->s->spin, p->touch.normal);
    const dg_planar4 ground =
        dg_into_rows(at->tread, dg_matching_velocity(p->touch.velocity, at->s->velocity, turn,
                                                     p->forward, p->left));
    dg_laws laws[2];
    dg_treads_describe(at->tread, &p->sliders, at->step, laws);
    laws[0].target += ground.x;
    laws[1].target += ground.y;
    add_grip(at, laws);
    if (!at->s->has_soil || is_dent(at))
        return;
    dg_laws compaction = dg_frictions(p->resistance);
    compaction.target = dg_dot4(p->touch.velocity, p->forward);
    add_rows(at, DG_BAND_COMPACTION, p->touch.found, p->forward, dg_splat(0), compaction);
}

/* ---- Along the normal ---- */

/* A wheel that leaves its rut closes on the ground as it advances, so the load holds it back by
 * just the work that lifts it. */
DG_INLINE dg_vec4 way_of_leaving(const site *at)
{
    if (is_dent(at))
        return at->p->push;
    if (!at->s->has_soil)
        return at->p->touch.normal;
    dg_quad slope;
    dg_find_ramps(at->bogie, at->own, at->step->h, &slope);
    return dg_add_scaled4(at->p->touch.normal, -slope, at->p->forward);
}

DG_INLINE void describe_normal(const site *at)
{
    const dg_band_patches *p = at->p;
    const dg_vec4 normal = way_of_leaving(at);
    const dg_vec4 velocity = dg_add_scaled4(
        dg_add4(at->s->velocity, dg_cross4(at->s->spin, p->point)), at->own->rate, at->own->line);
    const dg_quad rising = dg_dot4(p->touch.velocity, normal), zero = {0};
    const dg_quad rate = dg_dot4(velocity, normal) - rising;
    const double h = at->step->h;
    dg_laws law = dg_spring_laws(p->spring, p->depth, rate, h);
    law.target += rising;
    add_rows(at, DG_BAND_NORMAL, p->touch.found, normal, zero, law);

    const dg_mask near = p->touch.found & (p->rim_gap + h * rate < RIM_MARGIN * at->t->radii[1]);
    if (is_dent(at) || !dg_any(near))
        return;
    law = dg_rim_barriers(p->rim_gap, at->step, at->s->body->mass);
    law.target += rising;
    add_rows(at, DG_BAND_RIM, near, normal, zero, law);
}

/* ---- In a step ---- */

static DG_WIDE void describe(const dg_track *t, const dg_step *step)
{
    DG_ASSERT(t->is_prepared);
    for (int b = 0; b < t->bogie_count; b++)
        DG_EACH_LANE (k, dg_track_stance_of(t, step->system)->bogies[b].contacts) {
            const site at = site_of(t, step, b, k);
            read_grip(&at);
            describe_normal(&at);
            describe_grip(&at);
        }
}

void dg_band_describe(const dg_track *t, const dg_step *step)
{
    describe(t, step);
}

/* Its wheels trade load all the time, so it is the band as a whole that must be on its grip. */
static DG_WIDE bool review(dg_track *t, const dg_step *step)
{
    dg_quad load = {0}, grip = {0}, error = {0};
    for (int b = 0; b < t->bogie_count; b++)
        DG_EACH_LANE (k, dg_track_stance_of(t, step->system)->bogies[b].contacts) {
            const site at = site_of(t, step, b, k);
            dg_treads *tread = &t->bogies[b].contacts[k].tread;
            const dg_planar4 force = {forces_of(&at, DG_BAND_ALONG),
                                      forces_of(&at, DG_BAND_ACROSS)};
            const dg_planar4 yielded = {dg_row_slips(at.own->batch, at.first_row + DG_BAND_ALONG),
                                        dg_row_slips(at.own->batch, at.first_row + DG_BAND_ACROSS)};
            const dg_mask is_off =
                dg_treads_review(tread, &at.p->sliders, step->h, force, yielded, loads_of(&at));
            const dg_quad limit = at.p->sliders.grip * tread->load;
            error += dg_keep(is_off, dg_abs4(dg_planar_length4(force) - limit));
            if (at.s->has_soil && !is_dent(&at))
                at.p->drag = forces_of(&at, DG_BAND_COMPACTION) +
                             tread->load * dg_dot4(way_of_leaving(&at), at.p->forward);
            grip += limit;
            load += tread->load;
        }
    t->load = dg_quad_sum(load);
    return dg_quad_sum(error) > DG_GRIP_TOLERANCE * dg_quad_sum(grip) + 1e-6;
}

bool dg_band_review(dg_track *t, const dg_step *step)
{
    return review(t, step);
}

/* ---- In settling ---- */

void dg_band_describe_settling(const dg_track *t, const dg_step *step)
{
    const double h = step->h;
    for (int b = 0; b < t->bogie_count; b++)
        DG_EACH_LANE (k, dg_track_stance_of(t, step->system)->bogies[b].contacts) {
            const site at = site_of(t, step, b, k);
            const dg_band_patches *p = at.p;
            const dg_laws holding = dg_treads_holding(at.tread, h);
            read_grip(&at);
            add_rows(&at, DG_BAND_NORMAL, p->touch.found, is_dent(&at) ? p->push : p->touch.normal,
                     dg_splat(0),
                     dg_pressing(p->spring.flattening, p->spring.load, h * p->spring.stiffness, h));
            if (!is_dent(&at))
                add_rows(&at, DG_BAND_RIM, p->touch.found, p->touch.normal, dg_splat(0),
                         dg_settling_barriers(p->rim_gap, h));
            add_grip(&at, (const dg_laws[]){holding, holding});
        }
}

bool dg_band_review_settling(void *self, const dg_step *step)
{
    dg_track *t = self;
    t->load = 0;
    for (int b = 0; b < t->bogie_count; b++)
        DG_EACH_LANE (k, dg_track_stance_of(t, step->system)->bogies[b].contacts) {
            const site at = site_of(t, step, b, k);
            const dg_planar4 force = {forces_of(&at, DG_BAND_ALONG),
                                      forces_of(&at, DG_BAND_ACROSS)};
            dg_treads_hold(&t->bogies[b].contacts[k].tread, &at.p->sliders, force, loads_of(&at));
            t->load += dg_quad_sum(loads_of(&at));
        }
    return false;
}
