/* From the ground's answer to a track's contacts, and the tension in its band. */
#include "tracks/stages.h"

/* A wheel's rubber flattens by this share of its radius before it is rigid. */
#define RIM_DEPTH 0.2
/* The damping of a dent, over its stiffness, in seconds. */
#define DENT_LAG 0.01

/* ---- Touches ---- */

DG_INLINE void take_short_cut(const dg_wheel_touches *from, dg_mask lanes, const dg_body *body,
                              dg_band_touches *to)
{
    to->found = lanes;
    to->point = dg_into_axes4(&body->axes, dg_sub4(from->point, dg_splat_vec(body->position)));
    to->normal = dg_keep4(lanes, dg_into_axes4(&body->axes, from->normal));
    to->velocity = dg_splat_vec(DG_ZERO);
    to->friction = from->friction;
    for (int i = 0; i < 4; i++) {
        to->soil[i] = from->soil[i];
        to->answers[i] = NULL;
    }
}

/* The touch of that rank, of each lane's query. */
DG_INLINE void take_answers(const dg_ground_query *queries, dg_mask lanes, size_t rank,
                            const dg_body *body, dg_band_touches *to)
{
    static const dg_touch nothing;
    const dg_touch *four[4];
    for (int i = 0; i < 4; i++) {
        const bool found = lanes[i] && queries[i].count > rank;
        four[i] = found ? &queries[i].touches[rank] : &nothing;
        to->found[i] = -(int64_t)found;
        to->soil[i] = four[i]->soil;
        to->answers[i] = found ? four[i] : NULL;
    }
    const dg_vec4 point = dg_sub4(DG_GATHER_ARRAY(four, point), dg_splat_vec(body->position));
    to->point = dg_keep4(to->found, dg_into_axes4(&body->axes, point));
    to->normal = dg_into_axes4(&body->axes, DG_GATHER_ARRAY(four, normal));
    to->velocity = dg_into_axes4(&body->axes, DG_GATHER_ARRAY(four, velocity));
    to->friction = DG_GATHER(four, friction);
}

DG_INLINE void take_touches(const dg_track *t, dg_track_stance *s, int b,
                            const dg_ground_query *ground)
{
    const dg_bogie_shape *shape = &t->shapes[b];
    dg_bogie_stance *own = &s->bogies[b];
    for (int k = 0; k < DG_BAND_CONTACTS; k++)
        own->patches[k].touch.found = (dg_mask){0};
    if (s->is_answered) {
        take_short_cut(&own->short_cuts[0], shape->live, s->body, &own->patches[0].touch);
        take_short_cut(&own->short_cuts[1], shape->spanned, s->body, &own->span_touches[0]);
        own->span_touches[1].found = (dg_mask){0};
        own->contacts = 1;
        return;
    }
    own->contacts = 0;
    ground += (ptrdiff_t)DG_LANES * b;
    for (size_t k = 0; k < DG_WHEEL_TOUCHES; k++) {
        take_answers(ground, shape->live, k, s->body, &own->patches[k].touch);
        take_answers(ground + t->count, shape->spanned, k, s->body, &own->span_touches[k]);
        own->contacts |= (unsigned)dg_any(own->patches[k].touch.found) << k;
    }
}

/* A tread keeps its state with the ground that it is on, and the nearer touch comes first. */
DG_INLINE void follow_ground(dg_bogie *bogie, const dg_bogie_stance *own)
{
    dg_band_contacts *both = bogie->contacts;
    const dg_band_touches *first = &own->patches[0].touch;
    if (dg_any(both[1].found)) {
        const dg_mask swap = both[1].found & (dg_dot4(first->normal, bogie->normals[1]) >
                                              dg_dot4(first->normal, bogie->normals[0]));
        dg_quad *a = (dg_quad *)&both[0], *b = (dg_quad *)&both[1];
        for (size_t i = 0; i < sizeof *both / sizeof *a; i++) {
            const dg_quad kept = a[i];
            a[i] = dg_pick(swap, b[i], kept);
            b[i] = dg_pick(swap, kept, b[i]);
        }
    }
    for (int k = 0; k < DG_WHEEL_TOUCHES; k++)
        if (own->contacts >> k & 1)
            bogie->normals[k] = dg_copy4(&own->patches[k].touch.normal);
}

/* ---- The wheels' own contacts ---- */

