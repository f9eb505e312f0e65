/* Triangles, in a hierarchy of bounding boxes. */
#ifndef DG_PHYSICS_GROUND_MESH_H
#define DG_PHYSICS_GROUND_MESH_H

#include "physics/ground/shape.h"

/* Bounds are measured from the mesh's origin, and rounded outwards. */
typedef struct dg_node {
    float low[3], high[3];
    uint32_t first; /* a leaf's first triangle, or the first of a branch's two children */
    uint32_t count; /* of triangles; 0 for a branch */
} dg_node;

typedef struct dg_hierarchy {
    dg_triangles triangles;
    dg_vec origin;
    dg_node *nodes; /* the root first */
} dg_hierarchy;

typedef struct dg_mesh_ground {
    dg_ground_shape shape;
    dg_hierarchy tree;
} dg_mesh_ground;

/* Puts the triangles in the order of the leaves. */
dg_hierarchy dg_hierarchy_build(dg_pool *pool, const dg_triangles *triangles, dg_vec origin);

/* The first member of a search's own struct. A visit may shrink the region. */
typedef struct dg_search {
    dg_vec center, extent; /* of the region, in the world's axes */
    const dg_touch *above; /* if not NULL, only what is a ledge above its plane is wanted */
    /* Corners are measured from `center`. */
    void (*visit)(struct dg_search *search, const dg_vec corners[3]);
} dg_search;

/* Visits every triangle that may reach into the region. */
void dg_hierarchy_search(const dg_hierarchy *tree, dg_search *search);

/* Visits this one, if it may. */
void dg_search_triangle(dg_search *search, const dg_vec corners[3]);

/* Triangles, wherever they come from. */
typedef struct dg_facets {
    void (*search)(void *source, dg_search *search);
    void *source;
} dg_facets;

void dg_facets_meet_wheel(dg_facets facets, dg_ground_query *query);
void dg_facets_meet_box(dg_facets facets, dg_ground_query *query);

static inline const dg_hierarchy *dg_tree_of(const dg_ground_shape *shape)
{
    return &((const dg_mesh_ground *)shape)->tree;
}

/* Not of unit length. */
static inline dg_vec dg_triangle_normal(const dg_vec corners[3])
{
    return dg_cross(dg_sub(corners[1], corners[0]), dg_sub(corners[2], corners[0]));
}

dg_meet_fn dg_mesh_meet_wheel;

#endif
