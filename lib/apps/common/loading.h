/* Loading what a command's words name, into its pool. */
#ifndef DG_APPS_COMMON_LOADING_H
#define DG_APPS_COMMON_LOADING_H

#include "apps/common/command.h"

/* The operand, and the options that override it. False, with a message, if one is malformed. */
bool cli_read_scene_options(const cli_call *call, dg_scene_def *def);

/* These two end the command if they fail. */
dg_scene *cli_load_scene(const cli_call *call);
const dg_model *cli_load_model(const cli_call *call, const char *file);

#endif
