/* Values whose size varies: lists, tables and strings. */
#ifndef DG_BASE_TABLE_H
#define DG_BASE_TABLE_H

#include "base/pool.h"

/* Never changed once filled, so that fields can share one. A table holds x y, x y, ... with x
 * rising; a string holds its terminated text, padded with zeros. */
typedef struct dg_array {
    size_t count;
    double numbers[];
} dg_array;

dg_array *dg_array_new(dg_pool *pool, size_t count);

/* Linear between rows and flat beyond the ends. `slope` may be NULL. */
double dg_table_at(const dg_array *table, double x, double *slope);

#endif
