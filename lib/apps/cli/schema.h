/* An XSD of graph and part files, from the field tables. */
#ifndef DG_APPS_CLI_SCHEMA_H
#define DG_APPS_CLI_SCHEMA_H

#include "apps/common/command.h"

void cli_write_schema(const cli_call *call, FILE *stream);

#endif
