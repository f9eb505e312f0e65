/* The page of `run --report`. A build without the web part has absent.c in its place. */
#ifndef DG_APPS_WEB_REPORT_H
#define DG_APPS_WEB_REPORT_H

#include "apps/common/command.h"

typedef struct web_report web_report;

/* Begins the report of a scene that has started. NULL, with a message, without the web part. */
web_report *web_report_open(const cli_call *call, dg_scene *scene);
/* Call at the start and after every step. */
void web_report_observe(web_report *report);
/* `problem` says why the run ended early, or is empty. */
void web_report_write(web_report *report, FILE *stream, const char *problem);

#endif
