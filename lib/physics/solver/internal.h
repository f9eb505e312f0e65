/* What the solver's files share, and components do not need. */
#ifndef DG_PHYSICS_SOLVER_INTERNAL_H
#define DG_PHYSICS_SOLVER_INTERNAL_H

#include "physics/solver/gang.h"

/* An element outside the gangs that takes part in a solve. */
typedef struct dg_live {
    const dg_shape *shape;
    const double *matrix, *force; /* NULL if it has only rows */
    int first, end;               /* its rows, as lanes of the workspace's `bundles` */
} dg_live;

#define DG_EACH_BIT(number, bits)                          \
    for (uint64_t left = (bits), once = 1; once; once = 0) \
        for (int number; left && (number = __builtin_ctzll(left), true); left &= left - 1)

/* Calls function(system, shape, ..., size) with the gang's size as a constant. */
#define DG_BY_SIZE(function, system, shape, ...)                                        \
    ((shape)->size == DG_GANG_SIZE ? function(system, shape, __VA_ARGS__, DG_GANG_SIZE) \
                                   : function(system, shape, __VA_ARGS__, DG_GANG_SIZE - 1))

/* a + b, but exactly zero where they cancel. Two paths through a loop of gears cancel if their
 * ratios agree, and what rounding left of them would otherwise bind the loop. */
static inline double dg_cancelling_sum(double a, double b)
{
    return fabs(a + b) > 1e-12 * fabs(a) ? a + b : 0;
}

/* A gang's share of a vector over the coordinates. */
DG_INLINE void dg_gang_gather(const dg_gang_shape *shape, int size, const double *vector,
                              dg_quad *share)
{
    DG_UNROLL
    for (int i = 0; i < 6; i++)
        share[i] = dg_splat(vector[shape->body + i]);
    DG_UNROLL
    for (int i = 6; i < size; i++)
        share[i] = dg_gather_at(vector, shape->own[i - 6]);
}

/* The states of rows that are on. */
DG_INLINE dg_mask dg_states(dg_mask at_min, dg_mask at_max)
{
    return DG_HOLDING + (at_min & (DG_AT_MIN - DG_HOLDING)) + (at_max & (DG_AT_MAX - DG_HOLDING));
}

/* `held` for the rows that hold, the bound for those at one, and zero for those that are off. */
DG_INLINE dg_quad dg_held_or_bound(const dg_bundle *b, dg_quad held)
{
    const dg_quad bound =
        dg_pick(b->state == DG_AT_MIN, b->law.min, dg_keep(b->state == DG_AT_MAX, b->law.max));
    return dg_pick(b->state == DG_HOLDING, held, bound);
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

/* forces += all that the elements apply with the rows' final forces; only if they are not direct.
 */
void dg_add_indirect_forces(const dg_system *system, double *forces);
/* The whole matrix of one lane of a gang. */
void dg_lane_matrix(const dg_quad *upper, int lane, int size, double *matrix);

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

/* Adds their inertia to the matrix. */
void dg_bodies_tune(dg_system *system, double *matrix);
void dg_bodies_describe(dg_system *system);
void dg_bodies_move(dg_system *system);

/* system.c */

void dg_forget_rows(const dg_system *system);

/* activate.c */

void dg_activate_rows(const dg_system *system);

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
