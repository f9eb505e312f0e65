/* A bar on standard error, for work that takes a while. */
#ifndef DG_APPS_COMMON_PROGRESS_H
#define DG_APPS_COMMON_PROGRESS_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct cli_progress {
    bool wanted, shown;
    gint64 began;
    double due;
    double first_share; /* that was done before it began */
} cli_progress;

/* Unless it is `asked` for, it needs a terminal that `output`, which may be NULL, is not on. */
cli_progress cli_progress_begin(bool asked, FILE *output, double share);
double cli_progress_seconds(const cli_progress *bar);
/* Draws it if that is due, with a text and the time that is left. */
void cli_progress_show(cli_progress *bar, double share, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void cli_progress_hide(const cli_progress *bar);

#endif
