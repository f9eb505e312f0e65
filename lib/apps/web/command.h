/* `drivegraph serve`. */
#ifndef DG_APPS_WEB_COMMAND_H
#define DG_APPS_WEB_COMMAND_H

#include "apps/common/command.h"

extern const cli_command cli_serve;

#endif
