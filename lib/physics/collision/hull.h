/* The convex hull of some points. It holds no pointers, so that it can be copied as bytes. */
#ifndef DG_PHYSICS_COLLISION_HULL_H
#define DG_PHYSICS_COLLISION_HULL_H

#include <stddef.h>

#include "physics/collision/polytope.h"

#define DG_MAX_HULL_POINTS 100000
/* A hull is flat if its thickness is below this share of its size. */
#define DG_LEAST_THICKNESS 1e-4

typedef enum dg_hull_fault {
    DG_SOUND_HULL,
    DG_EMPTY_HULL,
    DG_FLAT_HULL,
    DG_CROWDED_HULL,  /* it is of over DG_MAX_HULL_POINTS */
    DG_INTRICATE_HULL /* it has over DG_MAX_VERTICES */
} dg_hull_fault;

/* The rest is of use only if there is no fault. */
typedef struct dg_hull {
    dg_hull_fault fault;
    int vertex_count, face_count, triangle_count;
    dg_vec middle, half; /* of the box that holds the points; all that follows is from `middle` */
    dg_vec vertices[DG_MAX_VERTICES];
    struct dg_hull_face {
        dg_vec normal;
        int first, count; /* among `corners`, anticlockwise from outside */
    } faces[DG_MAX_FACETS];
    uint8_t corners[3 * DG_MAX_FACETS];
    uint16_t triangles[DG_MAX_FACETS][3]; /* the same surface, for drawing */
    dg_vec centroid, moments, products;   /* of a uniform solid of unit mass, as in dg_mass */
} dg_hull;

void dg_hull_build(dg_hull *hull, const dg_vec *points, size_t count);

#endif
