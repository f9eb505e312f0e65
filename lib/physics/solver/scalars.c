/* An unknown is eliminated by a step of Gauss's method, without pivoting, since the matrix's
 * symmetric part is positive definite. A follower is replaced by gains . its mesh's other shafts,
 * in its row and in its column: one set of gains gives both the speed and the torques, so a mesh
 * conserves power. */
#include "physics/solver/scalars.h"

#include "physics/solver/six.h"

/* A node's entries of the matrix; see dg_pivot. */
typedef struct entries {
    double *diagonal, *row, *column, *borders;
} entries;

DG_INLINE entries entries_of(const dg_pivot *node, double *matrix, int count)
{
    double *own = matrix + node->at;
    return (entries){own, own + 1, own + 1 + count, own + 1 + 2 * count};
}

/* Calls function(..., count, body_count), with the last two as constants for the usual nodes. */
#define BY_WIDTH(node, function, ...)                                            \
    ((node)->body_count == 1 && (node)->count == 1 ? function(__VA_ARGS__, 1, 1) \
     : (node)->body_count == 1 && (node)->count == 2                             \
         ? function(__VA_ARGS__, 2, 1)                                           \
         : function(__VA_ARGS__, (node)->count, (node)->body_count))

/* Leaves its row and its force divided by the pivot. Returns 1 / pivot. */
DG_INLINE double eliminate_unknown(const dg_pivot *node, dg_equations e, int count, int bodies)
{
    const entries own = entries_of(node, e.matrix, count);
    const int *later = node->later, *target = node->targets;
    const double reciprocal = 1 / *own.diagonal, free = e.forces[node->coordinate] *= reciprocal;
    for (int j = 0; j < count; j++)
        own.row[j] *= reciprocal;
    for (int i = 0; i < count; i++) {
        e.forces[later[i]] -= own.column[i] * free;
        for (int j = 0; j < count; j++)
            e.matrix[*target++] -= own.column[i] * own.row[j];
    }
    for (int b = 0; b < bodies; b++) {
        double *border = own.borders + 12 * b;
        const dg_six row = dg_scale6(dg_load6(border), -reciprocal), column = dg_load6(border + 6);
        dg_store6(border, row);
        dg_add_to6(e.forces + later[count + b], dg_scale6(column, -free));
        for (int i = 0; i < count; i++) {
            double *other = e.matrix + *target++;
            dg_add_to6(other, dg_scale6(row, own.column[i]));
            dg_add_to6(other + 6, dg_scale6(column, -own.row[i]));
        }
        for (int a = 0; a < bodies; a++) {
            double *block = e.matrix + *target++;
            DG_UNROLL
            for (int k = 0; k < 6; k++)
                dg_add_to6(block + 6 * k, dg_scale6(row, own.borders[12 * a + 6 + k]));
        }
    }
    return reciprocal;
}

DG_INLINE double geared(const dg_pivot *node, const double *gains, const double *vector, int count)
{
    double sum = count ? gains[0] * vector[node->later[0]] : 0;
    for (int j = 1; j < count; j++)
        sum += gains[j] * vector[node->later[j]];
    return sum;
}

/* After a ratio changes, a follower must jump to its new speed. Charging that to the balance of
 * momentum makes the step an inelastic impact, which adds no energy. */
static void charge_jump(const dg_pivot *node, dg_equations e, double jump)
{
    const entries own = entries_of(node, e.matrix, node->count);
    e.forces[node->coordinate] -= *own.diagonal * jump;
    for (int i = 0; i < node->count; i++)
        e.forces[node->later[i]] -= own.column[i] * jump;
    for (int b = 0; b < node->body_count; b++)
        dg_add_to6(e.forces + node->later[node->count + b],
                   dg_scale6(dg_load6(own.borders + 12 * b + 6), -jump));
}

/* Leaves its row as it is, and in place of its force, the acceleration of its jump. The force waits
 * among the meshes'. */
