/* Finds which rows hold and which are at a bound: a linear complementarity problem.
 *
 * For a given guess the problem is linear: holding rows add their weights to the matrix, and the
 * others add their bounds to the forces. The last step's answer is the first guess, and is usually
 * right. If not, all wrong rows are switched at once, which is quick but can cycle; after a few
 * such passes a slower method takes over, which changes one row at a time and always descends. */
#include "physics/solver/internal.h"

#define BLOCK_PASSES 6
#define MAX_REFINEMENTS 3
/* How far a rigid row may give way before the solve is refined, in m/s or rad/s. */
#define RIGID_TOLERANCE 1e-7

#define EACH_BUNDLE(b, system)                                                              \
    for (dg_bundle **each = (system)->work->active, **end = (system)->work->active_end, *b; \
         each < end && (b = *each, true); each++)

/* A lane of a bundle, which is NULL for no row. */
typedef struct row {
    dg_bundle *bundle;
    int lane;
} row;

static bool factor(dg_system *system)
{
    system->factorizations++;
    dg_assemble_matrix(system);
    return dg_factor(&system->layout->pattern, system->work->factors);
}

DG_INLINE dg_quad within_bounds(const dg_bundle *b, dg_quad force)
{
    return dg_held_or_bound(b, dg_min4(dg_max4(force, b->law.min), b->law.max));
}

DG_INLINE void measure_gang(const dg_system *system, const dg_gang_shape *shape, dg_gang *gang,
                            int size)
{
    dg_quad change[DG_GANG_SIZE];
    dg_gang_gather(shape, size, system->work->change, change);
    DG_EACH_BIT (number, gang->described) {
        dg_quad speed = {0}, terms = {0};
        DG_UNROLL
        for (int i = 0; i < size; i++) {
            const dg_quad term = gang->rows[number].jacobian[i] * change[i];
            speed += term;
            terms += dg_abs4(term);
        }
        gang->rows[number].bundle.speed = speed;
        gang->rows[number].bundle.size = terms;
    }
}

/* Gives every row J (v1 - v0). */
DG_INLINE void measure_rows(const dg_system *system)
{
    const dg_workspace *work = system->work;
    for (const dg_live *live = work->live; live < work->live_end; live++)
        for (int r = live->first; r < live->end; r++) {
            const dg_product change = dg_row_times(live->shape, work->jacobians[r], work->change);
            work->bundles[r / 4].speed[r % 4] = change.sum;
            work->bundles[r / 4].size[r % 4] = change.size;
        }
    dg_gang *gang = work->gangs;
    DG_EACH (dg_gang_shape, shape, system->layout->gangs) {
        if (gang->described)
            DG_BY_SIZE(measure_gang, system, shape, gang);
        gang++;
    }
}

/* Finds the states that the solution asks for, with a margin that keeps rounding from switching a
 * row. True if they are the present ones. */
static DG_WIDE bool judge_rows(const dg_system *system)
{
    dg_mask wrong = {0};
    measure_rows(system);
    EACH_BUNDLE (b, system) {
        const dg_quad force = b->holding_force = b->drive - b->weight * b->speed;
        const dg_quad margin = 1e-7 * dg_abs4(force) + 4e-15 * b->weight * (b->size + 0.1);
        const dg_mask holds = b->state == DG_HOLDING;
        const dg_mask low = (holds & (force < b->law.min - margin)) |
                            ((b->state == DG_AT_MIN) & ~(force > b->law.min + margin));
        const dg_mask high = (holds & (force > b->law.max + margin)) |
                             ((b->state == DG_AT_MAX) & ~(force < b->law.max - margin));
        b->wanted = (b->state != DG_OFF) & dg_states(low, high);
        wrong |= b->wanted ^ b->state;
    }
    return !dg_any(wrong);
}

/* Solves with the present states. True if they prove right. */
static bool substitute(const dg_system *system)
{
    const dg_layout *layout = system->layout;
    const dg_workspace *work = system->work;
    dg_assemble_impulses(system);
    dg_substitute(&layout->pattern, work->factors, work->unknowns);
    for (size_t i = 0; i < layout->unknowns.count; i++)
        work->change[layout->unknowns.items[i]] = work->unknowns[i];
    dg_meshes_follow(system, work->change);
    return judge_rows(system);
}

