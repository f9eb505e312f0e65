/* Manoeuvres: standard tests of a vehicle that has the interface `vehicle_control`. */
#ifndef DRIVEGRAPH_MANOEUVRE_H
#define DRIVEGRAPH_MANOEUVRE_H

#include "values.h"

DG_BEGIN_API

/* One test, or all of them, of one vehicle. */
typedef struct dg_manoeuvre dg_manoeuvre;

/* Receives one step of a run that the figures come from: a number for each of `trace_columns`. */
typedef void dg_trace_fn(void *user, const double *row);
/* Is asked before each step. True fails the test that is under way. */
typedef bool dg_cancel_fn(void *user);

/* Members other than `name` may be NULL. Text may carry a unit. All is copied but `user`. */
typedef struct dg_manoeuvre_def {
    size_t size;
    const char *name;           /* one of dg_manoeuvre_name, or "all" */
    const char *tuning;         /* a file, which is read for each run */
    const dg_setting *settings; /* applied after that, but for "preset" */
    size_t setting_count;
    const char *rate;    /* [200 Hz] */
    const char *mu;      /* the ground's friction [1] */
    const char *speed;   /* to brake, coast or step from; a lane change's most [100 km/h] */
    const char *radius;  /* of the steady circle [100 m] */
    const char *lateral; /* acceleration that the step steer leads to [4 m/s^2] */
    dg_trace_fn *trace;
    dg_cancel_fn *cancel;
    void *user; /* passed to each callback */
} dg_manoeuvre_def;

/* These stand in arrays, and never change. */
typedef struct dg_figure {
    const char *key;   /* "understeer_gradient" */
    const char *label; /* "Understeer gradient" */
    double value;      /* NaN where it does not apply */
    const char *unit;  /* "rad*s^2/m" */

    /* As an engineer would quote it: value / shown_scale, to so many decimals. */
    const char *shown_unit; /* "deg/g" */
    double shown_scale;
    int decimals;
} dg_figure;

/* What one test found. */
typedef struct dg_test_result {
    const char *name, *title;
    const char *refusal; /* why there are no figures, or NULL */
    const dg_figure *figures;
    size_t figure_count;
    const char *const *notes;
    size_t note_count;
    const dg_figure *table; /* row after row */
    size_t row_count, column_count;
} dg_test_result;

typedef struct dg_manoeuvre_info {
    double rate, mu;
    const dg_test_result *vehicle;    /* its mass and its size, as it stands */
    const char *const *trace_columns; /* ending in NULL */
} dg_manoeuvre_info;

/* The tests, in the order of a data sheet. NULL past the last. */
DG_API const char *dg_manoeuvre_name(size_t index);

/* Checks the values, and measures the vehicle at rest. For a graph that lacks a control or a part,
 * DG_BAD_INPUT's errors are the lines to add. Destroy it before its model. */
DG_API dg_status dg_manoeuvre_create(const dg_model *model, const dg_manoeuvre_def *def,
                                     dg_manoeuvre **manoeuvre, dg_errors *errors);
DG_API void dg_manoeuvre_destroy(dg_manoeuvre *manoeuvre);
DG_API const dg_manoeuvre_info *dg_manoeuvre_describe(const dg_manoeuvre *manoeuvre);

/* Runs its tests afresh. That the vehicle cannot do one is no error, but a refusal in its result.
 * A simulation that fails or is cancelled is a refusal too, and the call then returns DG_FAILED. */
DG_API dg_status dg_manoeuvre_run(dg_manoeuvre *manoeuvre, dg_errors *errors);
/* One for each test, once it has run. NULL past the last. */
DG_API const dg_test_result *dg_manoeuvre_result(const dg_manoeuvre *manoeuvre, size_t index);

DG_END_API

#endif
