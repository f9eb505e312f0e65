/* The tables of fields, for programs and for the manual. */
#ifndef DG_APPS_CLI_REFERENCE_H
#define DG_APPS_CLI_REFERENCE_H

#include "apps/common/command.h"

/* Of a model, with the values in `vehicle`; or with neither, of a type. */
void cli_print_json(const cli_call *call, const dg_model *model, const dg_vehicle *vehicle,
                    const dg_group *type);
/* A new vehicle of the call's, which has been given a preset. */
const dg_vehicle *cli_vehicle_with(const cli_call *call, const dg_model *model, const char *preset);
/* These two are of all component types. The schema is an XSD of graph and part files. */
void cli_print_markdown(const cli_call *call);
void cli_write_schema(const cli_call *call, FILE *stream);
/* For lua-language-server. */
void cli_write_annotations(const cli_call *call, FILE *stream);

#endif
