/* The differences between the points of two sets are a convex set too, and the question is where
 * its surface is closest to the origin. From outside, a simplex walks there (Gilbert, Johnson and
 * Keerthi); from inside, a polytope expands. */
#include "physics/collision/separation.h"

#include "physics/collision/polytope.h"

/* In metres: how well a gap is found, and the least that gives a direction. */
#define PRECISION 1e-11
#define TOUCHING 1e-7
#define MAX_WALK 64
#define MAX_EXPANSION 128

typedef struct search {
    dg_facing_fn *facing;
    const void *pair;
    dg_separation best;
} search;

typedef struct corner {
    dg_vec difference, on[2];
} corner;

/* The point of a simplex that is closest to the origin, and each corner's share in it. */
typedef struct closest {
    dg_vec point;
    double shares[4];
} closest;

static corner corner_along(const search *s, dg_vec normal)
{
    corner c;
    s->facing(s->pair, normal, c.on);
    c.difference = dg_sub(c.on[0], c.on[1]);
    return c;
}

/* The same, and keeps the normal if it is the best so far. */
static corner try_normal(search *s, dg_vec normal)
{
    const corner c = corner_along(s, normal);
    if (dg_dot(c.difference, normal) > s->best.gap) {
        s->best.gap = dg_dot(c.difference, normal);
        s->best.normal = normal;
    }
    return c;
}

static closest closer(closest a, closest b)
{
    return dg_dot(b.point, b.point) < dg_dot(a.point, a.point) ? b : a;
}

/* Products of vectors keep the direction to a line that passes very near; a sum would not. */
static closest on_edge(const corner *c, int i, int j)
{
    const dg_vec a = c[i].difference, edge = dg_sub(c[j].difference, a);
    const double squared = dg_dot(edge, edge), share = dg_clamp(-dg_dot(a, edge) / squared, 0, 1);
    closest found = {share == 0   ? a
                     : share == 1 ? c[j].difference
                                  : dg_scale(dg_cross(edge, dg_cross(a, edge)), 1 / squared),
                     {0}};
    found.shares[i] = 1 - share;
    found.shares[j] = share;
    return found;
}

static closest on_triangle(const corner *c, int i, int j, int k)
{
    const dg_vec a = c[i].difference;
    const dg_vec u = dg_sub(c[j].difference, a), v = dg_sub(c[k].difference, a), n = dg_cross(u, v);
    const double squared = dg_dot(n, n);
    closest found = {dg_scale(n, dg_dot(a, n) / squared), {0}};
    found.shares[j] = dg_dot(dg_cross(v, a), n) / squared;
    found.shares[k] = dg_dot(dg_cross(a, u), n) / squared;
    found.shares[i] = 1 - found.shares[j] - found.shares[k];
    if (found.shares[i] > 0 && found.shares[j] > 0 && found.shares[k] > 0)
        return found;
    return closer(closer(on_edge(c, i, j), on_edge(c, j, k)), on_edge(c, k, i));
}

/* The last corner is the newest, and has a share unless the walk is at its end. A tetrahedron that
 * holds the origin gives a point of its surface all the same, which is no closer than before. */
static closest on_simplex(const corner *c, int count)
{
    return count == 2   ? on_edge(c, 0, 1)
           : count == 3 ? on_triangle(c, 0, 1, 2)
                        : closer(closer(on_triangle(c, 0, 1, 3), on_triangle(c, 1, 2, 3)),
                                 on_triangle(c, 2, 0, 3));
}

/* Drops the corners that have no share, and takes the others' points. Returns how many are left. */
static int blend(search *s, corner *c, int count, const closest *at)
{
    int kept = 0;
    s->best.on[0] = s->best.on[1] = DG_ZERO;
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < 2; k++)
            s->best.on[k] = dg_add_scaled(s->best.on[k], at->shares[i], c[i].on[k]);
        if (at->shares[i] > 0)
            c[kept++] = c[i];
    }
    return kept;
}

/* False if the sets touch or overlap. */
static bool walk(search *s, double enough)
{
    corner c[4] = {try_normal(s, s->best.normal)};
    closest at = {c[0].difference, {1}};
    int count = blend(s, c, 1, &at);
    double distance = dg_length(at.point);
    for (int i = 0; i < MAX_WALK && distance > TOUCHING && s->best.gap <= enough; i++) {
        c[count++] = try_normal(s, dg_scale(at.point, 1 / distance));
        if (distance - s->best.gap < PRECISION)
            break;
        at = on_simplex(c, count);
        if (!(dg_length(at.point) < distance))
            break;
        distance = dg_length(at.point);
        count = blend(s, c, count, &at);
    }
    return s->best.gap > enough || (s->best.gap > 0 && distance - s->best.gap < TOUCHING);
}

static dg_vec extreme(const void *set, dg_vec direction)
{
    return corner_along(set, dg_scale(direction, -1)).difference;
}

static const dg_facet *nearest_facet(const dg_polytope *p)
{
    const dg_facet *nearest = p->facets;
    for (const dg_facet *f = p->facets; f < p->facets + p->facet_count; f++)
        nearest = f->offset < nearest->offset ? f : nearest;
    return nearest;
}

/* Several facets may lie in the nearest plane. */
static void find_points(search *s, const dg_polytope *p)
{
    const double offset = nearest_facet(p)->offset;
    double least = INFINITY;
    for (const dg_facet *f = p->facets; f < p->facets + p->facet_count; f++) {
        if (f->offset > offset + TOUCHING)
            continue;
        corner c[3];
        for (int k = 0; k < 3; k++)
            c[k] = corner_along(s, dg_scale(p->directions[f->corners[k]], -1));
        const closest at = on_triangle(c, 0, 1, 2);
        if (dg_length(at.point) < least) {
            least = dg_length(at.point);
            blend(s, c, 3, &at);
        }
    }
}

static void expand(search *s)
{
    dg_polytope p;
    dg_vec direction = dg_scale(s->best.normal, -1);
    if (!dg_polytope_start(&p, extreme, s, TOUCHING, &direction)) {
        try_normal(s, direction);
        try_normal(s, dg_scale(direction, -1));
        return;
    }
    for (int i = 0; i < MAX_EXPANSION; i++) {
        const dg_facet *f = nearest_facet(&p);
        if (dg_length(f->normal) == 0)
            break;
        const corner c = try_normal(s, dg_scale(f->normal, -1));
        if (dg_dot(c.difference, f->normal) - f->offset < PRECISION ||
            !dg_polytope_grow(&p, c.difference, f->normal))
            break;
    }
    find_points(s, &p);
}

dg_separation dg_separate(dg_facing_fn *facing, const void *pair, dg_vec guess, double enough)
{
    search s = {facing, pair, {.normal = guess, .gap = -INFINITY}};
    if (!walk(&s, enough))
        expand(&s);
    return s.best;
}
