/* Equations over bodies, in 6 x 6 blocks, whose pattern is found while they run. */
#ifndef DG_PHYSICS_SOLVER_SPARSE_H
#define DG_PHYSICS_SOLVER_SPARSE_H

#include "base/arena.h"
#include "physics/solver/blocks.h"

/* A node is a body, and goes by its number. */
typedef struct dg_sparse {
    int count, words;
    uint64_t *neighbours; /* a bit for each pair of nodes, until they are ordered */
    dg_pivots pivots;
    int *ranks;             /* of each node among those */
    dg_equations equations; /* six forces for each node */
    size_t size;            /* of those, in bytes */
} dg_sparse;

/* Begin, couple the nodes that share a block, and order. */
dg_sparse dg_sparse_begin(dg_arena *arena, int count);
void dg_sparse_couple(const dg_sparse *sparse, int a, int b);
void dg_sparse_order(dg_sparse *sparse, dg_arena *arena);

/* Of two nodes that were coupled, or of one with itself. */
double *dg_sparse_block(const dg_sparse *sparse, int row, int column);

static inline double *dg_sparse_forces(const dg_sparse *sparse, int node)
{
    return sparse->equations.forces + (ptrdiff_t)6 * node;
}

#endif
