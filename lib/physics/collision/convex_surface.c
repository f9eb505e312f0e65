/* A shape on ground without edges. Its corners are tried, and on bumps, points across its faces.
 * Where it is round, only the point that is locally closest will do: any other would be in the way
 * of its rolling. */
#include "physics/collision/convex_ground.h"
#include "physics/collision/face.h"

/* On bumps, points are this far apart, in metres, unless a line would have more than this many. No
 * round length is a multiple of it, or rounding would keep changing their number. */
#define SPACING 0.14713
#define MAX_PIECES 32
/* A search over a round part ends at a turn of SETTLED radians, or within FOUND of an earlier one's
 * result. */
#define SETTLED 1e-8
#define FOUND 0.15
#define MAX_TURNS 40
#define MAX_STARTS 7
/* A cylinder stands on its end while the cosine of its lean is over this. */
#define STANDING 0.95
/* Ground is also looked for where the step ends, if that is this far away, in metres. */
#define LONG_TRAVEL 0.1

typedef struct search {
    const dg_surface *surface;
    dg_convex shape; /* about the origin */
    dg_vec center, travel;
    bool is_ahead; /* it is where the step ends */
    double reach;
    uint32_t source; /* the id of its spots */
    int count;
    dg_spot spots[DG_MAX_SPOTS];
} search;

/* A sphere, or a slice of a cylinder. */
typedef struct round_part {
    dg_vec center, axis; /* a sphere's is zero */
    double radius;
} round_part;

static dg_spot measure(const search *s, dg_vec point, double enough)
{
    dg_spot spot = {point, .id = s->source};
    const dg_vec at = dg_add(s->center, s->is_ahead ? dg_add(point, s->travel) : point);
    spot.gap = s->surface->gap(s->surface->user, at, enough, &spot.normal);
    return spot;
}

/* Of the ground ahead, only a rise that it would run into counts. */
static void offer(search *s, dg_spot spot)
{
    const double closing = -dg_dot(s->travel, spot.normal);
    if (s->is_ahead ? !(spot.gap < 0 && spot.gap + closing >= 0)
                    : !(spot.gap - dg_max(closing, 0) <= s->reach))
        return;
    spot.gap += s->is_ahead ? closing : 0;
    if (s->count == DG_MAX_SPOTS)
        s->count =
            dg_choose_spots(s->spots, s->count, 2 * DG_BOX_TOUCHES, dg_convex_radius(&s->shape));
    s->spots[s->count++] = spot;
}

static void try_point(search *s, dg_vec point)
{
    offer(s, measure(s, point, s->is_ahead ? 0 : s->reach + dg_length(s->travel)));
}

static int pieces_of(const search *s, double length)
{
    return s->surface->has_bumps ? (int)dg_min(length / SPACING + 1, MAX_PIECES) : 1;
}

/* All but its corners: along its edges, and in smaller and smaller copies of those. */
static void try_across(search *s, const dg_face *face)
{
    dg_vec middle = DG_ZERO;
    double radius = 0;
    for (int i = 0; i < face->count; i++)
        middle = dg_add_scaled(middle, 1.0 / face->count, face->corners[i]);
    for (int i = 0; i < face->count; i++)
        radius = dg_max(dg_length(dg_sub(face->corners[i], middle)), radius);
    try_point(s, middle);
    const int rings = pieces_of(s, radius);
    for (int ring = rings; ring > 0; ring--)
        for (int i = 0; i < face->count; i++) {
            const double share = (double)ring / rings;
            const dg_vec from = dg_add_scaled(middle, share, dg_sub(face->corners[i], middle));
            const dg_vec edge =
                dg_scale(dg_sub(face->corners[(i + 1) % face->count], face->corners[i]), share);
            const int pieces = pieces_of(s, dg_length(edge));
            for (int k = ring == rings; k < pieces; k++)
                try_point(s, dg_add_scaled(from, (double)k / pieces, edge));
        }
}

static void try_face(search *s, const dg_face *face)
{
    for (int k = 0; k < face->count; k++)
        try_point(s, face->corners[k]);
    if (s->surface->has_bumps && face->normal.z < 0)
        try_across(s, face);
}

