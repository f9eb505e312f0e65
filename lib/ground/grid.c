/* A heightmap. */
#include "ground/heights.h"

typedef struct heightmap {
    dg_heights heights;
    dg_grid grid;
    double per_x, per_y;   /* cells a metre */
    double last_x, last_y; /* the number of cells */
} heightmap;

/* The origin is subtracted first, so that map coordinates lose nothing. */
static double height_at(const dg_heights *heights, double x, double y)
{
    const heightmap *map = (const heightmap *)heights;
    const dg_grid *grid = &map->grid;
    const double u = dg_clamp((x - grid->x0) * map->per_x, 0, map->last_x);
    const double v = dg_clamp((y - grid->y0) * map->per_y, 0, map->last_y);
    const int i = (int)dg_min(u, map->last_x - 1), j = (int)dg_min(v, map->last_y - 1);
    const double *south = grid->heights + (size_t)j * grid->nx + (size_t)i;
    const double *north = south + grid->nx;
    return dg_lerp(dg_lerp(south[0], south[1], u - i), dg_lerp(north[0], north[1], u - i), v - j);
}

static dg_ground_info describe(const dg_grid *grid)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < grid->nx * grid->ny; i++) {
        low = dg_min(low, grid->heights[i]);
        high = dg_max(high, grid->heights[i]);
    }
    return (dg_ground_info){.kind = "heightmap",
                            .bounded = true,
                            .min = {grid->x0, grid->y0, low},
                            .max = {grid->x0 + (double)(grid->nx - 1) * grid->dx,
                                    grid->y0 + (double)(grid->ny - 1) * grid->dy, high},
                            .cell = {grid->dx, grid->dy}};
}

const dg_relief *dg_grid_relief(dg_pool *pool, const dg_grid *grid)
{
    const dg_ground_info info = describe(grid);
    heightmap *map = DG_NEW(pool, heightmap, 1);
    *map = (heightmap){dg_heights_of(info.kind, height_at, dg_min(grid->dx, grid->dy), info.max[2]),
                       *grid,
                       1 / grid->dx,
                       1 / grid->dy,
                       (double)(grid->nx - 1),
                       (double)(grid->ny - 1)};
    map->heights.relief.info = info;
    return &map->heights.relief;
}
