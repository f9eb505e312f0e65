/* Rank 0 hands out runs and takes in rows; the others ask for runs. Both return an exit status. */
#ifndef DG_APPS_CLI_SWEEP_DISPATCH_H
#define DG_APPS_CLI_SWEEP_DISPATCH_H

#include "apps/cli/sweep/ranks.h"
#include "apps/cli/sweep/results.h"

int sweep_lead(const cli_call *call, const sweep_ranks *ranks, dg_sweep *sweep,
               sweep_results *results);
int sweep_follow(const sweep_ranks *ranks, dg_sweep *sweep);

#endif