/* Returns their girth. */
DG_INLINE dg_quad locate(const dg_track *t, const dg_bogie_stance *own, dg_quad radius,
                         dg_band_patches *p)
{
    const dg_band_touches *touch = &p->touch;
    dg_quad girth;
    const dg_vec4 extreme =
        dg_extremes_of(dg_splat_vec(t->axes.y), radius, dg_half_widths(t, radius), touch->normal,
                       touch->found, &girth);
    p->depth =
        dg_keep(touch->found, girth - dg_dot4(dg_sub4(own->hub, touch->point), touch->normal));
    p->point = dg_add_scaled4(dg_add4(own->hub, extreme), p->depth, touch->normal);
    return girth;
}

/* Ground that is swapped, or moved by a host, may leave a wheel deep in it. As a spring, that would
 * throw the vehicle with energy that it never had, so the spring feels less than the depth. */
DG_INLINE void temper(const dg_track *t, dg_bogie *bogie, dg_quad depth, dg_quad motion,
                      dg_quad radius)
{
    bogie->climb = dg_min4(bogie->climb, depth);
    depth -= bogie->climb;
    const dg_quad excess =
        dg_at_least(dg_min4(bogie->excess - DG_UPTAKE_SPEED * t->last_h, depth), 0);
    const dg_mask sudden = depth - excess - bogie->depth > DG_SUDDEN * radius + motion;
    bogie->excess = dg_pick(sudden, depth - bogie->depth, excess);
    bogie->depth = depth - bogie->excess;
}

DG_INLINE void press(dg_track *t, dg_track_stance *s, int b, bool settling)
{
    dg_bogie *bogie = &t->bogies[b];
    dg_bogie_stance *own = &s->bogies[b];
    dg_band_patches *both = own->patches;
    const dg_quad radius = DG_OF_BOGIE(t->radii, b), zero = {0};
    dg_quad deepest = zero;
    DG_EACH_LANE (k, own->contacts) {
        both[k].rim_gap = RIM_DEPTH * locate(t, own, radius, &both[k]);
        deepest = dg_max4(both[k].depth, deepest);
    }
    DG_OF_BOGIE(s->depths, b) = deepest;
    if (settling) {
        bogie->excess = bogie->climb = bogie->modulus = zero;
        bogie->depth = deepest;
    } else {
        temper(t, bogie, deepest, t->last_h * own->pace, radius);
    }
    DG_EACH_LANE (k, own->contacts) {
        both[k].depth -= bogie->excess + bogie->climb;
        both[k].rim_gap -= both[k].depth;
    }
    if (own->contacts == 3)
        dg_share_depth(both[0].depth, both[1].depth,
                       dg_sub4(both[1].touch.point, both[0].touch.point), both[0].touch.normal,
                       both[1].touch.normal, &both[0].depth, &both[1].depth);
    DG_EACH_LANE (k, own->contacts) {
        both[k].spring = (dg_springs){both[k].depth,
                                      t->pad_stiffness * both[k].depth,
                                      dg_splat(t->pad_stiffness),
                                      dg_splat(t->pad_damping),
                                      {0}};
        both[k].resistance = both[k].drag = zero;
        both[k].on_soil = 0;
    }
}

/* ---- The band ---- */

/* Smooth ground dents a span only if it is further in than at either wheel. */
DG_INLINE unsigned doubtful_spans(const dg_track *t, const dg_track_stance *s, int b)
{
    const dg_bogie_stance *own = &s->bogies[b];
    if (!s->is_answered)
        return dg_bits(t->shapes[b].spanned);
    const dg_vec4 inward = dg_from_plane(t, own->spans.z, -own->spans.x);
    const dg_quad radius = DG_OF_BOGIE(t->radii, b);
    const dg_quad depth = radius + dg_dot4(dg_sub4(own->span_touches[0].point, own->hub), inward);
    const dg_quad least = dg_min4(DG_OF_BOGIE(s->depths, b), DG_OF_NEXT(s->depths, b));
    return dg_bits(t->shapes[b].spanned & (depth > least + DG_BAND_PLAY * t->radii[1]));
}

