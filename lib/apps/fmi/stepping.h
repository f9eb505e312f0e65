/* While initializing, an importer may read outputs and then still set what they depend on. */
#ifndef DG_APPS_FMI_STEPPING_H
#define DG_APPS_FMI_STEPPING_H

#include "apps/fmi/instance.h"

/* Starts the vehicle, if it has yet to be, so that it has outputs. */
dg_status fmu_begin_preview(fmu *unit);
/* Takes that back. */
dg_status fmu_end_preview(fmu *unit);

#endif
