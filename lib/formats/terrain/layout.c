/* The size and place of a grid, checked before its heights are allocated; and the files beside it.
 */
#include "formats/terrain/internal.h"

#define MIN_SPACING 1e-9 /* m, or degrees */

bool dg_grid_set_counts(const dg_terrain_reader *r, int line, double nx, double ny, dg_grid *grid)
{
    if (nx < 2 || ny < 2 || nx != floor(nx) || ny != floor(ny))
        return DG_BAD_LINE(r, line,
                           "the grid has %.15g x %.15g samples; expected a whole number of at "
                           "least 2 each way",
                           nx, ny);
    if (nx * ny > (double)DG_MAX_GRID_SAMPLES)
        return DG_BAD_LINE(r, line,
                           "the grid has %.15g x %.15g samples; expected at most %zu in all, so "
                           "crop it or make it coarser",
                           nx, ny, DG_MAX_GRID_SAMPLES);
    grid->nx = (size_t)nx;
    grid->ny = (size_t)ny;
    return true;
}

bool dg_grid_check_place(const dg_terrain_reader *r, const dg_grid *grid)
{
    if (!(grid->dx >= MIN_SPACING && grid->dy >= MIN_SPACING))
        return DG_BAD_FILE(r, "the samples are %g by %g apart; expected at least %g each way",
                           grid->dx, grid->dy, MIN_SPACING);
    const double x1 = dg_grid_end(grid).x, y1 = dg_grid_end(grid).y;
    return (dg_is_coordinate(grid->x0) && dg_is_coordinate(grid->y0) && dg_is_coordinate(x1) &&
            dg_is_coordinate(y1)) ||
           DG_BAD_FILE(r,
                       "the grid reaches from (%g, %g) to (%g, %g); expected coordinates within "
                       "%g m of zero",
                       grid->x0, grid->y0, x1, y1, DG_MAX_COORDINATE);
}

bool dg_grid_place_image(const dg_terrain_reader *r, const char *what, dg_grid *grid)
{
    const dg_terrain_options *o = &r->options;
    if (o->unit_key.name)
        return DG_FAIL(r->reader->errors, o->unit_key.where,
                       "'%s' is not for an image; write the units in its size and height",
                       o->unit_key.name);
    if (!o->has_size || !o->has_height)
        return DG_BAD_FILE(r,
                           "%s does not say how large or how high it is; expected both "
                           "`size: [x, y]` and `height: [at black, at white]` in the scene",
                           what);
    if (!(o->size[0] > 0 && o->size[1] > 0))
        return DG_BAD_FILE(r, "its size is [%g, %g]; expected two lengths above zero", o->size[0],
                           o->size[1]);
    if (!dg_is_coordinate(o->height[0]) || !dg_is_coordinate(o->height[1]))
        return DG_BAD_FILE(r, "its height is [%g, %g]; expected heights within %g m of zero",
                           o->height[0], o->height[1], DG_MAX_COORDINATE);
    grid->x0 = o->origin[0];
    grid->y0 = o->origin[1];
    grid->dx = o->size[0] / (double)(grid->nx - 1);
    grid->dy = o->size[1] / (double)(grid->ny - 1);
    return dg_grid_check_place(r, grid);
}

bool dg_load_companion(const dg_terrain_reader *r, const char *suffix, dg_file *file)
{
    const char *own = strrchr(dg_base_name(r->file->path), '.');
    const char *extension = dg_format(r->reader->pool, "%s%s", own ? own : "", suffix);
    return dg_file_load_sidecar(r->reader, r->file, extension, file);
}
