/* Sums the elements into one linear system, for given states of their rows. */
#include <string.h>

#include "physics/solver/internal.h"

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
    if (shape->direct) {
        const int *slots = shape->slots;
#pragma GCC unroll 4
        for (int i = 0; i < count * count; i++)
            matrix[slots[i]] += local[i];
        return;
    }
    for (int i = 0; i < count; i++) {
        spread(system, shape->coordinates[i], 1, dense[0]);
        for (int j = 0; j < count; j++)
            spread(system, shape->coordinates[j], local[i * count + j], dense[1]);
        add_product(shape, dense[0], dense[1], 1, matrix);
    }
}

void dg_lane_matrix(const dg_quad *upper, int lane, int size, double *matrix)
{
    for (int j = 0; j < size; j++)
        for (int i = 0; i <= j; i++)
            matrix[i * size + j] = matrix[j * size + i] = upper[DG_UPPER(i, j)][lane];
}

/* The gang's own matrix and its holding rows' h weight J' J: in `sum`, unless that is not needed.
 */
DG_INLINE const dg_quad *sum_gang(const dg_gang *gang, double h, int size, dg_quad *sum)
{
    static const dg_quad nothing[DG_UPPER(0, DG_GANG_SIZE)];
    const dg_quad *so_far = gang->forceful ? gang->matrix : nothing;
    DG_EACH_BIT (number, gang->described) {
        const struct dg_gang_row *row = &gang->rows[number];
        const dg_mask holds = row->bundle.state == DG_HOLDING;
        if (!dg_any(holds))
            continue;
        dg_quad jacobian[DG_GANG_SIZE];
        const dg_quad weight = dg_keep(holds, h * row->bundle.weight);
        DG_UNROLL
        for (int j = 0; j < size; j++) {
            jacobian[j] = row->jacobian[j];
            DG_UNROLL
            for (int i = 0; i <= j; i++)
                sum[DG_UPPER(i, j)] = so_far[DG_UPPER(i, j)] + weight * jacobian[j] * jacobian[i];
        }
        so_far = sum;
    }
    return so_far;
}

DG_INLINE void add_both_ways(const int *slots, int size, int i, int j, double entry, double *matrix)
{
    matrix[slots[i * size + j]] += entry;
    if (i != j)
        matrix[slots[j * size + i]] += entry;
}

/* What the lanes add to the body's 6 x 6 is summed first. */
DG_INLINE void add_gang(const dg_system *system, const dg_gang_shape *shape, const dg_gang *gang,
                        double *restrict matrix, int size)
{
    const dg_shape *elements = system->layout->elements.items;
    dg_quad room[DG_UPPER(0, DG_GANG_SIZE)];
    const dg_quad *sum = sum_gang(gang, system->h, size, room);
    for (int lane = 0; !shape->direct && lane < shape->lanes; lane++) {
        double local[DG_GANG_SIZE * DG_GANG_SIZE] = {0};
        dg_lane_matrix(sum, lane, size, local);
        dg_add_matrix(system, &elements[shape->elements[lane]], local, matrix);
    }
    if (!shape->direct)
        return;
    const dg_mask counted = dg_first_lanes(shape->lanes);
    DG_UNROLL
    for (int j = 0; j < 6; j++)
        DG_UNROLL
    for (int i = 0; i <= j; i++)
        add_both_ways(elements[*shape->elements].slots, size, i, j,
                      dg_quad_sum(dg_keep(counted, sum[DG_UPPER(i, j)])), matrix);
    for (int lane = 0; lane < shape->lanes; lane++) {
        const int *slots = elements[shape->elements[lane]].slots;
        DG_UNROLL
        for (int j = 6; j < size; j++)
            DG_UNROLL
        for (int i = 0; i <= j; i++)
            add_both_ways(slots, size, i, j, sum[DG_UPPER(i, j)][lane], matrix);
    }
}

/* h weight, for a row outside the gangs; 0 unless it holds. */
DG_INLINE double weight_of(const dg_system *system, int row)
{
    const dg_bundle *b = &system->work->bundles[row / 4];
    return b->state[row % 4] == DG_HOLDING ? system->h * b->weight[row % 4] : 0;
}

/* A joint has many rows, so they are summed before they are put in their places. */
DG_INLINE void add_joint(const dg_system *system, const dg_live *live, double *restrict matrix)
{
    for (int first = 0; first < DG_JOINT_SPEEDS; first += 3) {
        dg_quad sums[3][DG_JOINT_SPEEDS / 4];
        DG_UNROLL
        for (int k = 0; k < 9; k++)
            sums[k / 3][k % 3] = dg_splat(0);
        for (int r = live->first; r < live->end; r++) {
            const double *jacobian = system->work->jacobians[r], weight = weight_of(system, r);
            if (weight == 0)
                continue;
            DG_UNROLL
            for (int k = 0; k < 9; k++)
                sums[k / 3][k % 3] +=
                    jacobian[first + k / 3] * (weight * DG_QUAD(jacobian + k % 3 * 4));
        }
        const int *slots = live->shape->slots + first * DG_JOINT_SPEEDS;
        DG_UNROLL
        for (int k = 0; k < 9; k++)
            DG_UNROLL
        for (int lane = 0; lane < 4; lane++)
            matrix[slots[4 * k + lane]] += sums[k / 3][k % 3][lane];
    }
}

