/* What the command asks of the web part. A build without that part has absent.c in its place. */
#ifndef DG_APPS_WEB_WEB_H
#define DG_APPS_WEB_WEB_H

#include "apps/cli/page.h"

/* Serves the operand until it is interrupted, and returns the exit status. Port 0 is any. */
int web_serve(cli_call *call, int port);

#endif
