/* modelDescription.xml: all that an importer knows of the FMU. */
#ifndef DG_APPS_FMI_DESCRIPTION_H
#define DG_APPS_FMI_DESCRIPTION_H

#include <stdio.h>

#include "apps/common/pool.h"
#include "apps/fmi/variables.h"

typedef struct fmu_description {
    cli_pool *pool;
    const dg_scene *scene;
    fmu_variables variables;
    const char *identifier, *guid;
    FILE *xml;
} fmu_description;

void fmu_describe(const fmu_description *w);

#endif
