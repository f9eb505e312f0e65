/* Takes a grid in any format from its samples to heights in metres, without gaps. */
#include <errno.h>

#include "formats/terrain/georeference.h"

/* WGS 84, for a file that names no other. */
#define RADIUS 6378137.0
#define FLATTENING (1 / 298.257223563)

bool dg_load_companion(const dg_terrain_reader *r, const char *suffix, dg_file *file)
{
    const char *own = strrchr(dg_base_name(r->file->path), '.');
    const char *extension = dg_format(r->reader->pool, "%s%s", own ? own : "", suffix);
    return dg_file_load_sidecar(r->reader, r->file, extension, file);
}

/* A `height` in the scene makes shades of the samples, which then have no scale of their own. */
static bool read_map(const dg_terrain_reader *r, dg_georeference *g, dg_grid *grid)
{
    return (g->unit > 0 || dg_prj_read(r, g)) &&
           (r->options.has_height || dg_aux_xml_read(r, g, grid)) && dg_grid_convert(r, g, grid);
}

/* Leaves the heights in metres, and the gaps as NaN. */
static bool read_heights(const dg_terrain_reader *r, dg_terrain_format format, dg_georeference *g,
                         dg_grid *grid)
{
    bool is_map = false;
    switch (format) {
    case DG_TERRAIN_BIN:
        if (!dg_bin_read(r, grid))
            return false;
        dg_grid_find_voids(grid, 1, false);
        return true;
    case DG_TERRAIN_ASC:
        return dg_asc_read(r, grid) && read_map(r, g, grid);
    case DG_TERRAIN_TIFF:
        return dg_tiff_read(r, grid, g, &is_map) && (!is_map || read_map(r, g, grid));
    default:
        return dg_png_read(r, grid);
    }
}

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
    dg_georeference g = {.scale = 1, .radius = RADIUS, .flattening = FLATTENING};
    /* libpng and libtiff report a want of memory as they would a damaged file. */
    errno = 0;
    const bool read = dg_terrain_check_keys(r, format) && read_heights(r, format, &g, grid);
    if (!read && errno == ENOMEM)
        dg_pool_exhausted(r->reader->pool);
    return read && close_gaps(r, grid) && dg_grid_flatten(r, &g, grid);
}
