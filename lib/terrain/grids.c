/* Takes a grid in any format from its samples to heights in metres, without gaps. */
#include <errno.h>

#include "terrain/internal.h"

static bool read_samples(const dg_terrain_reader *r, dg_terrain_format format, dg_grid *grid)
{
    switch (format) {
    case DG_TERRAIN_BIN:
        return dg_bin_read(r, grid);
    case DG_TERRAIN_ASC:
        return dg_asc_read(r, grid);
    case DG_TERRAIN_TIFF:
        return dg_tiff_read(r, grid);
    default:
        return dg_png_read(r, grid);
    }
}

/* A height out of all bounds, such as -3.4e38, marks a gap even where the file does not say so. */
static bool close_gaps(const dg_terrain_reader *r, dg_grid *grid)
{
    const size_t count = grid->nx * grid->ny;
    size_t gaps = 0;
    for (size_t i = 0; i < count; i++)
        if (!dg_is_coordinate(grid->heights[i])) {
            grid->heights[i] = NAN;
            gaps++;
        }
    if (gaps == count)
        return DG_BAD_FILE(r, "all %zu samples are gaps; expected at least one height", count);
    if (gaps) {
        dg_grid_fill_gaps(r->reader->pool, grid);
        DG_TERRAIN_NOTE(r, "filled %zu of %zu samples, which had no data, from those around them",
                        gaps, count);
    }
    return true;
}

bool dg_grid_read(const dg_terrain_reader *r, dg_terrain_format format, dg_grid *grid)
{
    /* libpng and libtiff report a want of memory as they would a damaged file. */
    errno = 0;
    const bool read = dg_terrain_check_keys(r, format) && read_samples(r, format, grid);
    if (!read && errno == ENOMEM)
        dg_pool_exhausted(r->reader->pool);
    return read && close_gaps(r, grid);
}
