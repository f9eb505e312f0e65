#include "physics/collision/polytope.h"

/* A point this near to a facet's plane is in it, for each metre from the origin. */
#define ROUNDING 1e-13

typedef struct horizon {
    int count;
    struct edge {
        uint8_t from, to;
    } edges[3 * DG_MAX_FACETS];
} horizon;

static dg_facet facet_of(const dg_polytope *p, int a, int b, int c)
{
    const dg_vec *v = p->vertices;
    const dg_vec normal = dg_normalized(dg_cross(dg_sub(v[b], v[a]), dg_sub(v[c], v[a])));
    return (dg_facet){normal, dg_dot(normal, v[a]), {(uint8_t)a, (uint8_t)b, (uint8_t)c}, false};
}

bool dg_polytope_start(dg_polytope *p, dg_extreme_fn *extreme, const void *set, double thinnest,
                       dg_vec *direction)
{
    dg_vec *v = p->vertices;
    v[0] = extreme(set, p->directions[0] = *direction);
    for (int i = 1; i < 4; i++) {
        if (i > 1)
            *direction =
                i == 2 ? dg_perpendicular(dg_sub(v[1], v[0])) : facet_of(p, 0, 1, 2).normal;
        const dg_vec back = dg_scale(*direction, -1);
        const dg_vec high = extreme(set, *direction), low = extreme(set, back);
        if (!(dg_dot(dg_sub(high, low), *direction) > thinnest))
            return false;
        const bool is_higher =
            dg_dot(dg_sub(high, v[0]), *direction) > dg_dot(dg_sub(low, v[0]), back);
        v[i] = is_higher ? high : low;
        p->directions[i] = is_higher ? *direction : back;
    }
    const int b = dg_dot(p->directions[3], *direction) > 0 ? 2 : 1, c = 3 - b;
    p->facets[0] = facet_of(p, 0, b, c);
    p->facets[1] = facet_of(p, b, 0, 3);
    p->facets[2] = facet_of(p, c, b, 3);
    p->facets[3] = facet_of(p, 0, c, 3);
    p->vertex_count = p->facet_count = 4;
    return true;
}

static bool sees(const dg_facet *facet, dg_vec point, double rounding)
{
    return dg_dot(facet->normal, point) - facet->offset > rounding;
}

/* An edge between two facets that are both seen is no part of it. */
static void add_edge(horizon *h, uint8_t from, uint8_t to)
{
    for (int i = 0; i < h->count; i++)
        if (h->edges[i].from == to && h->edges[i].to == from) {
            h->edges[i] = h->edges[--h->count];
            return;
        }
    h->edges[h->count++] = (struct edge){from, to};
}

/* Whether it is one loop, which passes no vertex twice. */
static bool is_loop(const horizon *h)
{
    uint8_t next[DG_MAX_VERTICES] = {0};
    if (h->count < 3)
        return false;
    for (int i = 0; i < h->count; i++)
        next[h->edges[i].from] = h->edges[i].to;
    int length = 1;
    for (uint8_t at = h->edges[0].to; at != h->edges[0].from && length <= h->count; at = next[at])
        length++;
    return length == h->count;
}

bool dg_polytope_grow(dg_polytope *p, dg_vec point, dg_vec direction)
{
    const double rounding = ROUNDING * dg_length(point);
    horizon h;
    h.count = 0;
    for (const dg_facet *f = p->facets; f < p->facets + p->facet_count; f++)
        for (int k = 0; k < 3 && sees(f, point, rounding); k++)
            add_edge(&h, f->corners[k], f->corners[(k + 1) % 3]);
    if (p->vertex_count == DG_MAX_VERTICES || !is_loop(&h))
        return false;
    int count = 0;
    for (int i = 0; i < p->facet_count; i++)
        if (!sees(&p->facets[i], point, rounding))
            p->facets[count++] = p->facets[i];
    p->vertices[p->vertex_count] = point;
    p->directions[p->vertex_count] = direction;
    for (int i = 0; i < h.count; i++)
        p->facets[count++] = facet_of(p, h.edges[i].from, h.edges[i].to, p->vertex_count);
    p->facet_count = count;
    p->vertex_count++;
    return true;
}
