/* The server of `drivegraph serve`. A build without the web part has absent.c in its place. */
#ifndef DG_APPS_WEB_SERVER_H
#define DG_APPS_WEB_SERVER_H

#include "apps/common/command.h"

/* Serves the operand until it is interrupted, and returns the exit status. Port 0 is any. */
int web_serve(cli_call *call, int port);

#endif
