/* Reads the manifest, and the files that it lists. */
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "apps/fmi/instance.h"
#include "apps/fmi/manifest.h"

typedef struct unpacker {
    dg_pool *pool;
    dg_reader disk;
    fmu_resources *resources;
    const char *next, *end;
    bool damaged;
    DG_LIST_OF(dg_setting) settings;
    fmu_file *file; /* the last so far */
    dg_node *open;
} unpacker;

/* "file:///a%20b", "file://localhost/a%20b" and "file:/a%20b" all mean "/a b". */
static const char *folder_of(dg_pool *pool, const char *uri)
{
    static const char *const starts[] = {"file://localhost/", "file:///", "file:/"};
    size_t i = 0;
    while (i < DG_COUNT(starts) && strncasecmp(uri, starts[i], strlen(starts[i])) != 0)
        i++;
    if (i == DG_COUNT(starts))
        return NULL;
    char *folder = DG_NEW(pool, char, strlen(uri)), *end = folder;
    for (const char *c = uri + strlen(starts[i]) - 1; *c; c++) {
        const bool escaped =
            *c == '%' && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2]);
        *end++ = (char)(escaped ? strtol((char[]){c[1], c[2], '\0'}, NULL, 16) : *c);
        c += escaped ? 2 : 0;
    }
    return folder;
}

static bool read_entry(unpacker *u, const char *entry, dg_file *file)
{
    const char *path = dg_format(u->pool, "%s/%s", u->resources->folder, entry);
    return dg_file_load(&u->disk, path, DG_NOWHERE, file);
}

/* A file's bytes are followed by a zero, so even a string that was cut short ends. */
static const char *take(unpacker *u)
{
    const char *text = u->next < u->end ? u->next : "";
    u->damaged |= u->next >= u->end;
    u->next += u->damaged ? 0 : strlen(text) + 1;
    return text;
}

static bool read_file(unpacker *u)
{
    const char *path = take(u);
    u->file = *DG_PUSH(u->pool, u->resources->files) = DG_NEW(u->pool, fmu_file, 1);
    dg_map_put(u->pool, &u->resources->by_path, path, u->file);
    if (!read_entry(u, take(u), &u->file->file))
        return false;
    u->file->file.path = u->file->file.identity = path;
    return true;
}

static bool read_xml_record(unpacker *u, const char *keyword)
{
    if (dg_same(keyword, "<") && u->file) {
        dg_node *node = DG_NEW(u->pool, dg_node, 1);
        node->tag = take(u);
        node->where = (dg_where){u->file->file.path, (int)strtol(take(u), NULL, 10)};
        node->parent = u->open;
        if (u->open)
            *DG_PUSH(u->pool, u->open->children) = node;
        else
            u->file->root = node;
        u->open = node;
    } else if (dg_same(keyword, "=") && u->open) {
        const char *name = take(u);
        *DG_PUSH(u->pool, u->open->attributes) = (dg_attribute){name, take(u), u->open->where};
    } else if (dg_same(keyword, ">") && u->open) {
        u->open = u->open->parent;
    } else {
        return false;
    }
    return true;
}

static bool read_record(unpacker *u, const char *keyword)
{
    fmu_resources *resources = u->resources;
    dg_scene_def *scene = &resources->scene;
    if (dg_same(keyword, "file"))
        return read_file(u);
    if (dg_same(keyword, "scene")) {
        scene->file = take(u);
    } else if (dg_same(keyword, "rate")) {
        scene->rate = take(u);
    } else if (dg_same(keyword, "log")) {
        scene->log = dg_format(u->pool, "%s,%s", scene->log ? scene->log : "", take(u));
    } else if (dg_same(keyword, "set")) {
        const char *path = take(u);
        *DG_PUSH(u->pool, u->settings) = (dg_setting){path, take(u), "--set", 0};
    } else if (dg_same(keyword, "sought")) {
        const char *place = take(u);
        dg_map_put(u->pool, &resources->by_search, place, dg_map_get(&resources->by_path, take(u)));
    } else {
        return read_xml_record(u, keyword);
    }
    return true;
}

bool fmu_read_resources(dg_pool *pool, const char *uri, fmu_resources *resources, dg_errors *errors)
{
    static const dg_sources disk = {0};
    unpacker u = {
        .pool = pool,
        .disk = {.pool = pool, .errors = errors, .sources = &disk, .max_size = SIZE_MAX / 2},
        .resources = resources};
    dg_file manifest;
    resources->folder = folder_of(pool, uri);
    if (!resources->folder)
        return DG_FAIL(errors, DG_NOWHERE,
                       "the resources are said to be at '%s'; expected file:///FOLDER", uri);
    if (!read_entry(&u, FMU_MANIFEST, &manifest))
        return false;
    u.next = manifest.bytes;
    u.end = manifest.bytes + manifest.size;
    bool valid = dg_same(take(&u), FMU_MANIFEST_TITLE);
    resources->guid = take(&u);
    while (valid && !u.damaged && u.next < u.end)
        valid = read_record(&u, take(&u));
    resources->scene.size = sizeof resources->scene;
    resources->scene.settings = u.settings.items;
    resources->scene.setting_count = u.settings.count;
    return (valid && !u.damaged && !u.open) ||
           DG_FAIL(errors, ((dg_where){manifest.path, 0}), "the FMU is damaged; unpack it again");
}
