/* A box on a heightfield. Each face that looks down is sampled on a coarse lattice, and if the
 * ground comes near it, on a fine one. Another shape is clear if the box that holds it is. */
#include "physics/collision/heightfield.h"

/* Spacings, in metres. The coarse one follows the ground's detail between these limits. */
#define LEAST_COARSE 0.5
#define MOST_COARSE 2.0
#define FINE 0.15
#define MAX_CELLS 32
#define MAX_DIVISIONS 2
/* A face looks down if its normal's z is below this. */
#define DOWNWARD (-0.3)
/* On ground up to 60 degrees steep, a vertical gap is at most this many times the true one. */
#define SLANT 2.0

typedef struct lattice {
    dg_vec first, step[2]; /* in the box's axes */
    int cells[2];
    double gaps[MAX_CELLS + 1][MAX_CELLS + 1]; /* straight down to the ground */
} lattice;

typedef struct box {
    dg_sampler sampler;
    const dg_ground_query *query;
    dg_axes axes;
    dg_deepest deepest;
} box;

static dg_vec unit(int axis)
{
    return (dg_vec){axis == 0, axis == 1, axis == 2};
}

static dg_vec in_world(const box *b, dg_vec local)
{
    return dg_add(dg_load(b->query->center), dg_from_axes(&b->axes, local));
}

static void measure(box *b, int axis, double side, double spacing, lattice *l)
{
    const double *extent = b->query->extent;
    l->first = dg_scale(unit(axis), side * extent[axis]);
    for (int k = 0; k < 2; k++) {
        const int along = (axis + 1 + k) % 3;
        l->cells[k] = (int)dg_clamp(2 * extent[along] / spacing + 1, 2, MAX_CELLS);
        l->first = dg_add_scaled(l->first, -extent[along], unit(along));
        l->step[k] = dg_scale(unit(along), 2 * extent[along] / l->cells[k]);
    }
    DG_ASSERT(l->cells[0] <= MAX_CELLS && l->cells[1] <= MAX_CELLS);
    const dg_vec first = in_world(b, l->first);
    const dg_vec u = dg_from_axes(&b->axes, l->step[0]), v = dg_from_axes(&b->axes, l->step[1]);
    for (int i = 0; i <= l->cells[0]; i++)
        for (int j = 0; j <= l->cells[1]; j++) {
            const dg_vec point = dg_add_scaled(dg_add_scaled(first, i, u), j, v);
            l->gaps[i][j] = point.z - dg_sample_height(&b->sampler, point.x, point.y);
        }
}

/* Between samples, the ground rises by less than half their second difference. */
static double least_gap(const lattice *l)
{
    double least = INFINITY;
    for (int i = 0; i <= l->cells[0]; i++)
        for (int j = 0; j <= l->cells[1]; j++) {
            const double gap = l->gaps[i][j];
            const double bend_u =
                i > 0 && i < l->cells[0] ? l->gaps[i - 1][j] - 2 * gap + l->gaps[i + 1][j] : 0;
            const double bend_v =
                j > 0 && j < l->cells[1] ? l->gaps[i][j - 1] - 2 * gap + l->gaps[i][j + 1] : 0;
            least = dg_min(least, gap - (fabs(bend_u) + fabs(bend_v)) / 2);
        }
    return least;
}

static void offer(box *b, dg_vec local, double gap)
{
    if (gap <= SLANT * b->query->reach)
        dg_offer_touch(&b->deepest, local, in_world(b, local), DG_UP, -gap);
}

/* The corners across the box from that face can meet a steep slope. */
static void collide_far_corners(box *b, int axis, double side)
{
    for (int i = 0; i < DG_BOX_TOUCHES; i++) {
        if ((i >> axis & 1) == (side > 0))
            continue;
        const dg_vec corner = dg_box_corner(b->query, i);
        offer(b, dg_into_axes(&b->axes, dg_sub(corner, dg_load(b->query->center))),
              corner.z - dg_sample_height(&b->sampler, corner.x, corner.y));
    }
}

static void collide_face(box *b, int axis, double side)
{
    lattice l;
    measure(b, axis, side, dg_clamp(b->sampler.field->detail, LEAST_COARSE, MOST_COARSE), &l);
    if (least_gap(&l) > SLANT * b->query->reach)
        return;
    measure(b, axis, side, FINE, &l);
    for (int i = 0; i <= l.cells[0]; i++)
        for (int j = 0; j <= l.cells[1]; j++)
            offer(b, dg_add_scaled(dg_add_scaled(l.first, i, l.step[0]), j, l.step[1]),
                  l.gaps[i][j]);
    collide_far_corners(b, axis, side);
}

