/* Ground from a terrain file. */
#include "scene/road.h"

static dg_terrain_key first_given(const dg_yaml *road, const char *const *keys)
{
    DG_EACH (dg_yaml_item, item, road->items)
        if (dg_word_index(keys, item->key) >= 0)
            return (dg_terrain_key){item->key, item->where};
    return (dg_terrain_key){0};
}

static dg_terrain_options read_options(dg_scene_reader *r, const dg_yaml *road)
{
    static const char *const axes[] = {"z", "y", NULL};
    dg_spec spec = {.unit = "m", .range = DG_BETWEEN(-DG_MAX_COORDINATE, DG_MAX_COORDINATE)};
    dg_terrain_options options = {
        .mesh_key = first_given(road, (const char *const[]){"up", NULL}),
        .image_key = first_given(road, (const char *const[]){"size", "height", "origin", NULL})};
    double up = 0;
    dg_read_key(r, road, (dg_spec){.name = "up", .type = DG_ENUM, .choices = axes}, &up);
    options.y_up = up == 1;
    spec.name = "origin";
    dg_read_pair(r, road, spec, options.origin);
    spec.name = "height";
    options.has_height = dg_read_pair(r, road, spec, options.height);
    spec.name = "size";
    spec.range.min = 1e-3;
    options.has_size = dg_read_pair(r, road, spec, options.size);
    return options;
}

static bool read_file(dg_scene_reader *r, const dg_yaml *road, dg_reader *reader,
                      dg_terrain *terrain)
{
    const size_t raised = r->errors->raised;
    const dg_yaml *name = dg_scalar_key(r, road, "terrain");
    dg_file file;
    dg_terrain_format format;
    const dg_terrain_reader source = {reader, r->pool, r->ground->notes, &file,
                                      read_options(r, road)};
    if (!name || !dg_file_load(reader, name->text, name->where, &file) ||
        !dg_terrain_format_of(reader, &file, &format) || r->errors->raised != raised ||
        !dg_terrain_read(&source, format, terrain))
        return false;
    if (r->scene && terrain->grid.heights)
        r->scene->heightmap = (dg_heightmap){dg_copy(r->pool, file.path), terrain->grid};
    return true;
}

const dg_relief *dg_read_terrain(dg_scene_reader *r, const dg_yaml *road)
{
    dg_reader reader = {.pool = dg_pool_child(r->pool),
                        .errors = r->errors,
                        .sources = r->reader.sources,
                        .max_size = DG_MAX_TERRAIN_FILE_SIZE};
    dg_terrain terrain = {0};
    dg_quota *const quota = r->pool->quota;
    r->pool->quota = NULL; /* terrain has limits of its own */
    const bool read = read_file(r, road, &reader, &terrain);
    dg_pool_free(reader.pool);
    const dg_relief *relief = !read                  ? NULL
                              : terrain.grid.heights ? dg_grid_relief(r->pool, &terrain.grid)
                                                     : dg_mesh_relief(r->pool, &terrain.triangles);
    r->pool->quota = quota;
    return relief;
}
