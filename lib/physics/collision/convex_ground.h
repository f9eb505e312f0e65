/* A convex shape on the ground. It asks with the box that holds it, as a body's own box does,
 * but by a probe of its own, which no host sees. */
#ifndef DG_PHYSICS_COLLISION_CONVEX_GROUND_H
#define DG_PHYSICS_COLLISION_CONVEX_GROUND_H

#include "physics/collision/convex.h"
#include "physics/collision/spots.h"

#define DG_SHAPE_PROBE ((dg_probe)3)

/* Where the query has it as the step begins. */
static inline dg_convex dg_probed_shape(const dg_ground_query *query)
{
    dg_convex shape = *query->shape;
    shape.center = dg_probe_start(query);
    shape.axes = dg_probe_axes(query);
    return shape;
}

static inline dg_vec dg_probe_travel(const dg_ground_query *query)
{
    const dg_axes axes = dg_probe_axes(query);
    return dg_from_axes(&axes, dg_load(query->travel));
}

/* Makes the spots that hold the shape best the query's answer. */
void dg_answer_with_spots(dg_ground_query *query, dg_spot *spots, int count);

/* Ground without edges. `gap` gives a point's height above the tangent plane near it, and that
 * plane's normal; but if the height is surely over `enough`, it need give no normal. */
typedef struct dg_surface {
    double (*gap)(void *user, dg_vec point, double enough, dg_vec *normal);
    void *user;
    bool has_bumps; /* which may touch a face between its corners */
} dg_surface;

/* A `gap` for the plane of a dg_touch. */
double dg_gap_to_plane(void *touch, dg_vec point, double enough, dg_vec *normal);

void dg_collide_convex_surface(const dg_surface *surface, dg_ground_query *query);
/* Turns a host's answer for the box into one for the shape, with the ground taken to be a plane
 * through each touch. Those that move have this spin. */
void dg_collide_convex_planes(dg_ground_query *query, dg_vec spin);

#endif
