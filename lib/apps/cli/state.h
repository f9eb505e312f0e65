/* `--load-state` and `--save-state`. */
#ifndef DG_APPS_CLI_STATE_H
#define DG_APPS_CLI_STATE_H

#include "apps/common/command.h"
#include "apps/common/output.h"

/* Starts the scene, or restores it from a file. Returns an exit status. */
int cli_begin_scene(const cli_call *call, dg_scene *scene);

/* Before the run, so that a file which cannot be written costs none; and before other outputs,
 * since only this one may replace the state that was loaded. */
int cli_open_state(const cli_call *call, cli_output *output);

#endif
