/* Whole uses of the library, small enough to be run once for each of their allocations. */
#ifndef DG_TESTS_WORKLOADS_H
#define DG_TESTS_WORKLOADS_H

#include "drivegraph.h"

typedef struct workload {
    const char *name;
    /* Destroys all that it makes. `result` is a number that depends on every file it read. */
    dg_status (*run)(double *result, dg_errors *errors);
    dg_status expected;
} workload;

/* They share a context and a model, which these make and destroy. */
bool workloads_begin(dg_errors *errors);
void workloads_end(void);

/* Ends with one that has no name. */
extern const workload workloads[];

#endif
