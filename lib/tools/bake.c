/* Any ground as a raw heightmap. */
#include <math.h>

#include "formats/terrain/terrain.h"
#include "vehicle/vehicle.h"

/* Of a ground that has no edges and no cells of its own. */
#define DEFAULT_EXTENT 100.0
#define DEFAULT_CELLS 512
#define HEADER_WORDS 5

static bool find_span(const dg_ground_info *info, int axis, const double *given, double span[2],
                      dg_errors *errors)
{
    span[0] = given ? given[0] : info->bounded ? info->min[axis] : -DEFAULT_EXTENT;
    span[1] = given ? given[1] : info->bounded ? info->max[axis] : DEFAULT_EXTENT;
    return span[0] < span[1] ||
           DG_FAIL(errors, DG_NOWHERE, "%c is from %g to %g; expected the lesser first", "xy"[axis],
                   span[0], span[1]);
}

/* Fills in all of the grid but its heights. */
static bool lay_out(const dg_ground_info *info, const dg_bake_def *def, dg_grid *grid,
                    dg_errors *errors)
{
    double spans[2][2], cells[2], counts[2];
    if (!find_span(info, 0, def->x, spans[0], errors) ||
        !find_span(info, 1, def->y, spans[1], errors))
        return false;
    const double widest = fmax(spans[0][1] - spans[0][0], spans[1][1] - spans[1][0]);
    if (!(def->cell >= 0) || !isfinite(def->cell + widest))
        return DG_FAIL(errors, DG_NOWHERE, "expected a finite area, and a finite cell above 0");
    for (int i = 0; i < 2; i++) {
        cells[i] = def->cell > 0       ? def->cell
                   : info->cell[i] > 0 ? info->cell[i]
                                       : widest / DEFAULT_CELLS;
        counts[i] = fmax(ceil((spans[i][1] - spans[i][0]) / cells[i] - 1e-6), 1) + 1;
    }
    if (!(counts[0] * counts[1] <= (double)DG_MAX_GRID_SAMPLES))
        return DG_FAIL(errors, DG_NOWHERE,
                       "that makes %.0f x %.0f samples; the most is 8193 x 8193, so give a larger "
                       "cell or a smaller area",
                       counts[0], counts[1]);
    *grid = (dg_grid){.nx = (size_t)counts[0],
                      .ny = (size_t)counts[1],
                      .x0 = spans[0][0],
                      .y0 = spans[1][0],
                      .dx = cells[0],
                      .dy = cells[1]};
    return true;
}

/* A place without ground is NaN, which is read back as a gap. */
static dg_status sample(const dg_ground *ground, const dg_grid *grid, dg_bytes *out,
                        dg_errors *errors)
{
    dg_bin_write(out, grid);
    for (size_t j = 0; j < grid->ny; j++)
        for (size_t i = 0; i < grid->nx; i++) {
            dg_touch touch;
            bool found = false;
            const dg_status status =
                dg_ground_sample(ground, grid->x0 + (double)i * grid->dx,
                                 grid->y0 + (double)j * grid->dy, INFINITY, &touch, &found, errors);
            if (status != DG_OK)
                return status;
            dg_put_real(out, found ? touch.point[2] + 0.0 : NAN);
        }
    return DG_OK;
}

dg_status dg_ground_bake(const dg_ground *ground, const dg_bake_def *def, void *bytes,
                         size_t capacity, size_t *size, dg_errors *errors)
{
    dg_bake_def whole;
    dg_grid grid;
    if (!dg_copy_sized(&whole, sizeof whole, def, errors))
        return DG_MISUSE;
    if (!ground || !size || (capacity && !bytes))
        return DG_REFUSE(errors, DG_MISUSE, "baking needs a ground, and places for what it makes");
    if (!lay_out(dg_ground_describe(ground), &whole, &grid, errors))
        return DG_BAD_INPUT;
    *size = (HEADER_WORDS + grid.nx * grid.ny) * sizeof(uint64_t);
    dg_bytes out = {.data = bytes, .capacity = capacity};
    return bytes && *size <= capacity ? sample(ground, &grid, &out, errors) : DG_OK;
}
