/* Block LU. A body's diagonal block D ends up with L below its diagonal, the reciprocal pivots on
 * it, and U above. The blocks R of its row become D^-1 R, and those of its column stay. */
#include "physics/solver/blocks.h"

#include "physics/solver/six.h"

/* Returns the least of the reciprocal pivots, which is not positive if any is not, or is NaN. */
DG_INLINE double factor_diagonal(double *restrict block)
{
    double a[6][6], least = INFINITY, sum = 0;
    DG_UNROLL
    for (int k = 0; k < 6; k++) {
        DG_UNROLL
        for (int j = 0; j < 6; j++) {
            double entry = block[6 * k + j];
            DG_UNROLL
            for (int i = 0; i < (j < k ? j : k); i++)
                entry -= a[k][i] * a[i][j];
            block[6 * k + j] = a[k][j] = j < k ? entry * a[j][j] : j == k ? 1 / entry : entry;
        }
        least = dg_min(a[k][k], least);
        sum += a[k][k];
    }
    return least + 0 * sum;
}

/* block = D^-1 block */
DG_INLINE void divide_block(const double *restrict d, double *restrict block)
{
    dg_six x[6];
    DG_UNROLL
    for (int i = 0; i < 6; i++) {
        x[i] = dg_load6(block + 6 * i);
        DG_UNROLL
        for (int k = 0; k < i; k++)
            x[i] = dg_sub6(x[i], dg_scale6(x[k], d[6 * i + k]));
    }
    DG_UNROLL
    for (int i = 5; i >= 0; i--) {
        DG_UNROLL
        for (int k = 5; k > i; k--)
            x[i] = dg_sub6(x[i], dg_scale6(x[k], d[6 * i + k]));
        dg_store6(block + 6 * i, x[i] = dg_scale6(x[i], d[7 * i]));
    }
}

/* The same, for a vector. */
DG_INLINE void divide_vector(const double *restrict d, double *restrict x)
{
    DG_UNROLL
    for (int i = 1; i < 6; i++) {
        DG_UNROLL
        for (int k = 0; k < i; k++)
            x[i] -= d[6 * i + k] * x[k];
    }
    DG_UNROLL
    for (int i = 5; i >= 0; i--) {
        DG_UNROLL
        for (int k = 5; k > i; k--)
            x[i] -= d[6 * i + k] * x[k];
        x[i] *= d[7 * i];
    }
}

/* block -= a b. The terms go one by one, as each may cancel a rigid row's huge weight. */
DG_INLINE void subtract_product(double *restrict block, const double *restrict a,
                                const double *restrict b)
{
    DG_UNROLL
    for (int i = 0; i < 6; i++) {
        dg_six row = dg_load6(block + 6 * i);
        DG_UNROLL
        for (int k = 0; k < 6; k++)
            row = dg_sub6(row, dg_scale6(dg_load6(b + 6 * k), a[6 * i + k]));
        dg_store6(block + 6 * i, row);
    }
}

/* The pattern couples all the bodies that a circuit may, but shut valves leave blocks empty. */
DG_INLINE bool is_empty(const double *block)
{
    return block[DG_BLOCK - 1] == 0 && dg_are_zero(block, DG_BLOCK / 4);
}

static DG_WIDE bool factor(const dg_pivots *blocks, double *matrix)
{
    bool positive = true;
    DG_EACH (dg_pivot, node, *blocks) {
        DG_ASSERT(node->count == 0);
        double *diagonal = matrix + node->at;
        const int *target = node->targets;
        positive &= factor_diagonal(diagonal) > 0;
        for (ptrdiff_t j = 0; j < node->body_count; j++, target += node->body_count) {
            double *right = diagonal + DG_BLOCK * (1 + 2 * j);
            if (is_empty(right))
                continue;
            divide_block(diagonal, right);
            for (ptrdiff_t i = 0; i < node->body_count; i++)
                if (!is_empty(diagonal + DG_BLOCK * (2 + 2 * i)))
                    subtract_product(matrix + target[i], diagonal + DG_BLOCK * (2 + 2 * i), right);
        }
    }
    return positive;
}

/* y -= block x */
DG_INLINE void subtract_image(double *restrict y, const double *block, const double *restrict x)
{
    DG_UNROLL
    for (int i = 0; i < 6; i++)
        y[i] -= dg_dot6(block + 6 * i, x);
}

static DG_WIDE void solve(const dg_pivots *blocks, const double *factors, double *vector)
{
    DG_EACH (dg_pivot, node, *blocks) {
        divide_vector(factors + node->at, vector + node->coordinate);
        for (ptrdiff_t i = 0; i < node->body_count; i++)
            subtract_image(vector + node->later[i], factors + node->at + DG_BLOCK * (2 + 2 * i),
                           vector + node->coordinate);
    }
    for (size_t k = blocks->count; k-- > 0;) {
        const dg_pivot *node = &blocks->items[k];
        for (ptrdiff_t i = 0; i < node->body_count; i++)
            subtract_image(vector + node->coordinate, factors + node->at + DG_BLOCK * (1 + 2 * i),
                           vector + node->later[i]);
    }
}

bool dg_blocks_factor(const dg_pivots *blocks, double *matrix)
{
    return factor(blocks, matrix);
}

void dg_blocks_solve(const dg_pivots *blocks, const double *factors, double *vector)
{
    solve(blocks, factors, vector);
}
