#include "physics/solver/batch.h"

#include <string.h>

#include "physics/solver/six.h"

/* Of any entry of a symmetric matrix. */
DG_INLINE int upper(int row, int column)
{
    return row <= column ? DG_UPPER(row, column) : DG_UPPER(column, row);
}

/* Calls function(system, shape, batch, size, condensed), with the last two as constants. */
#define BY_KIND(function, system, shape)                                                  \
    ((shape)->condensed   ? function(system, shape, dg_batch_of(system, shape), 8, true)  \
     : (shape)->size == 8 ? function(system, shape, dg_batch_of(system, shape), 8, false) \
                          : function(system, shape, dg_batch_of(system, shape), 9, false))

/* A batch's share of a vector over the coordinates. */
DG_INLINE void gather(const dg_batch_shape *shape, int size, const double *vector, dg_quad *share)
{
    DG_UNROLL
    for (int i = 0; i < size; i++)
        share[i] =
            i < 6 ? dg_splat(vector[shape->body + i]) : dg_gather_at(vector, shape->own[i - 6]);
}

static void empty_spare_lanes(const dg_batch_shape *shape, dg_batch *batch)
{
    const dg_mask used = dg_first_lanes(shape->lanes);
    for (int i = 0; i < shape->size; i++)
        batch->force[i] = dg_keep(used, batch->force[i]);
    for (int i = 0; i < DG_UPPER(0, shape->size); i++)
        batch->matrix[i] = dg_keep(used, batch->matrix[i]);
    if (shape->condensed)
        batch->matrix[upper(DG_PRIVATE, DG_PRIVATE)] += dg_keep(~used, dg_splat(1));
}

DG_INLINE void activate(const dg_system *system, const dg_batch_shape *shape, dg_batch *batch,
                        int size)
{
    dg_quad speeds[DG_BATCH_SIZE], mobilities[DG_BATCH_SIZE];
    gather(shape, size, system->speeds, speeds);
    gather(shape, size, system->mobilities, mobilities);
    DG_EACH_BIT (number, batch->described) {
        dg_batch_row *row = &batch->rows[number];
        const dg_quad *j = row->jacobian;
        DG_ASSERT(number < shape->row_count);
        DG_ASSERT(
            !dg_any((row->bundle.law.min < row->bundle.law.max) & ~dg_first_lanes(shape->lanes)));
        dg_quad speed = j[0] * speeds[0], mobility = j[0] * j[0] * mobilities[0];
        DG_UNROLL
        for (int i = 1; i < size; i++) {
            speed += j[i] * speeds[i];
            mobility += j[i] * j[i] * mobilities[i];
        }
        const uint8_t *last = system->row_states + shape->first_row + 4 * number;
        row->bundle.state = (dg_mask){last[0], last[1], last[2], last[3]};
        row->bundle.force = batch->row_forces[number];
        dg_activate(system, &row->bundle, speed, mobility);
    }
}

static DG_WIDE void activate_all(const dg_system *system)
{
    DG_SWEEP (dg_batch_shape, shape, system->layout->batches) {
        dg_batch *batch = dg_batch_of(system, shape);
        if (shape->lanes < 4)
            empty_spare_lanes(shape, batch);
        if (shape->size == 8)
            activate(system, shape, batch, 8);
        else
            activate(system, shape, batch, 9);
    }
}

/* A batch with its rows: the forces of all, and in the matrix all that hold but for three, which is
 * how many do on a rolling tyre. */
typedef struct summary {
    _Alignas(32) dg_quad force[DG_BATCH_SIZE], room[DG_UPPER(0, DG_BATCH_SIZE)];
    const dg_quad *matrix; /* the batch's own, or `room` */
    const dg_batch_row *holding[DG_BATCH_ROWS + 3];
} summary;

/* sum = matrix + inertia J' J, which may be in place. */
DG_INLINE void add_inertia(const dg_batch_row *row, const dg_quad *matrix, dg_quad *sum, int size)
{
    dg_quad jacobian[DG_BATCH_SIZE];
    const dg_quad inertia = row->bundle.inertia;
    DG_UNROLL
    for (int j = 0; j < size; j++) {
        jacobian[j] = row->jacobian[j];
        DG_UNROLL
        for (int i = 0; i <= j; i++)
            sum[upper(i, j)] = inertia * jacobian[j] * jacobian[i] + matrix[upper(i, j)];
    }
}

