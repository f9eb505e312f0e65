/* Searching triangles, four at a time, whether a mesh holds them or they are cut from heights. */
#ifndef DG_PHYSICS_COLLISION_TRIANGLES_H
#define DG_PHYSICS_COLLISION_TRIANGLES_H

#include "physics/collision/convex.h"

/* The slope of triangles that are steeper than 1, or not known to be inside a sheet. */
#define DG_ANY_SLOPE 1e30F

typedef struct dg_triangle4 {
    dg_vec4 corners[3]; /* from the centre of the search */
    int count;          /* the other lanes repeat one of those */
    double slope;       /* the steepest, along x or y */
} dg_triangle4;

/* The points p for which dot(normal, p) is at least `offset`. */
typedef struct dg_half_space {
    dg_vec normal;
    double offset;
} dg_half_space;

#define DG_ALL_SPACE ((dg_half_space){{0, 0, 0}, -INFINITY})

/* The first member of a search's own struct. Triangles that reach into the region and the half
 * space are visited, and perhaps others. A visit may shrink the region.
 *
 * On a gentle sheet, the points that are locally closest to a wheel lie in a narrow column under
 * it, however far it looks: a normal cone, as a half width in x and y of column + slope * flare. */
typedef struct dg_triangle_search {
    dg_vec center, extent;    /* of the region, in the world's axes */
    dg_half_space half_space; /* from `center` */
    double column[2], flare[2];
    void (*visit)(struct dg_triangle_search *search, const dg_triangle4 *triangles);
} dg_triangle_search;

typedef struct dg_triangle_source {
    void (*search)(const void *triangles, dg_triangle_search *search);
    const void *triangles;
} dg_triangle_source;

void dg_collide_wheel_triangles(dg_triangle_source source, dg_ground_query *query);
void dg_collide_box_triangles(dg_triangle_source source, dg_ground_query *query);
void dg_collide_convex_triangles(dg_triangle_source source, dg_ground_query *query);

typedef struct dg_polygon {
    int count;
    double corners[DG_POLYGON_CORNERS][3];
} dg_polygon;

/* Keeps the part where side * coordinate <= limit. */
static inline void dg_cut_polygon(dg_polygon *p, int axis, double side, double limit)
{
    dg_polygon kept = {0};
    for (int i = 0; i < p->count && kept.count < DG_POLYGON_CORNERS; i++) {
        const double *a = p->corners[i], *b = p->corners[(i + 1) % p->count];
        const double from = side * a[axis] - limit, to = side * b[axis] - limit;
        if (from <= 0)
            memcpy(kept.corners[kept.count++], a, sizeof *p->corners);
        if (from * to >= 0 || kept.count == DG_POLYGON_CORNERS)
            continue;
        for (int k = 0; k < 3; k++)
            kept.corners[kept.count][k] = dg_lerp(a[k], b[k], from / (from - to));
        kept.corners[kept.count++][axis] = side * limit;
    }
    *p = kept;
}

/* Not of unit length. */
static inline dg_vec dg_triangle_normal(const dg_vec corners[3])
{
    return dg_cross(dg_sub(corners[1], corners[0]), dg_sub(corners[2], corners[0]));
}

static inline void dg_triangle_in_lane(const dg_triangle4 *triangles, int lane, dg_vec corners[3])
{
    for (int k = 0; k < 3; k++)
        corners[k] = dg_lane(&triangles->corners[k], lane);
}

#endif
