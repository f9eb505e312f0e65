/* The formats of terrain files, and telling them apart. */
#include "formats/terrain/internal.h"

#define SIGNATURE_SIZE 4

typedef struct format {
    const char *extensions[2];
    dg_grid_reader *read_grid;
    bool (*read_mesh)(const dg_terrain_reader *r, dg_triangles *triangles);
    /* How its content shows it, if it does. */
    const char *signatures[4];
    bool (*begins)(dg_pool *pool, const dg_file *file);
    bool is_image, is_metric;
} format;

static const format FORMATS[] = {
    {{".bin"}, dg_bin_read, .is_metric = true},
    {{".png"}, dg_png_read, .signatures = {"\x89PNG"}, .is_image = true},
    {{".tif", ".tiff"}, dg_tiff_read, NULL, {"II*", "MM\0*", "II+", "MM\0+"}, .is_image = true},
    {{".asc"}, dg_asc_read, .begins = dg_asc_begins},
    {{".obj"}, .read_mesh = dg_obj_read},
};

static const format *by_content(dg_pool *pool, const dg_file *file)
{
    for (const format *f = FORMATS; f < FORMATS + DG_COUNT(FORMATS); f++) {
        for (size_t i = 0; i < DG_COUNT(f->signatures) && f->signatures[i]; i++)
            if (file->size >= SIGNATURE_SIZE &&
                !memcmp(file->bytes, f->signatures[i], SIGNATURE_SIZE))
                return f;
        if (f->begins && f->begins(pool, file))
            return f;
    }
    return NULL;
}

static const format *by_name(const char *name)
{
    for (const format *f = FORMATS; f < FORMATS + DG_COUNT(FORMATS); f++)
        for (size_t i = 0; i < DG_COUNT(f->extensions) && f->extensions[i]; i++)
            if (dg_has_extension(name, f->extensions[i]))
                return f;
    return NULL;
}

bool dg_is_terrain_name(const char *name)
{
    return by_name(name) != NULL;
}

static bool refuse_key(const dg_terrain_reader *r, dg_terrain_key key, const char *reason)
{
    return !key.name || DG_FAIL(r->reader->errors, key.where, "'%s' is %s", key.name, reason);
}

/* A key that the format has no use for would be ignored in silence. */
static bool check_keys(const dg_terrain_reader *r, const format *f)
{
    const dg_terrain_options *o = &r->options;
    return (f->is_image ||
            refuse_key(r, o->image_key, "for images; this terrain has coordinates of its own")) &&
           (!f->is_metric ||
            refuse_key(r, o->unit_key, "not for a raw heightmap, which is in metres")) &&
           (!f->read_mesh || !o->in_degrees ||
            refuse_key(r, o->unit_key, "an angle; expected a length for a mesh")) &&
           (f->read_mesh || refuse_key(r, o->mesh_key, "for meshes; this terrain is a grid"));
}

bool dg_terrain_read(const dg_terrain_reader *r, dg_terrain *terrain)
{
    *terrain = (dg_terrain){0};
    if (r->file->is_raw_grid)
        return dg_bin_read_exactly(r, &terrain->grid);
    const format *f = by_content(r->reader->pool, r->file);
    f = f ? f : by_name(r->file->path);
    f = f || !dg_bin_fits(r->file) ? f : by_name(".bin");
    if (!f)
        return DG_BAD_FILE(r, "cannot tell what kind of terrain this is; expected an ESRI ASCII "
                              "grid, a GeoTIFF, a PNG, or a name that ends in .obj or .bin. "
                              "gdal_translate turns other grids into a GeoTIFF");
    if (!r->file->size)
        return DG_BAD_FILE(r, "the file is empty");
    DG_ASSERT(!f->read_grid != !f->read_mesh);
    return check_keys(r, f) && (f->read_mesh ? f->read_mesh(r, &terrain->triangles)
                                             : dg_grid_read(r, f->read_grid, &terrain->grid));
}
