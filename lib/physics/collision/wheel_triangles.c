/* A wheel on triangles. Space is stretched along the axle until the wheel is a sphere, which
 * touches the ground at the point closest to its centre. Distances are measured in that space. */
#include "physics/collision/triangles.h"

/* A second touch is tested from this share of the way back to the hub. */
#define STANDOFF 0.02
/* Ground that stands this many radii above the first touch is a wall or a high kerb. */
#define HIGH_LEDGE 0.25
/* A hub that is nearer than this is right on the ground, in metres. */
#define COINCIDENT 1e-9
#define MAX_KEPT 8

typedef struct wheel {
    dg_triangle_source source;
    dg_vec axle;
    double radius, reach;
    double stretch, shrink;     /* what is added along the axle, into that space and out of it */
    dg_vec size;                /* half of the box that holds it, in the world's axes */
    double column[2], flare[2]; /* of a search, for each metre of its depth */
} wheel;

/* The closest point of each of four triangles, from the search's centre. */
typedef struct candidates {
    dg_vec4 point;
    dg_quad squared; /* of the distance; infinite if it cannot be a touch */
} candidates;

typedef struct closest {
    dg_triangle_search search;
    const wheel *wheel;
    bool found;
    double squared; /* of the least distance so far */
    dg_vec point;
    dg_vec face; /* the normal of its triangle, if it is at the centre */
    int visits;
    candidates kept[MAX_KEPT]; /* of the first visits */
} closest;

DG_INLINE dg_vec4 stretched(dg_vec4 v, dg_vec axle, double share)
{
    const dg_vec4 along = dg_splat_vec(axle);
    return dg_add_scaled4(v, share * dg_dot4(v, along), along);
}

/* To the origin: its foot, or if that is outside an edge, the closest point of any edge. NaN for a
 * triangle without area. */
DG_INLINE candidates closest_on_triangles(const dg_vec4 corners[3])
{
    const dg_vec4 normal =
        dg_cross4(dg_sub4(corners[1], corners[0]), dg_sub4(corners[2], corners[0]));
    candidates best = {corners[0], dg_splat(INFINITY)};
    dg_mask outside = {0};
    DG_UNROLL
    for (int i = 0; i < 3; i++) {
        const dg_vec4 a = corners[i], edge = dg_sub4(corners[(i + 1) % 3], a);
        const dg_quad share = -dg_dot4(a, edge) / dg_dot4(edge, edge);
        const dg_vec4 point = dg_add_scaled4(a, dg_at_most(dg_at_least(share, 0), 1), edge);
        const dg_quad squared = dg_dot4(point, point);
        best = (candidates){dg_pick4(squared < best.squared, point, best.point),
                            dg_min4(squared, best.squared)};
        outside |= dg_dot4(dg_cross4(a, edge), normal) < 0;
    }
    const dg_vec4 foot = dg_scale4(normal, dg_dot4(corners[0], normal) / dg_dot4(normal, normal));
    const dg_vec4 point = dg_pick4(outside, best.point, foot);
    return (candidates){point, dg_dot4(point, point)};
}

DG_INLINE candidates candidates_of(const closest *c, const dg_triangle4 *triangles)
{
    const wheel *w = c->wheel;
    const dg_triangle_search *s = &c->search;
    dg_vec4 corners[3];
    DG_UNROLL
    for (int k = 0; k < 3; k++)
        corners[k] = stretched(triangles->corners[k], w->axle, w->stretch);
    const candidates nearest = closest_on_triangles(corners);
    const dg_vec4 p = stretched(nearest.point, w->axle, w->shrink);
    const dg_quad distance = dg_sqrt4(nearest.squared);
    const dg_mask is_wanted =
        (dg_sqrt4(dg_dot4(p, p)) * (distance - w->radius) <= w->reach * distance) &
        (dg_abs4(p.x) <= s->column[0] + triangles->slope * s->flare[0]) &
        (dg_abs4(p.y) <= s->column[1] + triangles->slope * s->flare[1]);
    return (candidates){p, dg_pick(is_wanted, nearest.squared, dg_splat(INFINITY))};
}

/* Returns the lane that is now the closest, or -1. */
DG_INLINE int choose(closest *c, const candidates *four)
{
    const dg_half_space *space = &c->search.half_space;
    const dg_mask is_inside = dg_dot4(four->point, dg_splat_vec(space->normal)) >= space->offset;
    int chosen = -1;
    DG_EACH_LANE (lane, dg_bits(is_inside & (four->squared < c->squared))) {
        chosen = four->squared[lane] < c->squared ? lane : chosen;
        c->squared = dg_min(four->squared[lane], c->squared);
    }
    if (chosen >= 0) {
        c->found = true;
        c->point = dg_lane(&four->point, chosen);
    }
    return chosen;
}

/* What is within `distance`, but no further from the wheel than its reach. */
static dg_vec region_of(const wheel *w, double distance)
{
    const dg_vec size = w->size, scaled = dg_scale(size, distance / w->radius);
    return (dg_vec){dg_min(scaled.x, size.x + w->reach), dg_min(scaled.y, size.y + w->reach),
                    dg_min(scaled.z, size.z + w->reach)};
}

