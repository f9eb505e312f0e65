/* What the FMU's binary has in place of parts of the library, so that it needs nothing but the C
 * library. A function that is defined here keeps the linker from taking the library's own, with all
 * that that would bring: libxml2 and ICU, libpng, libtiff and PROJ. */
#include <stdio.h>

#include "apps/fmi/instance.h"
#include "apps/fmi/manifest.h"
#include "base/folders.h"
#include "formats/terrain/internal.h"

/* With --wrap=NAME, the linker sends every use of NAME to __wrap_NAME, and __real_NAME to NAME. */
bool load_from_resources(dg_reader *reader, const char *name, dg_where named_at,
                         dg_file *file) __asm__("__wrap_dg_file_load");
bool load_from_disk(dg_reader *reader, const char *name, dg_where named_at,
                    dg_file *file) __asm__("__real_dg_file_load");

static const fmu_resources *resources_of(const dg_reader *reader)
{
    const fmu *unit = reader->sources->user;
    return unit ? &unit->resources : NULL;
}

static const fmu_file *find(const dg_reader *reader, const fmu_resources *resources,
                            const char *name, dg_where named_at)
{
    char *portable = dg_copy(reader->pool, name);
    for (char *c = portable; (c = strchr(c, '\\'));)
        *c = '/';
    const char *by = named_at.file && *portable != '/' ? named_at.file : "";
    const char *place =
        dg_format(reader->pool, "%.*s%s", (int)(dg_base_name(by) - by), by, portable);
    const fmu_file *found = dg_map_get(&resources->by_search, place);
    /* The scene is named by its path, and so is a graph that stands for a scene. */
    found = found ? found : dg_map_get(&resources->by_path, place);
    for (const char *end = portable; named_at.file && *portable == '/' && end && !found;
         end = strchr(end + 1, '/'))
        found = dg_map_get(&resources->by_search, dg_format(reader->pool, FMU_ELSEWHERE "%s", end));
    /* The importer, which sets a parameter, knows a file of the FMU only by its name. */
    for (size_t i = 0; i < resources->files.count && !found && !named_at.file; i++)
        if (dg_same(dg_base_name(resources->files.items[i]->file.path), portable))
            found = resources->files.items[i];
    return found;
}

/* Each search ends where it did at the export, whatever is on this machine's disk. */
bool load_from_resources(dg_reader *reader, const char *name, dg_where named_at, dg_file *file)
{
    const fmu_resources *resources = resources_of(reader);
    const fmu_file *found = resources ? find(reader, resources, name, named_at) : NULL;
    if (!found)
        return load_from_disk(reader, name, named_at, file);
    *file = found->file;
    return true;
}

const dg_node *dg_xml_read(dg_reader *reader, const dg_file *file)
{
    const fmu_file *found = dg_map_get(&resources_of(reader)->by_path, file->path);
    if (!found || !found->root)
        dg_report(reader->errors, (dg_where){file->path, 0},
                  "an FMU can read only the XML that it was made with");
    return found ? found->root : NULL;
}

const char *dg_data_of_library(void)
{
    return NULL;
}

/* The command has put a raw heightmap in the place of the terrain file. */
bool dg_grid_read(const dg_terrain_reader *r, dg_terrain_format format, dg_grid *grid)
{
    (void)format;
    return dg_bin_read(r, grid);
}

/* Debian builds its static Lua for executables: the code expects the standard streams' variables to
 * be in the same binary as itself. So it is given copies. The sandbox reaches none of their uses.
 */
#define COPY_OF(stream)                                    \
    extern FILE *real_##stream __asm__("__real_" #stream); \
    FILE *own_##stream __asm__("__wrap_" #stream)

COPY_OF(stdin);
COPY_OF(stdout);
COPY_OF(stderr);

__attribute__((constructor)) static void copy_streams(void)
{
    own_stdin = real_stdin;
    own_stdout = real_stdout;
    own_stderr = real_stderr;
}
