/* What couples systems: ties, which are rows between two bodies, and bearings, which are a system's
 * own rows that push against another's body. */
#ifndef DG_PHYSICS_SOLVER_COUPLING_H
#define DG_PHYSICS_SOLVER_COUPLING_H

#include "physics/solver/bundle.h"

/* Some rows of an element, or without one, of one lane of a batch. */
typedef struct dg_rows {
    const dg_element *element;
    int batch, lane;
    int first, count;
} dg_rows;

/* A system in a joined solve. */
typedef struct dg_joined {
    dg_system *system;
    /* The solver's: */
    int first_node;
    struct dg_border *borders;
} dg_joined;

/* A body. Without a member it is something that no force moves. */
typedef struct dg_end {
    dg_joined *member;
    int body;
} dg_end;

/* Four rows between two bodies. The solve starts from the bundle's `force` and `state`, and leaves
 * its results there. */
typedef struct dg_tie {
    _Alignas(32) dg_quad jacobian[2][6]; /* by the speeds of each end that has a member */
    dg_bundle bundle;
    dg_end ends[2];
} dg_tie;

/* A body that is in no system, in the world's frame. Its inverse mass matrix is L L', and may be
 * singular. So its unknowns are the six y for which it accelerates by L y, and its block is 1. */
typedef struct dg_loose_body {
    dg_vec center, spin;
    dg_vec give;                               /* the diagonal of L's linear part */
    dg_axes swing;                             /* the columns of its angular part */
    dg_vec acceleration, angular_acceleration; /* that it has besides */
    int node;                                  /* the solver's */
} dg_loose_body;

/* L' times a force and a moment about its centre. */
static inline void dg_loose_columns(const dg_loose_body *body, dg_vec force, dg_vec moment,
                                    double six[6])
{
    const dg_vec give = body->give;
    dg_store(six, (dg_vec){give.x * force.x, give.y * force.y, give.z * force.z});
    dg_store(six + 3, dg_into_axes(&body->swing, moment));
}

/* The rows' laws allow for the velocity that the ground has at `point` as the step begins. The
 * solve adds how that changes, and gives the ground the opposite of what the rows give their own
 * bodies. */
typedef struct dg_bearing {
    dg_joined *member;
    dg_rows rows;
    dg_end ground;
    dg_loose_body *loose; /* in its place; or NULL */
    dg_vec point;
    dg_vec force, moment; /* the result: on the member at that point, in the world's frame */
} dg_bearing;

static inline const dg_body *dg_body_of(dg_end end)
{
    return &end.member->system->bodies[end.body];
}

static inline int dg_node_of(dg_end end)
{
    return end.member->first_node + end.body;
}

static inline bool dg_yields(const dg_bearing *bearing)
{
    return bearing->ground.member || bearing->loose;
}

#endif
