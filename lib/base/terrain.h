/* Terrain as plain data: what a file is read into, and what a ground is made from. */
#ifndef DG_BASE_TERRAIN_H
#define DG_BASE_TERRAIN_H

#include <stddef.h>
#include <stdint.h>

#include "base/geometry.h"

/* No coordinate or height is further from zero than this, in metres. */
#define DG_MAX_COORDINATE 1e8

/* heights[iy * nx + ix] is the height at (x0 + ix dx, y0 + iy dy). There are at least two samples
 * each way, and dx and dy are positive. */
typedef struct dg_grid {
    size_t nx, ny;
    double x0, y0, dx, dy;
    double *heights;
} dg_grid;

typedef struct dg_triangles {
    size_t vertex_count, count;
    dg_vec *vertices;
    uint32_t (*corners)[3];
} dg_triangles;

#endif
