/* Loads a ground without a scene around it. */
#include <stdlib.h>

#include "formats/terrain/terrain.h"
#include "scene/road_keys.h"
#include "scene/sections.h"

typedef struct loader {
    dg_scene_reader r;
    dg_ground_def def;
} loader;

/* By its name, or else by a key that makes it worth asking for a ground. */
static bool is_scene(dg_pool *pool, const dg_file *file)
{
    if (dg_has_extension(file->path, ".yaml") || dg_has_extension(file->path, ".yml"))
        return true;
    const char *text = dg_decode(pool, file->bytes, file->size);
    for (const char *const *key = DG_KEYS("road", "fleet", DG_ROAD_KEYS); text && *key; key++)
        for (const char *at = text; (at = strstr(at, *key)); at++)
            if (at[strlen(*key) + strspn(at + strlen(*key), "\"' ")] == ':')
                return true;
    return false;
}

static void read_ground(void *argument)
{
    loader *l = argument;
    dg_scene_reader *r = &l->r;
    dg_file file;
    if (l->def.road) {
        file = (dg_file){.path = "road", .bytes = l->def.road, .size = strlen(l->def.road)};
        dg_read_road(r, NULL, dg_yaml_read(&r->reader, &file));
        return;
    }
    const bool is_named = dg_is_terrain_name(l->def.file);
    if (!is_named && !dg_file_load(&r->reader, l->def.file, DG_NOWHERE, &file))
        return;
    if (is_named || !is_scene(r->pool, &file)) {
        const dg_yaml *name = dg_new_node(r->pool, DG_SCALAR, l->def.file, DG_NOWHERE);
        dg_read_road(r, NULL, dg_with_key(r->pool, &(dg_yaml){0}, "terrain", name));
        return;
    }
    const dg_yaml *root = dg_read_root(r, &file);
    if (root)
        dg_read_road(r, root, dg_yaml_get(root, "road"));
}

dg_status dg_ground_load(const dg_context *context, const dg_ground_def *def, dg_ground **ground,
                         dg_errors *errors)
{
    dg_errors found = {0};
    loader l = {.r = {.context = context, .errors = &found}};
    if (!dg_copy_sized(&l.def, sizeof l.def, def, errors))
        return DG_MISUSE;
    if (!ground || !l.def.file == !l.def.road)
        return DG_REFUSE(errors, DG_MISUSE,
                         "loading needs either a file or a road, and a place for the ground");
    *ground = NULL;
    l.r.ground = calloc(1, sizeof *l.r.ground);
    if (!l.r.ground)
        return DG_OUT_OF_MEMORY(errors);
    l.r.pool = &l.r.ground->pool;
    const dg_status status = dg_run_reader(&l.r, read_ground, &l, errors);
    if (status == DG_OK)
        *ground = l.r.ground;
    else
        dg_ground_destroy(l.r.ground);
    return status;
}
