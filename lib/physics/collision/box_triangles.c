/* A box on triangles. Each triangle is clipped to the outline that the face which it looks at
 * sweeps in the step. The corners of what is left are where a corner of the box meets the triangle,
 * where their edges cross, and where a corner of the triangle meets the face. Depths are judged on
 * the box as it stands: what it has yet to reach is not inside it. */
#include "physics/collision/triangles.h"

/* An edge that the box overlaps by less than this is slid over, and not run into. In metres. */
#define GRAZE 0.02
/* A face looks down if its normal's z is below this. */
#define DOWNWARD (-0.8)

typedef struct box {
    dg_triangle_search search;
    const dg_ground_query *swept;
    dg_ground_query now; /* the box as the step begins */
    dg_axes axes;
    dg_deepest deepest;
} box;

/* The touches that a polygon makes on one face. */
typedef struct manifold {
    int count;
    double depth; /* the greatest */
    struct spot {
        dg_vec local, normal;
        double depth;
    } spots[DG_POLYGON_CORNERS];
} manifold;

/* How far a face moves outwards in the step. */
static double advance_of(const box *b, int axis, double side)
{
    return dg_max(side * b->now.travel[axis], 0);
}

/* How far the polygon has come in through one face. */
static double intrusion(const box *b, const dg_polygon *p, int axis, double side)
{
    double deepest = -INFINITY;
    for (int i = 0; i < p->count; i++)
        deepest = dg_max(deepest, b->now.extent[axis] - side * p->corners[i][axis]);
    return deepest;
}

static bool looks_down(const box *b, int axis, double side)
{
    return side * b->now.axes[axis][2] < DOWNWARD;
}

static manifold manifold_of(const box *b, const dg_polygon *p, int axis, const double *facing)
{
    const double *extent = b->now.extent;
    manifold m = {p->count, -INFINITY, {{DG_ZERO, DG_ZERO, 0}}};
    for (int i = 0; i < p->count; i++) {
        double on_face[3];
        for (int k = 0; k < 3; k++)
            on_face[k] = dg_clamp(p->corners[i][k], -extent[k], extent[k]);
        on_face[axis] = -copysign(extent[axis], facing[axis]);
        struct spot *spot = &m.spots[i];
        spot->local = dg_load(on_face);
        spot->normal = dg_felt_normal(&b->now, spot->local, dg_load(facing));
        spot->depth = dg_dot(dg_sub(dg_load(p->corners[i]), spot->local), spot->normal);
        m.depth = dg_max(m.depth, spot->depth);
    }
    return m;
}

/* Touches compete by how deep they would be at the end of the step. */
static void offer(box *b, const manifold *m)
{
    for (const struct spot *spot = m->spots; spot < m->spots + m->count; spot++) {
        const double depth = spot->depth + dg_max(-dg_dot(dg_load(b->now.travel), spot->normal), 0);
        const dg_vec point = dg_add_scaled(spot->local, spot->depth, spot->normal);
        if (depth >= -b->now.reach)
            dg_offer_touch(&b->deepest, spot->local,
                           dg_add(dg_load(b->now.center), dg_from_axes(&b->axes, point)),
                           dg_from_axes(&b->axes, spot->normal), depth);
    }
}

/* The side of a kerb that grazes the belly comes in by the belly, and not by the nose. `depth` is
 * how far it is in by `axis`, and `blow` how far it will be. */
static bool has_shorter_way_out(const box *b, const dg_polygon *p, int axis, double depth,
                                double blow)
{
    for (int k = 0; k < 6; k++) {
        const double side = k % 2 ? 1 : -1;
        if (k / 2 == axis)
            continue;
        const double in = intrusion(b, p, k / 2, side);
        const double overlap = in + (looks_down(b, k / 2, side) ? 0 : advance_of(b, k / 2, side));
        if ((depth > 0 && in < depth) || overlap < dg_min(blow, GRAZE))
            return true;
    }
    return false;
}

static dg_polygon within_outline(const box *b, const dg_polygon *triangle, int axis)
{
    dg_polygon p = *triangle;
    for (int k = 0; k < 6; k++) {
        const double side = k % 2 ? 1 : -1;
        if (k / 2 != axis)
            dg_cut_polygon(&p, k / 2, side, b->now.extent[k / 2] + advance_of(b, k / 2, side));
    }
    return p;
}

/* A sheet on edge has no top to be stood on, so a belly that is well over it rests on the sheet
 * itself. The sheet faces the box's `side` of `axis`. */
