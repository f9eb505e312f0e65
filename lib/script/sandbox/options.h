/* What a host allows its scripts. */
#ifndef DG_SCRIPT_SANDBOX_OPTIONS_H
#define DG_SCRIPT_SANDBOX_OPTIONS_H

#include "drivegraph.h"

typedef struct dg_script_options {
    int instructions; /* for one callback */
    double seconds;   /* likewise, of processor time; 0 to go by the instructions */
    size_t memory;    /* for one vehicle */
    dg_print_fn *print;
    void *user;
} dg_script_options;

#endif