DG_INLINE void find_dents(dg_track *t, dg_track_stance *s, bool settling)
{
    t->dent_depth = 0;
    s->depths[(ptrdiff_t)DG_LANES * t->bogie_count] = 0;
    for (int b = 0; b < t->bogie_count; b++) {
        const unsigned doubtful = doubtful_spans(t, s, b);
        t->bogies[b].dent = dg_keep(dg_mask_of(doubtful), t->bogies[b].dent);
        DG_EACH_LANE (i, doubtful)
            dg_find_dent(t, s, DG_LANES * b + i, settling);
    }
}

/* A dent is as stiff as the tension makes it, and as the band does that it takes up. */
DG_INLINE void tighten(const dg_track *t, const dg_track_stance *s, dg_band_patches *p)
{
    const dg_quad stiffness = dg_pick(
        p->touch.found, t->tension * p->spring.stiffness + t->band_stiffness * s->gearing * p->bend,
        dg_splat(1));
    p->spring = (dg_springs){p->depth, t->tension * p->bend, stiffness, DENT_LAG * stiffness,
                             p->touch.found};
}

/* Tells a world which rows push against what. */
static void take_soil_contact(const dg_track *t, const dg_track_stance *s, const dg_step *step)
{
    for (int b = 0; b < t->bogie_count; b++)
        for (int k = 0; k < DG_BAND_CONTACTS; k++) {
            const dg_band_touches *touch = &s->bogies[b].patches[k].touch;
            DG_EACH_LANE (i, dg_bits(touch->found))
                dg_stand_on(
                    step, touch->answers[i],
                    (dg_rows){NULL, t->shapes[b].batch, i, dg_first_row_of(k), dg_rows_of(k)});
        }
}

DG_INLINE void finish(dg_track *t, dg_track_stance *s, int b)
{
    const dg_vec4 axle = dg_splat_vec(t->axes.y), up = dg_splat_vec(t->axes.z);
    dg_bogie_stance *own = &s->bogies[b];
    for (int k = 0; k < DG_BAND_CONTACTS; k++) {
        dg_band_contacts *c = &t->bogies[b].contacts[k];
        const dg_band_patches *p = &own->patches[k];
        if (dg_any(c->found & ~p->touch.found))
            dg_treads_release(&c->tread, dg_bits(~p->touch.found));
        c->found = p->touch.found;
    }
    DG_EACH_LANE (k, own->contacts) {
        dg_band_patches *p = &own->patches[k];
        p->forward = dg_forward_of(axle, &up, p->touch.normal, p->touch.found);
        p->left = dg_cross4(p->touch.normal, p->forward);
        p->arm = t->sprocket_radius * dg_dot4(p->left, axle);
        if (k >= DG_DENT_AHEAD)
            tighten(t, s, p);
    }
    const dg_quad travel = DG_OF_BOGIE(t->travel, b);
    const dg_quad reach = DG_STOP_MARGIN + 2 * t->last_h * dg_abs4(own->rate);
    s->near_stop |= dg_any(t->shapes[b].sprung & ((travel + reach > t->bump_travel) |
                                                  (reach - travel > t->droop_travel)));
}

static DG_WIDE void touch(dg_track *t, const dg_step *step, const dg_ground_query *ground,
                          bool settling)
{
    dg_track_stance *s = dg_track_stance_of(t, step->system);
    bool has_soil = false;
    for (int b = 0; b < t->bogie_count; b++) {
        take_touches(t, s, b, ground);
        follow_ground(&t->bogies[b], &s->bogies[b]);
        press(t, s, b, settling);
        has_soil |= dg_any((t->bogies[b].modulus != 0) | (t->bogies[b].climb != 0));
        DG_EACH_LANE (k, s->bogies[b].contacts) {
            const dg_soil *const *soil = s->bogies[b].patches[k].touch.soil;
            has_soil |= soil[0] || soil[1] || soil[2] || soil[3];
        }
    }
    s->has_soil = has_soil;
    find_dents(t, s, settling);
    if (has_soil)
        dg_track_sink(t, s, step);
    t->tension = dg_max(t->pretension + t->band_stiffness * s->stretch, 0);
    s->near_stop = false;
    for (int b = 0; b < t->bogie_count; b++)
        finish(t, s, b);
    if (!s->is_answered)
        take_soil_contact(t, s, step);
    t->is_prepared = true;
}

void dg_track_touch(dg_track *t, const dg_step *step, const dg_ground_query *ground, bool settling)
{
    touch(t, step, ground, settling);
}
