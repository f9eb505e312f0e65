/* A shape on triangles. Each is met as a shape of its own. That cannot tell a true edge from a
 * seam, so a touch on an edge is dropped if the plane of a touched face covers it. */
#include "physics/collision/convex_ground.h"
#include "physics/collision/face.h"
#include "physics/collision/triangles.h"

/* In metres: a plane covers what is less than FLUSH above it, and a gap of AFAR is no contact. */
#define FLUSH 1e-5
#define AFAR 1e-3
/* Normals differ if their cosine is below this. */
#define PARALLEL (1 - 1e-10)

/* The id of a spot: where it meets a triangle. */
enum {
    ON_FACE,
    ON_EDGE,
    OVER_FACE /* a corner that may come down on it, though an edge is closer */
};

typedef struct search {
    dg_triangle_search search;
    dg_convex shape; /* about the origin, as all else is */
    dg_vec travel;
    double reach;
    int count;
    dg_spot spots[DG_MAX_SPOTS];
    dg_vec grounds[DG_MAX_SPOTS];
} search;

/* Whether a spot is as close as another, or is reached sooner. */
static bool comes_first(const search *s, const dg_spot *a, const dg_spot *b)
{
    const double closing = -dg_dot(s->travel, a->normal);
    return a->gap <= b->gap || (b->gap > AFAR && a->gap < closing &&
                                a->gap * -dg_dot(s->travel, b->normal) < b->gap * closing);
}

static bool is_covered(const search *s, int index)
{
    const dg_spot *spot = &s->spots[index];
    for (int i = 0; i < s->count && spot->id == ON_EDGE; i++)
        if (s->spots[i].id == ON_FACE && dg_dot(s->spots[i].normal, spot->normal) < PARALLEL &&
            comes_first(s, &s->spots[i], spot) &&
            dg_dot(dg_sub(s->grounds[index], s->grounds[i]), s->spots[i].normal) < FLUSH)
            return true;
    return false;
}

static void drop_covered(search *s)
{
    for (int i = s->count - 1; i >= 0; i--)
        if (is_covered(s, i)) {
            s->spots[i] = s->spots[--s->count];
            s->grounds[i] = s->grounds[s->count];
        }
}

static void make_room(search *s)
{
    drop_covered(s);
    s->count = dg_choose_spots(s->spots, s->count, 2 * DG_BOX_TOUCHES, dg_convex_radius(&s->shape));
    for (int i = 0; i < s->count; i++)
        s->grounds[i] = dg_add_scaled(s->spots[i].point, -s->spots[i].gap, s->spots[i].normal);
}

/* A triangle may be kilometres long, which would leave a search no precision. Returns the
 * place that the plate's corners are measured from. */
static dg_vec cut_plate(const search *s, const dg_vec corners[3], dg_vec normal, dg_plate *plate)
{
    double limits[3];
    dg_store(limits, dg_add_scaled(s->search.extent, s->reach, (dg_vec){1, 1, 1}));
    dg_polygon p = {.count = 3};
    for (int i = 0; i < 3; i++)
        dg_store(p.corners[i], corners[i]);
    for (int k = 0; k < 6; k++)
        dg_cut_polygon(&p, k / 2, k % 2 ? 1 : -1, limits[k / 2]);
    plate->count = p.count;
    plate->normal = normal;
    for (int i = 0; i < p.count; i++)
        plate->corners[i] = dg_sub(dg_load(p.corners[i]), dg_load(p.corners[0]));
    return dg_add_scaled(dg_load(p.corners[0]), 0.5, s->travel);
}

static void add_spot(search *s, dg_spot spot, dg_vec ground)
{
    s->grounds[s->count] = ground;
    s->spots[s->count++] = spot;
}

/* `normal` is the one that its corners go round. */
static bool is_over(const dg_vec corners[3], dg_vec normal, dg_vec point)
{
    for (int i = 0; i < 3; i++) {
        const dg_vec edge = dg_sub(corners[(i + 1) % 3], corners[i]);
        if (dg_dot(dg_cross(edge, dg_sub(point, corners[i])), normal) < 0)
            return false;
    }
    return true;
}

/* An edge that is closest hides the rest of its triangle, on which the shape may land as it turns.
 * The triangle is measured from the middle of the travel, and `up` is its normal on this side. */
static void add_corners_over(search *s, const dg_vec corners[3], dg_vec normal, dg_vec up)
{
    dg_face face;
    dg_face_towards(&s->shape, dg_scale(up, -1), &face);
    const double closing = dg_max(-dg_dot(s->travel, up), 0);
    for (const dg_vec *p = face.corners; p < face.corners + face.count; p++) {
        const dg_vec start = dg_add_scaled(*p, -0.5, s->travel);
        const double gap = dg_dot(dg_sub(start, corners[0]), up);
        const double share = gap < closing ? gap / closing : 1;
        if (gap < 0 || gap - closing > s->reach ||
            !is_over(corners, normal, dg_add_scaled(start, share, s->travel)))
            continue;
        if (s->count == DG_MAX_SPOTS)
            make_room(s);
        add_spot(s, (dg_spot){*p, up, gap, OVER_FACE}, dg_add_scaled(*p, -gap, up));
    }
}

static void collide_triangle(search *s, const dg_vec corners[3])
{
    const dg_vec normal = dg_normalized(dg_triangle_normal(corners));
    const double distance = dg_dot(dg_add_scaled(corners[0], 0.5, s->travel), normal);
    const dg_vec towards = dg_scale(normal, distance > 0 ? 1 : -1);
    const double gap = fabs(distance) - dg_dot(dg_convex_extreme(&s->shape, towards), towards);
    if (dg_length(normal) == 0 || gap - dg_max(dg_dot(s->travel, towards), 0) > s->reach)
        return;
    dg_plate plate;
    const dg_convex ground = {DG_HULL_SHAPE, cut_plate(s, corners, normal, &plate),
                              dg_axes_of(DG_IDENTITY.rotation), .plate = &plate};
    dg_manifold m;
    if (plate.count < 3 || !dg_collide(&s->shape, &ground, s->travel, s->reach, &m))
        return;
    if (s->count + m.count > DG_MAX_SPOTS)
        make_room(s);
    const bool is_edge = fabs(dg_dot(m.normal, normal)) < PARALLEL;
    for (const struct dg_manifold_point *p = m.points; p < m.points + m.count; p++)
        add_spot(s, (dg_spot){p->on[0], m.normal, p->gap, is_edge ? ON_EDGE : ON_FACE}, p->on[1]);
    if (is_edge)
        add_corners_over(s, corners, normal, dg_scale(towards, -1));
}

static void visit(dg_triangle_search *triangle_search, const dg_triangle4 *triangles)
{
    for (int lane = 0; lane < triangles->count; lane++) {
        dg_vec corners[3];
        dg_triangle_in_lane(triangles, lane, corners);
        collide_triangle((search *)triangle_search, corners);
    }
}

void dg_collide_convex_triangles(dg_triangle_source source, dg_ground_query *query)
{
    const dg_vec region = dg_probe_region(query);
    search s;
    s.search = (dg_triangle_search){dg_load(query->center), region, DG_ALL_SPACE,
                                    .column = {region.x, region.y}, .visit = visit};
    s.shape = dg_probed_shape(query);
    s.shape.center = DG_ZERO;
    s.travel = dg_probe_travel(query);
    s.reach = query->reach;
    s.count = 0;
    source.search(source.triangles, &s.search);
    drop_covered(&s);
    dg_answer_with_spots(query, s.spots, s.count);
}
