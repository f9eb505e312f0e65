/* From a definition to the runs and the columns. What cannot be read is refused here; a number that
 * is out of range fails only its own runs. */
#ifndef DG_ANALYSIS_SWEEP_PLAN_H
#define DG_ANALYSIS_SWEEP_PLAN_H

#include "analysis/sweep/axes.h"

typedef enum sweep_statistic {
    SWEEP_LAST,
    SWEEP_MIN,
    SWEEP_MAX,
    SWEEP_MEAN,
    SWEEP_STATISTICS
} sweep_statistic;

/* Once it is made it never changes, so threads share it. */
typedef struct sweep_plan {
    const dg_context *context;
    dg_scene_def def; /* with the settings that all runs share */
    dg_scene *scene;  /* loaded from that; it never runs, but lends its models and its terrain */
    DG_LIST_OF(sweep_axis) axes;
    DG_LIST_OF(sweep_statistic) statistics;
    DG_LIST_OF(dg_column) columns;
    size_t samples, runs;
    uint64_t seed;
} sweep_plan;

/* Fills in a plan that has its context and the caller's `def`. The caller destroys its scene. */
bool dg_plan_sweep(dg_pool *pool, sweep_plan *plan, const dg_sweep_def *def, dg_errors *errors);
/* Loads the scene with more settings. */
dg_status dg_load_variant(dg_pool *pool, const sweep_plan *plan, const dg_setting *more,
                          size_t count, dg_scene **scene, dg_errors *errors);

#endif