DG_INLINE void add_rows(const dg_batch *batch, summary *restrict s, int size)
{
    static const dg_batch_row nothing;
    const dg_batch_row **end = s->holding;
    dg_quad force[DG_BATCH_SIZE];
    DG_UNROLL
    for (int i = 0; i < size; i++)
        force[i] = batch->force[i];
    s->matrix = batch->matrix;
    DG_EACH_BIT (number, batch->described) {
        const dg_batch_row *row = *end = &batch->rows[number];
        end += dg_any((dg_mask)row->bundle.inertia);
        DG_UNROLL
        for (int i = 0; i < size; i++)
            force[i] += row->bundle.applied * row->jacobian[i];
    }
    DG_UNROLL
    for (int i = 0; i < size; i++)
        s->force[i] = force[i];
    end[0] = end[1] = end[2] = &nothing;
    for (const dg_batch_row **row = s->holding + 3; row < end; row++, s->matrix = s->room)
        add_inertia(*row, s->matrix, s->room, size);
}

/* Not inline, so that what follows is one straight run, which compilers handle better. */
static DG_WIDE __attribute__((noinline)) void summarize(const dg_batch *batch, summary *s)
{
    if (batch->size == 8)
        add_rows(batch, s, 8);
    else
        add_rows(batch, s, 9);
}

/* One entry of the whole matrix. */
DG_INLINE dg_quad entry_of(const summary *s, int i, int j)
{
    const dg_batch_row *const *rows = s->holding;
    dg_quad sum = rows[0]->bundle.inertia * rows[0]->jacobian[j] * rows[0]->jacobian[i];
    DG_UNROLL
    for (int r = 1; r < 3; r++)
        sum += rows[r]->bundle.inertia * rows[r]->jacobian[j] * rows[r]->jacobian[i];
    return sum + s->matrix[upper(i, j)];
}

/* Stores all those entries. If it is condensed, it takes one step of Gaussian elimination with
 * them, in all the lanes at once. False unless that pivot is positive. */
DG_INLINE bool reduce(dg_batch *batch, summary *s, dg_quad *reduced, int size, bool condensed)
{
    dg_quad *force = s->force;
    dg_quad column[DG_BATCH_SIZE], reciprocal = dg_splat(1);
    if (condensed) {
        DG_UNROLL
        for (int i = 0; i < size; i++)
            column[i] = entry_of(s, i, DG_PRIVATE);
        reciprocal = 1 / column[DG_PRIVATE];
        batch->gains[DG_PRIVATE] = reciprocal;
        batch->free = force[DG_PRIVATE] * reciprocal;
    }
    DG_UNROLL
    for (int j = 0; j < size; j++) {
        if (condensed && j == DG_PRIVATE)
            continue;
        const dg_quad gain = condensed ? batch->gains[j] = column[j] * reciprocal : reciprocal;
        if (condensed)
            force[j] -= gain * force[DG_PRIVATE];
        DG_UNROLL
        for (int i = 0; i <= j; i++)
            if (!condensed)
                reduced[upper(i, j)] = entry_of(s, i, j);
            else if (i != DG_PRIVATE)
                reduced[upper(i, j)] = entry_of(s, i, j) - gain * column[i];
    }
    return !dg_any(~(reciprocal > 0));
}

/* Adds the row and the column of one own coordinate, for each lane. */
DG_INLINE void scatter(const dg_batch_shape *shape, int own, const dg_quad *matrix, dg_quad force,
                       dg_equations to, int first, int size)
{
    dg_twelve borders[4];
    dg_transpose_twice(matrix + DG_UPPER(0, own), borders);
    DG_UNROLL
    for (int lane = 0; lane < 4; lane++) {
        dg_add_to12(to.matrix + shape->borders[own - 6][lane], borders[lane]);
        to.forces[shape->own[own - 6][lane]] += force[lane];
        DG_UNROLL
        for (int j = first; j < size; j++)
            to.matrix[shape->slots[own - 6][j - 6][lane]] += matrix[upper(own, j)][lane];
    }
}

