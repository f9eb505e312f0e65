/* `drivegraph fmu`. */
#ifndef DG_APPS_FMI_COMMAND_H
#define DG_APPS_FMI_COMMAND_H

#include "apps/common/command.h"

extern const cli_command cli_fmu;

#endif
