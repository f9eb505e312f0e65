/* Two convex shapes: first a normal, and then the overlap of the faces that it looks at. All is
 * measured from the first shape's centre, which keeps the digits that map coordinates would lose.
 */
#include "physics/collision/face.h"
#include "physics/collision/separation.h"

/* In metres. Gaps that differ by less than EQUAL are the same. A way out that is shorter than
 * SHALLOW is taken without looking for a better. An edge that a shape would overlap by less than
 * GRAZE is slid over, and not run into. */
#define EQUAL 1e-7
#define SHALLOW 1e-5
#define GRAZE 5e-4
#define ROUNDING 1e-13
#define MAX_ADVANCES 8
#define CLOSEST_ID UINT32_MAX

typedef struct pair {
    dg_convex shapes[2];
    dg_vec sweep; /* of the first */
} pair;

typedef struct meeting {
    dg_separation apart;
    int count; /* -1 until the spots are found */
    dg_spot spots[2 * DG_FACE_CORNERS + 1];
} meeting;

/* A sphere is searched as its centre, which is exact and takes fewer steps. */
static double rounding_of(const dg_convex *shape)
{
    return shape->kind == DG_SPHERE_SHAPE ? shape->half.x : 0;
}

static dg_vec core_extreme(const dg_convex *shape, dg_vec direction)
{
    return shape->kind == DG_SPHERE_SHAPE
               ? shape->center
               : dg_add(shape->center, dg_convex_extreme(shape, direction));
}

static void facing(const void *user, dg_vec normal, dg_vec on[2])
{
    const pair *p = user;
    on[0] = core_extreme(&p->shapes[0], dg_scale(normal, -1));
    on[1] = core_extreme(&p->shapes[1], normal);
    if (dg_dot(p->sweep, normal) < 0)
        on[0] = dg_add(on[0], p->sweep);
}

static double gap_along(const pair *p, dg_vec normal)
{
    dg_vec on[2];
    facing(p, normal, on);
    return dg_dot(dg_sub(on[0], on[1]), normal) - rounding_of(&p->shapes[0]) -
           rounding_of(&p->shapes[1]);
}

static void offer_normal(const pair *p, dg_vec normal, double favour, dg_separation *best)
{
    const double gap = gap_along(p, normal);
    if (gap + favour > best->gap) {
        best->gap = gap;
        best->normal = normal;
    }
}

/* The best of the shapes' own axes. It is the answer for most that rest, or are well apart. */
static dg_separation guess(const pair *p)
{
    const dg_vec between = dg_sub(p->shapes[0].center, p->shapes[1].center);
    dg_separation best = {.normal = DG_UP, .gap = -INFINITY};
    for (const dg_convex *s = p->shapes; s < p->shapes + 2; s++) {
        const dg_vec axes[] = {s->plate ? s->plate->normal : s->axes.z, s->axes.x, s->axes.y};
        const int count = s->plate || s->kind == DG_CYLINDER_SHAPE ? 1 : 3;
        for (int i = 0; i < count && s->kind != DG_SPHERE_SHAPE; i++)
            offer_normal(p, dg_scale(axes[i], dg_dot(axes[i], between) < 0 ? -1 : 1), 0, &best);
    }
    return best;
}

static void face_each_other(const pair *p, dg_vec normal, dg_face faces[2])
{
    dg_face_towards(&p->shapes[0], dg_scale(normal, -1), &faces[0]);
    dg_face_towards(&p->shapes[1], normal, &faces[1]);
}

/* From the axis of a cylinder to the other shape's corner, or to the middle of a round one. */
static dg_vec radial_normal(const pair *p, int cylinder, dg_vec normal)
{
    const dg_convex *own = &p->shapes[cylinder], *other = &p->shapes[1 - cylinder];
    const double side = cylinder ? 1 : -1;
    const dg_vec to = other->kind == DG_CYLINDER_SHAPE
                          ? other->center
                          : core_extreme(other, dg_scale(normal, -side));
    const dg_vec arm = dg_scale(dg_sub(to, own->center), side);
    const dg_vec radial = dg_add_scaled(arm, -dg_dot(arm, own->axes.z), own->axes.z);
    return dg_length(radial) > EQUAL ? dg_normalized(radial) : normal;
}

