/* `drivegraph describe --markdown`, which is the reference to the component types. */
#ifndef DG_APPS_CLI_DESCRIBE_MARKDOWN_H
#define DG_APPS_CLI_DESCRIBE_MARKDOWN_H

#include "apps/common/command.h"

void cli_print_markdown(const cli_call *call);

#endif
