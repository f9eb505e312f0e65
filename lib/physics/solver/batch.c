#include "physics/solver/batch.h"

#include "physics/solver/six.h"

/* The first own coordinate, which a condensed batch eliminates. */
#define PRIVATE 6

#define AT(row, column) ((row) <= (column) ? DG_UPPER(row, column) : DG_UPPER(column, row))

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
        batch->matrix[AT(PRIVATE, PRIVATE)] += dg_keep(~used, dg_splat(1));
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
    DG_EACH (dg_batch_shape, shape, system->layout->batches) {
        dg_batch *batch = dg_batch_of(system, shape);
        if (shape->lanes < 4)
            empty_spare_lanes(shape, batch);
        if (shape->size == 8)
            activate(system, shape, batch, 8);
        else
            activate(system, shape, batch, 9);
    }
}

/* sum = matrix + inertia J' J for three rows, which is how many hold on a rolling tyre. */
DG_INLINE void add_three(const dg_batch_row *const rows[3], const dg_quad *matrix, dg_quad *sum,
                         int size)
{
    const dg_quad *a = rows[0]->jacobian, *b = rows[1]->jacobian, *c = rows[2]->jacobian;
    const dg_quad inertias[] = {rows[0]->bundle.inertia, rows[1]->bundle.inertia,
                                rows[2]->bundle.inertia};
    DG_UNROLL
    for (int j = 0; j < size; j++) {
        const dg_quad x = inertias[0] * a[j], y = inertias[1] * b[j], z = inertias[2] * c[j];
        DG_UNROLL
        for (int i = 0; i <= j; i++)
            sum[AT(i, j)] = x * a[i] + y * b[i] + z * c[i] + matrix[AT(i, j)];
    }
}

/* The batch's own forces and matrix, with those of its rows. Returns the matrix: `room`, unless no
 * row holds. */
DG_INLINE const dg_quad *add_rows(const dg_batch *batch, int size, dg_quad *force, dg_quad *room)
{
    static const dg_batch_row nothing;
    const dg_batch_row *holding[32 + 2];
    int count = 0;
    DG_UNROLL
    for (int i = 0; i < size; i++)
        force[i] = batch->force[i];
    DG_EACH_BIT (number, batch->described) {
        const dg_batch_row *row = holding[count] = &batch->rows[number];
        count += dg_any((dg_mask)row->bundle.inertia);
        DG_UNROLL
        for (int i = 0; i < size; i++)
            force[i] += row->bundle.applied * row->jacobian[i];
    }
    holding[count] = holding[count + 1] = &nothing;
    const dg_quad *matrix = batch->matrix;
    for (int i = 0; i < count; i += 3, matrix = room)
        add_three(holding + i, matrix, room, size);
    return matrix;
}

/* One step of Gaussian elimination, in all the lanes at once. */
DG_INLINE bool condense(dg_batch *batch, const dg_quad *matrix, dg_quad *force, dg_quad *reduced)
{
    const dg_quad reciprocal = 1 / matrix[AT(PRIVATE, PRIVATE)];
    batch->free = force[PRIVATE] * reciprocal;
    DG_UNROLL
    for (int j = 0; j < 8; j++) {
        if (j == PRIVATE)
            continue;
        const dg_quad gain = batch->gains[j] = matrix[AT(PRIVATE, j)] * reciprocal;
        force[j] -= gain * force[PRIVATE];
        DG_UNROLL
        for (int i = 0; i <= j; i++)
            if (i != PRIVATE)
                reduced[AT(i, j)] = matrix[AT(i, j)] - gain * matrix[AT(i, PRIVATE)];
    }
    return !dg_any(~(reciprocal > 0));
}

/* Adds the row and the column of one own coordinate, for each lane. */
DG_INLINE void scatter(const dg_batch_shape *shape, int own, const dg_quad *matrix, dg_quad force,
                       dg_equations to, int first, int size)
{
    dg_six borders[4];
    dg_transpose6(matrix + DG_UPPER(0, own), borders);
    DG_UNROLL
    for (int lane = 0; lane < 4; lane++) {
        double *border = to.matrix + shape->borders[own - 6][lane];
        dg_add_to6(border, borders[lane]);
        dg_add_to6(border + 6, borders[lane]);
        to.forces[shape->own[own - 6][lane]] += force[lane];
        DG_UNROLL
        for (int j = first; j < size; j++)
            to.matrix[shape->slots[own - 6][j - 6][lane]] += matrix[AT(own, j)][lane];
    }
}

DG_INLINE bool assemble(const dg_system *system, const dg_batch_shape *shape, dg_batch *batch,
                        int size, bool condensed)
{
    const dg_equations to = system->work->whole;
    _Alignas(32) dg_quad force[DG_BATCH_SIZE], room[DG_UPPER(0, DG_BATCH_SIZE)];
    _Alignas(32) dg_quad reduced[DG_UPPER(0, DG_BATCH_SIZE - 1)];
    const dg_quad *matrix = add_rows(batch, size, force, room);
    const bool positive = !condensed || condense(batch, matrix, force, reduced);
    matrix = condensed ? reduced : matrix;
    DG_UNROLL
    for (int own = 6 + condensed; own < size; own++)
        scatter(shape, own, matrix, force[own], to, 6 + condensed, size);
    dg_add_to6(to.forces + shape->body, dg_sum_lanes6(force));
    double *block = to.matrix + shape->block;
    DG_UNROLL
    for (int i = 0; i < 6; i++) {
        const dg_quad row[] = {matrix[AT(i, 0)], matrix[AT(i, 1)], matrix[AT(i, 2)],
                               matrix[AT(i, 3)], matrix[AT(i, 4)], matrix[AT(i, 5)]};
        dg_add_to6(block + 6 * i, dg_sum_lanes6(row));
    }
    return positive;
}

static DG_WIDE bool assemble_all(const dg_system *system)
{
    bool positive = true;
    DG_EACH (dg_batch_shape, shape, system->layout->batches)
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
        a[PRIVATE] = batch->free;
        DG_UNROLL
        for (int j = 0; j < size; j++)
            if (j != PRIVATE)
                a[PRIVATE] -= batch->gains[j] * a[j];
        DG_UNROLL
        for (int lane = 3; lane >= 0; lane--) /* so that a spare one is overwritten */
            accelerations[shape->own[0][lane]] = a[PRIVATE][lane];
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
    DG_EACH (dg_batch_shape, shape, system->layout->batches)
        BY_KIND(measure, system, shape);
}

static DG_WIDE void remember_all(const dg_system *system)
{
    DG_EACH (dg_batch_shape, shape, system->layout->batches) {
        const dg_batch *batch = dg_batch_of(system, shape);
        dg_quad *forces = batch->row_forces;
        uint8_t *states = system->row_states + shape->first_row;
        DG_EACH_BIT (number, batch->described) {
            const dg_bundle *b = &batch->rows[number].bundle;
            forces[number] = b->force;
            DG_UNROLL
            for (int lane = 0; lane < 4; lane++)
                states[4 * number + lane] = (uint8_t)b->state[lane];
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
