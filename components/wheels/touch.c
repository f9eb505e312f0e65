/* From the ground's answer to the wheels' contacts. The ground is a plane through each touch. */
#include "wheels/stages.h"

/* ---- Which touch is which contact ---- */

static double likeness(const dg_contacts *c, int lane, const dg_touch *touch)
{
    return c->found[lane] ? 1 + dg_dot(dg_lane(&c->world_normal, lane), dg_load(touch->normal)) : 0;
}

/* A tread keeps its state with the ground that it is on: true if the touches come the other way
 * round from the contacts. */
DG_INLINE bool is_swapped(const dg_contacts *contacts, int lane, const dg_ground_query *ground)
{
    if (!contacts[1].found[lane] && ground->count < 2)
        return false;
    double advantage = 0;
    for (size_t i = 0; i < ground->count; i++)
        advantage += likeness(&contacts[1 - i], lane, &ground->touches[i]) -
                     likeness(&contacts[i], lane, &ground->touches[i]);
    return advantage > 0;
}

__attribute__((noinline)) void dg_clear_contacts(dg_contacts *c, unsigned lanes)
{
    DG_EACH_LANE (i, lanes) {
        c->found[i] = 0;
        c->depth[i] = c->excess[i] = c->last_depth[i] = c->last_h[i] = 0;
        c->sinkage[i] = c->climb[i] = 0;
        dg_set_lane(&c->world_normal, i, DG_ZERO);
    }
    dg_treads_release(&c->tread, lanes);
}

DG_INLINE void gather(const dg_touch *const touch[4], const dg_body *body, dg_patches *p)
{
    p->touch.point = DG_GATHER_ARRAY(touch, point);
    p->touch.normal = DG_GATHER_ARRAY(touch, normal);
    p->touch.friction = DG_GATHER(touch, friction);
    DG_UNROLL
    for (int i = 0; i < 4; i++)
        p->touch.soil[i] = touch[i]->soil;
    p->ground_velocity = dg_into_axes4(&body->axes, DG_GATHER_ARRAY(touch, velocity));
}

DG_INLINE void sort_touches(dg_wheels *w, dg_stance *s, const dg_step *step,
                            const dg_ground_query *ground)
{
    static const dg_touch nothing;
    const dg_touch *touches[DG_WHEEL_TOUCHES][4] = {{&nothing, &nothing, &nothing, &nothing},
                                                    {&nothing, &nothing, &nothing, &nothing}};
    unsigned found[DG_WHEEL_TOUCHES] = {0};
    s->swapped = 0;
    for (int i = 0; i < w->lanes.count; i++) {
        DG_ASSERT(ground[i].count <= DG_WHEEL_TOUCHES);
        const size_t swap = is_swapped(w->contacts, i, &ground[i]);
        s->swapped |= (unsigned)swap << i;
        for (size_t k = 0; k < ground[i].count; k++) {
            touches[k ^ swap][i] = &ground[i].touches[k];
            found[k ^ swap] |= 1U << i;
            dg_stand_on(
                step, &ground[i].touches[k],
                (dg_rows){NULL, w->batch, i, (int)(k ^ swap) * DG_CONTACT_ROWS, DG_CONTACT_ROWS});
        }
    }
    s->patch_count = found[1] ? 2 : found[0] != 0;
    for (int k = 0; k < DG_WHEEL_TOUCHES; k++) {
        if (dg_bits(w->contacts[k].found) & ~found[k])
            dg_clear_contacts(&w->contacts[k], ~found[k] & 0xf);
        w->contacts[k].found = dg_mask_of(found[k]);
        if (k < s->patch_count)
            gather(touches[k], s->body, &s->patches[k]);
    }
}

DG_INLINE void take_single_touches(dg_wheels *w, dg_stance *s)
{
    dg_patches *p = s->patches;
    DG_ASSERT(!dg_any(w->contacts[1].found));
    p->ground_velocity = dg_splat_vec(DG_ZERO);
    p->touch.normal = dg_keep4(w->live, p->touch.normal);
    w->contacts[0].found = w->live;
    s->patch_count = 1;
}

/* ---- Where each contact is ---- */

