/* `drivegraph fmu`. */
#ifndef DG_APPS_FMI_EXPORT_H
#define DG_APPS_FMI_EXPORT_H

#include "apps/common/command.h"

/* Returns an exit status. A build that cannot has it from absent.c. */
int fmu_write(cli_call *call);

#endif
