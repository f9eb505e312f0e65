/* What a component adds to a solve through an element, and reads of the result. */
#ifndef DG_PHYSICS_SOLVER_ELEMENT_H
#define DG_PHYSICS_SOLVER_ELEMENT_H

#include "physics/solver/bundle.h"

/* `i` and `j` count the element's own coordinates. */
static inline void dg_add_force(const dg_system *system, const dg_element *element, int i,
                                double force)
{
    DG_ASSERT(i >= 0 && i < element->count);
    system->work->smooth.forces[element->coordinates[i]] += force;
}

static inline void dg_add_matrix(const dg_system *system, const dg_element *element, int i, int j,
                                 double entry)
{
    DG_ASSERT(i >= 0 && i < element->count && j >= 0 && j < element->count);
    system->work->smooth.matrix[element->slots[i * element->count + j]] += entry;
}

void dg_enter_row(const dg_system *system, const dg_element *element, int row,
                  const double *jacobian, const dg_row_law *law);

/* The Jacobian has a number for each of the element's coordinates. A row that is in the solve
 * already is replaced. */
static inline void dg_add_row(const dg_system *system, const dg_element *element, int row,
                              const double *jacobian, dg_row_law law)
{
    if (law.min < law.max)
        dg_enter_row(system, element, row, jacobian, &law);
}

/* Gives the next solve a better start than the last one's force. */
static inline void dg_guess_force(const dg_system *system, const dg_element *element, int row,
                                  double force)
{
    system->row_forces[element->first_row + row] = force;
}

/* In the last solve. These two need no workspace. */
static inline double dg_row_force(const dg_system *system, const dg_element *element, int row)
{
    DG_ASSERT(row >= 0 && row < element->row_count);
    return system->row_forces[element->first_row + row];
}

static inline bool dg_row_is_saturated(const dg_system *system, const dg_element *element, int row)
{
    return system->row_states[element->first_row + row] >= DG_AT_MIN;
}

/* As dg_slips_of. */
double dg_row_slip(const dg_system *system, const dg_element *element, int row);

/* ---- For the solver -------------------------------------------------------------------------- */

typedef struct dg_row {
    const dg_element *element;
    const double *jacobian;
    dg_bundle *bundle;
    int lane, index; /* in that, and among the system's rows */
} dg_row;

/* The stages of a solve, for the rows outside the batches; see active_set.c. */
void dg_rows_activate(const dg_system *system);
void dg_rows_assemble(const dg_system *system);
void dg_rows_measure(const dg_system *system);
void dg_rows_remember(const dg_system *system);

#endif
