/* `--load-state` and `--save-state`. */
#ifndef DG_APPS_CLI_STATE_H
#define DG_APPS_CLI_STATE_H

#include "apps/common/command.h"
#include "apps/common/output.h"

/* Starts the scene, or restores it from a file; and opens the file for its state, if there is one.
 * Call it before opening other outputs, since only that one may replace the state that was loaded.
 */
void cli_begin_scene(const cli_call *call, dg_scene *scene, cli_output *state);
dg_status cli_write_state(const cli_call *call, FILE *stream, dg_scene *scene);

#endif
