/* A convex shape as ground. */
#include "physics/collision/convex.h"
#include "physics/collision/separation.h"

/* A line runs along a face if their angle is less, and touches it within as many metres. */
#define GRAZING 1e-9

/* A point at the origin and a shape, in space that is stretched along a wheel's axle. */
typedef struct view {
    const dg_convex *shape;
    dg_vec center, axle;
    double stretch;
} view;

static dg_vec stretched(dg_vec v, dg_vec axle, double share)
{
    return dg_add_scaled(v, share * dg_dot(v, axle), axle);
}

static void facing(const void *user, dg_vec normal, dg_vec on[2])
{
    const view *v = user;
    const dg_vec extreme = dg_convex_extreme(v->shape, stretched(normal, v->axle, v->stretch));
    on[0] = DG_ZERO;
    on[1] = stretched(dg_add(v->center, extreme), v->axle, v->stretch);
}

/* As on triangles, the wheel is made a sphere, which touches at the point closest to its centre. */
static void answer_wheel(const dg_convex *shape, dg_ground_query *query)
{
    const dg_vec hub = dg_load(query->center), axle = dg_load(query->axes[1]);
    const double radius = query->extent[0], thinness = query->extent[1] / radius;
    const view v = {shape, dg_sub(shape->center, hub), axle, 1 / thinness - 1};
    const double enough = radius + query->reach / thinness;
    const dg_separation s = dg_separate(facing, &v, dg_load(query->axes[2]), enough);
    const dg_vec point = stretched(dg_scale(s.normal, -s.gap), axle, thinness - 1);
    if (s.gap <= enough && dg_length(point) * (s.gap - radius) <= query->reach * fabs(s.gap))
        dg_add_touch(query, dg_add(hub, point), dg_normalized(stretched(s.normal, axle, v.stretch)),
                     0);
}

/* The part of a line that is inside a shape, in that one's frame. */
typedef struct chord {
    dg_vec from, direction;
    double enter, leave; /* distances along it; it misses if these are out of order */
    dg_vec normal;       /* where it enters */
} chord;

static void enter_at(chord *c, double distance, dg_vec normal)
{
    if (distance > c->enter) {
        c->enter = distance;
        c->normal = normal;
    }
}

static void clip_to_plane(chord *c, dg_vec normal, double offset)
{
    const double height = dg_dot(normal, c->from) - offset, rate = dg_dot(normal, c->direction);
    if (rate < -GRAZING)
        enter_at(c, -height / rate, normal);
    else if (rate > GRAZING)
        c->leave = dg_min(c->leave, -height / rate);
    else if (height > GRAZING)
        c->leave = -INFINITY;
}

/* To a sphere; or with no `z`, to an endless cylinder. */
static void clip_to_round(chord *c, double radius, double z)
{
    const dg_vec p = {c->from.x, c->from.y, z * c->from.z};
    const dg_vec d = {c->direction.x, c->direction.y, z * c->direction.z};
    const double square = dg_dot(d, d);
    const bool crosses = square > GRAZING * GRAZING;
    const double middle = crosses ? -dg_dot(p, d) / square : 0;
    const dg_vec nearest = dg_add_scaled(p, middle, d);
    const double room = radius * radius - dg_dot(nearest, nearest);
    if (room < 0) {
        c->leave = -INFINITY;
    } else if (crosses) {
        const double half = sqrt(room / square);
        enter_at(c, middle - half, dg_normalized(dg_add_scaled(nearest, -half, d)));
        c->leave = dg_min(c->leave, middle + half);
    }
}

static void clip_to_shape(chord *c, const dg_convex *shape)
{
    const dg_hull *hull = shape->hull;
    if (shape->kind == DG_SPHERE_SHAPE || shape->kind == DG_CYLINDER_SHAPE)
        clip_to_round(c, shape->half.x, shape->kind == DG_SPHERE_SHAPE);
    for (int side = -1; side <= 1; side += 2) {
        clip_to_plane(c, (dg_vec){side, 0, 0}, shape->half.x);
        clip_to_plane(c, (dg_vec){0, side, 0}, shape->half.y);
        clip_to_plane(c, (dg_vec){0, 0, side}, shape->half.z);
    }
    for (int i = 0; hull && i < hull->face_count && c->enter <= c->leave + GRAZING; i++) {
        const dg_vec normal = hull->faces[i].normal;
        const dg_vec corner = hull->vertices[hull->corners[hull->faces[i].first]];
        clip_to_plane(c, normal, shape->scale * dg_dot(normal, corner));
    }
}

/* Distances are from the level of the shape's centre, since the line may begin at infinity. */
static void answer_plumb(const dg_convex *shape, dg_ground_query *query)
{
    DG_ASSERT(!shape->plate);
    const dg_vec level = {query->center[0], query->center[1], shape->center.z};
    chord c = {dg_into_axes(&shape->axes, dg_sub(level, shape->center)),
               dg_into_axes(&shape->axes, (dg_vec){0, 0, -1}), -INFINITY, .leave = INFINITY};
    clip_to_shape(&c, shape);
    const dg_vec normal = dg_from_axes(&shape->axes, c.normal);
    if (c.enter <= c.leave + GRAZING && normal.z > 1e-6 &&
        level.z - c.enter <= query->center[2] + 1e-6)
        dg_add_touch(query, dg_add_scaled(level, -c.enter, DG_UP), normal, 0);
}

static void answer_box(const dg_convex *shape, dg_ground_query *query)
{
    const dg_vec own = dg_load(query->travel), stretch = {fabs(own.x), fabs(own.y), fabs(own.z)};
    const dg_convex box = {DG_BOX_SHAPE, dg_probe_start(query), dg_probe_axes(query),
                           .half = dg_add_scaled(dg_load(query->extent), -0.5, stretch)};
    dg_manifold m;
    dg_collide(&box, shape, dg_from_axes(&box.axes, own), query->reach, &m);
    for (int i = 0; i < m.count && query->count < query->capacity; i++)
        dg_add_touch(query, dg_add_scaled(m.points[i].on[0], -m.points[i].gap, m.normal), m.normal,
                     -m.points[i].gap);
}

void dg_convex_answer(const dg_convex *shape, dg_ground_query *query)
{
    if (query->count == query->capacity)
        return;
    if (query->probe == DG_WHEEL_PROBE)
        answer_wheel(shape, query);
    else if (query->probe == DG_BOX_PROBE)
        answer_box(shape, query);
    else if (query->probe == DG_PLUMB_PROBE)
        answer_plumb(shape, query);
}

/* Of those that stand above the plane of `first`, if there is one; or -1. */
static int closest_touch(const dg_ground_query *wheel, const dg_touch *touches, int count,
                         const dg_touch *first)
{
    int closest = -1;
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        const dg_touch *touch = &touches[i];
        const double gap = dg_height_above(touch, dg_probe_extreme(wheel, dg_load(touch->normal)));
        if (gap < least &&
            (!first || dg_height_above(first, dg_load(touch->point)) >= DG_LEAST_LEDGE)) {
            least = gap;
            closest = i;
        }
    }
    return closest;
}

int dg_choose_wheel_touches(const dg_ground_query *wheel, const dg_touch *touches, int count,
                            int chosen[DG_WHEEL_TOUCHES])
{
    chosen[0] = closest_touch(wheel, touches, count, NULL);
    chosen[1] = chosen[0] < 0 ? -1 : closest_touch(wheel, touches, count, &touches[chosen[0]]);
    return (chosen[0] >= 0) + (chosen[1] >= 0);
}
