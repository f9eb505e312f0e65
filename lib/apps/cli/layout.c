/* The program's own files go with its executable: under its prefix, or where it was built. */
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "apps/cli/cli.h"
#include "base/folders.h"
#include "formats/file/files.h"

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Where there is no /proc, the name that it was called by will usually do. */
static bool find_executable(dg_pool *pool, const char *name, char *path)
{
    if (realpath("/proc/self/exe", path))
        return true;
    if (strchr(name, '/'))
        return realpath(name, path) != NULL;
    const char *search = getenv("PATH");
    const dg_words folders = dg_split(pool, search ? search : "", ":");
    DG_EACH (const char *, folder, folders)
        if (realpath(dg_format(pool, "%s/%s", *folder, name), path) && !is_folder(path))
            return true;
    return false;
}

const char *cli_find_folder(dg_pool *pool, const char *name)
{
    char path[PATH_MAX];
    if (!find_executable(pool, name, path))
        return NULL;
    return dg_copy_part(pool, path, (size_t)(dg_base_name(path) - path) - 1);
}

/* A build folder names its source tree in a file. */
const char *cli_find_data(dg_pool *pool, const char *folder)
{
    char source[PATH_MAX] = "";
    if (getenv("DRIVEGRAPH_DATA") || !folder)
        return NULL;
    FILE *marker = fopen(dg_format(pool, "%s/source-tree", folder), "r");
    if (marker) {
        const bool read = fgets(source, sizeof source, marker) != NULL;
        fclose(marker);
        source[strcspn(source, "\n")] = '\0';
        if (read && is_folder(source))
            return dg_copy(pool, source);
    }
    return dg_folder_find(DG_DATA_FOLDER, DG_COMMAND_FOLDER, folder, source) ? dg_copy(pool, source)
                                                                             : NULL;
}

const char *cli_find_module(const cli_call *call, const char *built)
{
    const char *name = dg_base_name(built), *usual = dg_folder_as_built(DG_MODULE_FOLDER);
    char moved[PATH_MAX];
    const bool found =
        call->folder && dg_folder_find(DG_MODULE_FOLDER, DG_COMMAND_FOLDER, call->folder, moved);
    const char *const places[] = {call->folder ? dg_format(call->pool, "%s/%s", call->folder, built)
                                               : "",
                                  found ? dg_format(call->pool, "%s/%s", moved, name) : "",
                                  dg_format(call->pool, "%s/%s", usual, name)};
    for (size_t i = 0; i < DG_COUNT(places); i++)
        if (access(places[i], R_OK) == 0)
            return places[i];
    cli_complain(EXIT_FAILED, "cannot find %s/%s, which is a part of drivegraph", usual, name);
    return NULL;
}
