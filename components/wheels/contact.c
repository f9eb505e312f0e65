/* The rows that act where wheels meet the ground. */
#include "wheels/stages.h"

/* Unless it is given, the rim meets the ground at this share of the radius. */
#define RIM_DEPTH 0.5
/* However soft the ground, the hub stays above it: a share of the radius. */
#define MAX_DEPTH 0.9
/* The rim's row is left out while it is further than this beyond the step's motion, in metres. */
#define RIM_MARGIN 0.03
/* Ground is against the tyre's side where its girth is less than this share of the radius. */
#define SIDEWALL 0.9

/* One contact of each wheel, and where its rows go. */
typedef struct site {
    const dg_wheels *w;
    const dg_stance *s;
    const dg_contacts *c;
    const dg_patches *p;
    const dg_step *step;
    int first_row;
} site;

DG_INLINE site site_of(const dg_wheels *w, const dg_stance *s, const dg_step *step, int k)
{
    return (site){w, s, &w->contacts[k], &s->patches[k], step, k * DG_CONTACT_ROWS};
}

/* A row's speed, by the wheels' coordinates. */
typedef struct jacobian {
    dg_vec4 linear, angular;
    dg_quad travel, spin, opposite;
} jacobian;

DG_INLINE void add_rows(const site *at, int row, dg_mask on, jacobian j, dg_laws law)
{
    const dg_quad terms[] = {j.linear.x,  j.linear.y, j.linear.z, j.angular.x, j.angular.y,
                             j.angular.z, j.travel,   j.spin,     j.opposite};
    dg_add_rows(at->s->batch, at->first_row + row, on, terms, law);
}

/* The speed along `direction` of the tread at `point`, but for what its spin adds. A solid axle
 * swings about its roll centre, so a wall at the hub has less leverage than the road. */
DG_INLINE jacobian speed_along(const site *at, dg_vec4 point, dg_vec4 direction)
{
    const dg_guides *guides = &at->s->guides;
    jacobian j = {
        direction, dg_cross4(point, direction), dg_dot4(guides->tread_line, direction), {0}, {0}};
    if (at->w->on_axles) {
        const dg_quad swing = at->p->height * dg_dot4(guides->swing, direction);
        j.travel -= swing;
        j.opposite = dg_dot4(guides->cross_line, direction) + swing;
    }
    return j;
}

/* ---- Along the normal ---- */

DG_INLINE dg_springs springs_of(const site *at)
{
    const dg_quad k = at->w->tire.stiffness;
    const dg_springs own = {at->c->depth, k * at->c->depth, k, at->w->tire_damping, {0}};
    if (!at->s->has_ruts)
        return own;
    const dg_quad soil = DG_OF_SOIL_CONTACTS(at->p, stiffness);
    const dg_quad flattening = at->c->depth - at->c->sinkage;
    return (dg_springs){flattening, k * flattening, dg_pick(soil > 0, soil, k),
                        dg_pick(soil > 0, DG_OF_SOIL_CONTACTS(at->p, damping), own.damping),
                        soil > 0};
}

/* A wheel that leaves its rut closes on the ground as it advances, so the load holds the hub back
 * by just the work that lifts it. */
DG_INLINE jacobian speed_of_leaving(const site *at)
{
    const dg_patches *p = at->p;
    jacobian j = speed_along(at, p->point, p->normal);
    if (!at->s->has_ruts)
        return j;
    dg_quad slope;
    for (int i = 0; i < 4; i++)
        slope[i] = dg_ramp_of(at->c, p, i, at->step->h);
    const dg_vec4 drag = dg_scale4(p->forward, -slope);
    j.linear = dg_add4(j.linear, drag);
    j.angular = dg_add4(j.angular, dg_cross4(at->s->hub, drag));
    return j;
}

/* The rim is the same ellipsoid as the tyre, but smaller. */
DG_INLINE dg_quad rim_gap(const site *at)
{
    const dg_quad girth = at->p->girth, given = at->w->details->tire_travel;
    const dg_quad share = dg_pick(given > 0, given / at->w->tire.radius, dg_splat(RIM_DEPTH));
    return dg_min4(share * girth + at->c->sinkage, MAX_DEPTH * girth) - at->c->depth;
}

/* A tyre's side is thin, and a blow elsewhere may drive it through a wall within the step, so there
 * the rim's row is never left out. */
DG_INLINE dg_mask is_near_rim(const site *at, dg_quad gap, dg_quad rate)
{
    return at->c->found & ((gap + at->step->h * rate < RIM_MARGIN) |
                           (at->p->girth < SIDEWALL * at->w->tire.radius));
}

