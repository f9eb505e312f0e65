/* A bounding volume hierarchy over triangles. */
#ifndef DG_PHYSICS_COLLISION_BVH_H
#define DG_PHYSICS_COLLISION_BVH_H

#include "base/pool.h"
#include "base/terrain.h"
#include "physics/collision/triangles.h"

typedef struct dg_bvh {
    dg_triangles triangles;
    dg_vec low, high, origin;
    struct dg_bvh_node *nodes; /* the root first */
} dg_bvh;

/* Keeps the triangles, and puts them in the order of the leaves. */
dg_bvh dg_bvh_build(dg_pool *pool, const dg_triangles *triangles);
dg_triangle_source dg_bvh_source(const dg_bvh *bvh);

#endif
