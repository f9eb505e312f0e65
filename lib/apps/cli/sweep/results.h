/* The rows so far, as lines of CSV, kept in a journal until all are there. */
#ifndef DG_APPS_CLI_SWEEP_RESULTS_H
#define DG_APPS_CLI_SWEEP_RESULTS_H

#include "apps/common/command.h"
#include "apps/common/output.h"

typedef struct sweep_results {
    const char *header;
    char **rows; /* by run; NULL until it is done */
    size_t runs, done, failed, printed;
    const char *path, *journal_path;
    FILE *journal; /* or else rows go straight to `output`, as soon as they are in order */
    cli_output output;
} sweep_results;

/* Without its end, for the caller to free. */
char *sweep_line_of(const dg_sweep *sweep, const dg_sweep_row *row);

/* Takes over the rows of an earlier attempt with the same fingerprint. These three return an exit
 * status. */
int sweep_results_open(const cli_call *call, const dg_sweep *sweep, uint64_t fingerprint,
                       sweep_results *results);
int sweep_results_add(sweep_results *results, size_t run, const char *line);
int sweep_results_finish(const cli_call *call, sweep_results *results);

#endif
