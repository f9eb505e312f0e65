/* Where a matrix has entries, and the order in which its unknowns are eliminated. Both are found
 * when a graph is compiled.
 *
 * The matrix is kept in tiles of 4 x 4, and only those that are or will be filled. Each band of
 * four unknowns has its diagonal tile, and then two for each later band that it is coupled to: the
 * one to the right of the diagonal, and the transpose of the one below. */
#ifndef DG_PHYSICS_SOLVER_PATTERN_H
#define DG_PHYSICS_SOLVER_PATTERN_H

#include <stdint.h>

#include "base/pool.h"

#define DG_TILE 16 /* numbers */

typedef struct dg_band {
    int offset; /* of its diagonal tile, in the matrix */
    int count;
    const int *later; /* the `count` bands that it is coupled to, rising */
} dg_band;

typedef struct dg_pattern {
    int size; /* a multiple of four; the unknowns that fill it up have 1 on the diagonal */
    int band_count;
    dg_band *bands;
    int length; /* of a matrix, in numbers */
} dg_pattern;

/* Which unknowns are coupled: one bit for each pair. */
typedef struct dg_couplings {
    int size, words;
    uint64_t *bits;
} dg_couplings;

dg_couplings dg_couplings_new(dg_pool *pool, int size);
void dg_couple(dg_couplings *couplings, const int *unknowns, int count);

/* Orders the unknowns: those that are `leading` as they are listed, and the rest by minimum degree.
 * Stores each one's new number in `renumbered`. */
dg_pattern dg_pattern_build(dg_pool *pool, dg_couplings *couplings, const int *leading,
                            int leading_count, int *renumbered);
/* Of the tile in the rows of one band and the columns of another, which is not an earlier one. */
int dg_pattern_tile(const dg_pattern *pattern, int band, int other);
/* Of one entry. */
int dg_pattern_slot(const dg_pattern *pattern, int row, int column);

static inline int dg_pattern_diagonal(const dg_pattern *pattern, int unknown)
{
    return pattern->bands[unknown / 4].offset + unknown % 4 * 5;
}

#endif