static DG_WIDE void assemble_matrix(const dg_system *system)
{
    const dg_workspace *work = system->work;
    const size_t empty = (size_t)system->layout->inertia_from * sizeof(double);
    double *matrix = memset(work->factors, 0, empty);
    memcpy(matrix + system->layout->inertia_from, system->inertia, dg_matrix_size(system) - empty);
    for (const dg_live *live = work->live; live < work->live_end; live++) {
        if (live->matrix)
            dg_add_matrix(system, live->shape, live->matrix, matrix);
        if (live->shape->joins) {
            add_joint(system, live, matrix);
            continue;
        }
        for (int r = live->first; r < live->end; r++)
            if (weight_of(system, r) != 0)
                dg_add_outer(system, live->shape, work->jacobians[r], weight_of(system, r), matrix);
    }
    const dg_gang *gang = work->gangs;
    DG_EACH (dg_gang_shape, shape, system->layout->gangs) {
        if (gang->forceful || gang->described)
            DG_BY_SIZE(add_gang, system, shape, gang, matrix);
        gang++;
    }
}

void dg_assemble_matrix(const dg_system *system)
{
    const dg_layout *layout = system->layout;
    assemble_matrix(system);
    for (int i = 0; system->shafts_held && i < (int)layout->unknowns.count; i++)
        if (layout->coordinates.items[layout->unknowns.items[i]].owner)
            system->work->factors[dg_pattern_diagonal(&layout->pattern, i)] += HOLDING_INERTIA;
}

/* A holding row applies its drive until it is `solved`. */
DG_INLINE dg_quad applied(const dg_bundle *b, bool solved)
{
    if (solved)
        return b->force;
    return dg_held_or_bound(b, b->drive);
}

DG_INLINE void add_gang_forces(const dg_system *system, const dg_gang_shape *shape,
                               const dg_gang *gang, bool solved, double *forces, int size)
{
    (void)system;
    static const dg_quad nothing[DG_GANG_SIZE];
    dg_quad sum[DG_GANG_SIZE];
    DG_UNROLL
    for (int i = 0; i < size; i++)
        sum[i] = (gang->forceful ? gang->force : nothing)[i];
    DG_EACH_BIT (number, gang->described) {
        const dg_quad force = applied(&gang->rows[number].bundle, solved);
        DG_UNROLL
        for (int i = 0; i < size; i++)
            sum[i] += force * gang->rows[number].jacobian[i];
    }
    DG_UNROLL
    for (int i = 0; i < size; i++) {
        const dg_quad force = dg_keep(dg_first_lanes(shape->lanes), sum[i]);
        if (i < 6) {
            forces[shape->body + i] += dg_quad_sum(force);
            continue;
        }
        DG_UNROLL
        for (int lane = 0; lane < 4; lane++)
            forces[shape->own[i - 6][lane]] += force[lane];
    }
}

DG_INLINE void add_joint_force(const int *at, const double *jacobian, double force, double *forces)
{
    DG_UNROLL
    for (int i = 0; i < DG_JOINT_SPEEDS; i += 6) {
        DG_QUAD(forces + at[i]) += force * DG_QUAD(jacobian + i);
        forces[at[i] + 4] += force * jacobian[i + 4];
        forces[at[i] + 5] += force * jacobian[i + 5];
    }
}

/* Once they are `solved`, only what acts on followers is wanted. */
DG_INLINE void add_forces(const dg_system *system, bool solved, double *forces)
{
    const dg_workspace *work = system->work;
    for (const dg_live *live = work->live; live < work->live_end; live++) {
        const int count = live->shape->count, *at = live->shape->coordinates;
        if (solved && live->shape->direct)
            continue;
        for (int i = 0; live->force && i < count; i++)
            forces[at[i]] += live->force[i];
        for (int r = live->first; r < live->end; r++) {
            const double force = applied(&work->bundles[r / 4], solved)[r % 4];
            if (live->shape->joins)
                add_joint_force(at, work->jacobians[r], force, forces);
            for (int i = 0; !live->shape->joins && force != 0 && i < count; i++)
                forces[at[i]] += force * work->jacobians[r][i];
        }
    }
    const dg_gang *gang = work->gangs;
    DG_EACH (dg_gang_shape, shape, system->layout->gangs) {
        if ((gang->forceful || gang->described) && !(solved && shape->direct))
            DG_BY_SIZE(add_gang_forces, system, shape, gang, solved, forces);
        gang++;
    }
}

void dg_add_indirect_forces(const dg_system *system, double *forces)
{
    add_forces(system, true, forces);
}

static DG_WIDE void assemble_impulses(const dg_system *system)
{
    const dg_layout *layout = system->layout;
    const dg_workspace *work = system->work;
    double *forces =
        memcpy(work->change, work->impulse, layout->coordinates.count * sizeof(double));
    add_forces(system, false, forces);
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
