/* What a sweep varies: lists, ranges and distributions. */
#ifndef DG_ANALYSIS_SWEEP_AXES_H
#define DG_ANALYSIS_SWEEP_AXES_H

#include "fields/field.h"

#define SWEEP_MAX_RUNS 10000000

typedef enum sweep_spread {
    SWEEP_LISTED,
    SWEEP_UNIFORM, /* from a to b */
    SWEEP_NORMAL   /* mean a, deviation b */
} sweep_spread;

typedef struct sweep_value {
    const char *text; /* for the scene */
    double number;    /* for the row, in the field's unit; NaN if it is not one */
} sweep_value;

typedef struct sweep_axis {
    const char *path;
    dg_where where;
    const dg_field *field; /* the first that the path means; NULL for a key of the scene */
    size_t entrant;        /* whose that is */
    double usual;          /* that field's value in its graph, if it is a number; or 0 */
    bool is_sampled;
    sweep_spread spread;
    DG_LIST_OF(sweep_value) values;
    double a, b;      /* in `unit` */
    const char *unit; /* as it was written */
    double scale;     /* from that to the field's */
    size_t stride;    /* of a grid: runs from one value to the next */
} sweep_axis;

/* Fills in an axis that has all up to `is_sampled`. False, with errors, if the text is bad. */
bool dg_axis_read(dg_pool *pool, sweep_axis *axis, const char *text, dg_errors *errors);
bool dg_axis_is_numeric(const sweep_axis *axis);
/* Its value in one sample. */
sweep_value dg_axis_draw(dg_pool *pool, const sweep_axis *axis, uint64_t seed, size_t sample);

#endif
