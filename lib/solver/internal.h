/* What the solver's files share, and components do not need. */
#ifndef DG_SOLVER_INTERNAL_H
#define DG_SOLVER_INTERNAL_H

#include "solver/system.h"

/* A body's six coordinates and two more. Most of the work is in rows this wide, so they have loops
 * of their own, which the compiler can unroll. */
#define DG_USUAL_WIDTH 8

/* Calls function(row, width, ...), with the width as a constant where it is 1 or the usual one. */
#define DG_BY_WIDTH(function, row, ...)                                                 \
    ((row)->shape->width == DG_USUAL_WIDTH ? function(row, DG_USUAL_WIDTH, __VA_ARGS__) \
     : (row)->shape->width == 1            ? function(row, 1, __VA_ARGS__)              \
                                           : function(row, (row)->shape->width, __VA_ARGS__))

/* a + b, but exactly zero where they cancel. Two paths through a loop of gears cancel if their
 * ratios agree, and what rounding left of them would otherwise bind the loop. */
static inline double dg_cancelling_sum(double a, double b)
{
    return fabs(a + b) > 1e-12 * fabs(a) ? a + b : 0;
}

/* element.c: from an element's coordinates to the unknowns, u. With v = T u: */

/* Stores T' vector, over the element's support. */
void dg_to_support(const dg_element *element, const double *vector, double *over_support);
/* matrix += T' local T */
void dg_add_element_matrix(const dg_element *element, const double *local, double *matrix);
/* force += T' local */
void dg_add_element_force(const dg_element *element, const double *local, double *force);
/* matrix += weight J' J, for a J over the shape's support */
void dg_add_outer_product(const dg_shape *shape, const double *jacobian, double weight,
                          double *matrix);

/* matrix += h weight J' J, for each of some rows of one element */
void dg_add_rows(dg_row *const *rows, int count, double h, double *matrix);

/* mesh.c */

/* Finds T from the meshes' coefficients. */
void dg_meshes_tune(dg_system *system);
void dg_meshes_describe(dg_system *system);
/* dense += scale * the coordinate's row of T */
void dg_add_weights(const dg_system *system, int index, double scale, double *dense);
/* Completes a vector over the coordinates from its unknowns. */
void dg_meshes_follow(const dg_system *system, double *speeds);

/* body.c */

void dg_bodies_tune(dg_system *system);
void dg_bodies_describe(dg_system *system);
void dg_bodies_move(dg_system *system);

/* active_set.c */

/* Finds which of the active rows hold, and with that `change` and the rows' forces. */
bool dg_solve_rows(dg_system *system);

static inline size_t dg_matrix_size(const dg_system *system)
{
    const dg_pattern *pattern = &system->layout->pattern;
    return (size_t)pattern->row_start[pattern->size] * sizeof(double);
}

static inline size_t dg_vector_size(const dg_system *system)
{
    return (size_t)system->layout->pattern.size * sizeof(double);
}

#endif
