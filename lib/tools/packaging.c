/* Making a package: the scene is loaded, and each file is kept as it is found. */
#include <stdlib.h>

#include "formats/terrain/terrain.h"
#include "formats/xml/reader.h"
#include "model/context.h"
#include "scene/scene.h"
#include "tools/package.h"

typedef struct packager {
    dg_package found; /* the files and links so far */
    dg_map numbers;   /* of those, by their paths and identities on this machine */
    dg_scene_def def;
    dg_scene *scene;
    dg_bytes manifest, grid;
    dg_package *package;
} packager;

typedef struct finding {
    packager *packager;
    const char *name, *by;
    const dg_file *file;
} finding;

/* NULL if it is none of the files. */
static const char *packaged_path(const packager *p, const char *path)
{
    const size_t *number = path ? dg_map_get(&p->numbers, path) : NULL;
    return number ? p->found.files.items[*number].path : NULL;
}

static void add_finding(void *argument)
{
    const finding *f = argument;
    dg_package *found = &f->packager->found;
    dg_pool *pool = &found->pool;
    dg_map *numbers = &f->packager->numbers;
    size_t *number = dg_map_get(numbers, f->file->identity);
    if (!number) {
        *(number = DG_NEW(pool, size_t, 1)) = found->files.count;
        *DG_PUSH(pool, found->files) =
            (dg_file){.path = dg_format(pool, "%zu/%s", *number + 1, dg_base_name(f->file->path)),
                      .bytes = dg_copy_part(pool, f->file->bytes, f->file->size),
                      .size = f->file->size};
        dg_map_put(pool, numbers, dg_copy(pool, f->file->identity), number);
    }
    if (!dg_map_get(numbers, f->file->path))
        dg_map_put(pool, numbers, dg_copy(pool, f->file->path), number);
    const char *by = packaged_path(f->packager, f->by);
    const uint64_t key = dg_package_key(by ? by : "", f->name);
    /* A file's own path would make packages of the same files differ from one folder to another. */
    if (!dg_package_link_of(found, key) && (f->by || *f->name != '/'))
        *DG_PUSH(pool, found->links) = (dg_package_link){key, *number};
}

static bool keep(const dg_file_store *store, const char *name, dg_where named_at,
                 const dg_file *file)
{
    packager *p = (packager *)store;
    return dg_pool_run(&p->found.pool, add_finding, &(finding){p, name, named_at.file, file});
}

/* ---- The manifest ---- */

/* A value may be the absolute path of a file, with a table's columns after it. */
static const char *packaged_value(packager *p, const char *value)
{
    dg_pool *pool = &p->package->pool;
    const char *name = dg_trimmed(pool, value, strlen(value)), *columns = strrchr(name, '#');
    if (*name != '/')
        return value;
    if (!columns || packaged_path(p, name))
        columns = name + strlen(name);
    const char *path = packaged_path(p, dg_trimmed(pool, name, (size_t)(columns - name)));
    return path ? dg_format(pool, "%s%s", path, columns) : value;
}

static void put_scene(packager *p, dg_bytes *out)
{
    const dg_scene_def *def = &p->def;
    const char *texts[] = {p->found.files.items[0].path, def->rate, def->duration, def->every,
                           def->log};
    for (size_t i = 0; i < DG_COUNT(texts); i++) {
        dg_put_count(out, texts[i] != NULL);
        if (texts[i])
            dg_put_text(out, texts[i]);
    }
    dg_put_count(out, def->setting_count);
    for (size_t i = 0; i < def->setting_count; i++) {
        dg_put_text(out, def->settings[i].path);
        dg_put_text(out, packaged_value(p, def->settings[i].value));
    }
}

static void put_element(dg_bytes *out, const dg_node *element)
{
    dg_put_text(out, element->tag);
    dg_put_count(out, (uint64_t)element->where.line);
    dg_put_count(out, element->attributes.count);
    DG_EACH (const dg_attribute, attribute, element->attributes) {
        dg_put_text(out, attribute->name);
        dg_put_text(out, attribute->value);
    }
    dg_put_count(out, element->children.count);
    DG_EACH (dg_node *, child, element->children)
        put_element(out, *child);
}

