/* A vehicle's rigid bodies and their shapes, for a host's own physics and for drawing. */
#ifndef DRIVEGRAPH_BODIES_H
#define DRIVEGRAPH_BODIES_H

#include "errors.h"

DG_BEGIN_API

typedef struct dg_body_info {
    size_t size;
    const dg_group *component;
    double pose[7]; /* of its frame, in the world: position, then quaternion x y z w */
    /* In that frame. With all that is fixed to it, but without its wheels, which travel. */
    double mass;
    double center[3];
    double inertia[3][3]; /* about `center` */
    /* In the world's axes. */
    double velocity[3]; /* of `center` */
    double angular_velocity[3];
} dg_body_info;

typedef enum dg_shape_kind {
    DG_BOX_SHAPE = 0,
    DG_SPHERE_SHAPE = 1,
    DG_CYLINDER_SHAPE = 2, /* about its own z */
    DG_HULL_SHAPE = 3
} dg_shape_kind;

typedef struct dg_shape_info {
    size_t size;
    const dg_group *component; /* a shape, or the body whose `size` it is */
    size_t body;               /* as dg_vehicle_get_body counts them */
    dg_shape_kind kind;
    double center[3];  /* in the body's frame */
    double axes[3][3]; /* its own x, y and z, likewise */
    double extent[3];  /* from the centre along each; of a round shape, the first is its radius */
    double friction;
    bool is_stand_in; /* the box that a body without a `size` has for rolling over onto */

    /* Of a hull; otherwise none. They last until the vehicle is reset, restored or destroyed. */
    size_t vertex_count, triangle_count;
    const double (*vertices)[3];    /* times `scale`, from the centre along `axes` */
    const uint16_t (*triangles)[3]; /* anticlockwise from outside */
    double scale;
} dg_shape_info;

/* These enumerate those of a vehicle that has started, as its last step left them, and return false
 * past the last. The chassis is the first body. */
DG_API bool dg_vehicle_get_body(const dg_vehicle *vehicle, size_t index, dg_body_info *body);
DG_API bool dg_vehicle_get_shape(const dg_vehicle *vehicle, size_t index, dg_shape_info *shape);

/* As dg_vehicle_push, for any of those bodies. Without a point, the force acts at its `center`. */
DG_API dg_status dg_vehicle_push_body(dg_vehicle *vehicle, size_t index, const double force[3],
                                      const double point[3], const double torque[3],
                                      dg_errors *errors);

DG_END_API

#endif
