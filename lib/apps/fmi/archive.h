/* An FMU is a zip archive. It is made in memory, and then written like any other output. */
#ifndef DG_APPS_FMI_ARCHIVE_H
#define DG_APPS_FMI_ARCHIVE_H

#include "apps/common/pool.h"

/* From an array of dg_package_entry. Returns an exit status. */
int fmu_write_archive(cli_pool *pool, const GArray *entries, const char *path);

#endif