DG_INLINE void describe_normal(const site *at)
{
    const jacobian j = speed_of_leaving(at);
    const dg_quad rising = dg_dot4(at->p->ground_velocity, j.linear);
    dg_quad rate = dg_dot4(j.linear, at->s->body_velocity) + dg_dot4(j.angular, at->s->body_spin) +
                   j.travel * at->s->rate - rising;
    if (at->w->on_axles)
        rate += j.opposite * dg_gather_at(at->step->system->speeds, at->w->opposite);
    dg_laws law = dg_spring_laws(springs_of(at), at->c->depth, rate, at->step->h);
    law.target += rising;
    add_rows(at, DG_NORMAL, at->c->found, j, law);

    const dg_quad gap = rim_gap(at);
    const dg_mask near = is_near_rim(at, gap, rate);
    if (!dg_any(near))
        return;
    law = dg_rim_barriers(gap, at->step, at->s->body->mass);
    law.target += rising;
    add_rows(at, DG_RIM, near, j, law);
}

/* ---- Along the ground ---- */

/* The rows turn the wheel at its torque arm, so this has what a longer rolling radius adds to the
 * tread's speed. */
DG_INLINE dg_planar4 matching_velocity(const site *at, dg_vec4 left)
{
    const dg_patches *p = at->p;
    const dg_quad turn = at->step->h / 2 * dg_dot4(at->s->body_spin, p->normal);
    const dg_planar4 own =
        dg_matching_velocity(p->ground_velocity, at->s->body_velocity, turn, p->forward, left);
    return (dg_planar4){own.x + (p->lever - p->arm) * at->s->spin, own.y};
}

/* Of the treads over the ground, in a direction of its plane. The side force acts at the trail. */
DG_INLINE jacobian speed_of_slip(const site *at, dg_vec4 left, dg_planar4 n)
{
    const dg_patches *p = at->p;
    jacobian j = speed_along(at, dg_add_scaled4(p->point, -p->trail, p->forward),
                             dg_add_scaled4(dg_scale4(p->forward, n.x), n.y, left));
    j.spin = -p->arm * n.x;
    return j;
}

/* Starts their rows from the last force, and adds the moment that goes with it. */
DG_INLINE void carry_on(const site *at)
{
    dg_batch *batch = at->s->batch;
    const dg_planar4 force = dg_into_rows(&at->c->tread, at->c->tread.force);
    dg_guess_forces(batch, at->first_row + DG_ALONG, force.x);
    dg_guess_forces(batch, at->first_row + DG_ACROSS, force.y);
    dg_store4(batch->force + 3,
              dg_add_scaled4(dg_load4(batch->force + 3), at->p->moment, at->p->normal));
}

/* The rows along the treads' direction and to its left. */
DG_INLINE void describe_grip(const site *at)
{
    const dg_vec4 left = dg_cross4(at->p->normal, at->p->forward);
    const dg_planar4 ground = dg_into_rows(&at->c->tread, matching_velocity(at, left));
    dg_laws laws[2];
    dg_treads_describe(&at->c->tread, &at->p->sliders, at->step, laws);
    laws[0].target += ground.x;
    laws[1].target += ground.y;
    const dg_planar4 n = at->c->tread.direction;
    add_rows(at, DG_ALONG, at->c->found, speed_of_slip(at, left, n), laws[0]);
    add_rows(at, DG_ACROSS, at->c->found, speed_of_slip(at, left, (dg_planar4){-n.y, n.x}),
             laws[1]);
    carry_on(at);
}

/* The tyre's own is dry friction on the wheel's whole spin, since it acts against the ground and
 * not the body. The soil's is dry friction on the hub's advance, which fades past a slip angle of
 * 45 degrees. */
DG_INLINE void describe_resistance(const site *at)
{
    const dg_wheels *w = at->w;
    const jacobian spin = {dg_splat_vec(DG_ZERO), at->s->axle, {0}, dg_splat(1), {0}};
    add_rows(at, DG_ROLLING_RESISTANCE, at->c->found, spin,
             dg_frictions(w->rolling_resistance * w->tire.radius * at->c->tread.load));
    if (!at->s->has_ruts)
        return;
    const dg_quad ahead = at->p->slopes[0] * at->c->tread.load;
    const dg_quad behind = at->p->slopes[1] * at->c->tread.load, most = dg_max4(ahead, behind);
    const dg_laws law = {-ahead, behind, dg_dot4(at->p->ground_velocity, at->p->forward),
                         dg_keep(most > 0, at->s->side.drift / most)};
    add_rows(at, DG_COMPACTION, at->c->found, speed_along(at, at->s->hub, at->p->forward), law);
}

/* Soil resists a wheel's side by the sine of its slip angle. At rest that is dry friction. */
DG_INLINE void describe_bulldozing(const site *at)
{
    const dg_sides *side = &at->s->side;
    const dg_contacts *both = at->w->contacts;
    const dg_quad most =
        side->wall + side->slopes[0] * both[0].tread.load + side->slopes[1] * both[1].tread.load;
    dg_laws law = dg_frictions(most);
    law.target = side->ground_speed;
    law.compliance = dg_keep(most > 0, side->speed / most);
    add_rows(at, DG_BULLDOZING, at->w->live, speed_along(at, side->point, side->left), law);
}

/* ---- In a step ---- */

