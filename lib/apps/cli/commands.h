/* Every command. */
#ifndef DG_APPS_CLI_COMMANDS_H
#define DG_APPS_CLI_COMMANDS_H

#include "apps/common/command.h"

extern const cli_command cli_run, cli_check, cli_describe, cli_curves, cli_diagram, cli_ground,
    cli_bake, cli_tire, cli_reconfigure, cli_new, cli_schema;

/* In the order of the help, ending in NULL. */
extern const cli_command *const cli_commands[];

#endif
