/* A wheel on triangles. Space is squeezed until the wheel is a unit sphere, which touches the
 * ground at the point closest to its centre. */
#include "ground/mesh.h"

/* A second touch is tested from this share of the way back to the hub. */
#define STANDOFF 0.02

typedef struct closest {
    dg_search search;
    dg_axes squeeze;  /* the wheel's axes, each over its extent */
    dg_vec unit_size; /* the region that holds the wheel */
    double squared;   /* of the least distance so far */
    bool found;
    dg_vec point; /* squeezed, from the search's centre */
    dg_vec face;  /* the normal of its triangle, in the world */
    const dg_ground_query *query;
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

static void visit(dg_search *search, const dg_vec corners[3])
{
    closest *c = (closest *)search;
    dg_vec squeezed[3];
    for (int k = 0; k < 3; k++)
        squeezed[k] = dg_into_axes(&c->squeeze, corners[k]);
    const dg_vec point = closest_on_triangle(squeezed);
    const double squared = dg_dot(point, point);
    if (!(squared < c->squared) ||
        (search->above && dg_height_above(search->above, in_world(c, point)) < DG_LEAST_LEDGE))
        return;
    c->found = true;
    c->point = point;
    c->squared = squared;
    c->face = dg_triangle_normal(corners);
    search->extent = dg_scale(c->unit_size, sqrt(squared));
}

/* Looks around `center`, as far as `distance` times the wheel's size. */
static bool find(closest *c, const dg_hierarchy *tree, dg_vec center, double distance,
                 const dg_touch *above)
{
    c->search = (dg_search){center, dg_scale(c->unit_size, distance), above, visit};
    c->squared = distance * distance;
    c->found = false;
    dg_hierarchy_search(tree, &c->search);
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
static bool is_summit(const closest *c, const dg_hierarchy *tree)
{
    closest nearby = *c;
    const dg_vec from = in_world(c, dg_scale(c->point, 1 - STANDOFF));
    return !find(&nearby, tree, from, STANDOFF * sqrt(c->squared) * (1 - 1e-5), NULL);
}

static closest prepare(const dg_ground_query *query)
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
                     .query = query};
}

void dg_mesh_meet_wheel(const dg_relief *relief, dg_ground_query *query)
{
    const dg_hierarchy *tree = dg_tree_of(relief);
    const dg_vec hub = dg_load(query->center);
    const double distance = 1 + query->reach / query->extent[0];
    closest c = prepare(query);
    if (!find(&c, tree, hub, distance, NULL))
        return;
    add_touch(&c, query);
    if (find(&c, tree, hub, distance, query->touches) && is_summit(&c, tree))
        add_touch(&c, query);
}
