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

/* The place of the last sample. */
static inline dg_vec dg_grid_end(const dg_grid *grid)
{
    return (dg_vec){grid->x0 + (double)(grid->nx - 1) * grid->dx,
                    grid->y0 + (double)(grid->ny - 1) * grid->dy, 0};
}

/* Bilinear, and level beyond the edges. `u` and `v` count cells from the first sample. */
static inline double dg_grid_height(const dg_grid *grid, double u, double v)
{
    const int last_x = (int)grid->nx - 1, last_y = (int)grid->ny - 1;
    u = dg_clamp(u, 0, last_x);
    v = dg_clamp(v, 0, last_y);
    const int i = (int)dg_min(u, last_x - 1), j = (int)dg_min(v, last_y - 1);
    const double *south = grid->heights + (size_t)j * grid->nx + i, *north = south + grid->nx;
    return dg_lerp(dg_lerp(south[0], south[1], u - i), dg_lerp(north[0], north[1], u - i), v - j);
}

typedef struct dg_triangles {
    size_t vertex_count, count;
    dg_vec *vertices;
    uint32_t (*corners)[3];
} dg_triangles;

#endif