/* Returns the depth. */
DG_INLINE dg_quad locate(const dg_wheels *w, const dg_stance *s, dg_contacts *c, dg_patches *p)
{
    const dg_vec4 normal = p->normal = dg_into_axes4(&s->body->axes, p->touch.normal);
    const dg_vec4 forward = p->forward = dg_forward_of(s->axle, &w->up, normal, c->found);
    const dg_vec4 extreme =
        dg_extremes_of(s->axle, w->tire.radius, w->half_width, normal, c->found, &p->girth);
    const dg_quad depth =
        dg_keep(c->found, p->girth - dg_dot4(dg_sub4(s->center, p->touch.point), p->touch.normal));
    if (w->on_axles)
        p->height = w->tire.radius + dg_dot4(extreme, w->up);
    p->point = dg_add_scaled4(dg_add4(s->hub, extreme), depth, normal);
    p->lever = p->arm = dg_dot4(extreme, dg_cross4(s->axle, forward));
    p->speed = dg_dot4(dg_sub4(s->velocity, p->ground_velocity), forward);
    c->world_normal = dg_copy4(&p->touch.normal);
    return depth;
}

/* Moving ground tells its velocity in this step, and the hub has that of the last. One that is
 * carried along would seem to roll by the difference, and so to slip. */
DG_INLINE void discount_carriage(const dg_stance *s, dg_patches *p, double h)
{
    const dg_mask moves = dg_dot4(p->ground_velocity, p->ground_velocity) > 0;
    if (!dg_any(moves))
        return;
    const dg_vec4 gain = dg_add4(dg_splat_vec(s->body->acceleration),
                                 dg_cross4(dg_splat_vec(s->body->angular_acceleration), s->hub));
    const dg_quad next = p->speed + h * dg_dot4(gain, p->forward);
    p->speed = dg_pick(moves & (dg_abs4(next) < dg_abs4(p->speed)), next, p->speed);
}

/* A corner that slides from a tyre's side round to its tread is deeper by the ratio of the girths,
 * for no work. In a crash, that would be a spring loaded from nothing. */
DG_INLINE void round_shoulder(const dg_wheels *w, const dg_stance *s, dg_contacts *c,
                              const dg_patches *p)
{
    const dg_vec4 axle = dg_from_axes4(&s->body->axes, s->axle);
    const dg_quad was = dg_dot4(axle, c->world_normal), is = dg_dot4(axle, p->touch.normal);
    const dg_quad squared = w->tire.radius * w->tire.radius;
    const dg_quad flattening = squared - w->half_width * w->half_width;
    const dg_quad ratio =
        dg_sqrt4((squared - flattening * is * is) / (squared - flattening * was * was));
    c->excess +=
        dg_keep((ratio > 1) & (c->last_depth > 0), (ratio - 1) * (c->last_depth + c->excess));
}

/* Ground that is swapped, or moved by a host, may leave a tyre deep in it. As a spring, that would
 * throw the vehicle with energy that it never had, so the spring feels less than the depth. */
DG_INLINE void temper(const dg_wheels *w, const dg_stance *s, dg_contacts *c, dg_patches *p,
                      double h)
{
    const dg_quad depth = locate(w, s, c, p);
    const dg_quad last = dg_at_least(dg_max4(c->depth, c->last_depth), 0), girth = p->girth;
    if (dg_any((c->excess > 0) | (depth - last > DG_SUDDEN * girth) | (depth > girth))) {
        const dg_vec4 velocity = dg_sub4(s->velocity, p->ground_velocity);
        const dg_quad excess = dg_at_least(dg_min4(c->excess - DG_UPTAKE_SPEED * h, depth), 0);
        const dg_quad motion = c->last_h * dg_sqrt4(dg_dot4(velocity, velocity));
        const dg_quad felt = depth - excess;
        const dg_mask sudden = (felt - last > DG_SUDDEN * girth + motion) | (felt > girth);
        c->excess = dg_pick(sudden, depth - dg_keep(last < girth, last), excess);
    }
    c->last_h = dg_keep(c->found, dg_splat(h));
    c->depth = c->last_depth = depth - c->excess;
}

DG_INLINE void share_depth(dg_contacts *both, const dg_patches *p)
{
    dg_share_depth(both[0].depth - both[0].sinkage, both[1].depth - both[1].sinkage,
                   dg_sub4(p[1].touch.point, p[0].touch.point), p[0].touch.normal,
                   p[1].touch.normal, &both[0].depth, &both[1].depth);
}

DG_INLINE void flatten(const dg_wheels *w, const dg_contacts *c, dg_patches *p)
{
    const dg_quad share = dg_at_most(dg_at_least((c->depth - c->sinkage) / w->tire.radius, 0), 0.5);
    p->lever *= 1 - w->details->rolling_radius_loss * share;
    p->arm = dg_pick(w->details->torque_arm == DG_LOADED_ARM, p->arm * (1 - share), p->lever);
}

DG_INLINE bool has_ruts(const dg_wheels *w, const dg_stance *s)
{
    bool any = false;
    DG_EACH_PATCH (k, s) {
        const dg_soil *const *soil = s->patches[k].touch.soil;
        any |= soil[0] || soil[1] || soil[2] || soil[3] ||
               dg_any(w->contacts[k].sinkage + w->contacts[k].climb != 0);
    }
    return any;
}

