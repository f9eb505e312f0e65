/* The geometry of a query, for those who ask and those who answer. */
#ifndef DG_PHYSICS_COLLISION_PROBE_H
#define DG_PHYSICS_COLLISION_PROBE_H

#include <string.h>

#include "base/assert.h"
#include "base/quads.h"
#include "drivegraph.h"

#define DG_WHEEL_TOUCHES 2
#define DG_BOX_TOUCHES 8

/* A wheel's second touch stands at least this far above the plane of its first, in metres. */
#define DG_LEAST_LEDGE 1e-3

/* Four wheels, in the world's frame. Spare lanes repeat a real one. */
typedef struct dg_wheel_probes {
    dg_vec4 center, axle;
    dg_quad radius, reach;
} dg_wheel_probes;

/* One touch for each, on ground at rest. */
typedef struct dg_wheel_touches {
    dg_vec4 point, normal;
    dg_quad friction;
    const dg_soil *soil[4];
} dg_wheel_touches;

static inline dg_axes dg_probe_axes(const dg_ground_query *query)
{
    return (dg_axes){dg_load(query->axes[0]), dg_load(query->axes[1]), dg_load(query->axes[2])};
}

static inline void dg_aim_probe(dg_ground_query *query, dg_vec center, const dg_axes *axes,
                                dg_vec extent)
{
    dg_store(query->center, center);
    dg_store(query->axes[0], axes->x);
    dg_store(query->axes[1], axes->y);
    dg_store(query->axes[2], axes->z);
    dg_store(query->extent, extent);
}

static inline void dg_add_touch(dg_ground_query *query, dg_vec point, dg_vec normal, double depth)
{
    DG_ASSERT(query->count < query->capacity);
    dg_touch *touch = &query->touches[query->count++];
    dg_store(touch->point, point);
    dg_store(touch->normal, normal);
    dg_store(touch->velocity, DG_ZERO);
    touch->depth = depth;
}

static inline bool dg_is_moving(const dg_touch *touch)
{
    return touch->velocity[0] != 0 || touch->velocity[1] != 0 || touch->velocity[2] != 0;
}

/* Moves its plane as the ground has moved. */
static inline void dg_raise_touch(dg_touch *touch, dg_vec shift)
{
    const dg_vec normal = dg_load(touch->normal);
    const double rise = dg_dot(shift, normal);
    dg_store(touch->point, dg_add_scaled(dg_load(touch->point), rise, normal));
    touch->depth += rise;
}

/* Of a point above the plane of a touch. */
static inline double dg_height_above(const dg_touch *touch, dg_vec point)
{
    return dg_dot(dg_sub(point, dg_load(touch->point)), dg_load(touch->normal));
}

/* A wheel is an ellipsoid: round from the side, and as wide as its tyre. This is its point that
 * goes furthest against `normal`, measured from its hub. */
static inline dg_vec dg_wheel_extreme(dg_vec axle, double radius, double half_width, dg_vec normal)
{
    const double lean = dg_dot(axle, normal),
                 flattening = radius * radius - half_width * half_width;
    const double distance = sqrt(radius * radius - flattening * lean * lean);
    return dg_scale(dg_add_scaled(dg_scale(normal, -radius * radius), flattening * lean, axle),
                    1 / distance);
}

static inline dg_vec dg_probe_extreme(const dg_ground_query *wheel, dg_vec normal)
{
    return dg_add(
        dg_load(wheel->center),
        dg_wheel_extreme(dg_load(wheel->axes[1]), wheel->extent[0], wheel->extent[1], normal));
}

/* Bits 0, 1 and 2 are set on the positive side of x, y and z. */
static inline int dg_octant_of(dg_vec local)
{
    return (local.x > 0) | (local.y > 0) << 1 | (local.z > 0) << 2;
}

/* In the world. */
dg_vec dg_box_corner(const dg_ground_query *box, int octant);

/* How far the box extends from its centre, along a unit vector. */
static inline double dg_box_span(const dg_ground_query *box, dg_vec direction)
{
    const dg_axes axes = dg_probe_axes(box);
    const dg_vec own = dg_into_axes(&axes, direction);
    return dg_dot(dg_load(box->extent), (dg_vec){fabs(own.x), fabs(own.y), fabs(own.z)});
}

/* Half of the box along the world's axes that holds a probe's own box and its reach. */
static inline dg_vec dg_probe_region(const dg_ground_query *query)
{
    dg_vec half = {query->reach, query->reach, query->reach};
    DG_UNROLL
    for (int k = 0; k < 3; k++) {
        const double *axis = query->axes[k];
        half = dg_add_scaled(half, query->extent[k],
                             (dg_vec){fabs(axis[0]), fabs(axis[1]), fabs(axis[2])});
    }
    return half;
}

/* The axis of a box that is nearest to the vertical. */
static inline int dg_upright_axis(const dg_ground_query *box)
{
    const int level = fabs(box->axes[0][2]) > fabs(box->axes[1][2]) ? 0 : 1;
    return fabs(box->axes[level][2]) > fabs(box->axes[2][2]) ? level : 2;
}

/* Its centre as the step begins. */
dg_vec dg_probe_start(const dg_ground_query *query);

/* The ground's normal, less what the face, edge or corner of the box at `local` cannot feel. All in
 * the box's axes. */
dg_vec dg_felt_normal(const dg_ground_query *box, dg_vec local, dg_vec normal);

/* The deepest touches of a box so far. It may rest on several in one octant. */
#define DG_OCTANT_TOUCHES 3
typedef struct dg_deepest {
    int counts[DG_BOX_TOUCHES];
    struct dg_candidate {
        double score, depth;
        dg_vec local, point, normal;
    } in[DG_BOX_TOUCHES][DG_OCTANT_TOUCHES]; /* the deepest first */
    struct dg_candidate outermost[DG_BOX_TOUCHES];
} dg_deepest;

/* `local` is where the box is touched, in its own axes. */
void dg_offer_touch(dg_deepest *deepest, dg_vec local, dg_vec point, dg_vec normal, double depth);
/* The deepest of each octant, or its outermost if the outermost ones hold that; then the deepest of
 * the rest that add to those. Returns how many. */
int dg_choose_touches(const dg_deepest *deepest, const struct dg_candidate *chosen[DG_BOX_TOUCHES]);

#endif
