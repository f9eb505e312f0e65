/* The parts of `drivegraph sweep`. Those that return an int return an exit status. */
#ifndef DG_APPS_CLI_SWEEP_SWEEP_H
#define DG_APPS_CLI_SWEEP_SWEEP_H

#include "apps/cli/sweep/transport.h"
#include "apps/common/command.h"
#include "apps/common/output.h"

/* The processes that mpirun started. Alone, this one is rank 0 of 1. */
typedef struct sweep_ranks {
    const sweep_transport *transport; /* NULL when alone */
    int rank, count, neighbours;      /* the last, on this machine and with this one */
} sweep_ranks;

int sweep_ranks_join(const cli_call *call, sweep_ranks *ranks);
/* Every rank calls these two together. The worst of their exit statuses: */
int sweep_ranks_agree(const sweep_ranks *ranks, int status);
bool sweep_ranks_match(const sweep_ranks *ranks, uint64_t fingerprint);

/* The rows so far, as lines of CSV, kept in a journal until all are there. */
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

/* Takes over the rows of an earlier attempt with the same fingerprint. */
int sweep_results_open(const cli_call *call, const dg_sweep *sweep, uint64_t fingerprint,
                       sweep_results *results);
int sweep_results_add(sweep_results *results, size_t run, const char *line);
int sweep_results_finish(const cli_call *call, sweep_results *results);

/* Rank 0 hands out runs and takes in rows; the others ask for runs. */
int sweep_lead(const cli_call *call, const sweep_ranks *ranks, dg_sweep *sweep,
               sweep_results *results);
int sweep_follow(const sweep_ranks *ranks, dg_sweep *sweep);

#endif
