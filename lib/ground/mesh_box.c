/* A box on triangles. Each triangle is clipped to the outline of the face that it looks at. The
 * corners of what is left are where a corner of the box meets the triangle, where their edges
 * cross, and where a corner of the triangle meets the face. */
#include "ground/mesh.h"

#define MAX_CORNERS 8 /* three, and one more for each of four cuts, and one to spare */

typedef struct polygon {
    int count;
    double corners[MAX_CORNERS][3]; /* in the box's axes */
} polygon;

typedef struct box {
    dg_search search;
    const dg_ground_query *query;
    dg_axes axes;
    dg_deepest deepest;
} box;

/* Keeps the part where side * coordinate <= limit. */
static void cut(polygon *p, int axis, double side, double limit)
{
    polygon kept = {0};
    for (int i = 0; i < p->count && kept.count < MAX_CORNERS; i++) {
        const double *a = p->corners[i], *b = p->corners[(i + 1) % p->count];
        const double from = side * a[axis] - limit, to = side * b[axis] - limit;
        if (from <= 0)
            memcpy(kept.corners[kept.count++], a, sizeof *p->corners);
        if (from * to >= 0 || kept.count == MAX_CORNERS)
            continue;
        for (int k = 0; k < 3; k++)
            kept.corners[kept.count][k] = dg_lerp(a[k], b[k], from / (from - to));
        kept.corners[kept.count++][axis] = side * limit;
    }
    *p = kept;
}

/* How far the polygon has come in through one face. */
static double intrusion(const polygon *p, int axis, double side, const double *extent)
{
    double deepest = -INFINITY;
    for (int i = 0; i < p->count; i++)
        deepest = dg_max(deepest, extent[axis] - side * p->corners[i][axis]);
    return deepest;
}

/* The side of a kerb that grazes the belly has come in by the belly, and not by the nose. */
static bool has_shorter_way_out(const polygon *p, int axis, double side, const double *extent)
{
    const double depth = intrusion(p, axis, side, extent);
    for (int k = 0; k < 3; k++)
        if (k != axis && dg_min(intrusion(p, k, 1, extent), intrusion(p, k, -1, extent)) < depth)
            return true;
    return false;
}

static void offer(box *b, const double *corner, int axis, const double *facing)
{
    double on_face[] = {corner[0], corner[1], corner[2]};
    on_face[axis] = -copysign(b->query->extent[axis], facing[axis]);
    const dg_vec local = dg_load(on_face),
                 normal = dg_felt_normal(b->query, local, dg_load(facing));
    const double depth = dg_dot(dg_sub(dg_load(corner), local), normal);
    const dg_vec point = dg_from_axes(&b->axes, dg_add_scaled(local, depth, normal));
    if (depth >= -b->query->reach)
        dg_offer_touch(&b->deepest, local, dg_add(b->search.center, point),
                       dg_from_axes(&b->axes, normal), depth);
}

static void meet_face(box *b, polygon *p, const double *facing)
{
    const double *extent = b->query->extent;
    int axis = 0;
    for (int k = 1; k < 3; k++)
        axis = fabs(facing[k]) > fabs(facing[axis]) ? k : axis;
    for (int k = 0; k < 6; k++)
        if (k / 2 != axis)
            cut(p, k / 2, k % 2 ? 1 : -1, extent[k / 2]);
    if (has_shorter_way_out(p, axis, facing[axis] > 0 ? -1 : 1, extent))
        return;
    for (int i = 0; i < p->count; i++)
        offer(b, p->corners[i], axis, facing);
}

static void visit(dg_search *search, const dg_vec corners[3])
{
    box *b = (box *)search;
    const dg_ground_query *query = b->query;
    polygon p = {.count = 3};
    for (int i = 0; i < 3; i++)
        dg_store(p.corners[i], dg_into_axes(&b->axes, corners[i]));
    for (int k = 0; k < 6; k++)
        if (intrusion(&p, k / 2, k % 2 ? 1 : -1, query->extent) < -query->reach)
            return;
    const dg_vec normal = dg_normalized(dg_triangle_normal(corners));
    const double distance = dg_dot(corners[0], normal);
    if (dg_length(normal) == 0 || fabs(distance) - dg_box_span(query, normal) > query->reach)
        return;
    double facing[3]; /* towards the box's centre */
    dg_store(facing, dg_into_axes(&b->axes, dg_scale(normal, distance > 0 ? -1 : 1)));
    meet_face(b, &p, facing);
}

void dg_mesh_meet_box(const dg_relief *relief, dg_ground_query *query)
{
    const dg_vec extent = {dg_box_span(query, (dg_vec){1, 0, 0}) + query->reach,
                           dg_box_span(query, (dg_vec){0, 1, 0}) + query->reach,
                           dg_box_span(query, DG_UP) + query->reach};
    box b = {.search = {dg_load(query->center), extent, NULL, visit},
             .query = query,
             .axes = dg_probe_axes(query)};
    dg_hierarchy_search(dg_tree_of(relief), &b.search);
    for (int i = 0; i < DG_BOX_TOUCHES; i++) {
        const struct dg_candidate *best = &b.deepest.in[i];
        if (best->found)
            dg_add_touch(query, best->point, best->normal, best->depth);
    }
}
