#include "physics/collision/convex.h"

dg_convex dg_convex_of(dg_shape_kind kind, dg_vec size, dg_pose pose)
{
    return (dg_convex){kind, pose.position, dg_axes_of(pose.rotation), .half = dg_scale(size, 0.5)};
}

dg_convex dg_convex_of_hull(const dg_hull *hull, double scale, dg_pose pose)
{
    return (dg_convex){DG_HULL_SHAPE,
                       dg_pose_apply(pose, dg_scale(hull->middle, scale)),
                       dg_axes_of(pose.rotation),
                       dg_scale(hull->half, scale),
                       hull,
                       scale,
                       NULL};
}

dg_convex dg_convex_placed(const dg_convex *shape, dg_vec origin, const dg_axes *axes)
{
    dg_convex placed = *shape;
    placed.center = dg_add(origin, dg_from_axes(axes, shape->center));
    placed.axes = (dg_axes){dg_from_axes(axes, shape->axes.x), dg_from_axes(axes, shape->axes.y),
                            dg_from_axes(axes, shape->axes.z)};
    return placed;
}

static dg_vec furthest_of(const dg_vec *points, int count, dg_vec direction)
{
    const dg_vec *best = points;
    double furthest = -INFINITY;
    for (const dg_vec *point = points; point < points + count; point++)
        if (dg_dot(*point, direction) > furthest)
            furthest = dg_dot(*(best = point), direction);
    return *best;
}

static dg_vec own_extreme(const dg_convex *shape, dg_vec own)
{
    const dg_vec half = shape->half;
    switch (shape->kind) {
    case DG_BOX_SHAPE:
        return (dg_vec){copysign(half.x, own.x), copysign(half.y, own.y), copysign(half.z, own.z)};
    case DG_SPHERE_SHAPE:
        return dg_scale(dg_normalized(own), half.x);
    case DG_CYLINDER_SHAPE: {
        const dg_vec rim = dg_scale(dg_normalized((dg_vec){own.x, own.y, 0}), half.x);
        return (dg_vec){rim.x, rim.y, copysign(half.z, own.z)};
    }
    default:
        if (shape->plate)
            return furthest_of(shape->plate->corners, shape->plate->count, own);
        return dg_scale(furthest_of(shape->hull->vertices, shape->hull->vertex_count, own),
                        shape->scale);
    }
}

dg_vec dg_convex_extreme(const dg_convex *shape, dg_vec direction)
{
    return dg_from_axes(&shape->axes, own_extreme(shape, dg_into_axes(&shape->axes, direction)));
}

/* A hull's are those of its box. `own` is a unit vector in the shape's axes. */
static double span(const dg_convex *shape, dg_vec own)
{
    const dg_vec half = shape->half;
    return shape->kind == DG_SPHERE_SHAPE ? half.x
           : shape->kind == DG_CYLINDER_SHAPE
               ? half.x * dg_hypot(own.x, own.y) + half.z * fabs(own.z)
               : half.x * fabs(own.x) + half.y * fabs(own.y) + half.z * fabs(own.z);
}

dg_bounds dg_convex_bounds(const dg_convex *shape)
{
    const dg_axes *a = &shape->axes;
    const dg_vec half = {span(shape, (dg_vec){a->x.x, a->y.x, a->z.x}),
                         span(shape, (dg_vec){a->x.y, a->y.y, a->z.y}),
                         span(shape, (dg_vec){a->x.z, a->y.z, a->z.z})};
    return (dg_bounds){dg_sub(shape->center, half), dg_add(shape->center, half)};
}