static DG_WIDE void describe(const dg_wheels *w, const dg_step *step)
{
    const dg_stance *s = dg_stance_of(w, step->system);
    DG_EACH_PATCH (k, s) {
        const site at = site_of(w, s, step, k);
        DG_ASSERT(w->is_prepared && !dg_any(at.c->found & ~w->live));
        describe_normal(&at);
        describe_grip(&at);
        describe_resistance(&at);
        if (k == 0 && s->has_ruts)
            describe_bulldozing(&at);
    }
}

void dg_contacts_describe(const dg_wheels *w, const dg_step *step)
{
    describe(w, step);
}

DG_INLINE dg_quad forces_of(const dg_stance *s, int k, int row)
{
    return dg_row_forces(s->batch, k * DG_CONTACT_ROWS + row);
}

DG_INLINE dg_planar4 grip_forces(const dg_stance *s, int k)
{
    return (dg_planar4){forces_of(s, k, DG_ALONG), forces_of(s, k, DG_ACROSS)};
}

DG_INLINE dg_quad loads(const dg_stance *s, int k)
{
    return forces_of(s, k, DG_NORMAL) + forces_of(s, k, DG_RIM);
}

/* Whether the soil's resistance was taken from loads that were too far off. */
DG_INLINE bool misjudges_soil(const dg_contacts *c, const dg_patches *p, dg_quad load)
{
    const dg_quad slope = dg_max4(p->slopes[0], p->slopes[1]);
    return dg_any(slope * dg_abs4(load - c->tread.load) > DG_GRIP_TOLERANCE * load + 1e-6);
}

/* A lane that has no contact has no force, and so stays released. */
static DG_WIDE bool review(dg_wheels *w, const dg_step *step)
{
    dg_stance *s = dg_stance_of(w, step->system);
    bool repeat = false;
    DG_EACH_PATCH (k, s) {
        dg_contacts *c = &w->contacts[k];
        DG_ASSERT(!dg_any(~c->found & (loads(s, k) != 0)));
        const dg_planar4 yielded = {dg_row_slips(s->batch, k * DG_CONTACT_ROWS + DG_ALONG),
                                    dg_row_slips(s->batch, k * DG_CONTACT_ROWS + DG_ACROSS)};
        repeat |= s->has_ruts && misjudges_soil(c, &s->patches[k], loads(s, k));
        repeat |= dg_any(c->found & dg_treads_review(&c->tread, &s->patches[k].sliders, step->h,
                                                     grip_forces(s, k), yielded, loads(s, k)));
        s->patches[k].compaction = forces_of(s, k, DG_COMPACTION);
    }
    return repeat;
}

bool dg_contacts_review(dg_wheels *w, const dg_step *step)
{
    return review(w, step);
}

/* ---- In settling ---- */

/* Held treads that scrub would stop the suspension from settling. So their rows leave the scrub
 * out, and the links' share of the last force acts instead, as with the brake on. */
DG_INLINE void describe_holding(const site *at)
{
    const dg_wheels *w = at->w;
    const dg_treads *tread = &at->c->tread;
    const dg_vec4 left = dg_cross4(at->p->normal, at->p->forward);
    const dg_vec4 traction =
        dg_add_scaled4(dg_scale4(at->p->forward, tread->force.x), tread->force.y, left);
    dg_planar4 n = tread->direction;
    for (int row = DG_ALONG; row <= DG_ACROSS; row++, n = (dg_planar4){-n.y, n.x}) {
        jacobian j = speed_of_slip(at, left, n);
        j.travel = dg_dot4(w->up, j.linear);
        j.opposite = dg_splat(0);
        add_rows(at, row, at->c->found, j, dg_treads_holding(tread, at->step->h));
    }
    carry_on(at);
    const jacobian links = speed_along(at, at->p->point, traction);
    at->s->batch->force[DG_TRAVEL] +=
        links.travel - dg_dot4(w->up, traction) - tread->force.x * at->p->arm * w->caliper_turn;
    at->s->batch->force[DG_OPPOSITE] += links.opposite;
}

void dg_contacts_describe_settling(const dg_wheels *w, const dg_step *step)
{
    const dg_stance *s = dg_stance_of(w, step->system);
    for (int k = 0; k < s->patch_count; k++) {
        const site at = site_of(w, s, step, k);
        const dg_springs spring = springs_of(&at);
        const jacobian j = speed_along(&at, at.p->point, at.p->normal);
        add_rows(&at, DG_NORMAL, at.c->found, j,
                 dg_pressing(spring.flattening, spring.load, step->h * spring.stiffness, step->h));
        add_rows(&at, DG_RIM, at.c->found, j, dg_settling_barriers(rim_gap(&at), step->h));
        describe_holding(&at);
    }
}

bool dg_contacts_review_settling(void *self, const dg_step *step)
{
    dg_wheels *w = self;
    const dg_stance *s = dg_stance_of(w, step->system);
    for (int k = 0; k < s->patch_count; k++)
        dg_treads_hold(&w->contacts[k].tread, &s->patches[k].sliders, grip_forces(s, k),
                       loads(s, k));
    return false;
}
