/* A convex polytope of triangles, which grows inside a convex set, one extreme point at a time. */
#ifndef DG_PHYSICS_COLLISION_POLYTOPE_H
#define DG_PHYSICS_COLLISION_POLYTOPE_H

#include <stdbool.h>
#include <stdint.h>

#include "base/geometry.h"

#define DG_MAX_VERTICES 256
#define DG_MAX_FACETS (2 * DG_MAX_VERTICES - 4)

/* The set's point that goes furthest along a unit vector. */
typedef dg_vec dg_extreme_fn(const void *set, dg_vec direction);

typedef struct dg_facet {
    dg_vec normal; /* outwards */
    double offset; /* of its plane, along that */
    uint8_t corners[3];
    bool is_final; /* for whoever grows it; false at first */
} dg_facet;

typedef struct dg_polytope {
    int vertex_count, facet_count;
    dg_vec vertices[DG_MAX_VERTICES], directions[DG_MAX_VERTICES]; /* in which each was found */
    dg_facet facets[DG_MAX_FACETS];
} dg_polytope;

/* Makes a tetrahedron, looking first along `direction`. False if the set is no thicker than
 * `thinnest`, along what is then left in `direction`. */
bool dg_polytope_start(dg_polytope *p, dg_extreme_fn *extreme, const void *set, double thinnest,
                       dg_vec *direction);
/* Takes in a point that is outside it. False, with nothing changed, if there is no room or rounding
 * would tear it. */
bool dg_polytope_grow(dg_polytope *p, dg_vec point, dg_vec direction);

/* Any unit vector at a right angle to `v`. */
static inline dg_vec dg_perpendicular(dg_vec v)
{
    return dg_normalized(fabs(v.x) > fabs(v.z) ? (dg_vec){-v.y, v.x, 0} : (dg_vec){0, -v.z, v.y});
}

#endif
