/* Splits polygons into triangles by clipping ears, in the plane of the two axes they span most. */
#include <float.h>

#include "formats/terrain/internal.h"

/* Of a ring that runs anticlockwise in (u, v). */
typedef struct dg_corner {
    double u, v;
    uint32_t vertex;
    struct dg_corner *previous, *next;
} corner;

/* A triangle has no area if it is no higher than the rounding of its coordinates. */
static void add_triangle(dg_triangles *mesh, uint32_t a, uint32_t b, uint32_t c)
{
    const dg_vec at = mesh->vertices[a];
    const dg_vec ab = dg_sub(mesh->vertices[b], at), ac = dg_sub(mesh->vertices[c], at);
    const double side = sqrt(dg_max(dg_dot(ab, ab), dg_dot(ac, ac)));
    if (dg_length(dg_cross(ab, ac)) <= side * 4 * DBL_EPSILON * (dg_length(at) + side))
        return;
    uint32_t *corners = mesh->corners[mesh->count++];
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

/* Twice the area, along the normal. */
static dg_vec area_of(const dg_vec *points, const uint32_t *vertices, size_t count)
{
    const dg_vec first = points[vertices[0]];
    dg_vec area = DG_ZERO;
    for (size_t i = 2; i < count; i++)
        area = dg_add(area, dg_cross(dg_sub(points[vertices[i - 1]], first),
                                     dg_sub(points[vertices[i]], first)));
    return area;
}

static corner flattened(dg_vec p, dg_vec normal)
{
    if (fabs(normal.z) >= dg_max(fabs(normal.x), fabs(normal.y)))
        return (corner){.u = p.x, .v = normal.z < 0 ? -p.y : p.y};
    if (fabs(normal.x) >= fabs(normal.y))
        return (corner){.u = p.y, .v = normal.x < 0 ? -p.z : p.z};
    return (corner){.u = p.z, .v = normal.y < 0 ? -p.x : p.x};
}

static void make_ring(dg_splitter *s, const uint32_t *vertices, size_t count)
{
    if (count > s->capacity) {
        s->capacity = count > 2 * s->capacity ? count : 2 * s->capacity;
        s->ring = DG_NEW(s->scratch, corner, s->capacity);
    }
    const dg_vec *points = s->mesh->vertices, normal = area_of(points, vertices, count);
    for (size_t i = 0; i < count; i++) {
        corner *c = &s->ring[i];
        *c = flattened(points[vertices[i]], normal);
        c->vertex = vertices[i];
        c->previous = &s->ring[i ? i - 1 : count - 1];
        c->next = &s->ring[i + 1 < count ? i + 1 : 0];
    }
}

/* Positive if c is to the left of the line from a to b. */
static double side_of(const corner *a, const corner *b, const corner *c)
{
    return (b->u - a->u) * (c->v - a->v) - (b->v - a->v) * (c->u - a->u);
}

static double turn_at(const corner *c)
{
    return side_of(c->previous, c, c->next);
}

static bool coincide(const corner *a, const corner *b)
{
    return a->u == b->u && a->v == b->v;
}

/* A corner that comes twice, as at a bridge to a hole, does not stand in its own way. */
static bool is_ear(const corner *b)
{
    const corner *a = b->previous, *c = b->next;
    if (turn_at(b) <= 0)
        return false;
    for (const corner *p = c->next; p != a; p = p->next)
        if (side_of(c, a, p) >= 0 && side_of(a, b, p) >= 0 && side_of(b, c, p) >= 0 &&
            !coincide(p, a) && !coincide(p, b) && !coincide(p, c))
            return false;
    return true;
}

/* Where the outline stands still or doubles back, the corner holds no area. */
static bool is_spike(const corner *b)
{
    const corner *a = b->previous, *c = b->next;
    return turn_at(b) == 0 && (b->u - a->u) * (c->u - b->u) + (b->v - a->v) * (c->v - b->v) <= 0;
}

/* The first corner from `start` that passes, or NULL. */
static corner *find(corner *start, bool (*passes)(const corner *))
{
    corner *c = start;
    while (!passes(c))
        if ((c = c->next) == start)
            return NULL;
    return c;
}

static bool is_reflex(const corner *c)
{
    return turn_at(c) < 0 || is_spike(c);
}

static bool is_not_convex(const corner *c)
{
    return turn_at(c) <= 0;
}

static void add_fan(dg_triangles *mesh, const corner *hub)
{
    for (const corner *c = hub->next; c->next != hub; c = c->next)
        add_triangle(mesh, hub->vertex, c->vertex, c->next->vertex);
}

/* Only an outline that crosses itself runs out of ears. The rest of it becomes a fan. */
static void clip_ears(dg_triangles *mesh, corner *start, size_t count)
{
    for (; count > 3; count--) {
        corner *tip = find(start, is_spike);
        if (!tip && !(tip = find(start, is_ear)))
            break;
        add_triangle(mesh, tip->previous->vertex, tip->vertex, tip->next->vertex);
        tip->previous->next = tip->next;
        tip->next->previous = tip->previous;
        start = tip->next->next;
    }
    add_fan(mesh, start);
}

bool dg_polygon_split(dg_splitter *splitter, const uint32_t *vertices, size_t count)
{
    DG_ASSERT(count >= 3);
    if (count == 3) {
        add_triangle(splitter->mesh, vertices[0], vertices[1], vertices[2]);
        return true;
    }
    make_ring(splitter, vertices, count);
    /* A fan would pass under a corner that is in line with its neighbours but above them. */
    if (count <= DG_MAX_CONCAVE_CORNERS && find(splitter->ring, is_not_convex))
        clip_ears(splitter->mesh, splitter->ring, count);
    else if (!find(splitter->ring, is_reflex))
        add_fan(splitter->mesh, splitter->ring);
    else
        return false;
    return true;
}
