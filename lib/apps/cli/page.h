/* The page of `run --report`. The web part provides it, or else says that it was not built. */
#ifndef DG_APPS_CLI_PAGE_H
#define DG_APPS_CLI_PAGE_H

#include "apps/cli/cli.h"

typedef struct web_report web_report;

/* Begins the report of a scene that has started. NULL, with a message, without the web part. */
web_report *web_report_open(const cli_call *call, dg_scene *scene);
/* Call at the start and after every step. */
void web_report_observe(web_report *report);
/* `problem` says why the run ended early, or is empty. */
void web_report_write(web_report *report, FILE *stream, const char *problem);

#endif
