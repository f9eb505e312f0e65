#include "physics/solver/join.h"

#include "physics/solver/active_set.h"
#include "physics/solver/border.h"
#include "physics/solver/six.h"
#include "physics/solver/solve.h"

/* Switching many rows may cycle, but where there are many systems it first settles most. */
#define BULK_PASSES(members) (4 + (int)(members) / 8)

#define EACH_END(i, tie)        \
    for (int i = 0; i < 2; i++) \
        if ((tie)->ends[i].member)

/* Of the body that a coordinate is the first of. */
static int node_at(const dg_joined *member, int coordinate)
{
    return member->first_node + member->system->layout->coordinates.items[coordinate].body;
}

/* Returns how many there are. */
static int number_nodes(dg_join *join)
{
    int count = 0;
    DG_EACH (dg_joined *, member, join->members) {
        **member = (dg_joined){(*member)->system, count, NULL};
        count += (int)(*member)->system->layout->bodies.count;
    }
    join->first_loose = count;
    DG_EACH (dg_bearing *, bearing, join->bearings)
        if ((*bearing)->loose)
            (*bearing)->loose->node = -1;
    DG_EACH (dg_bearing *, bearing, join->bearings)
        if ((*bearing)->loose && (*bearing)->loose->node < 0)
            (*bearing)->loose->node = count++;
    return count;
}

void dg_join_plan(dg_join *join)
{
    const int count = number_nodes(join);
    DG_EACH (dg_bearing *, bearing, join->bearings)
        if (dg_yields(*bearing))
            dg_border_add(*bearing, join->arena);
    join->sparse = (dg_sparse){0};
    if (join->members.count == 1 && !join->ties.count && !join->members.items[0]->borders)
        return;

    join->sparse = dg_sparse_begin(join->arena, count);
    DG_EACH (dg_joined *, member, join->members) {
        DG_SWEEP (dg_pivot, node, (*member)->system->layout->blocks)
            for (int i = 0; i < node->body_count; i++)
                dg_sparse_couple(&join->sparse, node_at(*member, node->coordinate),
                                 node_at(*member, node->later[i]));
        dg_borders_couple(*member, &join->sparse);
    }
    DG_EACH (dg_tie *, tie, join->ties) {
        const dg_end *ends = (*tie)->ends;
        if (ends[0].member && ends[1].member)
            dg_sparse_couple(&join->sparse, dg_node_of(ends[0]), dg_node_of(ends[1]));
    }
    dg_sparse_order(&join->sparse, join->arena);
}

/* ---- Ties ---- */

DG_INLINE bool is_on(const dg_tie *tie)
{
    return dg_any(tie->bundle.law.min < tie->bundle.law.max);
}

static DG_WIDE void activate(dg_tie *tie, double h)
{
    dg_quad speed = {0}, mobility = {0};
    EACH_END(i, tie)
    {
        const dg_system *system = tie->ends[i].member->system;
        const int first = system->layout->bodies.items[tie->ends[i].body].first;
        for (int k = 0; k < 6; k++) {
            const dg_quad j = tie->jacobian[i][k];
            speed += j * system->speeds[first + k];
            mobility += j * j * system->mobilities[first + k];
        }
    }
    dg_start_rows(&tie->bundle, speed, mobility, h);
    tie->bundle.holding_force = tie->bundle.force;
}

DG_INLINE void add_block(const dg_tie *tie, int i, int j, unsigned holding, double *block)
{
    DG_EACH_LANE (lane, holding) {
        const dg_quad *q = tie->jacobian[j];
        const dg_six weighted = dg_scale6(
            (dg_six){{q[0][lane], q[1][lane], q[2][lane], q[3][lane]}, {q[4][lane], q[5][lane]}},
            tie->bundle.inertia[lane]);
        DG_UNROLL
        for (ptrdiff_t k = 0; k < 6; k++)
            dg_add_to6(block + 6 * k, dg_scale6(weighted, tie->jacobian[i][k][lane]));
    }
}

DG_INLINE void add_tie(const dg_tie *tie, const dg_sparse *sparse)
{
    const unsigned holding = dg_bits(tie->bundle.inertia != 0);
    EACH_END(i, tie)
    {
        const int node = dg_node_of(tie->ends[i]);
        for (int k = 0; k < 6; k++)
            dg_sparse_forces(sparse, node)[k] +=
                dg_quad_sum(tie->bundle.applied * tie->jacobian[i][k]);
        EACH_END(j, tie)
        if (holding)
            add_block(tie, i, j, holding, dg_sparse_block(sparse, node, dg_node_of(tie->ends[j])));
    }
}

DG_INLINE void measure_tie(dg_tie *tie, const dg_sparse *sparse, double h)
{
    dg_quad sum = {0}, size = {0};
    EACH_END(i, tie)
    {
        const double *a = dg_sparse_forces(sparse, dg_node_of(tie->ends[i]));
        DG_UNROLL
        for (int k = 0; k < 6; k++) {
            sum += tie->jacobian[i][k] * a[k];
            size += dg_abs4(tie->jacobian[i][k] * a[k]);
        }
    }
    dg_measure(&tie->bundle, sum, size, h);
}

