/* An unknown is eliminated by a step of Gauss's method, without pivoting, since the matrix's
 * symmetric part is positive definite. A follower is replaced by gains . its mesh's other shafts,
 * in its row and in its column: one set of gains gives both the speed and the torques, so a mesh
 * conserves power. */
#include "physics/solver/scalars.h"

#include "physics/solver/six.h"

#define UNROLL_NARROW _Pragma("GCC unroll 2")

/* Calls function(..., count, body_count), with the last two as constants for the usual nodes. */
#define BY_WIDTH(node, function, ...)                                              \
    ((node)->body_count == 1 && (node)->count == 1   ? function(__VA_ARGS__, 1, 1) \
     : (node)->body_count == 1 && (node)->count == 2 ? function(__VA_ARGS__, 2, 1) \
     : (node)->body_count == 2 && (node)->count == 1 ? function(__VA_ARGS__, 1, 2) \
     : (node)->body_count == 0 && (node)->count == 2                               \
         ? function(__VA_ARGS__, 2, 0)                                             \
         : function(__VA_ARGS__, (node)->count, (node)->body_count))

/* In each of these, `own` is the node's diagonal, which has its borders before it. */

/* Leaves 1 / pivot on the diagonal, and returns it. Behind a shut valve, borders are empty. */
DG_INLINE double eliminate_unknown(const dg_pivot *node, double *restrict own,
                                   double *restrict matrix, double *restrict forces,
                                   ptrdiff_t count, ptrdiff_t bodies)
{
    const double *row = own + 1, *column = row + count, *borders = own - 12 * bodies;
    const int *restrict later = node->later, *restrict target = node->targets;
    const double factor = -1 / *own, free = factor * forces[node->coordinate];
    UNROLL_NARROW
    for (ptrdiff_t i = 0; i < count; i++) {
        forces[later[i]] += column[i] * free;
        UNROLL_NARROW
        for (ptrdiff_t j = 0; j < count; j++)
            matrix[*target++] += factor * column[i] * row[j];
    }
    for (ptrdiff_t b = 0; b < bodies; b++) {
        if (bodies > 1 && dg_are_zero(borders + 12 * b, 3)) {
            target += count + bodies;
            continue;
        }
        const dg_twelve border = dg_load12(borders + 12 * b);
        const dg_twelve rows = dg_first_twice(dg_scale12(border, factor, factor));
        UNROLL_NARROW
        for (ptrdiff_t i = 0; i < count; i++)
            dg_add_to12(matrix + *target++,
                        dg_scale12(border, factor * column[i], factor * row[i]));
        for (ptrdiff_t a = 0; a < bodies; a++) {
            const double *below = borders + 12 * a + 6;
            dg_twelve *block = (dg_twelve *)(matrix + *target++);
            if (bodies > 2 && dg_are_zero(borders + 12 * a, 3))
                continue;
            DG_UNROLL
            for (ptrdiff_t k = 0; k < 3; k++)
                dg_add_to12(&block[k], dg_scale12(rows, below[2 * k], below[2 * k + 1]));
        }
        dg_add_to6(forces + later[count + b], dg_scale6(dg_second(border), free));
    }
    return *own = -factor;
}

/* Leaves its own entries as they are. */
DG_INLINE void eliminate_follower(const dg_pivot *node, const double *restrict own,
                                  const double *restrict gains, double *restrict matrix,
                                  double *restrict forces, ptrdiff_t count, ptrdiff_t bodies)
{
    const double *row = own + 1, *column = row + count, *borders = own - 12 * bodies;
    const int *restrict later = node->later, *restrict target = node->targets;
    const double force = forces[node->coordinate];
    UNROLL_NARROW
    for (ptrdiff_t i = 0; i < count; i++) {
        forces[later[i]] += gains[i] * force;
        UNROLL_NARROW
        for (ptrdiff_t j = 0; j < count; j++)
            matrix[*target++] += (column[i] + gains[i] * *own) * gains[j] + gains[i] * row[j];
    }
    for (ptrdiff_t b = 0; b < bodies; b++, target += bodies) {
        const dg_twelve border = dg_load12(borders + 12 * b);
        UNROLL_NARROW
        for (ptrdiff_t i = 0; i < count; i++)
            dg_add_to12(matrix + *target++, dg_scale12(border, gains[i], gains[i]));
    }
}

