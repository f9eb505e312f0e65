/* The files that loading reads. */
#ifndef DG_APPS_COMMON_RECORDING_H
#define DG_APPS_COMMON_RECORDING_H

#include "apps/common/command.h"

typedef struct cli_recorded {
    char *sought; /* the first place where it was looked for */
    char *path;   /* where it was found */
    char *bytes;
    size_t size;
} cli_recorded;

typedef struct cli_recording {
    cli_recorded *files; /* in the order of reading, repeats included */
    size_t count;
    char *sought;
    bool ended, incomplete;
} cli_recording;

/* From now on, the call's context keeps a copy of each file that it reads. */
cli_recording *cli_record(cli_call *call);
/* From now on, it is given those copies, on any thread. */
void cli_end_recording(const cli_call *call, cli_recording *recording);

#endif
