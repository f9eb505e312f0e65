/* Every command. */
#ifndef DG_APPS_CLI_COMMANDS_H
#define DG_APPS_CLI_COMMANDS_H

#include "apps/common/command.h"

/* In the order of the help, ending in NULL. */
extern const cli_command *const cli_commands[];

#endif
