#include "apps/common/layout.h"

#include <stdlib.h>
#include <unistd.h>

#include "apps/common/text.h"
#include "install-folders.h"

/* Where there is no /proc, the name that it was called by will usually do. */
const char *cli_find_folder(cli_pool *pool, const char *name)
{
    g_autofree char *called = g_find_program_in_path(name);
    char *path = realpath("/proc/self/exe", NULL);
    if (!path && called)
        path = realpath(called, NULL);
    return cli_own(pool, path, free) ? cli_own(pool, g_path_get_dirname(path), g_free) : NULL;
}

/* A build folder names its source tree in a file. */
const char *cli_find_data(cli_pool *pool, const char *folder)
{
    g_autofree char *source = NULL;
    if (getenv("DRIVEGRAPH_DATA") || !folder)
        return NULL;
    if (g_file_get_contents(cli_format(pool, "%s/source-tree", folder), &source, NULL, NULL) &&
        g_file_test(g_strchomp(source), G_FILE_TEST_IS_DIR))
        return cli_copy(pool, source);
    return cli_own(pool, realpath(cli_format(pool, "%s/%s", folder, DG_COMMAND_TO_DATA), NULL),
                   free);
}

const char *cli_find_module(const cli_call *call, const char *built)
{
    const char *name = cli_base_name(built),
               *own = call->folder ? call->folder : DG_MODULE_DIRECTORY;
    const char *const places[] = {
        cli_format(call->pool, "%s/%s", own, built),
        cli_format(call->pool, "%s/%s/%s", own, DG_COMMAND_TO_MODULES, name),
        cli_format(call->pool, "%s/%s", DG_MODULE_DIRECTORY, name)};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        if (access(places[i], R_OK) == 0)
            return places[i];
    cli_complain(EXIT_FAILED, "cannot find %s/%s, which is a part of drivegraph",
                 DG_MODULE_DIRECTORY, name);
    return NULL;
}
