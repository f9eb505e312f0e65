/* Fitting: the values, within bounds, that make a scene match a measured log. The result is the
 * same on any number of threads. */
#ifndef DRIVEGRAPH_FIT_H
#define DRIVEGRAPH_FIT_H

#include "scene.h"

DG_BEGIN_API

typedef struct dg_fit dg_fit;

/* Times are by the data's clock. */
typedef struct dg_fit_info {
    double start; /* of the run */
    size_t row_count;
    const double *times; /* of the rows that the run covers */
    const bool *is_fitted, *is_held_out;
    size_t threads;

    /* These are kept up to date as it runs. */
    size_t iterations, runs, failed_runs;
    double share; /* of the present batch of runs that is done */
    double error; /* the least so far: the weighted RMS of each signal's error over its deviation */
    bool converged;
    const char *tuning; /* as YAML; NULL until there is one */
} dg_fit_info;

/* Is called on the thread of dg_fit_run, ten times a second or more. False ends the fit. */
typedef bool dg_fit_progress_fn(void *user, const dg_fit_info *info);

/* All is copied. Only `scene` and `data` are needed. A column is a heading or a number from 1;
 * "-COLUMN" turns its sign, and "COLUMN*FACTOR" takes the place of its unit. */
typedef struct dg_fit_def {
    size_t size;
    const dg_scene_def *scene;
    const char *data;       /* a table's file */
    const char *time;       /* its column of times [by the headings] */
    const char *start;      /* its time at the start of the run, or "first" [0] */
    const char *span;       /* "FROM..TO": the rows to fit [all that the run covers] */
    const char *validation; /* "FROM..TO": rows that are held out, and only reported on */

    /* Each has a path, and as its value: */
    const dg_setting *varied; /* "LOW..HIGH" */
    size_t varied_count;
    const dg_setting *matched; /* a column [those that are named after outputs] */
    size_t matched_count;
    const dg_setting *driven; /* a column; so do those that are named after inputs */
    size_t driven_count;
    const dg_setting *weights; /* a number [1] */
    size_t weight_count;

    size_t starts;     /* points to search from: the scene's values, then others [1] */
    size_t iterations; /* at most, from each [100] */
    size_t threads;    /* [dg_cpu_count] */
    dg_fit_progress_fn *progress;
    void *user;
} dg_fit_def;

/* One thing that is varied. Its numbers are in the unit of its bounds, and NaN until known. */
typedef struct dg_fit_value {
    const char *path, *unit;
    double low, high;
    double before, after;
    double uncertainty; /* one standard deviation; infinite if the data do not determine it */
    int bound;          /* -1 if it ends at `low`, 1 at `high`, or else 0 */
    bool is_idle;       /* it has no effect on the signals */
    const char *const *rivals; /* the paths that the data cannot tell it from, ending in NULL */
} dg_fit_value;

/* Root mean squares over some rows. NaN if there are none, or the run failed before their end. */
typedef struct dg_fit_residual {
    size_t count;
    double measured;
    double before, after; /* of simulated less measured */
} dg_fit_residual;

typedef struct dg_fit_signal {
    const char *path, *unit;
    double weight;
    const double *measured, *before, *after; /* for each row; NaN where there is none */
    dg_fit_residual fitted, held_out;
} dg_fit_signal;

/* Reads the scene and the data, and checks all that can be checked before a run. The context's
 * callbacks are called on the fit's threads too, and `note` is told of data that are not used.
 * Destroy the fit before its context. */
DG_API dg_status dg_fit_load(const dg_context *context, const dg_fit_def *def, dg_fit **fit,
                             dg_errors *errors);
DG_API void dg_fit_destroy(dg_fit *fit);
DG_API const dg_fit_info *dg_fit_describe(const dg_fit *fit);
/* These enumerate, and return NULL past the last. */
DG_API const dg_fit_value *dg_fit_value_at(const dg_fit *fit, size_t index);
DG_API const dg_fit_signal *dg_fit_signal_at(const dg_fit *fit, size_t index);

/* Searches, once; with nothing varied, it only compares. A trial that fails is passed over. It is
 * DG_FAILED if all do, if `progress` ends it, or if the last run fails among the rows that are held
 * out. After those two, the values and the tuning are the best that were found. */
DG_API dg_status dg_fit_run(dg_fit *fit, dg_errors *errors);

DG_END_API

#endif
