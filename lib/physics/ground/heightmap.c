/* A bilinear heightfield on a grid, with a summary of how sharply it bends. */
#include "physics/ground/shape.h"

/* Bends are kept for square blocks of cells, each at least this wide, in cells and in metres. */
#define LEAST_BLOCK 4
#define BLOCK_WIDTH 2.0
/* A box over more samples than this is not compared with them all. */
#define MOST_SAMPLES 1024

typedef struct heightmap {
    dg_grid grid;
    double detail;         /* the lesser side of a cell, m */
    double per_x, per_y;   /* cells a metre */
    double last_x, last_y; /* the number of cells */

    /* The most that the slope changes from one cell to the next, in each block and those around. */
    float *bends;
    bool *cliffs;    /* whether each block itself has one */
    int block_shift; /* a block is 2 ^ this cells wide */
    size_t blocks_x;
    double block_width; /* the lesser, m */
} heightmap;

/* The origin is subtracted first, so that map coordinates lose nothing. */
static double height_at(void *user, double x, double y)
{
    const heightmap *map = user;
    return dg_grid_height(&map->grid, (x - map->grid.x0) * map->per_x,
                          (y - map->grid.y0) * map->per_y);
}

typedef int indices __attribute__((vector_size(4 * sizeof(int))));

/* Two neighbours along x, at each of four places. */
DG_INLINE void load_pairs(const double *heights, indices at, dg_quad *west, dg_quad *east)
{
    const double *a = heights + at[0], *b = heights + at[1], *c = heights + at[2],
                 *d = heights + at[3];
    const dg_quad even = {a[0], a[1], c[0], c[1]}, odd = {b[0], b[1], d[0], d[1]};
    *west = (dg_quad){even[0], odd[0], even[2], odd[2]};
    *east = (dg_quad){even[1], odd[1], even[3], odd[3]};
}

/* They hold on the map only, so a disc that leaves it has no bounds. */
static DG_WIDE void tangents(const void *user, const dg_discs *at, bool bounded, dg_tangents *t)
{
    const heightmap *map = user;
    const dg_quad u = (at->x - map->grid.x0) * map->per_x, v = (at->y - map->grid.y0) * map->per_y;
    const indices i =
        __builtin_convertvector(dg_at_most(dg_at_least(u, 0), map->last_x - 1), indices);
    const indices j =
        __builtin_convertvector(dg_at_most(dg_at_least(v, 0), map->last_y - 1), indices);
    const indices cell = j * (int)map->grid.nx + i;
    dg_quad south_west, south_east, north_west, north_east;
    load_pairs(map->grid.heights, cell, &south_west, &south_east);
    load_pairs(map->grid.heights + map->grid.nx, cell, &north_west, &north_east);
    const dg_quad across = u - __builtin_convertvector(i, dg_quad);
    const dg_quad up = v - __builtin_convertvector(j, dg_quad);
    const dg_quad east = south_east - south_west, twist = north_east - north_west - east;
    const dg_quad north = north_west - south_west + twist * across;
    t->z = south_west + east * across + north * up;
    t->slope_x = (east + twist * up) * map->per_x;
    t->slope_y = north * map->per_y;
    if (!bounded)
        return;
    const indices block = (j >> map->block_shift) * (int)map->blocks_x + (i >> map->block_shift);
    const float *bends = map->bends;
    const dg_quad margin = dg_min4(dg_min4(u, map->last_x - u) * map->grid.dx,
                                   dg_min4(v, map->last_y - v) * map->grid.dy);
    t->crease =
        dg_pick(at->radius < dg_at_most(margin, map->block_width),
                (dg_quad){bends[block[0]], bends[block[1]], bends[block[2]], bends[block[3]]},
                dg_splat(INFINITY));
    t->curvature = t->crease / map->detail;
}

/* Between samples the ground comes no nearer to a plane. Rows are read in fours, past their end. */
static DG_WIDE bool is_below(const void *user, const dg_ceiling *c)
{
    const heightmap *map = user;
    const dg_grid *grid = &map->grid;
    const double u = (c->center.x - grid->x0) * map->per_x, du = c->half[0] * map->per_x;
    const double v = (c->center.y - grid->y0) * map->per_y, dv = c->half[1] * map->per_y;
    if (!(u > du && u + du < map->last_x - 4 && v > dv && v + dv < map->last_y &&
          4 * (du + 1) * (dv + 1) < MOST_SAMPLES))
        return false;
    const int west = (int)(u - du), east = (int)(u + du) + 1;
    const int south = (int)(v - dv), north = (int)(v + dv) + 1;
    const double rise_u = c->slope[0] * grid->dx, rise_v = c->slope[1] * grid->dy;
    const double *row = grid->heights + (size_t)south * grid->nx;
    const size_t end = (size_t)(north - south + 1) * grid->nx;
    dg_quad plane =
        c->center.z + rise_v * (south - v) + rise_u * (west - u + (dg_quad){0, 1, 2, 3});
    for (int i = west; i <= east; i += 4, plane += 4 * rise_u) {
        dg_quad highest = dg_splat(-INFINITY); /* of the rows so far, as if moved to the next */
        for (size_t j = 0; j < end; j += grid->nx)
            highest = dg_max4(highest, DG_QUAD(row + i + j)) + rise_v;
        if (dg_bits(highest < plane + rise_v * (north - south + 1)) != 15)
            return false;
    }
    return true;
}

