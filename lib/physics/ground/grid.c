/* A heightmap. Where it is smooth, and for a box that is clear of it, its cells give the answer at
 * once; elsewhere it is searched like any other heights. */
#include "base/quads.h"
#include "physics/ground/heights.h"

/* Bends are kept for square blocks of cells, each at least this wide, in cells and in metres. */
#define LEAST_BLOCK 4
#define BLOCK_WIDTH 2.0
/* A box over more samples than this is not compared with them all. */
#define MOST_SAMPLES 1024

typedef struct heightmap {
    dg_heights heights;
    dg_grid grid;
    double per_x, per_y;   /* cells a metre */
    double last_x, last_y; /* the number of cells */

    /* The most that the slope changes from one cell to the next, in each block and those around. */
    float *bends;
    bool *cliffs;    /* whether each block itself has one */
    int block_shift; /* a block is 2 ^ this cells wide */
    size_t blocks_x, blocks_y;
    double block_width; /* the lesser, m */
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

/* The surface at four places. */
typedef struct spots {
    dg_quad z, slope_x, slope_y;
    dg_quad u, v; /* within their cells, from 0 to 1 */
} spots;

/* `u` and `v` count cells, and are on the map. */
DG_INLINE spots spots_at(const heightmap *map, dg_quad u, dg_quad v)
{
    typedef int whole __attribute__((vector_size(4 * sizeof(int))));
    const whole i = __builtin_convertvector(u, whole), j = __builtin_convertvector(v, whole);
    const int nx = (int)map->grid.nx;
    const double *at[4];
    DG_UNROLL
    for (int k = 0; k < 4; k++)
        at[k] = map->grid.heights + (ptrdiff_t)j[k] * nx + i[k];
    const dg_quad first = {at[0][0], at[1][0], at[2][0], at[3][0]};
    const dg_quad east = (dg_quad){at[0][1], at[1][1], at[2][1], at[3][1]} - first;
    const dg_quad north = {at[0][nx], at[1][nx], at[2][nx], at[3][nx]};
    const dg_quad twist =
        (dg_quad){at[0][nx + 1], at[1][nx + 1], at[2][nx + 1], at[3][nx + 1]} - north - east;
    u -= __builtin_convertvector(i, dg_quad);
    v -= __builtin_convertvector(j, dg_quad);
    const dg_quad rise = north - first + twist * u;
    return (spots){first + east * u + rise * v, (east + twist * v) * map->per_x, rise * map->per_y,
                   u, v};
}

DG_INLINE dg_quad bends_at(const heightmap *map, dg_quad u, dg_quad v)
{
    double bends[4];
    DG_UNROLL
    for (int k = 0; k < 4; k++)
        bends[k] = map->bends[(size_t)((int)v[k] >> map->block_shift) * map->blocks_x +
                              (size_t)((int)u[k] >> map->block_shift)];
    return dg_quad_of(bends[0], bends[1], bends[2], bends[3]);
}

DG_INLINE dg_mask is_inland(const heightmap *map, dg_quad u, dg_quad v, dg_quad margin)
{
    const dg_quad du = margin * map->per_x, dv = margin * map->per_y;
    return (u > du) & (u < map->last_x - du) & (v > dv) & (v < map->last_y - dv);
}

/* The section of heights_wheel.c, on ground that bends too little to touch a wheel twice: the foot
 * of the hub on the slope under it. Not if the foot is so near a crease that it might be on the
 * other side. */
static DG_WIDE void meet_wheels(const dg_ground_shape *shape, dg_ground_query *const four[4])
{
    const heightmap *map = (const heightmap *)shape;
    const dg_vec4 axle = DG_GATHER_ARRAY(four, axes[1]), hub = DG_GATHER_ARRAY(four, center);
    const dg_quad radius = DG_GATHER(four, extent[0]), reach = DG_GATHER(four, reach);
    const dg_quad span = radius + dg_min4(reach, radius);
    const dg_quad upright = dg_sqrt4(axle.x * axle.x + axle.y * axle.y), per_upright = 1 / upright;
    const dg_vec4 heading = {axle.y * per_upright, -axle.x * per_upright, {0}};
    const dg_vec4 base = {hub.x - radius * axle.z * heading.y, hub.y + radius * axle.z * heading.x,
                          hub.z - radius * upright};
    const dg_quad u = (base.x - map->grid.x0) * map->per_x,
                  v = (base.y - map->grid.y0) * map->per_y;
    dg_mask easy = (dg_abs4(axle.z) < DG_FALLEN) & (radius + reach < map->block_width) &
                   is_inland(map, u, v, span);

    const dg_quad bend = bends_at(map, dg_keep(easy, u), dg_keep(easy, v));
    const spots under = spots_at(map, dg_keep(easy, u), dg_keep(easy, v));
    const dg_quad down = radius - (under.z - base.z) * upright, doubt = down * bend;
    const dg_quad slope = under.slope_x * axle.y - under.slope_y * axle.x;
    const dg_quad along = down * slope / (1 + slope * slope);
    easy &= (down > 0) & (dg_abs4(along) < span) & (4 * span * bend < map->heights.detail) &
            (doubt * bend < 2 * DG_LEAST_LEDGE);

    const dg_quad du = heading.x * map->per_x, dv = heading.y * map->per_y;
    const spots foot = spots_at(map, dg_keep(easy, u + along * du), dg_keep(easy, v + along * dv));
    easy &= (dg_abs4(foot.u - 0.5) + doubt * dg_abs4(du) <= 0.5) &
            (dg_abs4(foot.v - 0.5) + doubt * dg_abs4(dv) <= 0.5);
    const dg_quad z = 1 / dg_sqrt4(1 + foot.slope_x * foot.slope_x + foot.slope_y * foot.slope_y);
    const dg_vec4 point = dg_add_scaled4(base, along, heading);
    const dg_quad nx = 0 - foot.slope_x * z, ny = 0 - foot.slope_y * z;
    for (int k = 0; k < 4; k++)
        if (easy[k] && !four[k]->count)
            dg_add_touch(four[k], (dg_vec){point.x[k], point.y[k], foot.z[k]},
                         (dg_vec){nx[k], ny[k], z[k]}, 0);
}

/* Whether all the samples around an upright box are out of reach below the plane of its underside.
 * Between samples the ground comes no nearer to a plane. */
static DG_WIDE bool is_clear(const heightmap *map, const dg_ground_query *box)
{
    const dg_grid *grid = &map->grid;
    const dg_vec up = dg_load(box->axes[2]);
    double half[2] = {box->reach, box->reach};
    for (int k = 0; k < 3; k++) {
        half[0] += box->extent[k] * fabs(box->axes[k][0]);
        half[1] += box->extent[k] * fabs(box->axes[k][1]);
    }
    const double u = (box->center[0] - grid->x0) * map->per_x, du = half[0] * map->per_x;
    const double v = (box->center[1] - grid->y0) * map->per_y, dv = half[1] * map->per_y;
    if (!(up.z > 0.5 && u > du && u + du < map->last_x - 4 && v > dv && v + dv < map->last_y &&
          4 * (du + 1) * (dv + 1) < MOST_SAMPLES))
        return false;
    const int west = (int)(u - du), east = (int)(u + du) + 1, north = (int)(v + dv) + 1;
    const double rise_u = -up.x / up.z * grid->dx, rise_v = -up.y / up.z * grid->dy;
    const double under_center = box->center[2] - (box->extent[2] + box->reach) / up.z;
    const dg_quad first = under_center + rise_u * (west - u + (dg_quad){0, 1, 2, 3});
    dg_quad excess = {0};
    for (int j = (int)(v - dv); j <= north; j++) {
        dg_quad plane = first + rise_v * (j - v);
        for (int i = west; i <= east; i += 4, plane += 4 * rise_u) {
            const dg_quad above = DG_QUAD(grid->heights + (size_t)j * grid->nx + (size_t)i) - plane;
            excess += dg_at_least(above, 0);
        }
    }
    return dg_quad_sum(excess) == 0;
}

static void meet_box(const dg_ground_shape *shape, dg_ground_query *query)
{
    if (!is_clear((const heightmap *)shape, query))
        dg_heights_meet_box(shape, query);
}

/* At a sample that is not on the edge. The twist of the cell beside it bends a slanting path. */
static double bend_at(const heightmap *map, const double *z)
{
    const ptrdiff_t row = (ptrdiff_t)map->grid.nx;
    return dg_max(fabs(z[-1] - 2 * z[0] + z[1]) * map->per_x,
                  fabs(z[-row] - 2 * z[0] + z[row]) * map->per_y) +
           fabs(z[0] - z[1] - z[row] + z[row + 1]) / map->heights.detail;
}

static void spread_bend(heightmap *map, size_t x, size_t y, double bend)
{
    for (size_t j = y ? y - 1 : 0; j <= y + 1 && j < map->blocks_y; j++)
        for (size_t i = x ? x - 1 : 0; i <= x + 1 && i < map->blocks_x; i++)
            map->bends[j * map->blocks_x + i] =
                (float)dg_max(map->bends[j * map->blocks_x + i], dg_min(bend, 1));
}

static void find_bends(dg_pool *pool, heightmap *map)
{
    const dg_grid *grid = &map->grid;
    size_t side = 1;
    for (; side < LEAST_BLOCK || ((double)side * map->heights.detail < BLOCK_WIDTH && side < 1024);
         side *= 2)
        map->block_shift++;
    map->block_width = (double)side * map->heights.detail;
    map->blocks_x = grid->nx / side + 1;
    map->blocks_y = grid->ny / side + 1;
    map->bends = DG_NEW(pool, float, map->blocks_x * map->blocks_y);
    for (size_t y = 0; y < map->blocks_y; y++)
        for (size_t x = 0; x < map->blocks_x; x++) {
            double bend = 0;
            for (size_t j = y ? y * side : 1; j < (y + 1) * side && j + 1 < grid->ny; j++)
                for (size_t i = x ? x * side : 1; i < (x + 1) * side && i + 1 < grid->nx; i++)
                    bend = dg_max(bend, bend_at(map, grid->heights + j * grid->nx + i));
            spread_bend(map, x, y, bend);
        }
}

/* It is level beyond its edges. */
static bool is_cliff_at(const dg_grid *grid, size_t i, size_t j)
{
    const double *z = grid->heights + j * grid->nx + i;
    const ptrdiff_t row = (ptrdiff_t)grid->nx;
    return dg_is_cliff(z[i ? -1 : 0] - 2 * *z + z[i + 1 < grid->nx], grid->dx) ||
           dg_is_cliff(z[j ? -row : 0] - 2 * *z + z[j + 1 < grid->ny ? row : 0], grid->dy);
}

static void find_cliffs(dg_pool *pool, heightmap *map)
{
    map->cliffs = DG_NEW(pool, bool, map->blocks_x * map->blocks_y);
    for (size_t j = 0; j < map->grid.ny; j++) {
        bool *row = map->cliffs + (j >> map->block_shift) * map->blocks_x;
        for (size_t i = 0; i < map->grid.nx; i++)
            row[i >> map->block_shift] |= is_cliff_at(&map->grid, i, j);
    }
}

/* The block of a sample, which is counted in cells and may be off the map. */
static size_t block_of(const heightmap *map, double sample, double last)
{
    return (size_t)dg_clamp(sample, 0, last) >> map->block_shift;
}

static bool has_cliff(dg_survey *survey, const dg_ground_query *query)
{
    const heightmap *map = (const heightmap *)survey->heights;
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
                            .max = {grid->x0 + (double)(grid->nx - 1) * grid->dx,
                                    grid->y0 + (double)(grid->ny - 1) * grid->dy, high},
                            .cell = {grid->dx, grid->dy}};
}

const dg_ground_shape *dg_grid_shape(dg_pool *pool, const dg_grid *grid)
{
    const dg_ground_info info = describe(grid);
    heightmap *map = DG_NEW(pool, heightmap, 1);
    *map = (heightmap){
        .heights = dg_heights_of(info.kind, height_at, dg_min(grid->dx, grid->dy), info.max[2]),
        .grid = *grid,
        .per_x = 1 / grid->dx,
        .per_y = 1 / grid->dy,
        .last_x = (double)(grid->nx - 1),
        .last_y = (double)(grid->ny - 1)};
    map->heights.shape.info = info;
    map->heights.shape.wheels = meet_wheels;
    map->heights.shape.box = meet_box;
    map->heights.has_cliff = has_cliff;
    map->heights.is_continuous = true;
    memcpy(map->heights.origin, info.min, sizeof map->heights.origin);
    memcpy(map->heights.cell, info.cell, sizeof map->heights.cell);
    find_bends(pool, map);
    find_cliffs(pool, map);
    return &map->heights.shape;
}
