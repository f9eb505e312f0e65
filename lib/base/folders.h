/* The folders of an installation, which may have been moved as a whole since it was built. */
#ifndef DG_BASE_FOLDERS_H
#define DG_BASE_FOLDERS_H

#include <limits.h>
#include <stdbool.h>

typedef enum dg_folder {
    DG_COMMAND_FOLDER,
    DG_LIBRARY_FOLDER,
    DG_MODULE_FOLDER,
    DG_DATA_FOLDER
} dg_folder;

const char *dg_folder_as_built(dg_folder which);
/* Finds `wanted`, given that `known` is now at `path`. False if it is not there. */
bool dg_folder_find(dg_folder wanted, dg_folder known, const char *path, char found[PATH_MAX]);

/* sim/shipped.c. The shipped files that go with the shared library; NULL if that is not what is
 * running, or has none. */
const char *dg_data_of_library(void);

#endif