/* factors . the later scalars' part of a vector */
DG_INLINE double over_later(const dg_pivot *node, const double *factors, const double *vector,
                            ptrdiff_t count)
{
    double sum = count ? factors[0] * vector[node->later[0]] : 0;
    for (ptrdiff_t j = 1; j < count; j++)
        sum += factors[j] * vector[node->later[j]];
    return sum;
}

/* After a ratio changes, a follower must jump to its new speed. Charging that to the balance of
 * momentum makes the step an inelastic impact, which adds no energy. */
static __attribute__((noinline, cold)) void charge_jump(const dg_pivot *node, dg_equations e,
                                                        double jump)
{
    const double *own = e.matrix + node->diagonal, *column = own + 1 + node->count;
    e.forces[node->coordinate] -= *own * jump;
    for (int i = 0; i < node->count; i++)
        e.forces[node->later[i]] -= column[i] * jump;
    for (int i = 0; i < 6 * node->body_count; i++)
        e.forces[node->later[node->count + i / 6] + i % 6] -=
            e.matrix[node->at + i / 6 * 12 + 6 + i % 6] * jump;
}

/* Its force waits among the meshes', and the acceleration of its jump takes that place. */
DG_INLINE void follow(const dg_system *system, const dg_pivot *node, dg_equations e,
                      ptrdiff_t count, ptrdiff_t bodies)
{
    const double *gains = system->gains + node->first_gain;
    double *force = &e.forces[node->coordinate];
    double jump = over_later(node, gains, system->speeds, count) - system->speeds[node->coordinate];
    system->mesh_forces[node->mesh] = *force;
    if (jump != 0)
        charge_jump(node, e, jump /= system->h);
    eliminate_follower(node, e.matrix + node->diagonal, gains, e.matrix, e.forces, count, bodies);
    *force = jump;
}

static DG_WIDE bool eliminate(const dg_system *system)
{
    const dg_equations e = system->work->whole;
    double least = INFINITY, sum = 0;
    DG_SWEEP (dg_pivot, node, system->layout->scalars) {
        if (node->mesh >= 0) {
            BY_WIDTH(node, follow, system, node, e);
            continue;
        }
        const double reciprocal =
            BY_WIDTH(node, eliminate_unknown, node, e.matrix + node->diagonal, e.matrix, e.forces);
        least = dg_min(reciprocal, least);
        sum += reciprocal;
    }
    return least + 0 * sum > 0;
}

/* What is out of balance on a follower can only have come from its mesh. */
DG_INLINE void substitute_one(const dg_system *system, const dg_pivot *node, dg_equations e,
                              ptrdiff_t count, ptrdiff_t bodies)
{
    const double *own = e.matrix + node->diagonal;
    double *a = e.forces, others = over_later(node, own + 1, a, count);
    for (ptrdiff_t b = 0; b < bodies; b++)
        others += dg_dot6(own - 12 * (bodies - b), a + node->later[count + b]);
    if (node->mesh < 0) {
        a[node->coordinate] = (a[node->coordinate] - others) * *own;
        return;
    }
    const double *gains = system->gains + node->first_gain;
    double *force = &system->mesh_forces[node->mesh];
    a[node->coordinate] += over_later(node, gains, a, count);
    *force = (*own * a[node->coordinate] + others - *force) * gains[count];
}

static DG_WIDE void substitute(const dg_system *system)
{
    const dg_equations e = system->work->whole;
    const dg_pivot *first = system->layout->scalars.items;
    for (const dg_pivot *node = first ? first + system->layout->scalars.count : first;
         node != first;) {
        node--;
        BY_WIDTH(node, substitute_one, system, node, e);
    }
}

bool dg_scalars_eliminate(const dg_system *system)
{
    return eliminate(system);
}

void dg_scalars_substitute(const dg_system *system)
{
    substitute(system);
}

void dg_scalars_follow(const dg_system *system, double *speeds)
{
    DG_EACH (const dg_pivot *, each, system->layout->followers) {
        const dg_pivot *node = *each;
        const double *gains = system->gains + node->first_gain;
        speeds[node->coordinate] = node->count == 2 ? over_later(node, gains, speeds, 2)
                                                    : over_later(node, gains, speeds, node->count);
    }
}

void dg_scalar_reduce(const dg_system *system, const dg_pivot *node)
{
    const dg_equations e = system->work->whole;
    double *own = e.matrix + node->diagonal;
    if (node->mesh < 0)
        eliminate_unknown(node, own, e.matrix, e.forces, node->count, 0);
    else
        eliminate_follower(node, own, system->gains + node->first_gain, e.matrix, e.forces,
                           node->count, 0);
}
