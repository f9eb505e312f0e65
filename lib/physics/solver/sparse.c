/* Nodes are eliminated fewest neighbours first, so a convoy or a stack never fills in. */
#include "physics/solver/sparse.h"

#include <limits.h>

#define GONE INT_MAX /* as a degree */

static uint64_t *neighbours_of(const dg_sparse *sparse, int node)
{
    return sparse->neighbours + (ptrdiff_t)node * sparse->words;
}

dg_sparse dg_sparse_begin(dg_arena *arena, int count)
{
    const int words = (count + 63) / 64;
    return (dg_sparse){count, words,
                       .neighbours = DG_TAKE_ZEROED(arena, uint64_t, (ptrdiff_t)count * words)};
}

void dg_sparse_couple(const dg_sparse *sparse, int a, int b)
{
    neighbours_of(sparse, a)[b / 64] |= (uint64_t)(a != b) << b % 64;
    neighbours_of(sparse, b)[a / 64] |= (uint64_t)(a != b) << a % 64;
}

static int degree_of(const dg_sparse *sparse, int node)
{
    int degree = 0;
    for (int w = 0; w < sparse->words; w++)
        degree += __builtin_popcountll(neighbours_of(sparse, node)[w]);
    return degree;
}

/* Its neighbours lose it, and gain each other. */
static dg_pivot eliminate(const dg_sparse *sparse, int node, int *degrees, dg_arena *arena)
{
    const uint64_t *around = neighbours_of(sparse, node);
    int *later = DG_TAKE(arena, int, degrees[node]), count = 0;
    for (int w = 0; w < sparse->words; w++)
        for (uint64_t left = around[w]; left; left &= left - 1) {
            const int other = 64 * w + __builtin_ctzll(left);
            uint64_t *own = neighbours_of(sparse, other);
            for (int k = 0; k < sparse->words; k++)
                own[k] |= around[k];
            own[node / 64] &= ~((uint64_t)1 << node % 64);
            own[other / 64] &= ~((uint64_t)1 << other % 64);
            degrees[other] = degree_of(sparse, other);
            later[count++] = 6 * other;
        }
    degrees[node] = GONE;
    return (dg_pivot){.coordinate = 6 * node, .body_count = count, .later = later};
}

/* The node that is eliminated first has the block. */
static int slot_of(const dg_sparse *sparse, int row, int column)
{
    const bool below = sparse->ranks[row] > sparse->ranks[column];
    const dg_pivot *own = &sparse->pivots.items[sparse->ranks[below ? column : row]];
    if (row == column)
        return own->at;
    int index = 0;
    while (own->later[index] != 6 * (below ? row : column))
        index++;
    DG_ASSERT(index < own->body_count);
    return own->at + DG_BLOCK * (1 + 2 * index + below);
}

void dg_sparse_order(dg_sparse *sparse, dg_arena *arena)
{
    const int count = sparse->count;
    int *degrees = DG_TAKE(arena, int, count), length = 0;
    sparse->ranks = DG_TAKE(arena, int, count);
    sparse->pivots = (dg_pivots){DG_TAKE(arena, dg_pivot, count), .count = (size_t)count};
    for (int i = 0; i < count; i++)
        degrees[i] = degree_of(sparse, i);
    for (int rank = 0; rank < count; rank++) {
        int best = 0;
        for (int i = 1; i < count; i++)
            best = degrees[i] < degrees[best] ? i : best;
        dg_pivot *pivot = &sparse->pivots.items[sparse->ranks[best] = rank];
        *pivot = eliminate(sparse, best, degrees, arena);
        pivot->at = length;
        length += DG_BLOCK * (1 + 2 * pivot->body_count);
    }
    DG_EACH (dg_pivot, pivot, sparse->pivots) {
        int *target = DG_TAKE(arena, int, pivot->body_count * pivot->body_count);
        pivot->targets = target;
        for (int j = 0; j < pivot->body_count; j++)
            for (int i = 0; i < pivot->body_count; i++)
                *target++ = slot_of(sparse, pivot->later[i] / 6, pivot->later[j] / 6);
    }
    sparse->size = ((size_t)length + 6 * (size_t)count) * sizeof(double);
    sparse->equations.matrix = dg_arena_take(arena, sparse->size);
    sparse->equations.forces = sparse->equations.matrix + length;
}

double *dg_sparse_block(const dg_sparse *sparse, int row, int column)
{
    return sparse->equations.matrix + slot_of(sparse, row, column);
}
