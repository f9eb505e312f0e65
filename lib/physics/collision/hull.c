/* A polytope grows until no point is outside it. Its facets that lie in one plane are one face. */
#include "physics/collision/hull.h"

#include <string.h>

/* A point this near to a plane or a line is on it, as a share of the hull's size. Files round. */
#define TOLERANCE 2e-6

typedef struct cloud {
    const dg_vec *points;
    size_t count;
    dg_vec middle;
} cloud;

/* Of points that are equally far, a corner: the direction is skewed by less than rounding shows. */
static dg_vec extreme(const void *set, dg_vec direction)
{
    const cloud *c = set;
    const dg_vec skewed = dg_add(direction, (dg_vec){3.1e-10, 5.3e-10, 7.9e-10});
    dg_vec best = DG_ZERO;
    double furthest = -INFINITY;
    for (size_t i = 0; i < c->count; i++) {
        const dg_vec point = dg_sub(c->points[i], c->middle);
        if (dg_dot(point, skewed) > furthest)
            furthest = dg_dot(best = point, skewed);
    }
    return best;
}

static void find_bounds(dg_hull *hull, const dg_vec *points, size_t count)
{
    dg_vec low = points[0], high = low;
    for (const dg_vec *p = points; p < points + count; p++) {
        low = (dg_vec){dg_min(low.x, p->x), dg_min(low.y, p->y), dg_min(low.z, p->z)};
        high = (dg_vec){dg_max(high.x, p->x), dg_max(high.y, p->y), dg_max(high.z, p->z)};
    }
    hull->middle = dg_scale(dg_add(low, high), 0.5);
    hull->half = dg_scale(dg_sub(high, low), 0.5);
}

static bool wrap(dg_polytope *p, const cloud *c, double tolerance)
{
    for (int i = 0; i < p->facet_count; i++) {
        dg_facet *facet = &p->facets[i];
        if (facet->is_final)
            continue;
        const dg_vec point = extreme(c, facet->normal);
        facet->is_final = dg_dot(point, facet->normal) - facet->offset <= tolerance;
        if (facet->is_final)
            continue;
        if (!dg_polytope_grow(p, point, facet->normal))
            return false;
        i = -1;
    }
    return true;
}

static double area_of(const dg_polytope *p, const dg_facet *f)
{
    const dg_vec a = p->vertices[f->corners[0]];
    return dg_length(dg_cross(dg_sub(p->vertices[f->corners[1]], a),
                              dg_sub(p->vertices[f->corners[2]], a))) /
           2;
}

static bool lies_in(const dg_polytope *p, const dg_facet *f, const dg_facet *plane,
                    double tolerance)
{
    for (int k = 0; k < 3; k++)
        if (plane->offset - dg_dot(p->vertices[f->corners[k]], plane->normal) > 2 * tolerance)
            return false;
    return dg_dot(f->normal, plane->normal) > 0;
}

/* Appends the face of the facets that are left in a plane. Its corners are put in order of their
 * angle about the middle of the facet that gives that plane. */
static void add_face(dg_hull *hull, dg_polytope *p, const dg_facet *plane, double tolerance)
{
    struct dg_hull_face *face = &hull->faces[hull->face_count++];
    *face = (struct dg_hull_face){plane->normal,
                                  face > hull->faces ? face[-1].first + face[-1].count : 0, 0};
    const dg_vec u = dg_perpendicular(plane->normal), v = dg_cross(plane->normal, u);
    dg_vec middle = DG_ZERO;
    for (int k = 0; k < 3; k++)
        middle = dg_add_scaled(middle, 1.0 / 3, p->vertices[plane->corners[k]]);
    uint8_t *corners = hull->corners + face->first;
    double angles[DG_MAX_VERTICES];
    for (dg_facet *f = p->facets; f < p->facets + p->facet_count; f++) {
        if (!f->is_final || (f != plane && !lies_in(p, f, plane, tolerance)))
            continue;
        f->is_final = false;
        for (const uint8_t *corner = f->corners; corner < f->corners + 3; corner++) {
            if (memchr(corners, *corner, (size_t)face->count))
                continue;
            const dg_vec arm = dg_sub(p->vertices[*corner], middle);
            const double angle = atan2(dg_dot(arm, v), dg_dot(arm, u));
            int at = face->count++;
            for (; at > 0 && angles[at - 1] > angle; at--) {
                angles[at] = angles[at - 1];
                corners[at] = corners[at - 1];
            }
            angles[at] = angle;
            corners[at] = *corner;
        }
    }
}

