/* Values whose size varies: lists, tables and strings. */
#ifndef DG_BASE_TABLE_H
#define DG_BASE_TABLE_H

#include "base/files.h"
#include "base/units.h"

/* Never changed once filled, so that fields can share one. A table holds x y, x y, ... with x
 * rising; a string holds its terminated text, padded with zeros. */
typedef struct dg_array {
    size_t count;
    double numbers[];
} dg_array;

dg_array *dg_array_new(dg_pool *pool, size_t count);

/* Linear between rows and flat beyond the ends. `slope` may be NULL. */
double dg_table_at(const dg_array *table, double x, double *slope);

/* Columns of a file, in the units asked for. */
typedef struct dg_columns {
    const char *path;
    dg_array *rows; /* row after row, in the file's order */
    int *lines;     /* where each row stands */
} dg_columns;

/* Tells "run 2.csv" and "log.txt#1,3" from numbers and their units. */
bool dg_names_a_file(const char *text);

/* `source` is "FILE", or "FILE#X,Y" to pick columns by number or heading. */
bool dg_columns_read(dg_reader *reader, const char *source, dg_where named_at,
                     const dg_unit units[2], dg_columns *columns);

typedef struct dg_column_choice {
    size_t count;
    const char *const *names; /* headings, or numbers from 1 */
    const dg_unit *units;
} dg_column_choice;

/* Any number of columns. The file's others may hold anything. */
bool dg_columns_pick(dg_reader *reader, const char *name, dg_where named_at,
                     const dg_column_choice *choice, dg_columns *columns);

#endif
