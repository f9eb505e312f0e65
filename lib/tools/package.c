/* Reading a package, and finding files in it. */
#include "tools/package.h"

#include <stdlib.h>

#include "formats/xml/reader.h"
#include "model/context.h"

uint64_t dg_package_key(const char *by, const char *name)
{
    return dg_hash_bytes(dg_hash_bytes(DG_FIRST_HASH, by, strlen(by) + 1), name, strlen(name));
}

const dg_package_link *dg_package_link_of(const dg_package *package, uint64_t key)
{
    DG_EACH (const dg_package_link, link, package->links)
        if (link->key == key)
            return link;
    return NULL;
}

const char *dg_package_entry_name(dg_pool *pool, const char *path)
{
    char *name = dg_copy(pool, path);
    for (char *c = name; *c; c++)
        if (!dg_is_letter(*c) && !dg_is_digit(*c) && !strchr(".-", *c))
            *c = *c == '/' ? '-' : '_';
    return name;
}

/* The library comes back to a file by its path, and a host knows one only by its name. */
static const dg_file *find(const dg_file_store *store, const char *name, dg_where named_at)
{
    const dg_package *package = (const dg_package *)store;
    const char *by = "";
    DG_EACH (const dg_file, file, package->files)
        if (named_at.file && dg_same(file->path, named_at.file))
            by = file->path;
    const dg_package_link *link = dg_package_link_of(package, dg_package_key(by, name));
    if (link)
        return &package->files.items[link->file];
    DG_EACH (const dg_file, file, package->files)
        if (dg_same(file->path, name) || (!*by && dg_same(dg_base_name(file->path), name)))
            return file;
    return NULL;
}

/* ---- The manifest ---- */

static const char *take_text(dg_pool *pool, dg_cursor *in)
{
    const dg_cursor text = dg_take_sized(in);
    return dg_copy_part(pool, (const char *)text.at, text.left);
}

static void take_scene(dg_pool *pool, dg_cursor *in, dg_scene_def *def)
{
    const char **texts[] = {&def->file, &def->rate, &def->duration, &def->every, &def->log};
    DG_LIST_OF(dg_setting) settings = {0};
    for (size_t i = 0; i < DG_COUNT(texts); i++)
        *texts[i] = dg_take_count(in) ? take_text(pool, in) : NULL;
    for (uint64_t left = dg_take_count(in); left && !in->failed; left--) {
        dg_setting *setting = DG_PUSH(pool, settings);
        setting->path = take_text(pool, in);
        setting->value = take_text(pool, in);
    }
    def->size = sizeof *def;
    def->settings = settings.items;
    def->setting_count = settings.count;
}

static dg_node *take_element(dg_pool *pool, dg_cursor *in, const char *path, int depth)
{
    dg_node *node = DG_NEW(pool, dg_node, 1);
    in->failed |= depth > DG_MAX_XML_DEPTH;
    node->tag = take_text(pool, in);
    node->where = (dg_where){path, (int)dg_take_count(in)};
    for (uint64_t left = dg_take_count(in); left && !in->failed; left--) {
        const char *name = take_text(pool, in);
        *DG_PUSH(pool, node->attributes) = (dg_attribute){name, take_text(pool, in), node->where};
    }
    for (uint64_t left = dg_take_count(in); left && !in->failed; left--) {
        dg_node *child = take_element(pool, in, path, depth + 1);
        child->parent = node;
        *DG_PUSH(pool, node->children) = child;
    }
    return node;
}

static void take_contents(dg_package *package, dg_cursor *in)
{
    dg_pool *pool = &package->pool;
    take_scene(pool, in, &package->scene);
    for (uint64_t left = dg_take_count(in); left && !in->failed; left--) {
        dg_file *file = DG_PUSH(pool, package->files);
        file->path = file->identity = take_text(pool, in);
        file->is_raw_grid = dg_take_count(in);
        file->root = dg_take_count(in) ? take_element(pool, in, file->path, 1) : NULL;
    }
    for (uint64_t left = dg_take_count(in); left && !in->failed; left--) {
        dg_package_link *link = DG_PUSH(pool, package->links);
        link->key = dg_take_word(in);
        link->file = dg_take_count(in);
        in->failed |= link->file >= package->files.count;
    }
}

