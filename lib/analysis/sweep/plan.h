/* From a definition to the runs and the columns. What cannot be read is refused here; a number that
 * is out of range fails only its own runs. */
#ifndef DG_ANALYSIS_SWEEP_PLAN_H
#define DG_ANALYSIS_SWEEP_PLAN_H

#include "analysis/sweep/axes.h"
#include "base/threads.h"

typedef enum sweep_statistic {
    SWEEP_LAST,
    SWEEP_MIN,
    SWEEP_MAX,
    SWEEP_MEAN,
    SWEEP_STATISTICS
} sweep_statistic;

/* Once it is made it never changes, so threads share it. */
typedef struct sweep_plan {
    dg_pool pool;
    dg_errors *errors; /* while it is made */
    const dg_context *context;
    dg_scene_def def; /* with the settings that all runs share */
    dg_scene *scene;  /* loaded from that; it never runs, but lends its models and its terrain */
    DG_LIST_OF(sweep_axis) axes;
    DG_LIST_OF(sweep_statistic) statistics;
    DG_LIST_OF(dg_column) columns;
    size_t samples, runs;
    uint64_t seed;
} sweep_plan;

/* Fills in a plan that has its errors, its context and the caller's `def`. The caller frees it. */
bool dg_plan_sweep(sweep_plan *plan, const dg_sweep_def *def);
/* Loads the scene with more settings. */
dg_status dg_load_variant(dg_pool *pool, const sweep_plan *plan, const dg_setting *more,
                          size_t count, dg_scene **scene, dg_errors *errors);

typedef struct sweep_run {
    dg_job job;
    const sweep_plan *plan;
    const _Atomic bool *stop; /* ends it early, with a row that means nothing */
    dg_sweep_row row;
    bool has_row;    /* false if memory ran out, which says nothing about the run */
    dg_pool pool;    /* holds the row */
    dg_scene *scene; /* while it runs, as are its errors */
    dg_errors errors;
} sweep_run;

/* The job of a run that has its plan, `stop` and its row's number, and is otherwise zero. */
void dg_simulate_run(dg_job *job);

#endif
