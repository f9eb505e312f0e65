/* What the command asks of the web part. A build without that part has absent.c in its place. */
#ifndef DG_WEB_WEB_H
#define DG_WEB_WEB_H

#include "cli/page.h"

/* Serves the operand until it is interrupted, and returns the exit status. Port 0 is any. */
int web_serve(cli_call *call, int port);

#endif