static bool take_manifest(dg_package *package, const dg_package_entry *manifest)
{
    dg_cursor all = {manifest->bytes, manifest->size, false};
    dg_cursor in = dg_take(&all, manifest->size - sizeof(uint64_t));
    if (dg_take_word(&all) != dg_hash_bytes(DG_FIRST_HASH, in.at, in.left) ||
        !dg_cursor_spells(dg_take_sized(&in), DG_PACKAGE_TITLE))
        return false;
    take_contents(package, &in);
    return !in.failed;
}

static bool read_entry(dg_package *package, const char *folder, const char *name, dg_errors *errors)
{
    dg_reader disk = {.pool = &package->pool,
                      .errors = errors,
                      .sources = &(dg_sources){.search_path = "", .data_directory = folder},
                      .max_size = SIZE_MAX / 2};
    dg_file file;
    if (!dg_file_load(&disk, dg_format(disk.pool, "%s/%s", folder, name), DG_NOWHERE, &file))
        return false;
    *DG_PUSH(disk.pool, package->entries) = (dg_package_entry){name, file.bytes, file.size};
    return true;
}

bool dg_package_open(dg_package *package, const char *folder, dg_errors *errors)
{
    if (folder && !read_entry(package, folder, DG_PACKAGE_MANIFEST, errors))
        return false;
    if (!take_manifest(package, &package->entries.items[0]))
        return DG_FAIL(errors, ((dg_where){folder, 0}),
                       "the package is damaged, or is of another release than " PACKAGE_VERSION);
    for (size_t i = 0; i < package->files.count; i++) {
        dg_file *file = &package->files.items[i];
        if (folder &&
            !read_entry(package, folder, dg_package_entry_name(&package->pool, file->path), errors))
            return false;
        DG_ASSERT(i + 1 < package->entries.count);
        file->bytes = package->entries.items[i + 1].bytes;
        file->size = package->entries.items[i + 1].size;
    }
    package->store.find = find;
    return true;
}

/* ---- The API ---- */

typedef struct reading {
    dg_package *package;
    const char *folder;
    dg_errors *errors;
    bool whole;
} reading;

static void read_package(void *argument)
{
    reading *r = argument;
    r->whole = dg_package_open(r->package, r->folder, r->errors);
}

dg_status dg_package_read(const char *folder, dg_package **package, dg_errors *errors)
{
    if (package)
        *package = NULL;
    if (!folder || !package)
        return DG_REFUSE(errors, DG_MISUSE, "expected a folder, and a place for the package");
    reading r = {calloc(1, sizeof *r.package), folder, errors, false};
    const bool ran = r.package && dg_pool_run(&r.package->pool, read_package, &r);
    if (r.whole)
        *package = r.package;
    else
        dg_package_destroy(r.package);
    return r.whole ? DG_OK : ran ? DG_BAD_INPUT : DG_OUT_OF_MEMORY(errors);
}

void dg_package_destroy(dg_package *package)
{
    if (package)
        dg_pool_free(&package->pool);
    free(package);
}

const dg_package_entry *dg_package_entry_at(const dg_package *package, size_t index)
{
    return package && index < package->entries.count ? &package->entries.items[index] : NULL;
}

dg_status dg_package_mount(const dg_package *package, dg_context *context)
{
    if (!package || !context)
        return DG_MISUSE;
    dg_set_store(context, &package->store);
    return DG_OK;
}

const dg_scene_def *dg_package_scene(const dg_package *package)
{
    return package ? &package->scene : NULL;
}
