/* Makes a map's distances those of the ground. A survey's grid is true as it stands. Most others
 * are once each axis is stretched. The rest are resampled, equidistant from their middle. */
#include <geodesic.h>

#include "formats/terrain/georeference.h"

#define TRUE_ENOUGH 0.002 /* UTM is within 0.001 of the ground */
#define EVEN_ENOUGH 0.01
/* Of the globe's radius; a circle that large is 1 % too long on a plane. */
#define FLAT_ENOUGH 0.25
#define KNOTS 128 /* places along a row that are projected; those between are interpolated */

typedef struct map {
    const dg_terrain_reader *r;
    const dg_georeference *g;
    struct geod_geodesic globe;
    dg_vec first, last, middle; /* on the map */
    dg_vec center;              /* the middle's longitude and latitude */
    double up;                  /* the bearing of the map's y there, in degrees */
} map;

typedef struct distortion {
    double x, y; /* metres of ground to a unit of the map */
    double up;   /* the bearing of y, in degrees */
    double skew; /* the cosine between the axes, on the ground */
} distortion;

static dg_vec on_globe(const map *m, dg_vec place)
{
    return m->g->in_degrees ? place : dg_unproject(m->g->projection, place);
}

/* The ground that a short step across `place` covers, over that step's length on the map. */
static double stretch_along(const map *m, dg_vec place, dg_vec axis, double *bearing)
{
    const double step = m->g->in_degrees ? 1e-4 : 10;
    const dg_vec from = on_globe(m, dg_sub(place, dg_scale(axis, step / 2)));
    const dg_vec to = on_globe(m, dg_add(place, dg_scale(axis, step / 2)));
    double distance;
    geod_inverse(&m->globe, from.y, from.x, to.y, to.x, &distance, bearing, NULL);
    return distance / step;
}

static distortion distortion_at(const map *m, dg_vec place)
{
    distortion d;
    double right;
    d.x = stretch_along(m, place, (dg_vec){1, 0, 0}, &right);
    d.y = stretch_along(m, place, (dg_vec){0, 1, 0}, &d.up);
    d.skew = cos((right - d.up) * DG_DEGREE);
    return d;
}

/* A share of the way along each side. */
static dg_vec place_in(const map *m, double u, double v)
{
    return (dg_vec){dg_lerp(m->first.x, m->last.x, u), dg_lerp(m->first.y, m->last.y, v), 0};
}

/* Whether one stretch of each axis suits the corners, the sides and the middle. A diagonal's
 * length is off by half the skew. */
static bool suits(const map *m, double x, double y, double tolerance)
{
    bool all = true;
    for (int j = 0; j <= 2; j++)
        for (int i = 0; i <= 2; i++) {
            const distortion d = distortion_at(m, place_in(m, i / 2.0, j / 2.0));
            all &= fabs(d.x / x - 1) <= tolerance && fabs(d.y / y - 1) <= tolerance &&
                   fabs(d.skew) / 2 <= tolerance;
        }
    return all;
}

/* ---- Resampling ---- */

/* In metres from the middle. */
static dg_vec on_ground(const map *m, dg_vec place)
{
    const dg_vec to = on_globe(m, place);
    double distance, bearing;
    geod_inverse(&m->globe, m->center.y, m->center.x, to.y, to.x, &distance, &bearing, NULL);
    bearing = (bearing - m->up) * DG_DEGREE;
    return (dg_vec){distance * sin(bearing), distance * cos(bearing), 0};
}

static dg_vec on_map(const map *m, double x, double y)
{
    dg_vec to = DG_ZERO;
    geod_direct(&m->globe, m->center.y, 0, m->up + atan2(x, y) / DG_DEGREE, dg_hypot(x, y), &to.y,
                &to.x, NULL);
    to.x += m->center.x;
    return m->g->in_degrees ? to : dg_project(m->g->projection, to);
}