/* A search ends near the normal of a face, or of a cylinder's side, and then takes that itself. */
static dg_separation search(const pair *p, dg_vec normal, double enough)
{
    const double radii[] = {rounding_of(&p->shapes[0]), rounding_of(&p->shapes[1])};
    dg_separation s = dg_separate(facing, p, normal, enough + radii[0] + radii[1]);
    s.gap -= radii[0] + radii[1];
    if (s.gap > enough)
        return s;
    dg_face faces[2];
    face_each_other(p, s.normal, faces);
    for (int i = 0; i < 2; i++) {
        if (faces[i].count > 1)
            offer_normal(p, dg_scale(faces[i].normal, i ? 1 : -1), ROUNDING, &s);
        if (faces[i].count == 2)
            offer_normal(p, radial_normal(p, i, s.normal), ROUNDING, &s);
    }
    s.on[0] = dg_add_scaled(s.on[0], -radii[0], s.normal);
    return s;
}

/* True if one of them is as close as the shapes are. */
static bool find_spots(const pair *p, meeting *m)
{
    dg_face faces[2];
    face_each_other(p, m->apart.normal, faces);
    m->count = dg_overlap_faces(faces, m->apart.normal, m->spots);
    for (int i = 0; i < m->count; i++)
        if (m->spots[i].gap < m->apart.gap + EQUAL)
            return true;
    return false;
}

static void meet(const pair *p, double enough, meeting *m)
{
    m->apart = guess(p);
    if (m->apart.gap > enough || (m->apart.gap > -SHALLOW && find_spots(p, m)))
        return;
    m->apart = search(p, m->apart.normal, enough);
    m->count = -1;
}

/* A plane between them as they stand may block a path that is clear. If so, this finds one that is
 * beside all of that path, with the spots where they come closest. Returns that share of the
 * travel, or -1 if they do collide. */
static double pass(pair *p, dg_vec travel, double blocked, double margin, meeting *m)
{
    p->sweep = travel;
    dg_separation s = search(p, m->apart.normal, margin);
    p->sweep = DG_ZERO;
    if (!(s.gap > dg_min(m->apart.gap, 0) - dg_min(GRAZE, blocked / 2)))
        return -1;
    const double share = dg_dot(travel, s.normal) < -EQUAL ? 1 : 0;
    p->shapes[0].center = dg_scale(travel, share);
    s.on[0] = dg_add(p->shapes[0].center, dg_convex_extreme(&p->shapes[0], dg_scale(s.normal, -1)));
    m->apart = s;
    m->count = -1;
    return share;
}

/* Newton's method on their distance, which is convex in time and so is never overshot. Returns the
 * share of the travel at which they meet. */
static double advance(pair *p, dg_vec travel, meeting *m)
{
    double share = 0;
    for (int i = 0; i < MAX_ADVANCES && m->apart.gap > SHALLOW; i++) {
        const double closing = -dg_dot(travel, m->apart.normal);
        if (!((1 - share) * closing > m->apart.gap))
            break;
        share += (m->apart.gap - SHALLOW / 2) / closing;
        p->shapes[0].center = dg_scale(travel, share);
        meet(p, INFINITY, m);
    }
    return share;
}

bool dg_collide(const dg_convex *a, const dg_convex *b, dg_vec travel, double margin,
                dg_manifold *manifold)
{
    pair p = {{*a, *b}, DG_ZERO};
    p.shapes[0].center = DG_ZERO;
    p.shapes[1].center = dg_sub(b->center, a->center);
    meeting m;
    meet(&p, margin + dg_length(travel), &m);
    manifold->count = 0;
    const double closing = dg_max(-dg_dot(travel, m.apart.normal), 0);
    if (!(m.apart.gap - closing <= margin))
        return false;
    const double blocked = closing - dg_max(m.apart.gap, 0);
    double share = blocked > SHALLOW ? pass(&p, travel, blocked, margin, &m) : 0;
    share = share < 0 ? advance(&p, travel, &m) : share;

    const dg_vec normal = manifold->normal = m.apart.normal, moved = dg_scale(travel, share);
    if (m.count < 0 && !find_spots(&p, &m))
        m.spots[m.count++] = (dg_spot){m.apart.on[0], normal, m.apart.gap, CLOSEST_ID};
    const double ahead = dg_dot(moved, normal), left = dg_min(dg_dot(travel, normal), 0) - ahead;
    int count = 0;
    for (int i = 0; i < m.count; i++)
        if (m.spots[i].gap + left <= margin)
            m.spots[count++] = m.spots[i];
    manifold->count = dg_choose_spots(m.spots, count, DG_MANIFOLD_POINTS, 0);
    for (int i = 0; i < manifold->count; i++) {
        const dg_spot *s = &m.spots[i];
        const dg_vec point = dg_add(a->center, s->point);
        manifold->points[i] = (struct dg_manifold_point){
            {dg_sub(point, moved), dg_add_scaled(point, -s->gap, normal)}, s->gap - ahead, s->id};
    }
    return manifold->count > 0;
}
