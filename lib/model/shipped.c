/* Finds the shipped files from where the shared library is. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for dladdr */
#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

#include "base/folders.h"
#include "formats/file/files.h"

static char data[PATH_MAX];

/* Linked statically, this is in a program, whose place says nothing of the installation's. */
static void find_data(void)
{
    Dl_info own;
    char path[PATH_MAX];
    if (!dladdr(data, &own) || !own.dli_fname ||
        !dg_starts_with(dg_base_name(own.dli_fname), "libdrivegraph.") ||
        !realpath(own.dli_fname, path))
        return;
    path[dg_base_name(path) - path] = '\0';
    if (!dg_folder_find(DG_DATA_FOLDER, DG_LIBRARY_FOLDER, path, data))
        *data = '\0';
}

const char *dg_data_of_library(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_data);
    return *data ? data : NULL;
}