/* Lays a grid with cells of about its `dx` by `dy` over the ground that the map's outline holds. */
static bool cover(const map *m, dg_grid *flat)
{
    double low[2] = {0, 0}, high[2] = {0, 0};
    for (int k = 0; k <= KNOTS; k++)
        for (int side = 0; side < 4; side++) {
            const double along = (double)k / KNOTS, end = side % 2;
            const dg_vec p =
                on_ground(m, side < 2 ? place_in(m, along, end) : place_in(m, end, along));
            if (!(dg_length(p) <= FLAT_ENOUGH * m->g->radius))
                return DG_BAD_FILE(m->r, "the grid covers too much of the globe to be laid flat; "
                                         "crop it to the place of the drive");
            for (int i = 0; i < 2; i++) {
                low[i] = dg_min(low[i], i ? p.y : p.x);
                high[i] = dg_max(high[i], i ? p.y : p.x);
            }
        }
    const double cells[] = {(high[0] - low[0]) / flat->dx, (high[1] - low[1]) / flat->dy};
    const double thinning = dg_max(1, sqrt((cells[0] + 2) * (cells[1] + 2) / DG_MAX_GRID_SAMPLES));
    flat->nx = 1 + (size_t)ceil(cells[0] / thinning);
    flat->ny = 1 + (size_t)ceil(cells[1] / thinning);
    flat->x0 = low[0];
    flat->y0 = low[1];
    flat->dx *= thinning;
    flat->dy *= thinning;
    return true;
}

static void resample_row(const map *m, const dg_grid *grid, const dg_grid *flat, size_t iy)
{
    const size_t stride = flat->nx / KNOTS + 1;
    const double y = flat->y0 + (double)iy * flat->dy;
    dg_vec from = DG_ZERO, to = on_map(m, flat->x0, y);
    for (size_t ix = 0; ix < flat->nx; ix++) {
        if (ix % stride == 0) {
            from = to;
            to = on_map(m, flat->x0 + (double)(ix + stride) * flat->dx, y);
        }
        const double share = (double)(ix % stride) / (double)stride;
        flat->heights[iy * flat->nx + ix] =
            dg_grid_height(grid, (dg_lerp(from.x, to.x, share) - grid->x0) / grid->dx,
                           (dg_lerp(from.y, to.y, share) - grid->y0) / grid->dy);
    }
}

static bool resample(const map *m, const dg_grid *grid, dg_grid *flat)
{
    if (!cover(m, flat))
        return false;
    flat->heights = DG_NEW(m->r->kept, double, flat->nx * flat->ny);
    for (size_t iy = 0; iy < flat->ny; iy++)
        resample_row(m, grid, flat, iy);
    return true;
}

/* ---- The choice ---- */

/* Moves a grid whose middle is at (0, 0). `first` is where the map's first sample then lies. */
static void anchor(const map *m, dg_vec first, dg_grid *flat)
{
    flat->x0 += m->g->in_degrees ? -first.x : m->middle.x;
    flat->y0 += m->g->in_degrees ? -first.y : m->middle.y;
    const double width = (double)(flat->nx - 1) * flat->dx,
                 depth = (double)(flat->ny - 1) * flat->dy;
    if (m->g->in_degrees)
        DG_TERRAIN_NOTE(
            m->r,
            "the grid is in degrees, and was converted to metres: it is %.1f m by %.1f "
            "m, with (0, 0) at its bottom left sample, longitude %.6f and latitude %.6f",
            width, depth, m->first.x, m->first.y);
    else
        DG_TERRAIN_NOTE(m->r,
                        "the map is not true to scale here, and was converted to metres of ground: "
                        "it is %.1f m by %.1f m, and its middle stays at (%.10g, %.10g)",
                        width, depth, m->middle.x, m->middle.y);
}

bool dg_grid_flatten(const dg_terrain_reader *r, const dg_georeference *g, dg_grid *grid)
{
    if (!g->in_degrees && !g->projection)
        return true;
    map m = {.r = r, .g = g, .first = {grid->x0, grid->y0, 0}, .last = dg_grid_end(grid)};
    geod_init(&m.globe, g->radius, g->flattening);
    m.middle = place_in(&m, 0.5, 0.5);
    m.center = on_globe(&m, m.middle);
    const distortion d = distortion_at(&m, m.middle);
    m.up = d.up;
    if (!(d.x > 0 && d.y > 0 && isfinite(d.x + d.y)))
        return DG_BAD_FILE(r,
                           "the grid's middle, (%.10g, %.10g), is not on the globe in its "
                           "coordinate system; mend one or the other",
                           m.middle.x, m.middle.y);
    if (suits(&m, 1, 1, TRUE_ENOUGH))
        return true;

    dg_vec first = {(m.first.x - m.middle.x) * d.x, (m.first.y - m.middle.y) * d.y, 0};
    dg_grid flat = {grid->nx,       grid->ny,       first.x,      first.y,
                    grid->dx * d.x, grid->dy * d.y, grid->heights};
    if (!suits(&m, d.x, d.y, EVEN_ENOUGH)) {
        if (!resample(&m, grid, &flat))
            return false;
        first = on_ground(&m, m.first);
    }
    anchor(&m, first, &flat);
    *grid = flat;
    return dg_grid_check_place(r, grid);
}
