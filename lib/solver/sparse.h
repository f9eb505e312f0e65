/* Sparse LU without pivoting, for matrices whose pattern is symmetric and known in advance and
 * whose symmetric part is positive definite. */
#ifndef DG_SOLVER_SPARSE_H
#define DG_SOLVER_SPARSE_H

#include <stdint.h>

#include "base/pool.h"

/* Compressed rows, with room for fill-in. A matrix is `row_start[size]` doubles. */
typedef struct dg_pattern {
    int size;
    int *row_start;
    int *diagonal; /* each row's slot on the diagonal */
    int *columns;
    int dense_from; /* from this row and column on, every entry is there */
} dg_pattern;

/* Which unknowns are coupled: one bit for each pair. */
typedef struct dg_couplings {
    int size, words;
    uint64_t *bits;
} dg_couplings;

dg_couplings dg_couplings_new(dg_pool *pool, int size);
void dg_couple(dg_couplings *couplings, const int *unknowns, int count);

/* Orders the unknowns by minimum degree, and stores each one's new number in `renumbered`. */
dg_pattern dg_pattern_build(dg_pool *pool, dg_couplings *couplings, int *renumbered);
int dg_pattern_slot(const dg_pattern *pattern, int row, int column);

/* Factors in place, using `work` (one double a row). Returns -1, or the first row whose pivot is
 * not above `tolerance` times its diagonal. */
int dg_factor(const dg_pattern *pattern, double *matrix, double *work, double tolerance);
void dg_substitute(const dg_pattern *pattern, const double *factors, double *vector);

#endif
