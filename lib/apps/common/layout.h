/* The program's own files go with its executable: under its prefix, or where it was built. */
#ifndef DG_APPS_COMMON_LAYOUT_H
#define DG_APPS_COMMON_LAYOUT_H

#include "apps/common/command.h"

/* The folder of the executable that was called by `name`, or NULL. */
const char *cli_find_folder(cli_pool *pool, const char *name);
/* The shipped files. NULL leaves the choice to the library. */
const char *cli_find_data(cli_pool *pool, const char *folder);
/* A binary that is built as `built`, a path within the build folder. NULL, with a message, if it is
 * missing. */
const char *cli_find_module(const cli_call *call, const char *built);

#endif
