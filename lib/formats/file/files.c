#include "formats/file/files.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/quota.h"
#include "formats/file/shipped.h"

#define MAX_SHIPPED_DEPTH 4
#define FRUITLESS_SEARCH_COST 20000

typedef enum {
    ABSENT,
    FOUND,
    UNREADABLE
} outcome;

typedef struct search {
    dg_reader *reader;
    const char *name;
    dg_where named_at;
    dg_file *file;
    dg_words folders; /* those looked in */
} search;

const char *dg_base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *dg_graph_file_name(dg_pool *pool, const char *name)
{
    static const char catalogue[] = "vehicle.";
    const char *bare = dg_starts_with(name, catalogue) ? name + strlen(catalogue) : name;
    return dg_is_name(bare) && !dg_has_extension(name, ".xml") ? dg_format(pool, "%s.xml", bare)
                                                               : name;
}

static const char *join(dg_pool *pool, const char *folder, const char *name)
{
    const bool separated = !*folder || folder[strlen(folder) - 1] == '/';
    return dg_format(pool, "%s%s%s", folder, separated ? "" : "/", name);
}

/* Call it when the C library has failed, so that this is not taken for a file's own fault. */
static void check_memory(dg_pool *pool)
{
    if (errno == ENOMEM)
        dg_pool_exhausted(pool);
}

static outcome unreadable(const search *s, const char *path, const char *why)
{
    dg_report(s->reader->errors, s->named_at, "cannot read '%s': %s", path, why);
    return UNREADABLE;
}

static bool is_too_large(const search *s, const char *path, size_t size)
{
    const size_t limit = s->reader->max_size ? s->reader->max_size : DG_MAX_FILE_SIZE;
    if (size > limit)
        unreadable(s, path, dg_format(s->reader->pool, "it is larger than %zu MiB", limit >> 20));
    return size > limit;
}

static outcome read_disk(const search *s, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || S_ISDIR(status.st_mode))
        return ABSENT;
    if (!S_ISREG(status.st_mode))
        return unreadable(s, path, "it is not a regular file");
    const size_t size = (size_t)status.st_size;
    if (is_too_large(s, path, size))
        return UNREADABLE;

    char *bytes = DG_NEW(s->reader->pool, char, size + 1);
    FILE *stream = fopen(path, "rb");
    if (!stream) {
        check_memory(s->reader->pool);
        return unreadable(s, path, strerror(errno));
    }
    const bool complete = fread(bytes, 1, size, stream) == size;
    fclose(stream);
    if (!complete)
        return unreadable(s, path, "it ended early");

    char real[PATH_MAX];
    const char *identity = realpath(path, real) ? dg_copy(s->reader->pool, real) : path;
    *s->file = (dg_file){.path = path, .identity = identity, .bytes = bytes, .size = size};
    return FOUND;
}

