#include "apps/cli/commands.h"

#include "apps/cli/manoeuvre/command.h"
#include "apps/cli/sweep/command.h"
extern const cli_command cli_run, cli_serve, cli_check, cli_describe, cli_curves, cli_diagram,
    cli_manoeuvre, cli_sweep, cli_ground, cli_bake, cli_tire, cli_reconfigure, cli_new, cli_fmu,
    cli_schema;

const cli_command *const cli_commands[] = {
    &cli_run,       &cli_serve, &cli_check,  &cli_describe, &cli_curves, &cli_diagram,
    &cli_manoeuvre, &cli_sweep, &cli_ground, &cli_bake,     &cli_tire,   &cli_reconfigure,
    &cli_new,       &cli_fmu,   &cli_schema, NULL};
