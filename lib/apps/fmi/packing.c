/* Puts a vehicle's files into resources/, and writes the manifest that manifest.h describes. */
#include <ctype.h>
#include <inttypes.h>

#include "apps/fmi/export.h"
#include "apps/fmi/manifest.h"
#include "base/map.h"
#include "formats/file/files.h"
#include "formats/terrain/terrain.h"
#include "formats/xml/reader.h"
#include "scene/scene.h"

typedef struct packer {
    fmu_export *export;
    dg_pool *pool;
    FILE *records;
    dg_map stored, sought; /* files, by their paths and by where they were first looked for */
} packer;

static void put(FILE *stream, const char *text)
{
    fwrite(text, 1, strlen(text) + 1, stream);
}

static void put_record(const packer *p, const char *keyword, const char *first, const char *second)
{
    put(p->records, keyword);
    put(p->records, first);
    if (second)
        put(p->records, second);
}

static void put_element(const packer *p, const dg_node *element)
{
    put_record(p, "<", element->tag, dg_format(p->pool, "%d", element->where.line));
    DG_EACH (const dg_attribute, attribute, element->attributes)
        put_record(p, "=", attribute->name, attribute->value);
    DG_EACH (dg_node *, child, element->children)
        put_element(p, *child);
    put(p->records, ">");
}

/* The library has accepted the file, so if its reader does not, it is not meant to be XML. */
static void put_elements(const packer *p, const cli_recorded *file)
{
    if (file->size > DG_MAX_FILE_SIZE)
        return;
    dg_reader reader = {.pool = dg_pool_child(p->pool)};
    const char *bytes = dg_copy_part(reader.pool, file->bytes, file->size);
    const dg_node *root =
        dg_xml_read(&reader, &(dg_file){file->path, file->path, bytes, file->size});
    if (root)
        put_element(p, root);
    dg_pool_free(reader.pool);
}

/* A grid goes in as it was read, in metres and without gaps, whatever its format was. */
static fmu_entry entry_of(const packer *p, const cli_recorded *file, const char *name)
{
    const dg_loaded_terrain *heightmap = &p->export->scene->assets.terrain;
    if (!heightmap->path || !dg_same(heightmap->path, file->path))
        return (fmu_entry){name, file->bytes, file->size};
    fmu_draft *draft = fmu_draft_begin(p->pool);
    dg_bin_write(draft->stream, &heightmap->grid);
    return fmu_draft_end(p->pool, draft, name);
}

static void store(packer *p, cli_recorded *file)
{
    char *entry = dg_format(p->pool, "%zu-%s", p->stored.count + 1, dg_base_name(file->path));
    for (char *c = entry; *c; c++)
        if (!isalnum((unsigned char)*c) && !strchr(".-", *c))
            *c = '_';
    dg_map_put(p->pool, &p->stored, file->path, file);
    *DG_PUSH(p->pool, p->export->entries) =
        entry_of(p, file, dg_format(p->pool, "resources/%s", entry));
    put_record(p, "file", fmu_path_of(p->export, file), entry);
    put_elements(p, file);
}

static bool add_file(packer *p, cli_recorded *file)
{
    if (!dg_map_get(&p->stored, file->path))
        store(p, file);
    const dg_words places = fmu_places_of(p->export, file);
    DG_EACH (const char *, place, places) {
        const cli_recorded *rival = dg_map_get(&p->sought, *place);
        if (rival && !dg_same(rival->path, file->path)) {
            cli_complain(EXIT_BAD_INPUT, "'%s' stands for both %s and %s; rename one of them",
                         file->sought, rival->path, file->path);
            return false;
        }
        if (!rival)
            put_record(p, "sought", *place, fmu_path_of(p->export, file));
        dg_map_put(p->pool, &p->sought, *place, file);
    }
    return true;
}

static void put_options(const packer *p)
{
    const cli_call *call = p->export->call;
    dg_setting setting;
    put_record(p, "scene", fmu_path_of(p->export, p->export->files->files), NULL);
    DG_EACH (cli_given, given, call->options) {
        const char *name = given->option->name;
        if (dg_same(name, "--rate") || dg_same(name, "--log"))
            put_record(p, name + strlen("--"), given->value, NULL);
        if (dg_same(name, "--set") && cli_read_setting(call, given, &setting))
            put_record(p, "set", setting.path, fmu_setting_of(p->export, setting.value));
    }
}

/* Two hashes of the contents, in the usual form, so the same vehicle always makes the same FMU. */
static const char *make_guid(const fmu_export *export, fmu_entry records)
{
    uint64_t halves[2] = {0, 1};
    for (size_t i = 0; i < DG_COUNT(halves); i++) {
        halves[i] = cli_digest(halves[i], records.bytes, records.size);
        DG_EACH (const fmu_entry, entry, export->entries)
            halves[i] = cli_digest(halves[i], entry->bytes, entry->size);
    }
    const char *hex = dg_format(export->pool, "%016" PRIx64 "%016" PRIx64, halves[0], halves[1]);
    return dg_format(export->pool, "{%.8s-%.4s-%.4s-%.4s-%.12s}", hex, hex + 8, hex + 12, hex + 16,
                     hex + 20);
}

bool fmu_pack(fmu_export *export)
{
    const cli_recording *files = export->files;
    dg_pool *pool = export->pool;
    fmu_draft *body = fmu_draft_begin(pool), *manifest = fmu_draft_begin(pool);
    packer p = {.export = export, .pool = pool, .records = body->stream};
    put_options(&p);
    for (size_t i = 0; i < files->count; i++)
        if (!add_file(&p, &files->files[i]))
            return false;
    const fmu_entry records = fmu_draft_end(pool, body, NULL);
    export->guid = make_guid(export, records);
    put(manifest->stream, FMU_MANIFEST_TITLE);
    put(manifest->stream, export->guid);
    fwrite(records.bytes, 1, records.size, manifest->stream);
    *DG_PUSH(pool, export->entries) = fmu_draft_end(pool, manifest, "resources/" FMU_MANIFEST);
    return true;
}
