#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for dladdr */
#include "formats/file/shipped.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "install-folders.h"

static char installed[PATH_MAX];

/* Linked statically, this is in a program, whose place says nothing of the installation's. */
static void find_installed(void)
{
    Dl_info own;
    char path[PATH_MAX + sizeof DG_LIBRARY_TO_DATA];
    char *name = dladdr(installed, &own) && own.dli_fname && realpath(own.dli_fname, path)
                     ? strrchr(path, '/')
                     : NULL;
    if (!name || !strstr(name, "/libdrivegraph."))
        return;
    memcpy(name + 1, DG_LIBRARY_TO_DATA, sizeof DG_LIBRARY_TO_DATA);
    if (!realpath(path, installed))
        *installed = '\0';
}

const char *dg_shipped_folder(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    const char *given = getenv("DRIVEGRAPH_DATA");
    pthread_once(&once, find_installed);
    return given ? given : *installed ? installed : DG_DATA_DIRECTORY;
}
