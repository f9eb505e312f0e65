#include "physics/solver/element.h"

#include <string.h>

#include "physics/solver/six.h"

#define EACH_ROW(row, system)                                                              \
    for (const dg_row *row = (system)->work->rows, *end = row + (system)->work->row_count; \
         row < end; row++)

/* Calls function(..., count), with that as a constant for the usual elements. */
/* clang-format off */
#define BY_COUNT(count, function, ...) \
    ((count) == 1 ? function(__VA_ARGS__, 1) : (count) == 2 ? function(__VA_ARGS__, 2) : \
     (count) == 3 ? function(__VA_ARGS__, 3) : (count) == 5 ? function(__VA_ARGS__, 5) : \
     (count) == 7 ? function(__VA_ARGS__, 7) : (count) == 8 ? function(__VA_ARGS__, 8) : \
     function(__VA_ARGS__, count))
/* clang-format on */
#define UNROLL_USUAL _Pragma("GCC unroll 8")

/* Spare lanes of the last bundle are off. */
static dg_row *next_row(dg_workspace *work)
{
    const unsigned place = (unsigned)work->row_count++;
    dg_row *row = &work->rows[place];
    row->bundle = &work->bundles[place / 4];
    row->lane = (int)(place % 4);
    if (row->lane == 0) {
        row->bundle->law.min = row->bundle->law.max = dg_splat(0);
        row->bundle->law.target = row->bundle->law.compliance = dg_splat(0);
    }
    return row;
}

void dg_enter_row(const dg_system *system, const dg_element *element, int row,
                  const double *jacobian, const dg_row_law *law)
{
    DG_ASSERT(row >= 0 && row < element->row_count && !element->is_lane);
    dg_workspace *work = system->work;
    const int index = element->first_row + row, count = element->count;
    int *place = &work->places[index];
    dg_row *entry = *place ? &work->rows[*place - 1] : next_row(work);
    *place = *place ? *place : work->row_count;
    DG_ASSERT(work->row_count <= system->layout->single_rows);

    double *copy = work->jacobians + element->first_jacobian + (ptrdiff_t)row * count;
    if (count == DG_JOINT_SPEEDS)
        memcpy(copy, jacobian, DG_JOINT_SPEEDS * sizeof *copy);
    else
        for (int i = 0; i < count; i++)
            copy[i] = jacobian[i];
    entry->element = element;
    entry->jacobian = copy;
    entry->index = index;
    dg_laws *laws = &entry->bundle->law;
    laws->min[entry->lane] = law->min;
    laws->max[entry->lane] = law->max;
    laws->target[entry->lane] = law->target;
    laws->compliance[entry->lane] = law->compliance;
}

double dg_row_slip(const dg_system *system, const dg_element *element, int row)
{
    const int place = system->work->places[element->first_row + row];
    if (!place)
        return 0;
    const dg_row *entry = &system->work->rows[place - 1];
    return dg_slips_of(entry->bundle)[entry->lane];
}

/* J x, the sum of its terms' sizes, and J mobilities J'. */
typedef struct product {
    double sum, size, mobility;
} product;

DG_INLINE product times_bodies(const dg_row *row, const double *x, const double *mobilities,
                               ptrdiff_t count)
{
    const int *at = row->element->coordinates;
    dg_six sum, size, mobility;
    ptrdiff_t i = 0;
    do {
        const dg_six j = dg_load6(row->jacobian + i), terms = dg_times6(j, dg_load6(x + at[i]));
        const dg_six yield = dg_times6(dg_times6(j, j), dg_load6(mobilities + at[i]));
        sum = i ? dg_add6(sum, terms) : terms;
        size = i ? dg_add6(size, dg_abs6(terms)) : dg_abs6(terms);
        mobility = i ? dg_add6(mobility, yield) : yield;
    } while ((i += 6) < count);
    return (product){dg_sum6(sum), dg_sum6(size), dg_sum6(mobility)};
}

DG_INLINE product times_scalars(const dg_row *row, const double *x, const double *mobilities,
                                ptrdiff_t count)
{
    const int *at = row->element->coordinates;
    product p = {-0.0, -0.0, -0.0};
    UNROLL_USUAL
    for (ptrdiff_t i = 0; i < count; i++) {
        const double j = row->jacobian[i], term = j * x[at[i]];
        p.sum += term;
        p.size += fabs(term);
        p.mobility += j * j * mobilities[at[i]];
    }
    return p;
}

DG_INLINE product row_times(const dg_row *row, const double *x, const double *mobilities)
{
    const int count = row->element->count;
    return !row->element->on_bodies   ? BY_COUNT(count, times_scalars, row, x, mobilities)
           : count == DG_JOINT_SPEEDS ? times_bodies(row, x, mobilities, DG_JOINT_SPEEDS)
                                      : times_bodies(row, x, mobilities, 6);
}

/* Two paths through a loop of gears cancel if their ratios agree, and what rounding leaves of them
 * would bind the loop: so such a speed is taken as zero. */
static DG_WIDE void activate(const dg_system *system)
{
    const dg_workspace *work = system->work;
    for (int first = 0; first < work->row_count; first += 4) {
        dg_bundle *b = work->rows[first].bundle;
        dg_quad speed = {0}, size = {0}, mobility = {0};
        b->force = dg_splat(0);
        b->state = (dg_mask){0};
        for (int lane = 0; lane < 4 && first + lane < work->row_count; lane++) {
            const dg_row *row = &work->rows[first + lane];
            const product p = row_times(row, system->speeds, system->mobilities);
            speed[lane] = p.sum;
            size[lane] = p.size;
            mobility[lane] = p.mobility;
            b->force[lane] = system->row_forces[row->index];
            b->state[lane] = system->row_states[row->index];
        }
        dg_activate(system, b, dg_keep(dg_abs4(speed) > 1e-14 * size, speed), mobility);
    }
}

