/* What the solver's files share, and components do not need. */
#ifndef DG_SOLVER_INTERNAL_H
#define DG_SOLVER_INTERNAL_H

#include "solver/system.h"

/* A row that takes part in a solve. The force that would hold it is drive - weight J (v1 - v0). */
typedef struct dg_row {
    double min, max;
    double drive, weight;
    double anchor, anchored_force; /* their product is part of `drive`; see solve.c */
    double holding_force;
    double force; /* the best so far that is within its bounds */
    const double *jacobian;
    const dg_shape *shape;
    int index; /* among all the layout's rows */
    dg_row_state state;
} dg_row;

/* An element that does. */
typedef struct dg_live {
    const dg_shape *shape;
    const double *matrix, *force; /* NULL if it has only rows */
    dg_row *rows, *end;
} dg_live;

/* a + b, but exactly zero where they cancel. Two paths through a loop of gears cancel if their
 * ratios agree, and what rounding left of them would otherwise bind the loop. */
static inline double dg_cancelling_sum(double a, double b)
{
    return fabs(a + b) > 1e-12 * fabs(a) ? a + b : 0;
}

/* A carried element's share of a vector over the coordinates. */
typedef struct dg_eight {
    dg_quad low, high;
} dg_eight;

DG_INLINE dg_eight dg_gather(const dg_shape *shape, const double *vector)
{
    const int *at = shape->coordinates;
    const double *body = vector + at[0];
    return (dg_eight){DG_QUAD(body), {body[4], body[5], vector[at[6]], vector[at[7]]}};
}

DG_INLINE double dg_dot_eight(const double *jacobian, dg_eight v)
{
    return dg_quad_sum(DG_QUAD(jacobian) * v.low + DG_QUAD(jacobian + 4) * v.high);
}

/* factor.c: LU without pivoting, for matrices whose symmetric part is positive definite. */

/* In place, leaving the reciprocals of the pivots on the diagonal. False unless all are positive.
 */
bool dg_factor(const dg_pattern *pattern, double *matrix);
void dg_substitute(const dg_pattern *pattern, const double *factors, double *vector);

/* assemble.c: from elements' coordinates to the unknowns, u. With v = T u: */

/* matrix += T' local T */
void dg_add_matrix(const dg_system *system, const dg_shape *shape, const double *local,
                   double *matrix);
/* matrix += weight T' J' J T */
void dg_add_outer(const dg_system *system, const dg_shape *shape, const double *jacobian,
                  double weight, double *matrix);
/* Writes the matrix for the rows' present states to `factors`. */
void dg_assemble_matrix(const dg_system *system);
/* And the impulses, to `unknowns`. */
void dg_assemble_impulses(const dg_system *system);

/* mesh.c */

/* Finds T from the meshes' coefficients. */
void dg_meshes_tune(dg_system *system);
void dg_meshes_describe(dg_system *system);
/* dense += scale * the coordinate's row of T */
void dg_add_weights(const dg_system *system, int index, double scale, double *dense);
/* forces += scale * matrix * gains, for the rotors and elements that are on followers. */
void dg_add_momenta(const dg_system *system, const double *gains, double scale, double *forces);

/* Completes a vector over the coordinates from its unknowns. */
static inline void dg_meshes_follow(const dg_system *system, double *speeds)
{
    for (size_t i = system->layout->eliminated.count; i-- > 0;) {
        const dg_gearing *g = &system->gearings[i];
        speeds[g->follower] =
            g->gains[0] * speeds[g->shafts[0]] + g->gains[1] * speeds[g->shafts[1]];
    }
}

/* Its transpose: passes the forces on followers on to the unknowns. */
static inline void dg_meshes_fold(const dg_system *system, double *forces)
{
    for (size_t i = 0; i < system->layout->eliminated.count; i++) {
        const dg_gearing *g = &system->gearings[i];
        const double force = forces[g->follower];
        forces[g->shafts[0]] += g->gains[0] * force;
        forces[g->shafts[1]] += g->gains[1] * force;
    }
}

/* body.c */

void dg_bodies_tune(dg_system *system);
void dg_bodies_describe(dg_system *system);
void dg_bodies_move(dg_system *system);

/* active_set.c */

/* Finds which rows hold, and with that `change` and the rows' forces. */
bool dg_solve_rows(dg_system *system);

static inline size_t dg_matrix_size(const dg_system *system)
{
    return (size_t)system->layout->pattern.length * sizeof(double);
}

static inline size_t dg_vector_size(const dg_system *system)
{
    return (size_t)system->layout->pattern.size * sizeof(double);
}

#endif
