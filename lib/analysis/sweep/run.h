/* One run of a sweep, from its number to its row. */
#ifndef DG_ANALYSIS_SWEEP_RUN_H
#define DG_ANALYSIS_SWEEP_RUN_H

#include "analysis/sweep/plan.h"
#include "base/threads.h"

typedef struct sweep_run {
    dg_job job;
    const sweep_plan *plan;
    const _Atomic bool *stop; /* ends it early, with a row that means nothing */
    dg_sweep_row row;
    bool has_row; /* false if memory ran out, which says nothing about the run */
    dg_pool pool; /* holds the row */
} sweep_run;

/* The job of a run that has its plan, `stop` and its row's number, and is otherwise zero. */
void dg_simulate_run(dg_job *job);

#endif
