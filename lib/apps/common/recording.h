/* The files that loading reads, kept so that edits do not disturb what is loaded again. */
#ifndef DG_APPS_COMMON_RECORDING_H
#define DG_APPS_COMMON_RECORDING_H

#include "apps/common/command.h"

typedef struct cli_recorded {
    const char *bytes;
    size_t size;
} cli_recorded;

typedef struct cli_recording {
    cli_pool *pool;
    GHashTable *by_path;
    GPtrArray *files; /* of cli_recorded, in the order of reading */
    bool ended;       /* the context is then given the copies, on any thread */
} cli_recording;

/* From now on, the call's context keeps a copy of each file that it reads. */
cli_recording *cli_record(cli_call *call);

#endif
