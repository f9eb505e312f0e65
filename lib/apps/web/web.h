/* What the web part offers the command. A build without it has absent.c in its place. */
#ifndef DG_APPS_WEB_WEB_H
#define DG_APPS_WEB_WEB_H

#include "apps/common/command.h"

/* Serves the operand until it is interrupted, and returns the exit status. Port 0 is any. */
int web_serve(cli_call *call, int port);

/* The page of `run --report`. */
typedef struct web_report web_report;

/* Begins the report of a scene that has started. Without the web part, it ends the command. */
web_report *web_report_open(const cli_call *call, dg_scene *scene);
/* Call at the start and after every step. */
void web_report_observe(web_report *report);
/* `problem` says why the run ended early, or is empty. */
void web_report_write(web_report *report, FILE *stream, const char *problem);

#endif