/* The lanes share the body. */
DG_INLINE void add_to_body(const dg_quad *matrix, const dg_quad *force, double *block,
                           double *forces)
{
#define FLAT(k) matrix[upper((k) / 6, (k) % 6)]
    DG_UNROLL
    for (int k = 0; k < 36; k += 4)
        DG_QUAD(block + k) += dg_sum_lanes(FLAT(k), FLAT(k + 1), FLAT(k + 2), FLAT(k + 3));
#undef FLAT
    const dg_quad last = dg_sum_lanes(force[4], force[5], force[4], force[5]);
    dg_add_to6(forces,
               (dg_six){dg_sum_lanes(force[0], force[1], force[2], force[3]), {last[0], last[1]}});
}

DG_INLINE bool assemble(const dg_system *system, const dg_batch_shape *shape, dg_batch *batch,
                        int size, bool condensed)
{
    summary s;
    _Alignas(32) dg_quad reduced[DG_UPPER(0, DG_BATCH_SIZE)];
    summarize(batch, &s);
    const bool positive = reduce(batch, &s, reduced, size, condensed);

    const dg_equations to = system->work->whole;
    DG_UNROLL
    for (int own = 6 + condensed; own < size; own++)
        scatter(shape, own, reduced, s.force[own], to, 6 + condensed, size);
    add_to_body(reduced, s.force, to.matrix + shape->block, to.forces + shape->body);
    return positive;
}

static DG_WIDE bool assemble_all(const dg_system *system)
{
    bool positive = true;
    DG_SWEEP (dg_batch_shape, shape, system->layout->batches)
        positive &= BY_KIND(assemble, system, shape);
    return positive;
}

DG_INLINE void measure(const dg_system *system, const dg_batch_shape *shape, dg_batch *batch,
                       int size, bool condensed)
{
    double *accelerations = system->work->whole.forces;
    const double h = system->h;
    dg_quad a[DG_BATCH_SIZE];
    gather(shape, size, accelerations, a);
    if (condensed) {
        a[DG_PRIVATE] = batch->free;
        DG_UNROLL
        for (int j = 0; j < size; j++)
            if (j != DG_PRIVATE)
                a[DG_PRIVATE] -= batch->gains[j] * a[j];
        DG_UNROLL
        for (int lane = 3; lane >= 0; lane--) /* so that a spare one is overwritten */
            accelerations[shape->own[0][lane]] = a[DG_PRIVATE][lane];
    }
    DG_EACH_BIT (number, batch->described) {
        dg_batch_row *row = &batch->rows[number];
        dg_quad sum = row->jacobian[0] * a[0], terms = dg_abs4(sum);
        DG_UNROLL
        for (int i = 1; i < size; i++) {
            sum += row->jacobian[i] * a[i];
            terms += dg_abs4(row->jacobian[i] * a[i]);
        }
        dg_measure(&row->bundle, sum, terms, h);
    }
}

static DG_WIDE void measure_all(const dg_system *system)
{
    DG_SWEEP (dg_batch_shape, shape, system->layout->batches)
        BY_KIND(measure, system, shape);
}

static DG_WIDE void remember_all(const dg_system *system)
{
    DG_SWEEP (dg_batch_shape, shape, system->layout->batches) {
        const dg_batch *batch = dg_batch_of(system, shape);
        dg_quad *forces = batch->row_forces;
        uint8_t *states = system->row_states + shape->first_row;
        DG_EACH_BIT (number, batch->described) {
            const dg_bundle *b = &batch->rows[number].bundle;
            forces[number] = b->force;
            const uint8_t four[] = {(uint8_t)b->state[0], (uint8_t)b->state[1],
                                    (uint8_t)b->state[2], (uint8_t)b->state[3]};
            memcpy(states + 4 * number, four, sizeof four);
        }
    }
}

void dg_batches_activate(const dg_system *system)
{
    activate_all(system);
}

bool dg_batches_assemble(const dg_system *system)
{
    return assemble_all(system);
}

void dg_batches_measure(const dg_system *system)
{
    measure_all(system);
}

void dg_batches_remember(const dg_system *system)
{
    remember_all(system);
}
