/* A wheel on triangles. Space is squeezed until the wheel is a unit sphere, which touches the
 * ground at the point closest to its centre. */
#include "physics/ground/mesh.h"

/* A second touch is tested from this share of the way back to the hub. */
#define STANDOFF 0.02
/* Ground that stands this many radii above the first touch is a wall or a high kerb. */
#define HIGH_LEDGE 0.25

typedef struct closest {
    dg_search search;
    dg_axes squeeze;  /* the wheel's axes, each over its extent */
    dg_vec unit_size; /* the region that holds the wheel */
    double squared;   /* of the least distance so far */
    bool found;
    dg_vec point; /* squeezed, from the search's centre */
    dg_vec face;  /* the normal of its triangle, in the world */
    const dg_ground_query *query;
    dg_facets facets;
} closest;

static dg_vec closest_on_edge(dg_vec a, dg_vec b)
{
    const dg_vec edge = dg_sub(b, a);
    return dg_add_scaled(a, dg_clamp(-dg_dot(a, edge) / dg_dot(edge, edge), 0, 1), edge);
}

/* To the origin: its foot, or else a point of an edge that the foot is outside of. */
static dg_vec closest_on_triangle(const dg_vec corners[3])
{
    const dg_vec normal = dg_triangle_normal(corners);
    dg_vec best = dg_scale(normal, dg_dot(corners[0], normal) / dg_dot(normal, normal));
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        const dg_vec a = corners[i], b = corners[(i + 1) % 3];
        if (dg_dot(dg_cross(a, dg_sub(b, a)), normal) >= 0)
            continue;
        const dg_vec point = closest_on_edge(a, b);
        if (dg_dot(point, point) < least) {
            least = dg_dot(point, point);
            best = point;
        }
    }
    return best;
}

static dg_vec in_world(const closest *c, dg_vec squeezed)
{
    const double *extent = c->query->extent;
    const dg_axes axes = dg_probe_axes(c->query);
    const dg_vec local = {squeezed.x * extent[0], squeezed.y * extent[1], squeezed.z * extent[2]};
    return dg_add(c->search.center, dg_from_axes(&axes, local));
}

/* What is `distance` times the wheel's size away, but no further from it than the reach. */
static dg_vec region_of(const closest *c, double distance)
{
    const dg_vec size = c->unit_size, scaled = dg_scale(size, distance);
    const double reach = c->query->reach;
    return (dg_vec){dg_min(scaled.x, size.x + reach), dg_min(scaled.y, size.y + reach),
                    dg_min(scaled.z, size.z + reach)};
}

static bool is_wanted(const closest *c, dg_vec point, double squared)
{
    const dg_vec at = in_world(c, point);
    const double gap = dg_length(dg_sub(at, c->search.center)) * (1 - 1 / sqrt(squared));
    return !(gap > c->query->reach) &&
           (!c->search.above || dg_height_above(c->search.above, at) >= DG_LEAST_LEDGE);
}

static void visit(dg_search *search, const dg_vec corners[3])
{
    closest *c = (closest *)search;
    dg_vec squeezed[3];
    for (int k = 0; k < 3; k++)
        squeezed[k] = dg_into_axes(&c->squeeze, corners[k]);
    const dg_vec point = closest_on_triangle(squeezed);
    const double squared = dg_dot(point, point);
    if (!(squared < c->squared) || !is_wanted(c, point, squared))
        return;
    c->found = true;
    c->point = point;
    c->squared = squared;
    c->face = dg_triangle_normal(corners);
    search->extent = region_of(c, sqrt(squared));
}

/* Looks around `center`, as far as `distance` times the wheel's size. */
static bool find(closest *c, dg_vec center, double distance, const dg_touch *above)
{
    c->search = (dg_search){center, region_of(c, distance), above, visit};
    c->squared = distance * distance;
    c->found = false;
    c->facets.search(c->facets.source, &c->search);
    return c->found;
}

/* With the hub right on the ground, the way out is the face's upper side. */
static void add_touch(const closest *c, dg_ground_query *query)
{
    const dg_vec normal = c->squared > 1e-18 ? dg_scale(dg_from_axes(&c->squeeze, c->point), -1)
                                             : dg_scale(c->face, c->face.z < 0 ? -1 : 1);
    dg_add_touch(query, in_world(c, c->point), dg_normalized(normal), 0);
}

/* Ground that merely leads down to the first touch is no second one. From just above a true one,
 * nothing else is closer. */
static bool is_summit(const closest *c)
{
    closest nearby = *c;
    const dg_vec from = in_world(c, dg_scale(c->point, 1 - STANDOFF));
    return !find(&nearby, from, STANDOFF * sqrt(c->squared) * (1 - 1e-5), NULL);
}

static closest prepare(dg_facets facets, const dg_ground_query *query)
{
    const dg_axes axes = dg_probe_axes(query);
    const double *extent = query->extent;
    double size[3];
    for (int k = 0; k < 3; k++)
        size[k] = dg_length((dg_vec){extent[0] * query->axes[0][k], extent[1] * query->axes[1][k],
                                     extent[2] * query->axes[2][k]});
    return (closest){.squeeze = {dg_scale(axes.x, 1 / extent[0]), dg_scale(axes.y, 1 / extent[1]),
                                 dg_scale(axes.z, 1 / extent[2])},
                     .unit_size = dg_load(size),
                     .query = query,
                     .facets = facets};
}

/* The rise of a hollow may be nearer than a wall beyond it, which must not go unseen. */
static bool find_second(closest *c, double distance, dg_touch first)
{
    const dg_vec hub = dg_load(c->query->center);
    if (!find(c, hub, distance, &first))
        return false;
    if (is_summit(c))
        return true;
    dg_store(first.point, dg_add_scaled(dg_load(first.point), HIGH_LEDGE * c->query->extent[0],
                                        dg_load(first.normal)));
    return find(c, hub, distance, &first) && is_summit(c);
}

/* A wheel is usually in the ground, and then the first search need look no further. */
void dg_facets_meet_wheel(dg_facets facets, dg_ground_query *query)
{
    const double distance = 1 + query->reach / query->extent[1];
    closest c = prepare(facets, query);
    const dg_vec hub = dg_load(query->center);
    if (!find(&c, hub, 1, NULL) && !find(&c, hub, distance, NULL))
        return;
    add_touch(&c, query);
    if (find_second(&c, distance, *query->touches))
        add_touch(&c, query);
}