DG_INLINE void add_row(const dg_row *row, dg_equations to, ptrdiff_t count)
{
    const int *at = row->element->coordinates, *slot = row->element->slots;
    const double *restrict jacobian = row->jacobian;
    double *restrict forces = to.forces, *restrict matrix = to.matrix;
    const double force = row->bundle->applied[row->lane], inertia = row->bundle->inertia[row->lane];
    for (ptrdiff_t i = 0; i < count; i++, slot += count) {
        const double weighted = inertia * jacobian[i];
        forces[at[i]] += force * jacobian[i];
        if (weighted == 0)
            continue;
        UNROLL_USUAL
        for (ptrdiff_t j = 0; j < count; j++)
            matrix[slot[j]] += weighted * jacobian[j];
    }
}

/* Of several rows of one element, which is on one body. */
DG_INLINE void add_block(const dg_row *first, const dg_row *end, double *block)
{
    dg_six sums[6];
    DG_UNROLL
    for (int k = 0; k < 6; k++)
        sums[k] = dg_load6(block + 6 * k);
    for (const dg_row *row = first; row < end; row++) {
        const double inertia = row->bundle->inertia[row->lane];
        if (inertia == 0)
            continue;
        const dg_six weighted = dg_scale6(dg_load6(row->jacobian), inertia);
        DG_UNROLL
        for (int k = 0; k < 6; k++)
            sums[k] = dg_add6(sums[k], dg_scale6(weighted, row->jacobian[k]));
    }
    DG_UNROLL
    for (int k = 0; k < 6; k++)
        dg_store6(block + 6 * k, sums[k]);
}

/* On two bodies: three rows of the matrix from coordinate `i` on, across both their blocks. */
DG_INLINE void add_band(const dg_row *first, const dg_row *end, int i, double *matrix)
{
    const int *slots = first->element->slots + (ptrdiff_t)i * DG_JOINT_SPEEDS;
    double *left = matrix + slots[0], *right = matrix + slots[6];
    dg_twelve sums[3];
    DG_UNROLL
    for (ptrdiff_t k = 0; k < 3; k++)
        sums[k] = dg_load_sixes(left + 6 * k, right + 6 * k);
    for (const dg_row *row = first; row < end; row++) {
        const double inertia = row->bundle->inertia[row->lane];
        const dg_twelve weighted = dg_scale12(dg_load12(row->jacobian), inertia, inertia);
        DG_UNROLL
        for (int k = 0; k < 3; k++)
            dg_add_to12(&sums[k], dg_scale12(weighted, row->jacobian[i + k], row->jacobian[i + k]));
    }
    DG_UNROLL
    for (ptrdiff_t k = 0; k < 3; k++)
        dg_store_sixes(left + 6 * k, right + 6 * k, sums[k]);
}

/* A joint or a box has many rows, so they are summed before they are stored. */
DG_INLINE void add_rows_on_bodies(const dg_row *first, const dg_row *end, dg_equations to)
{
    const dg_element *element = first->element;
    for (int i = 0; i < element->count; i += 6) {
        dg_six force = {{0}, {0}};
        for (const dg_row *row = first; row < end; row++)
            force = dg_add6(
                force, dg_scale6(dg_load6(row->jacobian + i), row->bundle->applied[row->lane]));
        dg_add_to6(to.forces + element->coordinates[i], force);
    }
    if (element->count == 6)
        add_block(first, end, to.matrix + *element->slots);
    else
        for (int i = 0; i < DG_JOINT_SPEEDS; i += 3)
            add_band(first, end, i, to.matrix);
}

static DG_WIDE void assemble(const dg_system *system)
{
    const dg_equations to = system->work->whole;
    EACH_ROW (row, system) {
        const dg_row *first = row;
        if (!row->element->on_bodies) {
            BY_COUNT(row->element->count, add_row, row, to);
            continue;
        }
        while (row + 1 < end && row[1].element == first->element)
            row++;
        add_rows_on_bodies(first, row + 1, to);
    }
}

static DG_WIDE void measure(const dg_system *system)
{
    const dg_workspace *work = system->work;
    for (int first = 0; first < work->row_count; first += 4) {
        dg_quad acceleration = {0}, size = {0};
        for (int lane = 0; lane < 4 && first + lane < work->row_count; lane++) {
            const product p =
                row_times(&work->rows[first + lane], work->whole.forces, system->mobilities);
            acceleration[lane] = p.sum;
            size[lane] = p.size;
        }
        dg_measure(work->rows[first].bundle, acceleration, size, system->h);
    }
}

void dg_rows_activate(const dg_system *system)
{
    activate(system);
}

void dg_rows_assemble(const dg_system *system)
{
    assemble(system);
}

void dg_rows_measure(const dg_system *system)
{
    measure(system);
}

void dg_rows_remember(const dg_system *system)
{
    double *forces = system->row_forces;
    uint8_t *states = system->row_states;
    EACH_ROW (row, system) {
        forces[row->index] = row->bundle->force[row->lane];
        states[row->index] = (uint8_t)row->bundle->state[row->lane];
    }
}
