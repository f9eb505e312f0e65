/* The shapes that a built-in ground can have. Each is made in a pool, and never changes. */
#ifndef DG_PHYSICS_GROUND_SHAPE_H
#define DG_PHYSICS_GROUND_SHAPE_H

#include "base/terrain.h"
#include "physics/collision/heightfield.h"

typedef struct dg_ground_shape dg_ground_shape;

/* Adds touches to the query: their points, normals and depths. */
typedef void dg_collide_fn(const dg_ground_shape *shape, dg_ground_query *query);

/* The first member of each shape's own struct. */
struct dg_ground_shape {
    dg_collide_fn *wheel, *box, *plumb, *convex;
    /* A short cut for four wheels. Returns the lanes that it has answered, as bits. May be NULL. */
    unsigned (*wheels)(const dg_ground_shape *shape, const dg_wheel_probes *wheels,
                       dg_wheel_touches *touches);
    dg_ground_info info;
    const dg_heightfield *heightfield; /* if it is one */
    const dg_triangles *triangles;     /* if it is a mesh */
};

typedef struct dg_plane {
    dg_ground_shape shape;
    dg_vec normal;
} dg_plane;

extern const dg_plane dg_level_plane;

/* z = x tan(grade) + y tan(bank) */
const dg_ground_shape *dg_plane_shape(dg_pool *pool, double grade, double bank);
/* The inside of a cylinder about a line along y. */
const dg_ground_shape *dg_loop_shape(dg_pool *pool, double center_x, double center_z,
                                     double radius);

/* It keeps a copy of `field`. */
dg_ground_shape *dg_heightfield_shape(dg_pool *pool, const char *kind, const dg_heightfield *field);
/* z = height exp(-r^2 / sigma^2) */
const dg_ground_shape *dg_hill_shape(dg_pool *pool, const double center[2], double height,
                                     double sigma);
/* z = (r - radius) tan(bank) */
const dg_ground_shape *dg_cone_shape(dg_pool *pool, const double center[2], double radius,
                                     double bank);
/* Half a cosine from `start` to `top`, then a level lip, then a drop back to 0. */
const dg_ground_shape *dg_ramp_shape(dg_pool *pool, double start, double top, double height,
                                     double lip);
/* Two sines along x. */
const dg_ground_shape *dg_rough_shape(dg_pool *pool, double amplitude, double wavelength);
/* A random profile along x. The class is 0 to 7, for A to H. */
const dg_ground_shape *dg_iso8608_shape(dg_pool *pool, int road_class, uint64_t seed);
const dg_ground_shape *dg_host_shape(dg_pool *pool, dg_height_fn *height, void *user,
                                     double detail);
/* Bilinear, and level beyond its edges. It keeps the grid's heights. */
const dg_ground_shape *dg_grid_shape(dg_pool *pool, const dg_grid *grid);

#define DG_MAX_LAYERS 3

/* The sum of a plane and some heightfields, with the kind and the extent of the first. */
const dg_ground_shape *dg_sum_shape(dg_pool *pool, const dg_ground_shape *const *parts,
                                    size_t count, double grade, double bank);

/* Triangles, solid from both sides. It keeps them, in another order. */
dg_ground_shape *dg_mesh_shape(dg_pool *pool, const dg_triangles *triangles);
/* z = 0 before x, and `height` after it. */
const dg_ground_shape *dg_step_shape(dg_pool *pool, double x, double height);
/* z = -depth from x to x + width, and 0 elsewhere. */
const dg_ground_shape *dg_trench_shape(dg_pool *pool, double x, double width, double depth);

#endif
