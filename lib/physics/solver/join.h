/* Several systems, solved as one. Each is reduced to its bodies as it would be alone; those blocks,
 * the borders and the ties make one sparse system; and one active set runs over all the rows. */
#ifndef DG_PHYSICS_SOLVER_JOIN_H
#define DG_PHYSICS_SOLVER_JOIN_H

#include "physics/solver/coupling.h"
#include "physics/solver/sparse.h"

typedef struct dg_join {
    dg_arena *arena;
    DG_LIST_OF(dg_joined *) members;
    DG_LIST_OF(dg_tie *) ties;
    DG_LIST_OF(dg_bearing *) bearings;

    int first_loose;  /* among the nodes, of which those come last */
    dg_sparse sparse; /* empty if one system is all that there is to solve */
} dg_join;

/* Once those lists are whole: finds the pattern. */
void dg_join_plan(dg_join *join);
/* As dg_solve, once the members and the ties are described. */
bool dg_join_solve(dg_join *join);

#endif
