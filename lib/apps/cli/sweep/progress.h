/* A bar on standard error that counts the runs. */
#ifndef DG_APPS_CLI_SWEEP_PROGRESS_H
#define DG_APPS_CLI_SWEEP_PROGRESS_H

#include "apps/cli/sweep/results.h"

typedef struct sweep_progress {
    bool wanted, shown;
    double began, due;
    size_t inherited; /* runs that were done before it began */
} sweep_progress;

sweep_progress sweep_progress_begin(const cli_call *call, const sweep_results *results);
void sweep_progress_show(sweep_progress *bar, const sweep_results *results);
void sweep_progress_hide(const sweep_progress *bar);

#endif