DG_INLINE void press(dg_wheels *w, dg_stance *s)
{
    if (s->patch_count == 2)
        share_depth(w->contacts, s->patches);
    if (w->with_flattening)
        DG_EACH_PATCH (k, s)
            flatten(w, &w->contacts[k], &s->patches[k]);
}

/* A wheel that has no contact keeps the point and the normal of its last. */
DG_INLINE void publish_points(dg_wheels *w, const dg_stance *s)
{
    dg_vec4 point = s->patches[0].point, normal = w->contacts[0].world_normal;
    if (s->patch_count == 2) {
        point = dg_pick4(dg_second_is_main(w), s->patches[1].point, point);
        normal = dg_pick4(dg_second_is_main(w), w->contacts[1].world_normal, normal);
    }
    point = dg_add4(dg_splat_vec(s->body->position), dg_from_axes4(&s->body->axes, point));
    const unsigned found = dg_bits(w->contacts[0].found | w->contacts[1].found);
    DG_UNROLL
    for (int i = 0; i < 4; i++)
        if (found >> i & 1) {
            w->contact_point[i] = dg_lane(&point, i);
            w->contact_normal[i] = dg_lane(&normal, i);
        }
}

/* The soil that a wheel's side pushes is that of its bed. */
static void stand_on_beds(const dg_wheels *w, const dg_stance *s, const dg_step *step,
                          const dg_ground_query *ground)
{
    for (int i = 0; i < w->lanes.count; i++)
        if (s->bedded[i] >= 0)
            dg_stand_on(step, &ground[i].touches[(size_t)s->bedded[i] ^ (s->swapped >> i & 1)],
                        (dg_rows){NULL, w->batch, i, DG_BULLDOZING, 1});
}

static DG_WIDE void touch(dg_wheels *w, const dg_step *step, const dg_ground_query *ground)
{
    dg_stance *s = dg_stance_of(w, step->system);
    DG_ASSERT(step->h > 0 && s->body == &step->system->bodies[w->mount[0]]);
    const dg_mask was_clear =
        dg_pick(dg_second_is_main(w), w->contacts[1].depth, w->contacts[0].depth) < 0;
    if (s->is_answered)
        take_single_touches(w, s);
    else
        sort_touches(w, s, step, ground);
    for (int k = 0; step->contact_rows && k < s->patch_count; k++)
        round_shoulder(w, s, &w->contacts[k], &s->patches[k]);
    DG_EACH_PATCH (k, s)
        temper(w, s, &w->contacts[k], &s->patches[k], step->h);
    for (int k = 0; !s->is_answered && k < s->patch_count; k++)
        discount_carriage(s, &s->patches[k], step->h);
    s->has_ruts = has_ruts(w, s);
    if (s->has_ruts) {
        dg_sink(w, s, step);
        if (step->contact_rows)
            stand_on_beds(w, s, step, ground);
    }
    press(w, s);
    if (s->patch_count == 2 || dg_any(was_clear | (w->skipping > 0)))
        dg_watch_skipping(w, step, ground, dg_bits(was_clear));
    if (s->patch_count)
        publish_points(w, s);
    const dg_quad reach = DG_STOP_MARGIN + 2 * step->h * dg_abs4(s->rate);
    s->near_stop = dg_passes_stop(w, reach, reach);
    w->is_prepared = true;
}

void dg_wheels_touch(void *self, const dg_step *step, const dg_ground_query *ground)
{
    touch(self, step, ground);
}

/* They feel the whole depth at once, and have no rut to climb out of. */
void dg_wheels_touch_settling(void *self, const dg_step *step, const dg_ground_query *ground)
{
    dg_wheels *w = self;
    dg_stance *s = dg_stance_of(w, step->system);
    const dg_quad zero = {0};
    DG_ASSERT(!s->is_answered);
    sort_touches(w, s, step, ground);
    for (int k = 0; k < s->patch_count; k++) {
        dg_contacts *c = &w->contacts[k];
        dg_patches *p = &s->patches[k];
        c->depth = c->last_depth = locate(w, s, c, p);
        c->excess = c->last_h = c->climb = c->sinkage = zero;
        p->trail = p->moment = p->compaction = zero;
    }
    s->has_ruts = has_ruts(w, s);
    if (s->has_ruts)
        dg_sink_settling(w, s, step);
    press(w, s);
    if (s->patch_count)
        publish_points(w, s);
    w->skipping = zero;
    w->is_prepared = true;
}
