/* Telling a terrain file's format. */
#include "formats/terrain/internal.h"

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
    if (format_by_content(reader->pool, file, format) ||
        dg_terrain_format_named(file->path, format))
        return true;
    *format = DG_TERRAIN_BIN;
    return dg_bin_fits(file) ||
           DG_FAIL(reader->errors, ((dg_where){file->path, 0}),
                   "cannot tell what kind of terrain this is; expected an ESRI ASCII grid, a "
                   "GeoTIFF, a PNG, or a name that ends in .obj or .bin. gdal_translate turns "
                   "other grids into a GeoTIFF");
}

static bool refuse_key(const dg_terrain_reader *r, dg_terrain_key key, const char *reason)
{
    return !key.name || DG_FAIL(r->reader->errors, key.where, "'%s' is %s", key.name, reason);
}

bool dg_terrain_check_keys(const dg_terrain_reader *r, dg_terrain_format format)
{
    const dg_terrain_options *o = &r->options;
    const bool is_image = format == DG_TERRAIN_PNG || format == DG_TERRAIN_TIFF;
    return (is_image ||
            refuse_key(r, o->image_key, "for images; this terrain has coordinates of its own")) &&
           (format != DG_TERRAIN_BIN ||
            refuse_key(r, o->unit_key, "not for a raw heightmap, which is in metres")) &&
           (format != DG_TERRAIN_OBJ || !o->in_degrees ||
            refuse_key(r, o->unit_key, "an angle; expected a length for a mesh")) &&
           (format == DG_TERRAIN_OBJ ||
            refuse_key(r, o->mesh_key, "for meshes; this terrain is a grid"));
}

bool dg_terrain_read(const dg_terrain_reader *r, dg_terrain_format format, dg_terrain *terrain)
{
    *terrain = (dg_terrain){0};
    if (!r->file->size)
        return DG_BAD_FILE(r, "the file is empty");
    if (r->file->is_raw_grid)
        return dg_bin_read(r, &terrain->grid);
    return format == DG_TERRAIN_OBJ ? dg_obj_read(r, &terrain->triangles)
                                    : dg_grid_read(r, format, &terrain->grid);
}
