/* Convex shapes, and what can be asked of them. Nothing here allocates, or keeps any state. */
#ifndef DG_PHYSICS_COLLISION_CONVEX_H
#define DG_PHYSICS_COLLISION_CONVEX_H

#include "physics/collision/hull.h"
#include "physics/collision/probe.h"

#define DG_MANIFOLD_POINTS 4
#define DG_POLYGON_CORNERS 10 /* three, one for each of six cuts, and one to spare */

/* The sizes that tolerances are made for, in metres. */
#define DG_LEAST_SHAPE 1e-3
#define DG_LARGEST_SHAPE 1e3

/* What a box leaves of a triangle. */
typedef struct dg_plate {
    int count;
    dg_vec normal, corners[DG_POLYGON_CORNERS]; /* anticlockwise about that */
} dg_plate;

typedef struct dg_convex {
    dg_shape_kind kind;
    dg_vec center;
    dg_axes axes;
    dg_vec half; /* of the box that holds it, in its own axes; x is a round one's radius */
    const dg_hull *hull;
    double scale;          /* of that */
    const dg_plate *plate; /* in place of a hull: a polygon, which has no thickness */
} dg_convex;

typedef struct dg_bounds {
    dg_vec low, high;
} dg_bounds;

/* Where two shapes touch, or may within a step. */
typedef struct dg_manifold {
    int count;
    dg_vec normal; /* unit, from the second shape to the first */
    struct dg_manifold_point {
        dg_vec on[2]; /* each shape, as it stands */
        double gap;   /* dot(on[0] - on[1], normal); negative in overlap */
        uint32_t id;  /* the same for as long as the same faces and edges make it */
    } points[DG_MANIFOLD_POINTS];
} dg_manifold;

/* A box, a sphere or a cylinder, by the size of the box that holds it. */
dg_convex dg_convex_of(dg_shape_kind kind, dg_vec size, dg_pose pose);
/* `pose` is that of the frame in which its points were given. It does not copy the hull. */
dg_convex dg_convex_of_hull(const dg_hull *hull, double scale, dg_pose pose);
/* A shape that is given in a frame with that origin and those axes. */
dg_convex dg_convex_placed(const dg_convex *shape, dg_vec origin, const dg_axes *axes);
/* Its point that goes furthest along `direction`, from its centre. */
dg_vec dg_convex_extreme(const dg_convex *shape, dg_vec direction);
dg_bounds dg_convex_bounds(const dg_convex *shape);

/* How far any of its surface is from its centre, at most. */
static inline double dg_convex_radius(const dg_convex *shape)
{
    return shape->kind == DG_SPHERE_SHAPE ? shape->half.x : dg_length(shape->half);
}

/* The points that are within `margin` at some time while `a` moves by `travel` relative to `b`.
 * `travel` is the step times their present velocities, and `margin` covers turning and any change
 * of speed. The normal is that of their first meeting, or else of a plane that lets them pass; of
 * shapes that overlap, it is the shortest way out. False if there are no points. */
bool dg_collide(const dg_convex *a, const dg_convex *b, dg_vec travel, double margin,
                dg_manifold *manifold);

/* Adds the shape's touches to those of a query, while there is room: their points, normals and
 * depths. A wheel and a plumb line get one at most. */
void dg_convex_answer(const dg_convex *shape, dg_ground_query *query);
/* Which of the touches from several shapes and the ground a wheel is to have: the closest, and the
 * next that stands above that one's plane. Returns how many. */
int dg_choose_wheel_touches(const dg_ground_query *wheel, const dg_touch *touches, int count,
                            int chosen[DG_WHEEL_TOUCHES]);

#endif
