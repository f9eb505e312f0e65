/* `drivegraph describe --json`. */
#ifndef DG_APPS_CLI_DESCRIBE_JSON_H
#define DG_APPS_CLI_DESCRIBE_JSON_H

#include "apps/common/command.h"

/* Of a model, with the values in `vehicle`; or with neither, of a type. */
void cli_print_json(const cli_call *call, const dg_model *model, const dg_vehicle *vehicle,
                    const dg_group *type);

#endif
