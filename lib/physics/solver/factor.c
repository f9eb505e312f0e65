/* A = L D U, a band at a time. A diagonal tile ends up with L below its diagonal, 1 / D on it and
 * U above it. The tile to the right of it becomes D U, and the one below L, which stays transposed
 * so that both are worked on in whole rows. */
#include "physics/solver/internal.h"

/* Returns the least of the reciprocal pivots, which is not positive if any is not, or is NaN. */
DG_INLINE double factor_diagonal(double *restrict tile)
{
    double a[4][4], least = INFINITY, sum = 0;
    DG_UNROLL
    for (int i = 0; i < DG_TILE; i++)
        a[i / 4][i % 4] = tile[i];
    DG_UNROLL
    for (int k = 0; k < 4; k++) {
        const double reciprocal = tile[5 * k] = 1 / a[k][k];
        least = dg_min(reciprocal, least);
        sum += reciprocal;
        DG_UNROLL
        for (int i = k + 1; i < 4; i++) {
            const double multiple = tile[4 * i + k] = a[i][k] * reciprocal;
            tile[4 * k + i] = a[k][i] * reciprocal;
            DG_UNROLL
            for (int j = k + 1; j < 4; j++)
                a[i][j] -= multiple * a[k][j];
        }
    }
    return least + 0 * sum;
}

DG_INLINE void finish_pair(const double *restrict diagonal, dg_quad *restrict pair)
{
    dg_quad right[4], below[4];
    DG_UNROLL
    for (int i = 0; i < 4; i++) {
        right[i] = pair[i];
        below[i] = pair[4 + i];
        DG_UNROLL
        for (int k = 0; k < i; k++) {
            right[i] -= diagonal[4 * i + k] * right[k];
            below[i] -= diagonal[4 * k + i] * below[k];
        }
        pair[i] = right[i];
        pair[4 + i] = below[i] * diagonal[5 * i];
    }
}

/* tile -= a' b. The terms go one by one, as each may cancel a rigid row's huge weight. */
DG_INLINE void subtract_product(double *restrict tile, const double *restrict a,
                                const double *restrict b)
{
    DG_UNROLL
    for (int i = 0; i < 4; i++) {
        dg_quad row = DG_QUAD(tile + 4 * i);
        DG_UNROLL
        for (int k = 0; k < 4; k++)
            row -= a[4 * k + i] * DG_QUAD(b + 4 * k);
        DG_QUAD(tile + 4 * i) = row;
    }
}

/* What a band is coupled to beyond one of its neighbours, that neighbour is coupled to as well. */
DG_INLINE void update_later(const dg_pattern *pattern, const dg_band *band, double *matrix)
{
    const double *own = matrix + band->offset + DG_TILE;
    for (int i = 0; i < band->count; i++, own += 2 * DG_TILE) {
        const dg_band *neighbour = &pattern->bands[band->later[i]];
        const int *column = neighbour->later;
        double *target = matrix + neighbour->offset;
        subtract_product(target, own + DG_TILE, own);
        target += DG_TILE;
        const double *other = own + 2 * DG_TILE;
        for (int j = i + 1; j < band->count; j++, other += 2 * DG_TILE) {
            for (; *column != band->later[j]; column++)
                target += 2 * DG_TILE;
            subtract_product(target, own + DG_TILE, other);
            subtract_product(target + DG_TILE, own, other + DG_TILE);
        }
    }
}

static DG_WIDE bool factor(const dg_pattern *pattern, double *matrix)
{
    bool positive = true;
    for (const dg_band *band = pattern->bands; band < pattern->bands + pattern->band_count;
         band++) {
        double *diagonal = matrix + band->offset;
        positive &= factor_diagonal(diagonal) > 0;
        for (int i = 0; i < band->count; i++)
            finish_pair(diagonal, (dg_quad *)(diagonal + DG_TILE * (1 + 2 * i)));
        update_later(pattern, band, matrix);
    }
    return positive;
}

bool dg_factor(const dg_pattern *pattern, double *matrix)
{
    return factor(pattern, matrix);
}

DG_INLINE void forward(const dg_band *band, const double *restrict tile, double *own,
                       double *vector)
{
    const double y0 = own[0], y1 = own[1] - tile[4] * y0;
    const double y2 = own[2] - tile[8] * y0 - tile[9] * y1;
    const double y3 = own[3] - tile[12] * y0 - tile[13] * y1 - tile[14] * y2;
    DG_QUAD(own) = (dg_quad){y0, y1, y2, y3};
    for (int i = 0; i < band->count; i++) {
        const dg_quad *below = (const dg_quad *)(tile + DG_TILE * (2 + 2 * i));
        dg_quad *later = &DG_QUAD(vector + 4 * band->later[i]);
        *later = *later - y0 * below[0] - y1 * below[1] - y2 * below[2] - y3 * below[3];
    }
}

DG_INLINE void backward(const dg_band *band, const double *restrict tile, double *own,
                        const double *vector)
{
    dg_quad first = {0}, second = {0}, third = {0}, fourth = {0};
    for (int i = band->count; i-- > 0;) {
        const dg_quad *right = (const dg_quad *)(tile + DG_TILE * (1 + 2 * i));
        const dg_quad later = DG_QUAD(vector + 4 * band->later[i]);
        first += right[0] * later;
        second += right[1] * later;
        third += right[2] * later;
        fourth += right[3] * later;
    }
    double y[] = {(own[0] - dg_quad_sum(first)) * tile[0], (own[1] - dg_quad_sum(second)) * tile[5],
                  (own[2] - dg_quad_sum(third)) * tile[10],
                  (own[3] - dg_quad_sum(fourth)) * tile[15]};
    y[2] -= tile[11] * y[3];
    y[1] = y[1] - tile[7] * y[3] - tile[6] * y[2];
    y[0] = y[0] - tile[3] * y[3] - tile[2] * y[2] - tile[1] * y[1];
    DG_QUAD(own) = (dg_quad){y[0], y[1], y[2], y[3]};
}

static DG_WIDE void substitute(const dg_pattern *pattern, const double *factors, double *vector)
{
    const dg_band *bands = pattern->bands;
    for (int k = 0; k < pattern->band_count; k++)
        forward(&bands[k], factors + bands[k].offset, vector + 4 * k, vector);
    for (int k = pattern->band_count; k-- > 0;)
        backward(&bands[k], factors + bands[k].offset, vector + 4 * k, vector);
}

void dg_substitute(const dg_pattern *pattern, const double *factors, double *vector)
{
    substitute(pattern, factors, vector);
}
