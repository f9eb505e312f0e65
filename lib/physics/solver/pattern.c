#include "physics/solver/pattern.h"

#include <limits.h>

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

static void find_order(dg_pool *pool, dg_couplings *couplings, const int *leading,
                       int leading_count, int *renumbered)
{
    const int size = couplings->size;
    int *degrees = DG_NEW(pool, int, size);
    uint64_t *eliminated = DG_NEW(pool, uint64_t, couplings->words);
    for (int i = 0; i < size; i++)
        degrees[i] = degree(couplings, i, eliminated);
    for (int k = 0; k < size; k++) {
        int pivot = k < leading_count ? leading[k] : 0;
        for (int i = 1; i < size && k >= leading_count; i++)
            if (degrees[i] < degrees[pivot])
                pivot = i;
        renumbered[pivot] = k;
        eliminate(couplings, pivot, eliminated, degrees);
    }
}

static dg_couplings couple_bands(dg_pool *pool, const dg_couplings *couplings,
                                 const int *renumbered)
{
    dg_couplings bands = dg_couplings_new(pool, (couplings->size + 3) / 4);
    for (int i = 0; i < couplings->size; i++)
        for (int j = 0; j < i; j++)
            if (has(neighbours(couplings, i), j))
                dg_couple(&bands, (const int[]){renumbered[i] / 4, renumbered[j] / 4}, 2);
    return bands;
}

dg_pattern dg_pattern_build(dg_pool *pool, dg_couplings *couplings, const int *leading,
                            int leading_count, int *renumbered)
{
    find_order(pool, couplings, leading, leading_count, renumbered);
    dg_couplings bands = couple_bands(pool, couplings, renumbered);
    dg_pattern pattern = {4 * bands.size, bands.size, DG_NEW(pool, dg_band, bands.size), 0};
    for (int k = 0; k < bands.size; k++) {
        DG_LIST_OF(int) later = {0};
        for (int j = k + 1; j < bands.size; j++)
            if (has(neighbours(&bands, k), j))
                *DG_PUSH(pool, later) = j;
        pattern.bands[k] = (dg_band){pattern.length, (int)later.count, later.items};
        pattern.length += DG_TILE * (1 + 2 * (int)later.count);
        dg_couple(&bands, later.items, (int)later.count);
    }
    return pattern;
}

int dg_pattern_tile(const dg_pattern *pattern, int band, int other)
{
    const dg_band *own = &pattern->bands[band];
    if (other == band)
        return own->offset;
    int index = 0;
    while (own->later[index] != other)
        index++;
    return own->offset + DG_TILE * (1 + 2 * index);
}

int dg_pattern_slot(const dg_pattern *pattern, int row, int column)
{
    return row / 4 <= column / 4
               ? dg_pattern_tile(pattern, row / 4, column / 4) + row % 4 * 4 + column % 4
               : dg_pattern_tile(pattern, column / 4, row / 4) + DG_TILE + column % 4 * 4 + row % 4;
}