/* While all candidates can be kept, the region stays whole, so that they serve the second touch. */
static DG_WIDE void visit(dg_triangle_search *search, const dg_triangle4 *triangles)
{
    closest *c = (closest *)search;
    candidates *four = &c->kept[c->visits++ % MAX_KEPT];
    *four = candidates_of(c, triangles);
    const int lane = choose(c, four);
    if (lane >= 0 && c->squared < COINCIDENT * COINCIDENT) {
        dg_vec corners[3];
        dg_triangle_in_lane(triangles, lane, corners);
        c->face = dg_triangle_normal(corners);
    }
    if (c->visits > MAX_KEPT)
        search->extent = region_of(c->wheel, sqrt(c->squared));
}

static bool find(closest *c, const wheel *w, dg_vec center, double distance, dg_half_space space)
{
    const dg_vec extent = region_of(w, distance);
    c->search = (dg_triangle_search){
        center,
        extent,
        space,
        {w->column[0] * extent.z + COINCIDENT, w->column[1] * extent.z + COINCIDENT},
        {w->flare[0] * extent.z, w->flare[1] * extent.z},
        visit};
    c->wheel = w;
    c->found = false;
    c->squared = distance * distance;
    c->visits = 0;
    w->source.search(w->source.triangles, &c->search);
    return c->found;
}

/* The same again, in a half space. */
static bool find_above(closest *c, double distance, dg_half_space space)
{
    if (c->visits > MAX_KEPT)
        return find(c, c->wheel, c->search.center, distance, space);
    c->search.half_space = space;
    c->found = false;
    c->squared = distance * distance;
    for (int i = 0; i < c->visits; i++)
        choose(c, &c->kept[i]);
    return c->found;
}

/* Ground that merely leads down to the first touch is no second one. From just above a true one,
 * nothing else is closer. */
static bool is_local_minimum(const closest *c)
{
    closest nearby;
    return !find(&nearby, c->wheel, dg_add_scaled(c->search.center, 1 - STANDOFF, c->point),
                 STANDOFF * sqrt(c->squared) * (1 - 1e-5), DG_ALL_SPACE);
}

/* The rise of a hollow may be nearer than a wall beyond it, which must not go unseen. */
static bool find_second(closest *c, double distance, dg_vec normal)
{
    dg_half_space above = {normal, dg_dot(c->point, normal) + DG_LEAST_LEDGE};
    if (!find_above(c, distance, above))
        return false;
    if (is_local_minimum(c))
        return true;
    above.offset += HIGH_LEDGE * c->wheel->radius;
    return find(c, c->wheel, c->search.center, distance, above) && is_local_minimum(c);
}

/* With the hub right on the ground, the way out is the face's upper side. */
static void add_touch(const closest *c, dg_ground_query *query)
{
    const wheel *w = c->wheel;
    const double twice = w->stretch * (2 + w->stretch) * dg_dot(c->point, w->axle);
    const dg_vec normal = c->squared < COINCIDENT * COINCIDENT
                              ? dg_scale(c->face, c->face.z < 0 ? -1 : 1)
                              : dg_sub(DG_ZERO, dg_add_scaled(c->point, twice, w->axle));
    dg_add_touch(query, dg_add(c->search.center, c->point), dg_normalized(normal), 0);
}

/* Ground whose normal is n is touched in the direction -M n, where M = 1 - f a a' for the axle a
 * and the flattening f. With n = (u, v, 1), and u and v within the slope, that bounds the column.
 */
static wheel wheel_of(dg_triangle_source source, const dg_ground_query *query)
{
    const dg_vec a = dg_load(query->axes[1]);
    const double radius = query->extent[0], thinness = query->extent[1] / radius;
    DG_ASSERT(!(thinness > 1) && !(query->extent[2] < radius));
    const double f = 1 - thinness * thinness;
    const dg_vec diagonal = {1 - f * a.x * a.x, 1 - f * a.y * a.y, 1 - f * a.z * a.z};
    const double xy = fabs(f * a.x * a.y), xz = fabs(f * a.x * a.z), yz = fabs(f * a.y * a.z);
    const double per_depth = 1 / dg_max(diagonal.z - xz - yz, 1e-6);
    return (wheel){source,
                   a,
                   radius,
                   query->reach,
                   1 / thinness - 1,
                   thinness - 1,
                   dg_scale((dg_vec){sqrt(diagonal.x), sqrt(diagonal.y), sqrt(diagonal.z)}, radius),
                   {xz * per_depth, yz * per_depth},
                   {(diagonal.x + xy) * per_depth, (diagonal.y + xy) * per_depth}};
}

static DG_WIDE void collide(dg_triangle_source source, dg_ground_query *query)
{
    const wheel w = wheel_of(source, query);
    const double distance = w.radius + (1 + w.stretch) * w.reach;
    closest c;
    if (!find(&c, &w, dg_load(query->center), distance, DG_ALL_SPACE))
        return;
    add_touch(&c, query);
    if (find_second(&c, distance, dg_load(query->touches->normal)))
        add_touch(&c, query);
}

void dg_collide_wheel_triangles(dg_triangle_source source, dg_ground_query *query)
{
    collide(source, query);
}
