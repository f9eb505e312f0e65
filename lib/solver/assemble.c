/* Sums the elements into one linear system, for given states of their rows. */
#include <string.h>

#include "solver/internal.h"

#define N DG_CARRIED_COUNT
/* The inertia that holds a shaft still while a vehicle settles, in kg m^2. */
#define HOLDING_INERTIA 1e15

/* dense += scale * one coordinate's row of T */
DG_INLINE void spread(const dg_system *system, int index, double scale, double *restrict dense)
{
    const dg_coordinate *coordinate = &system->layout->coordinates.items[index];
    const double *weight = system->weights + coordinate->first_weight;
    DG_EACH (int, term, coordinate->terms)
        dense[*term] += scale * *weight++;
}

/* tile += a' b */
DG_INLINE void add_to_tile(double *restrict tile, const double *restrict a, dg_quad b)
{
    DG_UNROLL
    for (int i = 0; i < 4; i++)
        DG_QUAD(tile + 4 * i) += a[i] * b;
}

/* matrix += weight a' b, for vectors over the unknowns, which are then zeroed. */
DG_INLINE void add_product(const dg_shape *shape, double *a, double *b, double weight,
                           double *restrict matrix)
{
    const int *tile = shape->tiles, *end = shape->bands.items + shape->bands.count;
    for (const int *band = shape->bands.items; band < end; band++) {
        double *own_a = a + 4 * *band, *own_b = b + 4 * *band;
        add_to_tile(matrix + *tile++, own_a, weight * DG_QUAD(own_b));
        for (const int *later = band + 1; later < end; later++, tile++) {
            add_to_tile(matrix + *tile, own_a, weight * DG_QUAD(b + 4 * *later));
            add_to_tile(matrix + *tile + DG_TILE, own_b, weight * DG_QUAD(a + 4 * *later));
        }
        DG_QUAD(own_a) = DG_QUAD(own_b) = (dg_quad){0};
    }
}

void dg_add_outer(const dg_system *system, const dg_shape *shape, const double *jacobian,
                  double weight, double *matrix)
{
    if (shape->direct && shape->count == 1) {
        matrix[*shape->slots] += weight * *jacobian * *jacobian;
        return;
    }
    double *dense = system->work->spread[0];
    for (int i = 0; i < shape->count; i++)
        spread(system, shape->coordinates[i], jacobian[i], dense);
    add_product(shape, dense, dense, weight, matrix);
}

void dg_add_matrix(const dg_system *system, const dg_shape *shape, const double *local,
                   double *matrix)
{
    const int count = shape->count;
    double *const *dense = system->work->spread;
    for (int i = 0; shape->direct && i < count * count; i++)
        matrix[shape->slots[i]] += local[i];
    for (int i = 0; !shape->direct && i < count; i++) {
        spread(system, shape->coordinates[i], 1, dense[0]);
        for (int j = 0; j < count; j++)
            spread(system, shape->coordinates[j], local[i * count + j], dense[1]);
        add_product(shape, dense[0], dense[1], 1, matrix);
    }
}

/* What successive wheels add to one body's 6 x 6, so that its slots are looked up once. */
typedef struct body_sum {
    const dg_shape *shape; /* any of those wheels' */
    dg_eight rows[6];
} body_sum;

DG_INLINE void flush(body_sum *sum, double *restrict matrix)
{
    for (int i = 0; i < 6; i++) {
        const int *slots = sum->shape ? sum->shape->slots + i * N : NULL;
        DG_UNROLL
        for (int j = 0; j < 6; j++)
            if (slots)
                matrix[slots[j]] += j < 4 ? sum->rows[i].low[j] : sum->rows[i].high[j - 4];
        sum->rows[i] = (dg_eight){{0}, {0}};
    }
}

/* Rows `first` to `first + 3` of a carried element's matrix, with its holding rows' h weight J' J.
 */
DG_INLINE void sum_half(const dg_live *live, int first, double h, dg_eight *half)
{
    static const double nothing[N * N];
    const double *own = (live->matrix ? live->matrix : nothing) + first * N;
    DG_UNROLL
    for (int i = 0; i < 4; i++)
        half[i] = (dg_eight){DG_QUAD(own + i * N), DG_QUAD(own + i * N + 4)};
    for (const dg_row *row = live->rows; row < live->end; row++) {
        if (row->state != DG_HOLDING)
            continue;
        const dg_quad low = h * row->weight * DG_QUAD(row->jacobian);
        const dg_quad high = h * row->weight * DG_QUAD(row->jacobian + 4);
        DG_UNROLL
        for (int i = 0; i < 4; i++) {
            half[i].low += row->jacobian[first + i] * low;
            half[i].high += row->jacobian[first + i] * high;
        }
    }
}

