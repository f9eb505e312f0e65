/* Sweeps: a scene, run once for each of many values, on threads. Runs are numbered, and a run's row
 * depends on nothing but the definition and that number. So processes can share a sweep, and one
 * that was cut short can be resumed. */
#ifndef DRIVEGRAPH_SWEEP_H
#define DRIVEGRAPH_SWEEP_H

#include "scene.h"

DG_BEGIN_API

typedef struct dg_sweep dg_sweep;

/* One thing that is varied. These stand in the caller's array, and never change. */
typedef struct dg_sweep_axis {
    const char *path; /* as of a scene's setting */
    /* "A, B, C" or "FROM..TO:COUNT"; if it is sampled, also "FROM..TO" or "MEAN+-DEVIATION". */
    const char *values;
    bool sampled;     /* drawn at random, and not a dimension of the grid */
    const char *file; /* where it was written, for messages and relative names; may be NULL */
} dg_sweep_axis;

/* All is copied. Of the grid, the last axis changes fastest; the samples change faster still. */
typedef struct dg_sweep_def {
    size_t size;
    const dg_scene_def *scene; /* what all runs share */
    const dg_sweep_axis *axes;
    size_t axis_count;
    size_t samples;         /* at each point of the grid; 0 unless an axis is sampled */
    uint64_t seed;          /* of the draws */
    const char *statistics; /* of each logged column: any of "last,min,max,mean" [last] */
    size_t threads;         /* [dg_cpu_count] */
} dg_sweep_def;

typedef struct dg_sweep_info {
    size_t run_count, column_count;
    size_t threads;
    size_t pending; /* runs that are submitted and not yet collected */
} dg_sweep_info;

typedef struct dg_sweep_row {
    size_t run;
    const double *values;     /* for each column; NaN where there is no number */
    const char *const *texts; /* for each column: an axis's value that is not a number, or NULL */
    const char *error;        /* why the run failed, on one line; or NULL */
} dg_sweep_row;

/* Checks all that can be checked before a run. The scene's graphs and its terrain are loaded here,
 * once; other files are read for each run. The context's callbacks are called on the sweep's
 * threads, and `note` is also told what a run had to assume or limit. Destroy it before that. */
DG_API dg_status dg_sweep_load(const dg_context *context, const dg_sweep_def *def, dg_sweep **sweep,
                               dg_errors *errors);
/* Runs that are under way stop at their next step. */
DG_API void dg_sweep_destroy(dg_sweep *sweep);
/* Kept up to date as the sweep runs. */
DG_API const dg_sweep_info *dg_sweep_describe(const dg_sweep *sweep);
/* The axes, each statistic of each logged column, and "time": when the run ended. A key of the
 * scene has no field and no unit, and its numbers are in SI. NULL past the last. */
DG_API const dg_column *dg_sweep_column(const dg_sweep *sweep, size_t index);

/* Asks for `count` runs from `first` on, and returns at once. Those beyond one for each thread
 * begin as others are collected. */
DG_API dg_status dg_sweep_submit(dg_sweep *sweep, size_t first, size_t count, dg_errors *errors);
/* Waits up to `timeout` seconds, which may be infinite, for any run to end. Stores its row, which
 * is valid until the next call; or NULL if none has ended, or none is pending. A run that fails has
 * a row too, unless memory ran out. */
DG_API dg_status dg_sweep_collect(dg_sweep *sweep, double timeout, const dg_sweep_row **row,
                                  dg_errors *errors);

DG_END_API

#endif
