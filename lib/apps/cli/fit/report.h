/* What `drivegraph fit` shows of a fit that has run. */
#ifndef DG_APPS_CLI_FIT_REPORT_H
#define DG_APPS_CLI_FIT_REPORT_H

#include "apps/common/command.h"

/* Text in rows, of which the first has the headings. */
typedef struct fit_table {
    size_t width;
    GArray *cells; /* of const char * */
} fit_table;

typedef struct fit_summary {
    const char *headline;
    fit_table values, signals; /* without cells if there is nothing to show */
} fit_summary;

fit_summary fit_summarise(cli_pool *pool, const dg_fit *fit);
void fit_print_summary(FILE *stream, const fit_summary *summary);
/* Each signal as measured and as simulated, in CSV. */
void fit_write_trace(cli_pool *pool, FILE *stream, const dg_fit *fit);
/* A web page that needs nothing else. */
void fit_write_page(const cli_call *call, FILE *stream, const dg_fit *fit,
                    const fit_summary *summary);

#endif