DG_INLINE void add_carried(const dg_live *live, double h, body_sum *sum, double *restrict matrix)
{
    const int *slots = live->shape->slots;
    if (!sum->shape || *sum->shape->slots != *slots)
        flush(sum, matrix);
    sum->shape = live->shape;
    DG_UNROLL
    for (int first = 0; first < N; first += 4) {
        dg_eight half[4];
        sum_half(live, first, h, half);
        DG_UNROLL
        for (int i = first; i < first + 4; i++) {
            const dg_eight row = half[i - first];
            if (i < 6) {
                sum->rows[i].low += row.low;
                sum->rows[i].high += row.high;
            }
            DG_UNROLL
            for (int j = i < 6 ? 6 : 0; j < N; j++)
                matrix[slots[i * N + j]] += j < 4 ? row.low[j] : row.high[j - 4];
        }
    }
}

static DG_WIDE void assemble_matrix(const dg_system *system)
{
    const dg_workspace *work = system->work;
    double *matrix = memcpy(work->factors, system->inertia, dg_matrix_size(system));
    body_sum sum;
    sum.shape = NULL;
    for (const dg_live *live = work->live; live < work->live_end; live++) {
        if (live->shape->carried) {
            add_carried(live, system->h, &sum, matrix);
            continue;
        }
        if (live->matrix)
            dg_add_matrix(system, live->shape, live->matrix, matrix);
        for (const dg_row *row = live->rows; row < live->end; row++)
            if (row->state == DG_HOLDING)
                dg_add_outer(system, live->shape, row->jacobian, system->h * row->weight, matrix);
    }
    flush(&sum, matrix);
}

void dg_assemble_matrix(const dg_system *system)
{
    const dg_layout *layout = system->layout;
    assemble_matrix(system);
    for (int i = 0; system->shafts_held && i < (int)layout->unknowns.count; i++)
        if (layout->coordinates.items[layout->unknowns.items[i]].owner)
            system->work->factors[dg_pattern_diagonal(&layout->pattern, i)] += HOLDING_INERTIA;
}

DG_INLINE double applied(const dg_row *row)
{
    return row->state == DG_HOLDING ? row->drive : row->state == DG_AT_MIN ? row->min : row->max;
}

DG_INLINE void add_carried_forces(const dg_live *live, double *forces)
{
    const int *at = live->shape->coordinates;
    dg_eight sum = {{0}, {0}};
    if (live->force)
        sum = (dg_eight){DG_QUAD(live->force), DG_QUAD(live->force + 4)};
    for (const dg_row *row = live->rows; row < live->end; row++) {
        sum.low += applied(row) * DG_QUAD(row->jacobian);
        sum.high += applied(row) * DG_QUAD(row->jacobian + 4);
    }
    DG_QUAD(forces + at[0]) += sum.low;
    DG_UNROLL
    for (int i = 0; i < 4; i++)
        forces[at[4 + i]] += sum.high[i];
}

static DG_WIDE void assemble_impulses(const dg_system *system)
{
    const dg_layout *layout = system->layout;
    const dg_workspace *work = system->work;
    double *forces =
        memcpy(work->change, work->impulse, layout->coordinates.count * sizeof(double));
    for (const dg_live *live = work->live; live < work->live_end; live++) {
        const int count = live->shape->count, *at = live->shape->coordinates;
        if (live->shape->carried) {
            add_carried_forces(live, forces);
            continue;
        }
        for (int i = 0; live->force && i < count; i++)
            forces[at[i]] += live->force[i];
        for (const dg_row *row = live->rows; row < live->end; row++) {
            const double force = applied(row);
            for (int i = 0; force != 0 && i < count; i++)
                forces[at[i]] += force * row->jacobian[i];
        }
    }
    dg_meshes_fold(system, forces);
    if (layout->pattern.size)
        DG_QUAD(work->unknowns + layout->pattern.size - 4) = (dg_quad){0};
    for (size_t i = 0; i < layout->unknowns.count; i++)
        work->unknowns[i] = system->h * forces[layout->unknowns.items[i]];
}

void dg_assemble_impulses(const dg_system *system)
{
    assemble_impulses(system);
}
