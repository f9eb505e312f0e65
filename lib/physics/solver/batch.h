/* A batch is up to four like elements on one body, one in each lane of a quad: wheels, for example.
 * Each has the body's six coordinates, and two or three of its own. Whatever spare lanes hold does
 * not count. This is element.h, four wide. */
#ifndef DG_PHYSICS_SOLVER_BATCH_H
#define DG_PHYSICS_SOLVER_BATCH_H

#include "physics/solver/bundle.h"

/* Its matrix is symmetric, and has only the entries with row <= column. */
#define DG_UPPER(row, column) ((column) * ((column) + 1) / 2 + (row))

/* The first own coordinate, which a condensed batch eliminates. */
#define DG_PRIVATE 6

#define DG_EACH_BIT(number, bits)                          \
    for (uint64_t left = (bits), once = 1; once; once = 0) \
        for (ptrdiff_t number; left && (number = __builtin_ctzll(left), true); left &= left - 1)

typedef struct dg_batch_row {
    _Alignas(32) dg_quad jacobian[DG_BATCH_SIZE];
    dg_bundle bundle;
} dg_batch_row;

typedef struct dg_batch {
    /* Each description writes all of these two, as far as its size goes. */
    _Alignas(32) dg_quad force[DG_BATCH_SIZE];
    dg_quad matrix[DG_UPPER(0, DG_BATCH_SIZE)];

    /* If it is condensed, the private coordinate's acceleration is free - gains . the others'.
     * Its own gain is 1 / pivot. */
    dg_quad free, gains[DG_BATCH_SIZE - 1];
    dg_quad *row_forces; /* the system's */
    unsigned described;  /* a bit for each row */
    int size;
    dg_batch_row rows[];
} dg_batch;

DG_INLINE dg_batch *dg_batch_of(const dg_system *system, const dg_batch_shape *shape)
{
    return (dg_batch *)(void *)(system->work->batches + shape->offset);
}

DG_INLINE dg_batch *dg_batch_at(const dg_system *system, int batch)
{
    return dg_batch_of(system, &system->layout->batches.items[batch]);
}

DG_INLINE dg_mask dg_first_lanes(int count)
{
    return (dg_mask){0, 1, 2, 3} < count;
}

/* The row is off outside the lanes `on`, which must include no spare one. */
DG_INLINE void dg_add_rows(dg_batch *batch, int row, dg_mask on, const dg_quad *jacobian,
                           dg_laws law)
{
    dg_batch_row *own = &batch->rows[row];
    on &= law.min < law.max;
    batch->described |= 1U << row;
    own->bundle.law =
        (dg_laws){dg_keep(on, law.min), dg_keep(on, law.max), law.target, law.compliance};
    DG_UNROLL
    for (int i = 0; i < DG_BATCH_SIZE - 1; i++)
        own->jacobian[i] = dg_keep(on, jacobian[i]);
    if (batch->size == DG_BATCH_SIZE)
        own->jacobian[DG_BATCH_SIZE - 1] = dg_keep(on, jacobian[DG_BATCH_SIZE - 1]);
}

DG_INLINE void dg_guess_forces(dg_batch *batch, int row, dg_quad force)
{
    batch->row_forces[row] = force;
}

DG_INLINE dg_quad dg_row_forces(const dg_batch *batch, int row)
{
    return batch->row_forces[row];
}

/* The same, between steps. */
DG_INLINE dg_quad dg_last_row_forces(const dg_system *system, int batch, int row)
{
    return DG_QUAD(system->row_forces + system->layout->batches.items[batch].first_row + 4 * row);
}

DG_INLINE dg_quad dg_row_slips(const dg_batch *batch, int row)
{
    return batch->described >> row & 1 ? dg_slips_of(&batch->rows[row].bundle) : dg_splat(0);
}

/* ---- For the solver: the stages of a solve; see active_set.c --------------------------------- */

void dg_batches_activate(const dg_system *system);
/* False if a private coordinate has no positive inertia. */
bool dg_batches_assemble(const dg_system *system);
void dg_batches_measure(const dg_system *system);
void dg_batches_remember(const dg_system *system);

#endif
