/* A logger's file: a column of times, and any number of others, which may have gaps. */
#ifndef DG_FORMATS_TABLE_SERIES_H
#define DG_FORMATS_TABLE_SERIES_H

#include "base/units.h"
#include "formats/file/files.h"

typedef struct dg_series {
    struct dg_table *table;
    dg_words names; /* of the columns, if they have any; units are read from these */
    dg_where where; /* of those, or else of the first row */
    size_t clock;   /* the column of times */
    size_t count;   /* of the rows that have one */
    double *times; /* in seconds, and in order. Times of day and Unix times count from the first. */
    int *lines;
} dg_series;

/* `clock` is a heading or a number from 1; or NULL to go by the headings. */
bool dg_series_open(dg_reader *reader, const char *name, const char *clock, dg_series *series);
/* By its heading, with or without the unit, or by its number from 1. */
bool dg_series_find(const dg_series *series, const char *name, dg_where named_at, size_t *index);
/* A number for each time, NaN in a gap; or NULL and an error. With a `factor` other than 0 that is
 * what converts them to `unit`, and not the heading. */
double *dg_series_read(const dg_series *series, size_t index, dg_unit unit, double factor);

#endif
