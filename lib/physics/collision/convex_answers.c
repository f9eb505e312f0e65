/* A convex shape as ground. */
#include "physics/collision/convex.h"
#include "physics/collision/separation.h"

/* A plumb line stops this near to a shape, in metres. */
#define LANDED 1e-9
#define MAX_DROPS 32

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

/* The line falls to the plane at the shape's closest point, again and again. */
static void answer_plumb(const dg_convex *shape, dg_ground_query *query)
{
    dg_vec at = dg_load(query->center), normal = DG_UP;
    at.z = dg_min(at.z, dg_convex_bounds(shape).high.z + 1);
    for (int i = 0; i < MAX_DROPS; i++) {
        const view v = {shape, dg_sub(shape->center, at), DG_UP, 0};
        const dg_separation s = dg_separate(facing, &v, normal, INFINITY);
        normal = s.normal;
        if (!(normal.z > 1e-6) || s.gap < -1e-6)
            return;
        at.z -= s.gap / normal.z;
        if (s.gap < LANDED) {
            dg_add_touch(query, at, normal, 0);
            return;
        }
    }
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