static void collide_belly(box *b, const dg_polygon *triangle, int axis, double side)
{
    for (int k = 0; k < 6; k++) {
        const double down = k % 2 ? 1 : -1;
        if (k / 2 == axis || !looks_down(b, k / 2, down))
            continue;
        const dg_polygon p = within_outline(b, triangle, k / 2);
        double facing[3] = {0};
        facing[k / 2] = -down;
        const manifold m = manifold_of(b, &p, k / 2, facing);
        if (intrusion(b, &p, axis, side) > dg_max(m.depth, 2 * GRAZE))
            offer(b, &m);
    }
}

static void collide_face(box *b, const dg_polygon *triangle, const double *facing)
{
    int axis = 0;
    for (int k = 1; k < 3; k++)
        axis = fabs(facing[k]) > fabs(facing[axis]) ? k : axis;
    const double side = facing[axis] > 0 ? -1 : 1;
    const dg_polygon p = within_outline(b, triangle, axis);
    const manifold m = manifold_of(b, &p, axis, facing);
    if (p.count && !has_shorter_way_out(b, &p, axis, m.depth, m.depth + advance_of(b, axis, side)))
        offer(b, &m);
    else
        collide_belly(b, triangle, axis, side);
}

static void collide_triangle(box *b, const dg_vec corners[3])
{
    const dg_vec travel = dg_load(b->now.travel);
    dg_polygon p = {.count = 3};
    for (int i = 0; i < 3; i++)
        dg_store(p.corners[i], dg_add_scaled(dg_into_axes(&b->axes, corners[i]), 0.5, travel));
    const dg_vec normal = dg_normalized(dg_triangle_normal(corners));
    const dg_vec own = dg_into_axes(&b->axes, normal);
    const double distance = dg_dot(dg_load(p.corners[0]), own);
    const dg_vec towards = dg_scale(own, distance > 0 ? -1 : 1); /* the box's centre */
    const double gap = fabs(distance) - dg_box_span(&b->now, normal);
    if (dg_length(normal) == 0 || gap + dg_min(dg_dot(travel, towards), 0) > b->now.reach)
        return;
    double facing[3];
    dg_store(facing, towards);
    collide_face(b, &p, facing);
}

/* The triangles that no face of the swept box keeps out of reach, as bits. */
static DG_WIDE unsigned within_reach(const dg_ground_query *swept, const dg_triangle4 *triangles)
{
    DG_ASSERT(triangles->count >= 1 && triangles->count <= 4);
    dg_mask is_near = ~(dg_mask){0};
    for (int k = 0; k < 3; k++) {
        const dg_vec4 axis = dg_splat_vec(dg_load(swept->axes[k])), *corners = triangles->corners;
        const dg_quad a = dg_dot4(corners[0], axis), b = dg_dot4(corners[1], axis);
        const dg_quad c = dg_dot4(corners[2], axis);
        const double limit = swept->extent[k] + swept->reach;
        is_near &= (dg_min4(a, dg_min4(b, c)) <= limit) & (dg_max4(a, dg_max4(b, c)) >= -limit);
    }
    return dg_bits(is_near) % (1U << triangles->count);
}

static void visit(dg_triangle_search *search, const dg_triangle4 *triangles)
{
    box *b = (box *)search;
    DG_EACH_LANE (lane, within_reach(b->swept, triangles)) {
        dg_vec corners[3];
        dg_triangle_in_lane(triangles, lane, corners);
        collide_triangle(b, corners);
    }
}

void dg_collide_box_triangles(dg_triangle_source source, dg_ground_query *query)
{
    const int upright = dg_upright_axis(query);
    const dg_vec up = dg_scale(dg_load(query->axes[upright]), copysign(1, query->axes[upright][2]));
    const dg_vec region = dg_probe_region(query);
    box b;
    b.search = (dg_triangle_search){.center = dg_load(query->center),
                                    .extent = region,
                                    .half_space = {up, -query->extent[upright] - query->reach},
                                    .column = {region.x, region.y},
                                    .visit = visit};
    b.swept = query;
    b.now = *query;
    b.axes = dg_probe_axes(query);
    memset(b.deepest.counts, 0, sizeof b.deepest.counts);
    dg_store(b.now.center, dg_probe_start(query));
    for (int k = 0; k < 3; k++)
        b.now.extent[k] -= fabs(query->travel[k]) / 2;
    source.search(source.triangles, &b.search);
    const struct dg_candidate *chosen[DG_BOX_TOUCHES];
    for (int i = 0, count = dg_choose_touches(&b.deepest, chosen); i < count; i++)
        dg_add_touch(query, chosen[i]->point, chosen[i]->normal, chosen[i]->depth);
}
