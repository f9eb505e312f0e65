/* The units of a grid: the scene's, or else the file's, or else the only ones that make sense. */
#include "formats/terrain/georeference.h"

#define FOOT 0.3048
#define OPEN_SEA 4.0 /* degrees around (0, 0) that hold no land */
#define COARSEST_DEGREES 0.1
/* Rise over run, over a whole grid. Degrees that are read as metres make it 100,000 times more. */
#define STEEP 3.0
#define ABSURD 30.0
#define FINEST_DRAWING 0.005 /* m between samples */
#define TALLEST_OBSTACLE 10.0

/* Longitudes run from -180 or from 0, and tiles overlap their neighbours a little. */
static bool fits_the_globe(const dg_grid *grid)
{
    const dg_vec last = dg_grid_end(grid);
    return grid->x0 >= -181 && last.x <= 361 && grid->y0 >= -90.001 && last.y <= 90.001;
}

static bool is_near_origin(const dg_grid *grid)
{
    const dg_vec last = dg_grid_end(grid);
    return grid->x0 < OPEN_SEA && last.x > -OPEN_SEA && grid->y0 < OPEN_SEA && last.y > -OPEN_SEA;
}

/* A grid as it would be in metres. */
typedef struct relief {
    double slope;       /* the mean between neighbours, or `range` over the width if that is more */
    double range;       /* of the heights */
    double steep_share; /* of the neighbours */
} relief;

static relief relief_of(const dg_grid *grid, double unit)
{
    double sum = 0, pairs = 0, steep = 0, low = INFINITY, high = -INFINITY;
    for (size_t iy = 0; iy < grid->ny; iy++)
        for (size_t ix = 0; ix < grid->nx; ix++) {
            const double *h = &grid->heights[iy * grid->nx + ix];
            const double slope = ix && iy ? unit * dg_hypot((*h - h[-1]) / grid->dx,
                                                            (*h - *(h - grid->nx)) / grid->dy)
                                          : NAN;
            sum += isnan(slope) ? 0 : slope;
            pairs += !isnan(slope);
            steep += slope > STEEP;
            low = fmin(low, *h);
            high = fmax(high, *h);
        }
    const double width = dg_max((double)grid->nx * grid->dx, (double)grid->ny * grid->dy);
    const double range = (high - low) * unit;
    return (relief){dg_max(sum / dg_max(pairs, 1), range / width), range, steep / dg_max(pairs, 1)};
}

static bool is_whole(double value)
{
    return fabs(value - rint(value)) < 1e-4 * value;
}

/* As 0.000833333 is, or a ninth of one. 0.01 is 36 seconds, but also a round number of metres. */
static bool is_arc_seconds(double cell)
{
    return is_whole(cell * 3600 * (cell < 1.0 / 3600 ? 9 : 1)) && !is_whole(cell * 1e5);
}

/* Metres, unless it could lie on the globe and would be no ground in metres. */
static bool infer_unit(const dg_terrain_reader *r, dg_georeference *g, const dg_grid *grid)
{
    const double cell = dg_max(grid->dx, grid->dy);
    g->unit = 1;
    if (cell >= 1 || !fits_the_globe(grid))
        return true;
    const relief as_metres = relief_of(grid, fabs(g->scale) * g->height_unit);
    const double slope = as_metres.slope;
    const bool could_be_land = cell < COARSEST_DEGREES && !is_near_origin(grid);
    g->in_degrees = could_be_land && is_arc_seconds(cell) && (cell < FINEST_DRAWING || slope > 1);
    const bool is_obstacle = cell >= FINEST_DRAWING && as_metres.range <= TALLEST_OBSTACLE &&
                             as_metres.steep_share < 0.25;
    if (g->in_degrees || is_obstacle)
        return true;
    g->in_degrees = could_be_land && slope > ABSURD;
    return g->in_degrees || slope <= (could_be_land ? STEEP : ABSURD) ||
           DG_BAD_FILE(
               r,
               "the grid names no unit, and may be in degrees: in metres it would rise by "
               "%.3g in 1; put its .prj beside it, or `unit: deg` or `unit: m` in the scene",
               slope);
}

/* A survey in feet that does not say otherwise has its heights in feet too. */
static double implied_height_unit(const dg_terrain_reader *r, const dg_georeference *g)
{
    return !g->in_degrees && (r->options.unit > 0 || fabs(g->unit - FOOT) < 1e-4) ? g->unit : 1;
}

/* Where the scene overrules the file's unit, the file's projection cannot be trusted either. */
static void take_options(const dg_terrain_options *o, dg_georeference *g)
{
    if (o->height_unit > 0)
        g->height_unit = o->height_unit;
    if (o->unit == 0)
        return;
    if (o->in_degrees != g->in_degrees || fabs(o->unit - g->unit) > 1e-5 * o->unit)
        g->projection = NULL;
    g->unit = o->unit;
    g->in_degrees = o->in_degrees;
}

static void scale_grid(const dg_georeference *g, dg_grid *grid)
{
    const double unit = g->is_depth ? -g->height_unit : g->height_unit;
    if (unit != 1 || g->scale != 1 || g->offset != 0)
        for (size_t i = 0; i < grid->nx * grid->ny; i++)
            grid->heights[i] = (g->offset + g->scale * grid->heights[i]) * unit;
    grid->x0 *= g->unit;
    grid->y0 *= g->unit;
    grid->dx *= g->unit;
    grid->dy *= g->unit;
}

bool dg_grid_convert(const dg_terrain_reader *r, dg_georeference *g, dg_grid *grid)
{
    take_options(&r->options, g);
    const bool is_implied = g->height_unit == 0;
    if (is_implied)
        g->height_unit = implied_height_unit(r, g);
    dg_grid_find_voids(grid, fabs(g->scale) * g->height_unit, true);
    if (g->unit == 0 && !infer_unit(r, g, grid))
        return false;
    scale_grid(g, grid);
    const double across = g->in_degrees ? 1 : g->unit;
    if ((across != 1 && r->options.unit == 0) || (g->height_unit != 1 && !r->options.unit_key.name))
        DG_TERRAIN_NOTE(
            r, "converted to metres from units of %.7g m across and %.7g m in height%s", across,
            g->height_unit,
            is_implied && g->height_unit != 1
                ? "; the file names no unit of height, so if heights are in metres, give "
                  "`height_unit: m` in the scene"
                : "");
    if (!dg_grid_check_place(r, grid))
        return false;
    return !g->in_degrees || fits_the_globe(grid) ||
           DG_BAD_FILE(r,
                       "the grid is in degrees, but reaches from (%g, %g) to (%g, %g); expected "
                       "longitudes and latitudes",
                       grid->x0, grid->y0, dg_grid_end(grid).x, dg_grid_end(grid).y);
}