/* The scene has loaded, so a file that the parser refuses is not meant to be XML. A grid goes in as
 * it was read, in metres and without gaps, whatever its format was. */
static void put_file(packager *p, dg_bytes *out, const dg_file *file)
{
    dg_pool *pool = &p->package->pool;
    const dg_loaded_terrain *terrain = &p->scene->assets.terrain;
    const char *terrain_path = packaged_path(p, terrain->path);
    const bool is_terrain = terrain_path && dg_same(file->path, terrain_path);
    const bool is_grid = is_terrain && terrain->grid.heights;
    const dg_node *root =
        is_terrain ? NULL : dg_xml_read(&(dg_reader){.pool = dg_pool_child(pool)}, file);
    dg_put_text(out, file->path);
    dg_put_count(out, is_grid);
    dg_put_count(out, root != NULL);
    if (root)
        put_element(out, root);
    if (is_grid)
        dg_bin_write(&p->grid, &terrain->grid);
    const size_t size = is_grid ? p->grid.size : file->size;
    *DG_PUSH(pool, p->package->entries) = (dg_package_entry){
        dg_package_entry_name(pool, file->path),
        dg_copy_part(pool, is_grid ? (char *)p->grid.data : file->bytes, size), size};
}

static void fill_package(void *argument)
{
    packager *p = argument;
    dg_pool *pool = &p->package->pool;
    dg_bytes *out = &p->manifest;
    (void)DG_PUSH(pool, p->package->entries);
    dg_put_text(out, DG_PACKAGE_TITLE);
    put_scene(p, out);
    dg_put_count(out, p->found.files.count);
    DG_EACH (const dg_file, file, p->found.files)
        put_file(p, out, file);
    dg_put_count(out, p->found.links.count);
    DG_EACH (const dg_package_link, link, p->found.links) {
        dg_put_word(out, link->key);
        dg_put_count(out, link->file);
    }
    dg_put_word(out, dg_hash_bytes(DG_FIRST_HASH, out->data, out->size));
    if (out->failed || p->grid.failed)
        dg_pool_exhausted(pool);
    p->package->entries.items[0] = (dg_package_entry){
        DG_PACKAGE_MANIFEST, dg_copy_part(pool, (char *)out->data, out->size), out->size};
    dg_package_open(p->package, NULL, NULL);
    DG_ASSERT(p->package->store.find && p->package->files.count == p->found.files.count);
}

/* The scene that is loaded from the package has the ground without its notes. */
static void pass_notes_on(const dg_sources *sources, const dg_ground *ground)
{
    const dg_error *note;
    for (size_t i = 0; sources->note && (note = dg_ground_note(ground, i)); i++)
        sources->note(sources->user, note);
}

dg_status dg_package_create(dg_context *context, const dg_scene_def *def, dg_package **package,
                            dg_errors *errors)
{
    packager p = {.found.store.keep = keep};
    if (package)
        *package = NULL;
    if (!context || !package || dg_sources_of(context)->store)
        return DG_REFUSE(errors, DG_MISUSE,
                         "expected a context that has no package, and a place for the package");
    dg_set_store(context, &p.found.store);
    dg_status status = dg_scene_load(context, def, &p.scene, errors);
    dg_set_store(context, NULL);
    if (status == DG_OK) {
        dg_copy_sized(&p.def, sizeof p.def, def, NULL);
        pass_notes_on(dg_sources_of(context), dg_scene_ground(p.scene));
        p.package = calloc(1, sizeof *p.package);
        if (p.package && dg_pool_run(&p.package->pool, fill_package, &p))
            *package = p.package;
        else
            status = DG_OUT_OF_MEMORY(errors);
    }
    if (!*package)
        dg_package_destroy(p.package);
    dg_scene_destroy(p.scene);
    dg_bytes_free(&p.manifest);
    dg_bytes_free(&p.grid);
    dg_pool_free(&p.found.pool);
    return status;
}
