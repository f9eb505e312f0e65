/* Grids in longitude and latitude. */
#include "terrain/internal.h"

/* WGS 84 */
#define EQUATOR_RADIUS 6378137.0
#define FLATTENING (1 / 298.257223563)

#define DEGREE (DG_PI / 180)
#define OPEN_SEA 4.0         /* degrees around (0, 0) that hold no land */
#define FINEST_METRES 0.0005 /* a finer cell is no survey of a road */
#define COARSEST_DECIMAL 0.01
#define COARSEST_DEGREES 0.1
#define STEEPEST_GROUND 10.0 /* mean rise over run */

static double east_edge(const dg_grid *grid)
{
    return grid->x0 + (double)(grid->nx - 1) * grid->dx;
}

static double north_edge(const dg_grid *grid)
{
    return grid->y0 + (double)(grid->ny - 1) * grid->dy;
}

/* Longitudes run from -180 or from 0, and tiles overlap their neighbours a little. */
static bool fits_the_globe(const dg_grid *grid)
{
    return grid->x0 >= -181 && east_edge(grid) <= 361 && grid->y0 >= -90.001 &&
           north_edge(grid) <= 90.001;
}

static bool is_near_origin(const dg_grid *grid)
{
    return grid->x0 < OPEN_SEA && east_edge(grid) > -OPEN_SEA && grid->y0 < OPEN_SEA &&
           north_edge(grid) > -OPEN_SEA;
}

static bool is_whole(double value)
{
    return fabs(value - rint(value)) < 1e-4 * value;
}

/* As 0.000833333 is. 0.01 is 36 seconds, but also a round number of metres. */
static bool is_arc_seconds(double cell)
{
    return is_whole(cell * 3600) && !is_whole(cell * 1e4);
}

/* Between neighbours, leaving out the gaps. */
static double mean_slope(const dg_grid *grid)
{
    double sum = 0, pairs = 0;
    for (size_t iy = 1; iy < grid->ny; iy++)
        for (size_t ix = 1; ix < grid->nx; ix++) {
            const double *h = &grid->heights[iy * grid->nx + ix];
            const double west = h[-1], south = *(h - grid->nx);
            if (dg_is_coordinate(*h) && dg_is_coordinate(west) && dg_is_coordinate(south)) {
                sum += dg_hypot((*h - west) / grid->dx, (*h - south) / grid->dy);
                pairs++;
            }
        }
    return pairs > 0 ? sum / pairs : 0;
}

/* It must lie where land can, and make no sense in metres. */
bool dg_grid_seems_in_degrees(const dg_grid *grid)
{
    const double cell = dg_max(grid->dx, grid->dy);
    if (cell >= COARSEST_DEGREES || !fits_the_globe(grid) || is_near_origin(grid))
        return false;
    return cell < FINEST_METRES || is_arc_seconds(cell) ||
           (cell < COARSEST_DECIMAL && mean_slope(grid) > STEEPEST_GROUND);
}

/* With w^2 = 1 - e^2 sin^2(latitude), a radian spans a cos(latitude) / w to the east, and
 * a (1 - e^2) / w^3 to the north. */
bool dg_grid_from_degrees(const dg_terrain_reader *r, dg_grid *grid)
{
    if (!fits_the_globe(grid))
        return DG_BAD_FILE(r,
                           "the grid is in degrees, but reaches from (%g, %g) to (%g, %g); "
                           "expected longitudes and latitudes",
                           grid->x0, grid->y0, east_edge(grid), north_edge(grid));
    const double longitude = grid->x0, latitude = grid->y0;
    const double middle = (latitude + north_edge(grid)) / 2 * DEGREE;
    const double e2 = FLATTENING * (2 - FLATTENING), w = sqrt(1 - e2 * sin(middle) * sin(middle));
    grid->dx *= DEGREE * EQUATOR_RADIUS * cos(middle) / w;
    grid->dy *= DEGREE * EQUATOR_RADIUS * (1 - e2) / (w * w * w);
    grid->x0 = grid->y0 = 0;
    if (!dg_grid_check_place(r, grid))
        return false;
    DG_TERRAIN_NOTE(r,
                    "the grid is in degrees, and was converted to metres: it is %.1f m by %.1f m, "
                    "with (0, 0) at its bottom left sample, longitude %.6f and latitude %.6f",
                    east_edge(grid), north_edge(grid), longitude, latitude);
    return true;
}
