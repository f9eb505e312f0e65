/* Telling a terrain file's format, and what is done after any reader. */
#include <errno.h>

#include "terrain/internal.h"

#define OPENING_SIZE 256

static const struct {
    const char *bytes;
    size_t size;
    dg_terrain_format format;
} SIGNATURES[] = {
    {"\x89PNG", 4, DG_TERRAIN_PNG}, {"II*\0", 4, DG_TERRAIN_TIFF}, {"MM\0*", 4, DG_TERRAIN_TIFF},
    {"II+\0", 4, DG_TERRAIN_TIFF},  {"MM\0+", 4, DG_TERRAIN_TIFF},
};

static const struct {
    const char *text;
    dg_terrain_format format;
} EXTENSIONS[] = {
    {".bin", DG_TERRAIN_BIN},   {".asc", DG_TERRAIN_ASC}, {".tif", DG_TERRAIN_TIFF},
    {".tiff", DG_TERRAIN_TIFF}, {".png", DG_TERRAIN_PNG}, {".obj", DG_TERRAIN_OBJ},
};

static bool format_by_content(dg_pool *pool, const dg_file *file, dg_terrain_format *format)
{
    for (size_t i = 0; i < DG_COUNT(SIGNATURES); i++)
        if (file->size >= SIGNATURES[i].size &&
            memcmp(file->bytes, SIGNATURES[i].bytes, SIGNATURES[i].size) == 0) {
            *format = SIGNATURES[i].format;
            return true;
        }
    const char *opening =
        dg_decode(pool, file->bytes, file->size < OPENING_SIZE ? file->size : OPENING_SIZE);
    *format = DG_TERRAIN_ASC;
    return opening && dg_asc_begins(opening);
}

bool dg_terrain_format_named(const char *name, dg_terrain_format *format)
{
    for (size_t i = 0; i < DG_COUNT(EXTENSIONS); i++)
        if (dg_has_extension(name, EXTENSIONS[i].text)) {
            *format = EXTENSIONS[i].format;
            return true;
        }
    return false;
}

bool dg_terrain_format_of(dg_reader *reader, const dg_file *file, dg_terrain_format *format)
{
    return format_by_content(reader->pool, file, format) ||
           dg_terrain_format_named(file->path, format) ||
           DG_FAIL(reader->errors, ((dg_where){file->path, 0}),
                   "cannot tell what kind of terrain this is; expected an ESRI ASCII grid, a "
                   "GeoTIFF, a PNG, or a name that ends in .obj or .bin");
}

static bool read_grid(const dg_terrain_reader *r, dg_terrain_format format, dg_grid *grid)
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

bool dg_terrain_read(const dg_terrain_reader *r, dg_terrain_format format, dg_terrain *terrain)
{
    *terrain = (dg_terrain){0};
    if (!r->file->size)
        return DG_BAD_FILE(r, "the file is empty");
    if (format == DG_TERRAIN_OBJ)
        return dg_obj_read(r, &terrain->triangles);
    /* libpng and libtiff report a want of memory as they would a damaged file. */
    errno = 0;
    const bool read = read_grid(r, format, &terrain->grid);
    if (!read && errno == ENOMEM)
        dg_pool_exhausted(r->reader->pool);
    return read && close_gaps(r, &terrain->grid);
}
