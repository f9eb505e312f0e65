/* A fit as a problem of least squares. Each unknown is a share of its range, from 0 to 1. There is
 * a residual for each signal in each row from `first_row` to `end_row`, row after row; it is 0 in a
 * gap, and in a row that is not fitted. */
#ifndef DG_ANALYSIS_FIT_PROBLEM_H
#define DG_ANALYSIS_FIT_PROBLEM_H

#include "base/threads.h"
#include "formats/table/series.h"
#include "scene/gauges.h"
#include "scene/scene.h"

/* A fit loads this, so that no other use of the library needs it. */
#ifndef DG_CMINPACK
#define DG_CMINPACK "libcminpack.so.1"
#endif

#define FIT_MAX_UNKNOWNS 100
#define FIT_MAX_NUMBERS 30000000 /* rows x signals x (unknowns + 4) */

typedef struct fit_unknown {
    dg_fit_value value;
    dg_gauges targets; /* none for a key of the scene */
    double *scales;    /* from its unit to each target's */
    bool is_logarithmic;
} fit_unknown;

typedef struct fit_signal {
    dg_fit_signal info;
    dg_gauge gauge;
    double factor;   /* from an error to a residual */
    bool is_heading; /* its whole turns do not count */
    double *before, *after;
} fit_signal;

typedef struct fit_drive {
    dg_gauge gauge;
    const dg_array *curve; /* against the run's time */
} fit_drive;

/* Runs read it on many threads. Only the thread of dg_fit_run writes to it, and only results. */
struct dg_fit {
    dg_pool pool;
    dg_fit_info info;
    const dg_context *context;
    dg_fit_def def;         /* only its numbers and its callback outlive the loading */
    dg_scene_def scene_def; /* of every run */
    dg_scene *scene;        /* never runs, but lends its models, its terrain and its drivers */
    DG_LIST_OF(fit_unknown) unknowns;
    DG_LIST_OF(fit_signal) signals;
    DG_LIST_OF(fit_drive) drives;
    size_t first_row, end_row;
    void *lmder; /* in cminpack; NULL if that is not there */
    dg_thread_pool *threads;
    bool has_run;
    _Atomic bool stopping;
};

static inline size_t dg_residual_count(const dg_fit *fit)
{
    return (fit->end_row - fit->first_row) * fit->signals.count;
}

/* ---- Loading, in this order. False follows an error. ---- */

typedef struct fit_loader {
    dg_fit *fit;
    dg_scene_reader r; /* on the fit's scene, and in its pool */
    dg_series data;
    size_t skipped;       /* rows before the run */
    dg_settings settings; /* of every run */
} fit_loader;

static inline void dg_note_data(const fit_loader *l, dg_where where, const char *message)
{
    const dg_sources *host = l->r.reader.sources;
    if (host->note)
        host->note(host->user, &(dg_error){where.file, where.line, message});
}

/* "LOW..HIGH", in the unit that is written there, which may be "". */
bool dg_read_bounds(fit_loader *l, const dg_setting *setting, double bounds[2], const char **unit);
bool dg_read_unknowns(fit_loader *l);
bool dg_choose_rows(fit_loader *l);
bool dg_link_columns(fit_loader *l);
void dg_open_minpack(fit_loader *l);

/* ---- unknowns.c ---- */

double dg_value_at_share(const fit_unknown *unknown, double share);
double dg_share_of_value(const fit_unknown *unknown, double value);
/* The unknown that writes any number which the gauge does, or NULL. */
const fit_unknown *dg_unknown_of(const dg_fit *fit, const dg_gauge *gauge);
bool dg_gauges_overlap(const dg_gauge *a, const dg_gauge *b);

/* ---- trial.c: one run, on any thread. NULL shares leave the scene's own values. ---- */

/* Loads the scene, and gives it the unknowns. The caller destroys it, even after a failure. */
dg_status dg_load_trial(const dg_fit *fit, dg_pool *pool, const double *shares, dg_scene **scene,
                        dg_errors *errors);
/* Stores each signal in each row from `first` to `end`, as far as the run gets. */
dg_status dg_run_trial(const dg_fit *fit, const double *shares, size_t first, size_t end,
                       double *signals, dg_errors *errors);
dg_status dg_find_residuals(const dg_fit *fit, const double *shares, double *residuals,
                            dg_errors *errors);

/* ---- The rest run in the fit's pool, on the thread of dg_fit_run ---- */

/* Runs an array of structs that begin with their jobs, and tells the host of the progress. */
void dg_run_jobs(dg_fit *fit, void *jobs, size_t count, size_t size);
/* Stores the best shares, and assesses them. False if no run succeeded. */
bool dg_search(dg_fit *fit, double *shares, dg_errors *errors);
/* The values' uncertainties and rivals, from the residuals and their derivatives by each share. */
void dg_assess(dg_fit *fit, const double *shares, const double *residuals, const double *jacobian);
/* The signals before and after, and their errors. False if the run after fails. */
bool dg_compare_runs(dg_fit *fit, const double *shares, dg_errors *errors);
void dg_compose_tuning(dg_fit *fit, const double *shares);

#endif
