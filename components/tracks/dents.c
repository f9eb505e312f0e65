/* Ground that presses into a span: an edge, a rail, a stone. The band then runs from one wheel to
 * that point and on to the next, and so is longer. Its tension T, turned by an angle a at a wheel,
 * pushes that wheel with 2 T sin(a / 2). So each of the two wheels has a contact of its own there,
 * and no row needs the travel of both. */
#include "tracks/stages.h"

/* Ground can dent a span if its normal has more than this into the loop. */
#define FACING 0.1
/* Shares of a wheel's radius: the least that it is flattened to, and the shortest straight. */
#define LEAST_SHARE 0.1
/* A dent deepens no faster than this many times the hub's speed, and DG_UPTAKE_SPEED. */
#define QUICKEST 2.0

/* A span, between wheels that are smaller by the play and by their depths in the ground. So a plane
 * never dents it. In the track's frame. */
typedef struct span {
    dg_vec hubs[2];
    double radii[2];
    dg_vec way, inward;
    double length;
} span;

typedef struct dent {
    const dg_band_touches *touches; /* NULL for none */
    int lane;
    double depth, along, aside;
} dent;

static span span_at(const dg_track *t, const dg_track_stance *s, int first)
{
    span own;
    for (int k = 0; k < 2; k++) {
        const int i = first + k;
        own.hubs[k] = (dg_vec){t->wheel_x[i], 0, s->z[i]};
        own.radii[k] = dg_max(t->radii[i] - s->depths[i] - DG_BAND_PLAY * t->radii[1],
                              LEAST_SHARE * t->radii[i]);
    }
    const dg_vec apart = dg_sub(own.hubs[1], own.hubs[0]);
    const dg_straights straight = dg_straights_between(dg_splat(apart.x), dg_splat(apart.z),
                                                       dg_splat(own.radii[1] - own.radii[0]));
    own.way = (dg_vec){straight.x[0], 0, straight.z[0]};
    own.inward = (dg_vec){own.way.z, 0, -own.way.x};
    own.length = straight.length[0];
    return own;
}

/* Across, the band is as round as its wheels are, so that a kerb beside it is no dent. */
static void offer(const dg_track *t, const dg_track_stance *s, const span *own,
                  const dg_band_touches *touches, int lane, dent *deepest)
{
    if (!touches->found[lane])
        return;
    const dg_vec at = dg_sub(
        dg_into_axes(&t->axes, dg_sub(dg_lane(&touches->point, lane), s->origin)), own->hubs[0]);
    const dg_vec normal = dg_into_axes(&t->axes, dg_lane(&touches->normal, lane));
    const double across = 2 * at.y / t->width, along = dg_dot(at, own->way);
    if (fabs(across) >= 1 || along <= 0 || along >= own->length ||
        dg_dot(normal, own->inward) < FACING)
        return;
    const double depth =
        own->radii[0] + dg_dot(at, own->inward) - t->radii[1] * (1 - sqrt(1 - across * across));
    if (depth > deepest->depth)
        *deepest = (dent){touches, lane, depth, along, at.y};
}

static dent deepest_in(const dg_track *t, const dg_track_stance *s, const span *own, int first)
{
    const dg_bogie_stance *a = &s->bogies[first / DG_LANES],
                          *b = &s->bogies[(first + 1) / DG_LANES];
    dent deepest = {0};
    for (int k = 0; k < DG_WHEEL_TOUCHES; k++) {
        offer(t, s, own, &a->span_touches[k], first % DG_LANES, &deepest);
        offer(t, s, own, &a->patches[k].touch, first % DG_LANES, &deepest);
        offer(t, s, own, &b->patches[k].touch, (first + 1) % DG_LANES, &deepest);
    }
    return deepest;
}

/* Gives a wheel its contact, and returns it. */
static dg_band_patches *open_contact(dg_track_stance *s, int wheel, int contact, const dent *d)
{
    dg_bogie_stance *bogie = &s->bogies[wheel / DG_LANES];
    dg_band_patches *p = &bogie->patches[contact];
    const int i = wheel % DG_LANES;
    if (!(bogie->contacts >> contact & 1))
        memset(p, 0, sizeof *p);
    bogie->contacts |= 1U << contact;
    p->touch.found[i] = -1;
    p->touch.friction[i] = d->touches->friction[d->lane];
    p->touch.soil[i] = d->touches->soil[d->lane];
    p->touch.answers[i] = d->touches->answers[d->lane];
    dg_set_lane(&p->touch.velocity, i, dg_lane(&d->touches->velocity, d->lane));
    p->depth[i] = d->depth;
    return p;
}

/* The point is a wheel of no size, outside the loop. The band slides over it along the mean of
 * its two legs. */
static void bend(const dg_track *t, dg_track_stance *s, const span *own, int first, const dent *d,
                 dg_vec point)
{
    const dg_vec in = dg_sub(point, own->hubs[0]), out = dg_sub(own->hubs[1], point);
    const dg_straights legs =
        dg_straights_between(dg_quad_of(in.x, out.x, 1, 1), dg_quad_of(in.z, out.z, 0, 0),
                             dg_quad_of(-own->radii[0], own->radii[1], 0, 0));
    const dg_vec normal = dg_normalized((dg_vec){legs.z[0] + legs.z[1], 0, -legs.x[0] - legs.x[1]});
    s->stretch -= own->length;
    for (int k = 0; k < 2; k++) {
        const dg_vec way = {legs.x[k], 0, legs.z[k]};
        const dg_vec pull = k ? dg_sub(own->way, way) : dg_sub(way, own->way);
        const double size = dg_length(pull);
        s->stretch += legs.length[k] + own->radii[k] * 2 * asin(dg_min(size / 2, 1));
        s->gearing += size;
        if (size == 0)
            continue;
        dg_band_patches *p = open_contact(s, first + k, k ? DG_DENT_AHEAD : DG_DENT_BEHIND, d);
        const int i = (first + k) % DG_LANES;
        dg_set_lane(&p->point, i, dg_add(s->origin, dg_from_axes(&t->axes, point)));
        dg_set_lane(&p->touch.normal, i, dg_from_axes(&t->axes, normal));
        dg_set_lane(&p->push, i, dg_from_axes(&t->axes, dg_scale(pull, 1 / size)));
        p->bend[i] = size;
        p->spring.stiffness[i] = 1 / dg_max(legs.length[k], LEAST_SHARE * own->radii[k]);
    }
}

void dg_find_dent(dg_track *t, dg_track_stance *s, int first, bool settling)
{
    DG_ASSERT(first + 1 < t->count);
    const int b = first / DG_LANES, lane = first % DG_LANES;
    const span own = span_at(t, s, first);
    dent d = deepest_in(t, s, &own, first);
    const double speed = QUICKEST * s->bogies[b].pace[lane] + DG_UPTAKE_SPEED;
    if (!settling)
        d.depth = dg_min(d.depth, t->bogies[b].dent[lane] + t->last_h * speed);
    t->bogies[b].dent[lane] = d.depth;
    if (!d.touches || !(d.depth > 0))
        return;
    dg_vec point = dg_add_scaled(dg_add_scaled(own.hubs[0], d.along, own.way),
                                 d.depth - own.radii[0], own.inward);
    point.y = d.aside;
    bend(t, s, &own, first, &d, point);
    if (d.depth > t->dent_depth) {
        t->dent_depth = d.depth;
        t->dent_point = (dg_vec){point.x, t->sprocket.y, point.z};
    }
}