static void try_box(search *s)
{
    const dg_vec axes[] = {s->shape.axes.z, s->shape.axes.x, s->shape.axes.y};
    for (int i = 0; i < (s->surface->has_bumps ? 6 : 2); i++) {
        dg_face face;
        dg_face_towards(&s->shape, dg_scale(axes[i / 2], i % 2 ? 1 : -1), &face);
        if (i < 2)
            try_face(s, &face);
        else if (face.normal.z < 0)
            try_across(s, &face);
    }
}

static void try_hull(search *s)
{
    const dg_hull *hull = s->shape.hull;
    for (int i = 0; i < hull->vertex_count; i++)
        try_point(s, dg_from_axes(&s->shape.axes, dg_scale(hull->vertices[i], s->shape.scale)));
    for (int i = 0; s->surface->has_bumps && i < hull->face_count; i++) {
        dg_face face;
        dg_hull_face(&s->shape, i, &face);
        if (face.normal.z < 0)
            try_across(s, &face);
    }
}

/* The unit vector from its centre that goes furthest along `direction`. */
static dg_vec spoke_of(const round_part *r, dg_vec direction)
{
    return dg_normalized(dg_add_scaled(direction, -dg_dot(direction, r->axis), r->axis));
}

/* Turns a spoke against the ground's normal, by less whenever that leads no closer: on a ridge,
 * the normals of its two sides would throw it back and forth. False if it comes to a known one. */
static bool descend(search *s, const round_part *r, dg_vec *spoke, const dg_vec *known, int count)
{
    dg_spot best = measure(s, dg_add_scaled(r->center, r->radius, *spoke), INFINITY);
    double share = 1;
    for (int i = 0; i < MAX_TURNS; i++) {
        const dg_vec turn = dg_scale(dg_sub(spoke_of(r, dg_scale(best.normal, -1)), *spoke), share);
        const dg_vec next = dg_normalized(dg_add(*spoke, turn));
        for (int k = 0; k < count; k++)
            if (dg_length(dg_sub(next, known[k])) < FOUND)
                return false;
        if (!(dg_length(turn) > SETTLED))
            break;
        const dg_spot there = measure(s, dg_add_scaled(r->center, r->radius, next), INFINITY);
        if (there.gap < best.gap) {
            best = there;
            *spoke = next;
        } else {
            share /= 2;
        }
    }
    const double along = dg_dot(best.normal, r->axis);
    best.normal =
        dg_add_scaled(dg_scale(r->axis, along), -sqrt(dg_max(1 - along * along, 0)), *spoke);
    offer(s, best);
    return true;
}

/* In a hollow it may touch more than once, so on bumps the search starts from all around. */
static void try_round(search *s, const round_part *r, dg_vec normal)
{
    static const double AROUND[MAX_STARTS][2] = {
        {0, 0}, {1, 0}, {-1, 0}, {0.5, 0.87}, {-0.5, 0.87}, {0.5, -0.87}, {-0.5, -0.87}};
    const bool is_sphere = s->shape.kind == DG_SPHERE_SHAPE;
    const dg_vec down = spoke_of(r, dg_scale(normal, -1));
    const dg_vec u = is_sphere ? dg_perpendicular(down) : dg_cross(r->axis, down);
    const int starts = !s->surface->has_bumps ? 1 : is_sphere ? MAX_STARTS : 3;
    dg_vec spokes[MAX_STARTS];
    for (int i = 0, count = 0; i < starts; i++) {
        spokes[count] = dg_normalized(
            dg_add_scaled(dg_add_scaled(down, AROUND[i][0], u), AROUND[i][1], dg_cross(down, u)));
        count += descend(s, r, &spokes[count], spokes, count);
    }
}

/* On bumps no one normal tells which way an end tilts. While it stands, its points stay where they
 * are on it; once it leans, they start from where its rim is closest. */
static void try_end(search *s, const round_part *rim, dg_vec normal, double lean)
{
    dg_face end;
    dg_vec down = dg_scale(normal, -1), spoke = spoke_of(rim, down);
    if (s->surface->has_bumps && fabs(lean) > STANDING) {
        dg_cylinder_end(&s->shape, -copysign(1, lean), (dg_vec){1, 0, 0}, DG_RIM_CORNERS, &end);
    } else {
        if (s->surface->has_bumps && descend(s, rim, &spoke, NULL, 0))
            down = dg_add_scaled(dg_scale(rim->axis, -lean), sqrt(1 - lean * lean), spoke);
        dg_face_towards(&s->shape, down, &end);
    }
    try_face(s, &end);
}

