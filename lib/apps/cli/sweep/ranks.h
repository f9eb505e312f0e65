/* The processes that mpirun started. Alone, this one is rank 0 of 1. */
#ifndef DG_APPS_CLI_SWEEP_RANKS_H
#define DG_APPS_CLI_SWEEP_RANKS_H

#include "apps/cli/sweep/transport.h"
#include "apps/common/command.h"

typedef struct sweep_ranks {
    const sweep_transport *transport; /* NULL when alone */
    int rank, count, neighbours;      /* the last, on this machine and with this one */
} sweep_ranks;

int sweep_ranks_join(const cli_call *call, sweep_ranks *ranks);
/* Every rank calls these two together. The worst of their exit statuses: */
int sweep_ranks_agree(const sweep_ranks *ranks, int status);
bool sweep_ranks_match(const sweep_ranks *ranks, uint64_t fingerprint);

#endif
