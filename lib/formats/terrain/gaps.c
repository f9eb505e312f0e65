/* Fills gaps much as a membrane would span them. A grid half as fine is filled first and gives a
 * guess, which relaxation then smooths. Each level has a quarter of the samples and thrice the
 * sweeps, so the time is linear. Every value is a mean of others, so none leaves their range. */
#include "formats/terrain/terrain.h"

#define FINEST_SWEEPS 2
#define MAX_SWEEPS 64
#define MAX_SHARE 0.999999 /* at 1, rounding could take dg_lerp past its end */

/* The mean of the valid samples among the four from (ix, iy), or NaN. */
static double block_mean(const dg_grid *grid, size_t ix, size_t iy)
{
    double mean = 0;
    int count = 0;
    for (size_t y = iy; y < iy + 2 && y < grid->ny; y++)
        for (size_t x = ix; x < ix + 2 && x < grid->nx; x++)
            if (!isnan(grid->heights[y * grid->nx + x]))
                mean += (grid->heights[y * grid->nx + x] - mean) / ++count;
    return count ? mean : NAN;
}

/* Only the ratio of dx to dy matters here. */
static dg_grid halved(dg_pool *pool, const dg_grid *fine)
{
    dg_grid coarse = *fine;
    coarse.nx = (fine->nx + 1) / 2;
    coarse.ny = (fine->ny + 1) / 2;
    coarse.heights = DG_NEW(pool, double, coarse.nx *coarse.ny);
    for (size_t iy = 0; iy < coarse.ny; iy++)
        for (size_t ix = 0; ix < coarse.nx; ix++)
            coarse.heights[iy * coarse.nx + ix] = block_mean(fine, 2 * ix, 2 * iy);
    return coarse;
}

/* An edge is its own neighbour, which makes the fill level across it. */
static size_t before(size_t i)
{
    return i - (i > 0);
}

static size_t after(size_t i, size_t count)
{
    return i + (i + 1 < count);
}

/* A fine sample lies a quarter of the way from its own coarse sample to this one. */
static size_t second_nearest(size_t fine, size_t count)
{
    return fine % 2 ? after(fine / 2, count) : before(fine / 2);
}

static double guess(const dg_grid *coarse, size_t ix, size_t iy)
{
    const double *near = coarse->heights + iy / 2 * coarse->nx;
    const double *far = coarse->heights + second_nearest(iy, coarse->ny) * coarse->nx;
    const size_t own = ix / 2, other = second_nearest(ix, coarse->nx);
    return dg_lerp(dg_lerp(near[own], near[other], 0.25), dg_lerp(far[own], far[other], 0.25),
                   0.25);
}

/* A Gauss-Seidel sweep of Laplace's equation. Taking every other sample of a row at a time keeps
 * each from waiting for the one before. */
static void relax(dg_grid *grid, const bool *is_gap)
{
    const size_t nx = grid->nx;
    const double aspect = grid->dx / grid->dy,
                 share_x = dg_min(1 / (1 + aspect * aspect), MAX_SHARE);
    for (size_t iy = 0; iy < grid->ny; iy++) {
        double *row = grid->heights + iy * nx;
        const double *south = grid->heights + before(iy) * nx;
        const double *north = grid->heights + after(iy, grid->ny) * nx;
        for (size_t first = 0; first < 2; first++)
            for (size_t ix = first; ix < nx; ix += 2)
                if (is_gap[iy * nx + ix])
                    row[ix] = dg_lerp((south[ix] + north[ix]) / 2,
                                      (row[before(ix)] + row[after(ix, nx)]) / 2, share_x);
    }
}

static size_t fill(dg_pool *pool, dg_grid *grid, int sweeps)
{
    const size_t count = grid->nx * grid->ny;
    size_t gaps = 0;
    for (size_t i = 0; i < count; i++)
        gaps += isnan(grid->heights[i]) != 0;
    if (gaps == 0 || gaps == count)
        return gaps;

    dg_grid coarse = halved(pool, grid);
    fill(pool, &coarse, sweeps < MAX_SWEEPS ? 3 * sweeps : sweeps);
    bool *is_gap = DG_NEW(pool, bool, count);
    for (size_t iy = 0, i = 0; iy < grid->ny; iy++)
        for (size_t ix = 0; ix < grid->nx; ix++, i++)
            if (isnan(grid->heights[i])) {
                is_gap[i] = true;
                grid->heights[i] = guess(&coarse, ix, iy);
            }
    for (int sweep = 0; sweep < sweeps; sweep++)
        relax(grid, is_gap);
    return gaps;
}

size_t dg_grid_fill_gaps(dg_pool *scratch, dg_grid *grid)
{
    dg_pool *pool = dg_pool_child(scratch);
    const size_t gaps = fill(pool, grid, FINEST_SWEEPS);
    dg_pool_free(pool);
    return gaps;
}