/* The largest facets go first, since their planes are the surest. */
static void find_faces(dg_hull *hull, dg_polytope *p, double tolerance)
{
    for (;;) {
        const dg_facet *largest = NULL;
        for (const dg_facet *f = p->facets; f < p->facets + p->facet_count; f++)
            if (f->is_final && (!largest || area_of(p, f) > area_of(p, largest)))
                largest = f;
        if (!largest)
            return;
        add_face(hull, p, largest, tolerance);
    }
}

/* A tetrahedron from the origin to a, b and c has the mean x y of
 * (sum of x y + sum of x * sum of y) / 20, over those three. */
static void weigh(dg_hull *hull, const dg_polytope *p)
{
    double volume = 0;
    dg_vec first = DG_ZERO, squares = DG_ZERO, mixed = DG_ZERO;
    for (const dg_facet *f = p->facets; f < p->facets + p->facet_count; f++) {
        const double own = area_of(p, f) * f->offset / 3;
        dg_vec v[4] = {p->vertices[f->corners[0]], p->vertices[f->corners[1]],
                       p->vertices[f->corners[2]]};
        v[3] = dg_add(v[0], dg_add(v[1], v[2]));
        volume += own;
        first = dg_add_scaled(first, own / 4, v[3]);
        for (const dg_vec *r = v; r < v + 4; r++) {
            squares =
                dg_add_scaled(squares, own / 20, (dg_vec){r->x * r->x, r->y * r->y, r->z * r->z});
            mixed = dg_add_scaled(mixed, own / 20, (dg_vec){r->x * r->y, r->x * r->z, r->y * r->z});
        }
    }
    const dg_vec c = hull->centroid = dg_scale(first, 1 / volume);
    const dg_vec s =
        dg_sub(dg_scale(squares, 1 / volume), (dg_vec){c.x * c.x, c.y * c.y, c.z * c.z});
    hull->moments = (dg_vec){s.y + s.z, s.z + s.x, s.x + s.y};
    hull->products = dg_add_scaled((dg_vec){c.x * c.y, c.x * c.z, c.y * c.z}, -1 / volume, mixed);
}

static dg_hull_fault build(dg_hull *hull, const dg_vec *points, size_t count)
{
    if (!count || count > DG_MAX_HULL_POINTS)
        return count ? DG_CROWDED_HULL : DG_EMPTY_HULL;
    find_bounds(hull, points, count);
    const cloud c = {points, count, hull->middle};
    const double size = 2 * dg_length(hull->half);
    dg_polytope p;
    if (!dg_polytope_start(&p, extreme, &c, DG_LEAST_THICKNESS * size, &(dg_vec){0, 0, 1}))
        return DG_FLAT_HULL;
    if (!wrap(&p, &c, TOLERANCE * size))
        return DG_INTRICATE_HULL;
    hull->vertex_count = p.vertex_count;
    memcpy(hull->vertices, p.vertices, (size_t)p.vertex_count * sizeof *p.vertices);
    hull->triangle_count = p.facet_count;
    for (int i = 0; i < 3 * p.facet_count; i++)
        hull->triangles[i / 3][i % 3] = p.facets[i / 3].corners[i % 3];
    weigh(hull, &p);
    find_faces(hull, &p, TOLERANCE * size);
    return DG_SOUND_HULL;
}

void dg_hull_build(dg_hull *hull, const dg_vec *points, size_t count)
{
    memset(hull, 0, sizeof *hull);
    hull->fault = build(hull, points, count);
}