static outcome look_in(search *s, const char *folder)
{
    dg_pool *pool = s->reader->pool;
    const dg_sources *sources = s->reader->sources;
    const char *path = join(pool, folder, s->name);
    const void *bytes = NULL;
    size_t size = 0;
    *DG_PUSH(pool, s->folders) = folder;
    if (!sources->read || !sources->read(sources->user, path, &bytes, &size))
        return read_disk(s, path);
    if (is_too_large(s, path, size))
        return UNREADABLE;
    *s->file = (dg_file){
        .path = path, .identity = path, .bytes = dg_copy_part(pool, bytes, size), .size = size};
    return FOUND;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void close_folder(void *folder)
{
    closedir(folder);
}

/* Sorted, so that a search gives one answer on every file system. */
static dg_words list_folder(dg_pool *pool, const char *folder)
{
    dg_words names = {0};
    void **open = dg_pool_adopt(pool, close_folder);
    *open = opendir(*folder ? folder : ".");
    if (!*open) {
        check_memory(pool);
        return names;
    }
    for (const struct dirent *entry; (entry = readdir(*open));)
        if (entry->d_name[0] != '.')
            *DG_PUSH(pool, names) = dg_copy(pool, entry->d_name);
    closedir(*open);
    *open = NULL;
    dg_sort(names.items, names.count, sizeof *names.items, by_text);
    return names;
}

static void list_subfolders(dg_pool *pool, const char *folder, int depth, dg_words *found)
{
    const dg_words names = list_folder(pool, folder);
    DG_EACH (const char *, name, names) {
        struct stat status;
        const char *path = join(pool, folder, *name);
        if (stat(path, &status) != 0 || !S_ISDIR(status.st_mode))
            continue;
        *DG_PUSH(pool, *found) = path;
        if (depth < MAX_SHIPPED_DEPTH)
            list_subfolders(pool, path, depth + 1, found);
    }
}

/* `below` keeps the subfolders from one search to the next. */
static outcome look_under(search *s, const char *folder, dg_subfolders *below)
{
    outcome result = look_in(s, folder);
    if (result == ABSENT && !below->listed) {
        dg_words found = {0};
        list_subfolders(s->reader->pool, folder, 1, &found);
        *below = (dg_subfolders){found, true};
    }
    for (size_t i = 0; i < below->paths.count && result == ABSENT; i++)
        result = look_in(s, below->paths.items[i]);
    return result;
}

static const char *folder_beside(const search *s)
{
    const char *by = s->named_at.file ? s->named_at.file : "";
    return dg_copy_part(s->reader->pool, by, (size_t)(dg_base_name(by) - by));
}

static outcome look_everywhere(search *s)
{
    static const char *const shipped[DG_SHIPPED_FOLDERS] = {"graphs", "components", "scripts"};
    dg_pool *pool = s->reader->pool;
    const dg_sources *sources = s->reader->sources;
    const dg_file_store *store = sources->store;
    const dg_file *stored = store && store->find ? store->find(store, s->name, s->named_at) : NULL;
    if (stored) {
        *s->file = *stored;
        return FOUND;
    }
    if (s->name[0] == '/')
        return look_in(s, "");

    outcome result = look_in(s, folder_beside(s));
    const char *folders = sources->search_path ? sources->search_path : getenv("DRIVEGRAPH_PATH");
    const dg_words path = dg_split(pool, folders ? folders : "", ":");
    for (size_t i = 0; i < path.count && result == ABSENT; i++)
        result = look_in(s, path.items[i]);
    const char *data = sources->data_directory ? sources->data_directory : dg_shipped_folder();
    for (size_t i = 0; i < DG_COUNT(shipped) && result == ABSENT; i++)
        result = look_under(s, join(pool, data, shipped[i]), &s->reader->shipped[i]);
    return result;
}

static void report_absent(const search *s)
{
    dg_pool *pool = s->reader->pool;
    const char *base = dg_base_name(s->name);
    const char *subfolder = dg_copy_part(pool, s->name, (size_t)(base - s->name));
    dg_hint hint = {.word = base};
    dg_spend(pool, s->named_at, FRUITLESS_SEARCH_COST);
    DG_EACH (const char *, folder, s->folders) {
        const dg_words names = list_folder(pool, join(pool, *folder, subfolder));
        DG_EACH (const char *, name, names)
            if (!dg_same(*name, base) && strchr(*name, '.'))
                dg_hint_offer(&hint, *name);
    }
    dg_report(s->reader->errors, s->named_at, "cannot find the file '%s'%s", s->name,
              strpbrk(s->name, "\a\b\t\n\v\f\r\033")
                  ? "; between double quotes, YAML takes \\ for an escape, so write / instead"
              : hint.nearest      ? dg_hint_text(&hint)
              : s->name[0] == '/' ? ""
                                  : " here, along DRIVEGRAPH_PATH or among the shipped files");
}

static void remember(dg_reader *reader, const char *key, const dg_file *file)
{
    dg_file *kept = DG_NEW(reader->pool, dg_file, 1);
    *kept = *file;
    dg_map_put(reader->pool, &reader->named, key, kept);
    if (!dg_map_get(&reader->paths, file->path))
        *DG_PUSH(reader->pool, reader->files) = file->path;
    dg_map_put(reader->pool, &reader->paths, file->path, kept);
    dg_spend(reader->pool, (dg_where){file->path, 1}, 0);
}

bool dg_file_load(dg_reader *reader, const char *name, dg_where named_at, dg_file *file)
{
    char *portable = dg_copy(reader->pool, name);
    for (char *c = portable; (c = strchr(c, '\\'));)
        *c = '/';
    search s = {reader, portable, named_at, file, {0}};
    const char *key = dg_format(reader->pool, "%s\n%s", folder_beside(&s), portable);
    const dg_file *known = dg_map_get(&reader->named, key);
    const outcome result = known ? FOUND : look_everywhere(&s);
    if (result == ABSENT)
        report_absent(&s);
    if (result != FOUND)
        return false;
    if (known)
        *file = *known;
    else
        remember(reader, key, file);
    const dg_file_store *store = reader->sources->store;
    if (store && store->keep && !store->keep(store, portable, named_at, file))
        dg_pool_exhausted(reader->pool);
    return true;
}

bool dg_file_load_sidecar(dg_reader *reader, const dg_file *beside, const char *extension,
                          dg_file *file)
{
    const char *dot = strrchr(dg_base_name(beside->path), '.');
    const size_t stem = dot ? (size_t)(dot - beside->path) : strlen(beside->path);
    const char *path = dg_format(reader->pool, "%.*s%s", (int)stem, beside->path, extension);
    search s = {reader, path, (dg_where){beside->path, 0}, file, {0}};
    return look_in(&s, "") == FOUND;
}

char *dg_file_text(dg_reader *reader, const dg_file *file)
{
    char *text = dg_decode(reader->pool, file->bytes, file->size);
    if (!text)
        dg_report(reader->errors, (dg_where){file->path, 1},
                  "this is not text; expected UTF-8, Latin-1, or UTF-16 with a byte order mark");
    return text;
}
