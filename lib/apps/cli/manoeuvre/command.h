/* `drivegraph manoeuvre`. */
#ifndef DG_APPS_CLI_MANOEUVRE_COMMAND_H
#define DG_APPS_CLI_MANOEUVRE_COMMAND_H

#include "apps/common/command.h"

extern const cli_command cli_manoeuvre;

#endif
