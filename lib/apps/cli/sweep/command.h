/* `drivegraph sweep`. */
#ifndef DG_APPS_CLI_SWEEP_COMMAND_H
#define DG_APPS_CLI_SWEEP_COMMAND_H

#include "apps/common/command.h"

extern const cli_command cli_sweep;

#endif