/* ---- The linear system ---- */

DG_INLINE void add_whole_block(double *to, const double *from)
{
    DG_UNROLL
    for (int k = 0; k < DG_BLOCK; k += 4)
        DG_QUAD(to + k) += DG_QUAD(from + k);
}

DG_INLINE void add_bodies(const dg_joined *member, const dg_sparse *sparse)
{
    const dg_equations own = member->system->work->whole;
    DG_SWEEP (dg_pivot, pivot, member->system->layout->blocks) {
        const int node = node_at(member, pivot->coordinate);
        const double *block = own.matrix + pivot->at;
        dg_add_to6(dg_sparse_forces(sparse, node), dg_load6(own.forces + pivot->coordinate));
        add_whole_block(dg_sparse_block(sparse, node, node), block);
        for (int i = 0; i < pivot->body_count; i++) {
            const int other = node_at(member, pivot->later[i]);
            add_whole_block(dg_sparse_block(sparse, node, other), block += DG_BLOCK);
            add_whole_block(dg_sparse_block(sparse, other, node), block += DG_BLOCK);
        }
    }
}

static DG_WIDE void assemble(const dg_join *join)
{
    DG_EACH (dg_joined *, member, join->members)
        add_bodies(*member, &join->sparse);
    for (int node = join->first_loose; node < join->sparse.count; node++)
        for (ptrdiff_t k = 0; k < 6; k++)
            dg_sparse_block(&join->sparse, node, node)[7 * k] += 1;
    DG_EACH (dg_tie *, tie, join->ties)
        if (is_on(*tie))
            add_tie(*tie, &join->sparse);
}

static DG_WIDE void measure_ties(const dg_join *join, double h)
{
    DG_EACH (dg_tie *, tie, join->ties)
        if (is_on(*tie))
            measure_tie(*tie, &join->sparse, h);
}

static void expand(const dg_joined *member, const dg_sparse *sparse)
{
    int node = member->first_node;
    DG_SWEEP (dg_body_shape, body, member->system->layout->bodies)
        memcpy(member->system->work->whole.forces + body->first, dg_sparse_forces(sparse, node++),
               6 * sizeof(double));
    dg_borders_substitute(member, sparse);
    dg_solve_expand(member->system);
    dg_borders_measure(member, sparse);
}

static bool solve_linear(void *owner)
{
    const dg_join *join = owner;
    const dg_sparse *sparse = &join->sparse;
    memset(sparse->equations.matrix, 0, sparse->size);
    DG_EACH (dg_joined *, member, join->members) {
        if (!dg_solve_reduce((*member)->system))
            return false;
        dg_borders_reduce(*member, sparse);
    }
    assemble(join);
    if (!dg_blocks_factor(&sparse->pivots, sparse->equations.matrix))
        return false;
    dg_blocks_solve(&sparse->pivots, sparse->equations.matrix, sparse->equations.forces);
    DG_EACH (dg_joined *, member, join->members)
        expand(*member, sparse);
    measure_ties(join, join->members.items[0]->system->h);
    return true;
}

/* ---- The rows ---- */

static dg_row_problem activate_all(dg_join *join)
{
    const double h = join->members.items[0]->system->h;
    DG_EACH (dg_bearing *, bearing, join->bearings)
        if (dg_yields(*bearing))
            dg_bearing_begin(*bearing, join->arena);
    size_t count = join->ties.count;
    DG_EACH (dg_joined *, member, join->members) {
        dg_system *system = (*member)->system;
        DG_ASSERT(system->h == h);
        dg_solve_begin(system);
        count += (size_t)(system->work->active_end - system->work->active);
    }
    dg_bundle **bundles = DG_TAKE(join->arena, dg_bundle *, count), **end = bundles;
    DG_EACH (dg_joined *, member, join->members) {
        const dg_workspace *work = (*member)->system->work;
        for (dg_bundle **own = work->active; own < work->active_end; own++)
            *end++ = *own;
    }
    DG_EACH (dg_tie *, tie, join->ties) {
        activate(*tie, h);
        if (is_on(*tie))
            *end++ = &(*tie)->bundle;
    }
    return (dg_row_problem){bundles,      end,  h,
                            solve_linear, join, .bulk_passes = BULK_PASSES(join->members.count)};
}

static bool solve_together(dg_join *join)
{
    dg_row_problem rows = activate_all(join);
    if (!dg_find_forces(&rows))
        return false;
    DG_EACH (dg_joined *, member, join->members) {
        dg_system *system = (*member)->system;
        system->factorizations += rows.factorizations;
        system->unconverged += rows.unconverged;
        dg_borders_end(*member);
        dg_solve_end(system);
    }
    return true;
}

bool dg_join_solve(dg_join *join)
{
    if (!(join->sparse.count ? solve_together(join) : dg_solve(join->members.items[0]->system)))
        return false;
    DG_EACH (dg_bearing *, bearing, join->bearings)
        dg_bearing_end(*bearing);
    return true;
}