/* A candidate holds a point of the box and its vertical depth. Only the winners need a normal. */
static void add_touch(box *b, const struct dg_candidate *at, dg_ground_query *query)
{
    const dg_vec own = dg_sample_normal(&b->sampler, dg_add_scaled(at->point, at->depth, DG_UP));
    const dg_vec felt = dg_felt_normal(query, at->local, dg_into_axes(&b->axes, own));
    const dg_vec normal = dg_length(felt) > 0 ? dg_from_axes(&b->axes, felt) : own;
    const double depth = at->depth * dg_max(normal.z, own.z);
    dg_add_touch(query, dg_add_scaled(at->point, depth, normal), normal, depth);
}

/* By its tangent in each quarter of the rectangle, and how far it can curve up from that. A quarter
 * that is in doubt only for its curvature is divided in turn. */
static DG_WIDE bool are_tangents_below(const dg_heightfield *field, const dg_ceiling *c, int depth)
{
    const double half_x = c->half[0] / 2, half_y = c->half[1] / 2, r = dg_hypot(half_x, half_y);
    const dg_quad dx = half_x * (dg_quad){-1, 1, -1, 1}, dy = half_y * (dg_quad){-1, -1, 1, 1};
    const dg_discs at = {c->center.x + dx, c->center.y + dy, dg_splat(r)};
    const dg_quad z = c->center.z + c->slope[0] * dx + c->slope[1] * dy;
    dg_tangents t;
    field->tangents(field->user, &at, true, &t);
    const dg_quad gap = z - t.z - dg_abs4(t.slope_x - c->slope[0]) * half_x -
                        dg_abs4(t.slope_y - c->slope[1]) * half_y;
    const unsigned doubtful = dg_bits(~(gap > (t.crease + t.curvature * r / 2) * r));
    if (doubtful && (depth == MAX_DIVISIONS || dg_any(~(gap > 0))))
        return false;
    DG_EACH_LANE (i, doubtful) {
        const dg_ceiling quarter = {
            {at.x[i], at.y[i], z[i]}, {c->slope[0], c->slope[1]}, {half_x, half_y}};
        if (!are_tangents_below(field, &quarter, depth + 1))
            return false;
    }
    return true;
}

/* Whether the ground is out of reach below the plane of its underside. */
DG_INLINE bool is_clear(const dg_heightfield *field, const dg_ground_query *query)
{
    const int upright = dg_upright_axis(query);
    const double *up = query->axes[upright], per_z = 1 / up[2];
    const dg_vec region = dg_probe_region(query);
    dg_ceiling underside = {
        dg_load(query->center), {-up[0] * per_z, -up[1] * per_z}, {region.x, region.y}};
    underside.center.z -= (query->extent[upright] + query->reach) * fabs(per_z);
    return query->center[2] - region.z > field->top ||
           (field->is_below ? field->is_below(field->user, &underside)
                            : field->tangents && are_tangents_below(field, &underside, 0));
}

void dg_collide_box_heightfield(const dg_heightfield *field, dg_ground_query *query)
{
    if (is_clear(field, query) || dg_collide_cliffs(field, query))
        return;
    box b = {.sampler = {field, 0}, .query = query, .axes = dg_probe_axes(query)};
    for (int axis = 0; axis < 3; axis++)
        if (-fabs(query->axes[axis][2]) < DOWNWARD)
            collide_face(&b, axis, query->axes[axis][2] > 0 ? -1 : 1);
    const struct dg_candidate *chosen[DG_BOX_TOUCHES];
    for (int i = 0, count = dg_choose_touches(&b.deepest, chosen); i < count; i++)
        add_touch(&b, chosen[i], query);
    dg_sampler_finish(&b.sampler, query);
}

static double gap_to_heights(void *sampler, dg_vec point, double enough, dg_vec *normal)
{
    const dg_vec below = {point.x, point.y, dg_sample_height(sampler, point.x, point.y)};
    if (point.z - below.z > SLANT * enough)
        return INFINITY;
    *normal = dg_sample_normal(sampler, below);
    return (point.z - below.z) * normal->z;
}

void dg_collide_convex_heightfield(const dg_heightfield *field, dg_ground_query *query)
{
    if (is_clear(field, query) || dg_collide_cliffs(field, query))
        return;
    dg_sampler sampler = {field, 0};
    dg_collide_convex_surface(&(dg_surface){gap_to_heights, &sampler, .has_bumps = true}, query);
    dg_sampler_finish(&sampler, query);
}