static void try_cylinder(search *s)
{
    const dg_convex *c = &s->shape;
    const int pieces = pieces_of(s, 2 * c->half.z);
    for (int i = 0; i <= pieces; i++) {
        const double along = (2.0 * i / pieces - 1) * c->half.z;
        const round_part slice = {dg_scale(c->axes.z, along), c->axes.z, c->half.x};
        const dg_vec normal = measure(s, slice.center, INFINITY).normal;
        const double lean = dg_dot(normal, c->axes.z);
        if (lean * lean <= 0.5) {
            try_round(s, &slice, normal);
        } else if (i == (lean > 0 ? 0 : pieces)) {
            try_end(s, &slice, normal, lean);
        }
    }
}

static void try_shape(search *s)
{
    if (s->shape.kind == DG_BOX_SHAPE)
        try_box(s);
    else if (s->shape.kind == DG_HULL_SHAPE)
        try_hull(s);
    else if (s->shape.kind == DG_CYLINDER_SHAPE)
        try_cylinder(s);
    else
        try_round(s, &(round_part){.radius = s->shape.half.x},
                  measure(s, DG_ZERO, INFINITY).normal);
}

static void begin(search *s, const dg_surface *surface, const dg_ground_query *query)
{
    s->surface = surface;
    s->shape = dg_probed_shape(query);
    s->center = s->shape.center;
    s->shape.center = DG_ZERO;
    s->travel = dg_probe_travel(query);
    s->reach = query->reach;
    s->is_ahead = false;
    s->source = s->count = 0;
}

void dg_answer_with_spots(dg_ground_query *query, dg_spot *spots, int count)
{
    const dg_vec center = dg_probe_start(query);
    count = dg_choose_spots(spots, count, DG_BOX_TOUCHES, dg_convex_radius(query->shape));
    query->count = 0;
    for (const dg_spot *s = spots; s < spots + count; s++)
        dg_add_touch(query, dg_add(center, dg_add_scaled(s->point, -s->gap, s->normal)), s->normal,
                     -s->gap);
}

void dg_collide_convex_surface(const dg_surface *surface, dg_ground_query *query)
{
    search s;
    begin(&s, surface, query);
    try_shape(&s);
    s.is_ahead = surface->has_bumps && dg_length(s.travel) > LONG_TRAVEL;
    if (s.is_ahead)
        try_shape(&s);
    dg_answer_with_spots(query, s.spots, s.count);
}

double dg_gap_to_plane(void *touch, dg_vec point, double enough, dg_vec *normal)
{
    (void)enough;
    *normal = dg_load(((const dg_touch *)touch)->normal);
    return dg_height_above(touch, point);
}

void dg_collide_convex_planes(dg_ground_query *query, dg_vec spin)
{
    dg_touch planes[DG_BOX_TOUCHES];
    const dg_host_body *bodies[DG_BOX_TOUCHES];
    dg_surface surface = {.gap = dg_gap_to_plane};
    search s;
    begin(&s, &surface, query);
    for (; s.source < query->count; s.source++) {
        planes[s.source] = query->touches[s.source];
        bodies[s.source] = query->bodies[s.source];
        surface.user = &planes[s.source];
        try_shape(&s);
    }
    dg_answer_with_spots(query, s.spots, s.count);
    for (size_t i = 0; i < query->count; i++) {
        const dg_touch *plane = &planes[s.spots[i].id];
        const dg_vec swing =
            dg_cross(spin, dg_sub(dg_load(query->touches[i].point), dg_load(plane->point)));
        dg_store(query->touches[i].velocity,
                 dg_add_scaled(dg_load(plane->velocity), dg_is_moving(plane), swing));
        query->touches[i].friction = plane->friction;
        query->touches[i].soil = plane->soil;
        query->bodies[i] = bodies[s.spots[i].id];
    }
}