/* The holding row that meets its bound first, going from the forces within bounds to those of the
 * solution. */
static row find_blocking_row(const dg_system *system, double *share)
{
    row blocking = {0};
    *share = 1;
    EACH_BUNDLE (b, system)
        for (int i = 0; i < 4; i++) {
            if (b->state[i] != DG_HOLDING || b->wanted[i] == DG_HOLDING)
                continue;
            const double bound = dg_clamp(b->holding_force[i], b->law.min[i], b->law.max[i]);
            const double reach = (bound - b->force[i]) / (b->holding_force[i] - b->force[i]);
            if (!blocking.bundle || reach < *share) {
                blocking = (row){b, i};
                *share = reach;
            }
        }
    return blocking;
}

/* Of the rows at a bound, the one that slips fastest the wrong way. */
static row find_row_to_release(const dg_system *system)
{
    row worst = {0};
    double fastest = -1;
    EACH_BUNDLE (b, system)
        for (int i = 0; i < 4; i++) {
            if (b->state[i] == DG_HOLDING || b->wanted[i] != DG_HOLDING)
                continue;
            const double slip = fabs(b->holding_force[i] - b->force[i]) / b->weight[i];
            if (slip > fastest) {
                worst = (row){b, i};
                fastest = slip;
            }
        }
    return worst;
}

/* The classical active-set step. The rows' forces are the point that stays within bounds. */
static DG_WIDE void switch_one(const dg_system *system)
{
    double share;
    row changed = find_blocking_row(system, &share);
    EACH_BUNDLE (b, system)
        b->force = within_bounds(b, b->force + (b->holding_force - b->force) * share);
    if (!changed.bundle)
        changed = find_row_to_release(system);
    if (changed.bundle)
        changed.bundle->state[changed.lane] = changed.bundle->wanted[changed.lane];
}

static void switch_all(const dg_system *system)
{
    EACH_BUNDLE (b, system)
        b->state = b->wanted;
}

/* Starts from the factors for the present states. */
static bool find_states(dg_system *system)
{
    const ptrdiff_t limit = BLOCK_PASSES + 32 * (system->work->active_end - system->work->active);
    for (int pass = 0; !substitute(system); pass++) {
        if (pass == limit) {
            system->unconverged++;
            break;
        }
        if (pass < BLOCK_PASSES)
            switch_all(system);
        else
            switch_one(system);
        if (!factor(system))
            return false;
    }
    return true;
}

/* Takes the forces, and moves each rigid row's anchor to its own. True if none of those gave way by
 * more than the tolerance. */
static DG_WIDE bool reanchor(const dg_system *system)
{
    dg_mask soft = {0};
    EACH_BUNDLE (b, system) {
        b->force = within_bounds(b, b->holding_force);
        const dg_quad shift = b->anchor * (b->force - b->anchored_force);
        b->anchored_force = b->force;
        b->drive += shift;
        soft |= (b->state == DG_HOLDING) & (dg_abs4(shift) > RIGID_TOLERANCE * b->weight);
    }
    return !dg_any(soft);
}

/* Backwards, so that a spare lane is overwritten by the one that it repeats. */
static DG_WIDE void remember(const dg_system *system)
{
    dg_forget_rows(system);
    double *forces = system->row_forces, *slips = system->work->slips;
    uint16_t *states = system->row_states;
    EACH_BUNDLE (b, system) {
        b->slip = dg_keep(b->state >= DG_AT_MIN, (b->force - b->holding_force) / b->weight);
        DG_UNROLL
        for (int i = 3; i >= 0; i--) {
            const int index = b->rows[i];
            forces[index] = b->force[i];
            states[index] = (uint16_t)b->state[i];
            slips[index] = b->slip[i];
        }
    }
}

bool dg_solve_rows(dg_system *system)
{
    if (!factor(system))
        return false;
    for (int refinements = 0;; refinements++) {
        if (!find_states(system))
            return false;
        if (reanchor(system) || refinements == MAX_REFINEMENTS)
            break;
    }
    remember(system);
    return true;
}
