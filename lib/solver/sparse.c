#include "solver/sparse.h"

#include <limits.h>

#include "solver/pairs.h"

static uint64_t *neighbours(const dg_couplings *couplings, int unknown)
{
    return couplings->bits + (size_t)unknown * (size_t)couplings->words;
}

static bool has(const uint64_t *set, int member)
{
    return set[member / 64] >> member % 64 & 1;
}

static uint64_t bit(int member)
{
    return (uint64_t)1 << member % 64;
}

dg_couplings dg_couplings_new(dg_pool *pool, int size)
{
    const int words = (size + 63) / 64;
    dg_couplings couplings = {size, words, DG_NEW(pool, uint64_t, (size_t)size * (size_t)words)};
    for (int i = 0; i < size; i++)
        dg_couple(&couplings, &i, 1);
    return couplings;
}

void dg_couple(dg_couplings *couplings, const int *unknowns, int count)
{
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            neighbours(couplings, unknowns[i])[unknowns[j] / 64] |= bit(unknowns[j]);
}

static int degree(const dg_couplings *couplings, int unknown, const uint64_t *eliminated)
{
    int count = 0;
    for (int w = 0; w < couplings->words; w++)
        count += __builtin_popcountll(neighbours(couplings, unknown)[w] & ~eliminated[w]);
    return count;
}

/* Eliminating an unknown couples all of its remaining neighbours: that is the fill-in. */
static void eliminate(dg_couplings *couplings, int pivot, uint64_t *eliminated, int *degrees)
{
    const uint64_t *around = neighbours(couplings, pivot);
    eliminated[pivot / 64] |= bit(pivot);
    degrees[pivot] = INT_MAX;
    for (int i = 0; i < couplings->size; i++) {
        if (!has(around, i) || has(eliminated, i))
            continue;
        for (int w = 0; w < couplings->words; w++)
            neighbours(couplings, i)[w] |= around[w] & ~eliminated[w];
        degrees[i] = degree(couplings, i, eliminated);
    }
}

static int *minimum_degree_order(dg_pool *pool, dg_couplings *couplings)
{
    const int size = couplings->size;
    int *order = DG_NEW(pool, int, size), *degrees = DG_NEW(pool, int, size);
    uint64_t *eliminated = DG_NEW(pool, uint64_t, couplings->words);
    for (int i = 0; i < size; i++)
        degrees[i] = degree(couplings, i, eliminated);
    for (int k = 0; k < size; k++) {
        for (int i = 1; i < size; i++)
            if (degrees[i] < degrees[order[k]])
                order[k] = i;
        eliminate(couplings, order[k], eliminated, degrees);
    }
    return order;
}

dg_pattern dg_pattern_build(dg_pool *pool, dg_couplings *couplings, int *renumbered)
{
    const int size = couplings->size;
    const int *order = minimum_degree_order(pool, couplings);
    dg_pattern pattern = {size, DG_NEW(pool, int, size + 1), DG_NEW(pool, int, size), NULL, 0};
    DG_LIST_OF(int) columns = {0};
    for (int row = 0; row < size; row++) {
        renumbered[order[row]] = row;
        for (int column = 0; column < size; column++) {
            if (column == row)
                pattern.diagonal[row] = (int)columns.count;
            if (has(neighbours(couplings, order[row]), order[column]))
                *DG_PUSH(pool, columns) = column;
        }
        pattern.row_start[row + 1] = (int)columns.count;
        if ((int)columns.count - pattern.diagonal[row] < size - row)
            pattern.dense_from = row + 1;
    }
    pattern.columns = columns.items;
    return pattern;
}

int dg_pattern_slot(const dg_pattern *pattern, int row, int column)
{
    int low = pattern->row_start[row], high = pattern->row_start[row + 1] - 1;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (pattern->columns[middle] < column)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Subtracts the sparse rows above from a row, by way of a dense copy. Returns the first slot that
 * is left to eliminate. */
static int eliminate_sparse(const dg_pattern *pattern, double *restrict matrix,
                            double *restrict work, int row)
{
    const int *start = pattern->row_start, *diagonal = pattern->diagonal,
              *columns = pattern->columns;
    int slot = start[row];
    if (slot == diagonal[row])
        return slot;
    for (int k = slot; k < start[row + 1]; k++)
        work[columns[k]] = matrix[k];
    for (; slot < diagonal[row] && columns[slot] < pattern->dense_from; slot++) {
        const int above = columns[slot], end = start[above + 1];
        const double factor = matrix[slot] = work[above] * matrix[diagonal[above]];
        for (int k = diagonal[above] + 1; k < end; k++)
            work[columns[k]] -= factor * matrix[k];
    }
    for (int k = slot; k < start[row + 1]; k++)
        matrix[k] = work[columns[k]];
    return slot;
}

/* Row by row. L has a unit diagonal, and the diagonal slots hold the reciprocals of U's. Most of
 * the work is in the dense corner, where slots follow columns and need no index. */
int dg_factor(const dg_pattern *pattern, double *restrict matrix, double *restrict work,
              double tolerance)
{
    const int *diagonal = pattern->diagonal;
    for (int row = 0; row < pattern->size; row++) {
        double *const pivot = matrix + diagonal[row];
        const double least = tolerance * *pivot;
        double *entry = matrix + eliminate_sparse(pattern, matrix, work, row);
        for (int above = pattern->dense_from; entry < pivot; above++, entry++) {
            const double *upper = matrix + diagonal[above];
            *entry *= *upper;
            dg_add_multiple(entry + 1, -*entry, upper + 1, pattern->size - above - 1);
        }
        if (!(*pivot > least && *pivot > 0))
            return row;
        *pivot = 1 / *pivot;
    }
    return -1;
}

void dg_substitute(const dg_pattern *pattern, const double *restrict factors,
                   double *restrict vector)
{
    const int *start = pattern->row_start, *diagonal = pattern->diagonal;
    for (int row = 0; row < pattern->size; row++) {
        double sum = vector[row];
        for (int slot = start[row]; slot < diagonal[row]; slot++)
            sum -= factors[slot] * vector[pattern->columns[slot]];
        vector[row] = sum;
    }
    for (int row = pattern->size; row-- > 0;) {
        double sum = vector[row];
        for (int slot = start[row + 1]; --slot > diagonal[row];)
            sum -= factors[slot] * vector[pattern->columns[slot]];
        vector[row] = sum * factors[diagonal[row]];
    }
}