DG_INLINE void eliminate_follower(const dg_system *system, const dg_pivot *node, dg_equations e,
                                  int count, int bodies)
{
    const entries own = entries_of(node, e.matrix, count);
    const double *gains = system->gains + node->first_gain, diagonal = *own.diagonal;
    const int *target = node->targets;
    for (int i = 0; i < count; i++) {
        const double gain = gains[i], column = own.column[i] + gain * diagonal;
        e.forces[node->later[i]] += gain * e.forces[node->coordinate];
        for (int j = 0; j < count; j++)
            e.matrix[*target++] += column * gains[j] + gain * own.row[j];
    }
    for (int b = 0; b < bodies; b++, target += bodies) {
        const dg_six row = dg_load6(own.borders + 12 * b),
                     column = dg_load6(own.borders + 12 * b + 6);
        for (int i = 0; i < count; i++) {
            double *other = e.matrix + *target++;
            const double gain = gains[i];
            dg_add_to6(other, dg_scale6(row, gain));
            dg_add_to6(other + 6, dg_scale6(column, gain));
        }
    }
}

DG_INLINE void follow(const dg_system *system, const dg_pivot *node, dg_equations e, int count,
                      int bodies)
{
    double jump = geared(node, system->gains + node->first_gain, system->speeds, count) -
                  system->speeds[node->coordinate];
    system->mesh_forces[node->mesh] = e.forces[node->coordinate];
    if (jump != 0)
        charge_jump(node, e, jump /= system->h);
    eliminate_follower(system, node, e, count, bodies);
    e.forces[node->coordinate] = jump;
}

static DG_WIDE bool eliminate(const dg_system *system)
{
    const dg_equations e = system->work->whole;
    double least = INFINITY, sum = 0;
    DG_EACH (dg_pivot, node, system->layout->scalars) {
        if (node->mesh >= 0) {
            BY_WIDTH(node, follow, system, node, e);
            continue;
        }
        const double reciprocal = BY_WIDTH(node, eliminate_unknown, node, e);
        least = dg_min(reciprocal, least);
        sum += reciprocal;
    }
    return least + 0 * sum > 0;
}

/* What is out of balance on a follower can only have come from its mesh. */
DG_INLINE void substitute_one(const dg_system *system, const dg_pivot *node, dg_equations e,
                              int count, int bodies)
{
    const entries own = entries_of(node, e.matrix, count);
    double *a = e.forces, of_bodies = 0;
    const double of_scalars = geared(node, own.row, a, count);
    for (int b = 0; b < bodies; b++)
        of_bodies += dg_dot6(own.borders + 12 * b, a + node->later[count + b]);
    if (node->mesh < 0) {
        a[node->coordinate] = a[node->coordinate] + of_bodies - of_scalars;
        return;
    }
    const double *gains = system->gains + node->first_gain;
    double *force = &system->mesh_forces[node->mesh];
    a[node->coordinate] += geared(node, gains, a, count);
    *force = (*own.diagonal * a[node->coordinate] + of_scalars + of_bodies - *force) * gains[count];
}

static DG_WIDE void substitute(const dg_system *system)
{
    const dg_equations e = system->work->whole;
    const dg_pivot *nodes = system->layout->scalars.items;
    for (size_t i = system->layout->scalars.count; i-- > 0;)
        BY_WIDTH(nodes + i, substitute_one, system, nodes + i, e);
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
    for (size_t i = system->layout->scalars.count; i-- > 0;) {
        const dg_pivot *node = &system->layout->scalars.items[i];
        if (node->mesh >= 0)
            speeds[node->coordinate] =
                geared(node, system->gains + node->first_gain, speeds, node->count);
    }
}

void dg_scalar_reduce(const dg_system *system, const dg_pivot *node)
{
    if (node->mesh < 0)
        eliminate_unknown(node, system->work->whole, node->count, 0);
    else
        eliminate_follower(system, node, system->work->whole, node->count, 0);
}