/* Notes how the ground bends at a sample; it is level beyond its edges. The twist of the cell
 * beside the sample bends a slanting path. */
static void summarize(heightmap *map, size_t i, size_t j, float *bends)
{
    const dg_grid *grid = &map->grid;
    const double *z = grid->heights + j * grid->nx + i;
    const ptrdiff_t row = (ptrdiff_t)grid->nx, east = i + 1 < grid->nx,
                    north = j + 1 < grid->ny ? row : 0;
    const double along_x = z[i ? -1 : 0] - 2 * *z + z[east],
                 along_y = z[j ? -row : 0] - 2 * *z + z[north];
    const double twist = *z - z[east] - z[north] + z[north + east];
    const double bend = dg_max(i && east ? fabs(along_x) * map->per_x : 0,
                               j && north ? fabs(along_y) * map->per_y : 0) +
                        fabs(twist) / map->detail;
    const size_t block = (j >> map->block_shift) * map->blocks_x + (i >> map->block_shift);
    bends[block] = (float)dg_max(bends[block], bend);
    map->cliffs[block] |= dg_is_cliff(along_x, grid->dx) || dg_is_cliff(along_y, grid->dy);
}

static void summarize_blocks(dg_pool *pool, heightmap *map)
{
    size_t side = 1;
    for (; side < LEAST_BLOCK || ((double)side * map->detail < BLOCK_WIDTH && side < 1024);
         side *= 2)
        map->block_shift++;
    map->block_width = (double)side * map->detail;
    const size_t nx = map->blocks_x = map->grid.nx / side + 1, ny = map->grid.ny / side + 1;
    map->bends = DG_NEW(pool, float, nx *ny);
    map->cliffs = DG_NEW(pool, bool, nx *ny);
    dg_pool *scratch = dg_pool_child(pool);
    float *own = DG_NEW(scratch, float, nx *ny);
    for (size_t j = 0; j < map->grid.ny; j++)
        for (size_t i = 0; i < map->grid.nx; i++)
            summarize(map, i, j, own);
    for (size_t k = 0; k < nx * ny; k++)
        for (size_t j = k < nx ? 0 : k / nx - 1; j <= k / nx + 1 && j < ny; j++)
            for (size_t i = k % nx ? k % nx - 1 : 0; i <= k % nx + 1 && i < nx; i++)
                map->bends[k] = (float)dg_max(map->bends[k], own[j * nx + i]);
    dg_pool_free(scratch);
}

/* The block of a sample, which is counted in cells and may be off the map. */
static size_t block_of(const heightmap *map, double sample, double last)
{
    return (size_t)dg_clamp(sample, 0, last) >> map->block_shift;
}

static bool has_cliff(const dg_heightfield *field, const dg_ground_query *query)
{
    const heightmap *map = field->user;
    const dg_vec region = dg_probe_region(query);
    const double u = (query->center[0] - map->grid.x0) * map->per_x, du = region.x * map->per_x + 1;
    const double v = (query->center[1] - map->grid.y0) * map->per_y, dv = region.y * map->per_y + 1;
    const size_t west = block_of(map, u - du, map->last_x),
                 east = block_of(map, u + du, map->last_x);
    for (size_t j = block_of(map, v - dv, map->last_y); j <= block_of(map, v + dv, map->last_y);
         j++)
        if (memchr(map->cliffs + j * map->blocks_x + west, true, east - west + 1))
            return true;
    return false;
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
                            .max = {dg_grid_end(grid).x, dg_grid_end(grid).y, high},
                            .cell = {grid->dx, grid->dy}};
}

const dg_ground_shape *dg_grid_shape(dg_pool *pool, const dg_grid *grid)
{
    DG_ASSERT(grid->nx >= 2 && grid->ny >= 2 && grid->nx * grid->ny <= INT32_MAX);
    heightmap *map = DG_NEW(pool, heightmap, 1);
    *map = (heightmap){.grid = *grid,
                       .detail = dg_min(grid->dx, grid->dy),
                       .per_x = 1 / grid->dx,
                       .per_y = 1 / grid->dy,
                       .last_x = (double)(grid->nx - 1),
                       .last_y = (double)(grid->ny - 1)};
    summarize_blocks(pool, map);
    const dg_ground_info info = describe(grid);
    const dg_heightfield field = {height_at,
                                  map,
                                  map->detail,
                                  info.max[2],
                                  {grid->x0, grid->y0},
                                  {grid->dx, grid->dy},
                                  .is_continuous = true,
                                  .has_cliff = has_cliff,
                                  .tangents = tangents,
                                  .is_below = is_below};
    dg_ground_shape *shape = dg_heightfield_shape(pool, info.kind, &field);
    shape->info = info;
    return shape;
}
