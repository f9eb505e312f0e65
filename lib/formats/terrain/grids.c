/* Takes a grid in any format from its samples to heights in metres, without gaps. */
#include <errno.h>

#include "formats/terrain/georeference.h"

/* WGS 84, for a file that names no other. */
#define RADIUS 6378137.0
#define FLATTENING (1 / 298.257223563)

/* A `height` in the scene makes shades of the samples, which then have no scale of their own. */
static bool read_map(const dg_terrain_reader *r, dg_georeference *g, dg_grid *grid)
{
    return (g->unit > 0 || dg_prj_read(r, g)) &&
           (r->options.has_height || dg_aux_xml_read(r, g, grid)) && dg_grid_convert(r, g, grid);
}

static bool close_gaps(const dg_terrain_reader *r, dg_grid *grid)
{
    DG_ASSERT(grid->nx >= 2 && grid->ny >= 2 && grid->heights);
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

bool dg_grid_read(const dg_terrain_reader *r, dg_grid_reader *reader, dg_grid *grid)
{
    dg_georeference g = {.scale = 1, .radius = RADIUS, .flattening = FLATTENING};
    /* libpng and libtiff report a want of memory as they would a damaged file. */
    errno = 0;
    const bool read = reader(r, &g, grid) && (!g.is_map || read_map(r, &g, grid));
    if (!read && errno == ENOMEM)
        dg_pool_exhausted(r->reader->pool);
    return read && close_gaps(r, grid) && dg_grid_flatten(r, &g, grid);
}
