/* The shapes that a built-in ground can have. Each is made in a pool, and never changes. */
#ifndef DG_PHYSICS_GROUND_RELIEF_H
#define DG_PHYSICS_GROUND_RELIEF_H

#include "formats/terrain/terrain.h"
#include "physics/ground/probe.h"
#include "script/program.h"

typedef struct dg_relief dg_relief;

/* Adds touches to the query: their points, normals and depths. */
typedef void dg_meet_fn(const dg_relief *relief, dg_ground_query *query);

/* The first member of each shape's own struct. */
struct dg_relief {
    dg_meet_fn *wheel, *box, *plumb;
    /* A short cut for four wheels, which may repeat. It leaves those that it cannot answer without
     * a touch. May be NULL. */
    void (*wheels)(const dg_relief *relief, dg_ground_query *const four[4]);
    /* Reports why an answer was not finite. May be NULL. */
    void (*explain)(const dg_relief *relief, dg_errors *errors);
    dg_ground_info info;
};

typedef struct dg_plane {
    dg_relief relief;
    dg_vec normal;
} dg_plane;

extern const dg_plane dg_level_plane;

/* z = x tan(grade) + y tan(bank) */
const dg_relief *dg_plane_relief(dg_pool *pool, double grade, double bank);
/* The inside of a cylinder about a line along y. */
const dg_relief *dg_loop_relief(dg_pool *pool, double center_x, double center_z, double radius);

/* z = height exp(-r^2 / sigma^2) */
const dg_relief *dg_hill_relief(dg_pool *pool, const double center[2], double height, double sigma);
/* z = (r - radius) tan(bank) */
const dg_relief *dg_cone_relief(dg_pool *pool, const double center[2], double radius, double bank);
/* Half a cosine from `start` to `top`, then a level lip, then a drop back to 0. */
const dg_relief *dg_ramp_relief(dg_pool *pool, double start, double top, double height, double lip);
/* Two sines along x. */
const dg_relief *dg_rough_relief(dg_pool *pool, double amplitude, double wavelength);
/* A random profile along x. The class is 0 to 7, for A to H. */
const dg_relief *dg_iso8608_relief(dg_pool *pool, int road_class, uint64_t seed);
const dg_relief *dg_host_relief(dg_pool *pool, dg_height_fn *height, void *user, double detail);
/* A Lua expression in x and y. NULL and an error if it is not one. */
const dg_relief *dg_formula_relief(dg_reader *reader, const char *expression, dg_where where,
                                   const dg_script_options *options);
/* Bilinear, and level beyond its edges. It keeps the grid's heights. */
const dg_relief *dg_grid_relief(dg_pool *pool, const dg_grid *grid);

#define DG_MAX_LAYERS 3

/* All but a plane, a loop, a step and a mesh are. */
bool dg_is_height_function(const dg_relief *relief);
/* The sum of a plane and some of those, with the kind and the extent of the first. */
const dg_relief *dg_sum_relief(dg_pool *pool, const dg_relief *const *parts, size_t count,
                               double grade, double bank);

/* Triangles, solid from both sides. It keeps them, in another order. */
const dg_relief *dg_mesh_relief(dg_pool *pool, const dg_triangles *triangles);
/* z = 0 before x, and `height` after it. */
const dg_relief *dg_step_relief(dg_pool *pool, double x, double height);

#endif
