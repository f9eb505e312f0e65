/* For a given guess the problem is linear: holding rows add their weights to the matrix, and the
 * others add their bounds to the forces. The last step's answer is the first guess, and is usually
 * right. If not, all wrong rows are switched at once, which is quick but can cycle; after a few
 * such passes a slower method takes over, which changes one row at a time and always descends. */
#include "physics/solver/active_set.h"

#include <string.h>

#include "physics/solver/batch.h"
#include "physics/solver/blocks.h"
#include "physics/solver/element.h"
#include "physics/solver/scalars.h"

#define BLOCK_PASSES 6
#define MAX_REFINEMENTS 3
/* How far a rigid row may give way before the solve is refined, in m/s or rad/s. */
#define RIGID_TOLERANCE 1e-7

#define EACH_BUNDLE(b, system)                                                              \
    for (dg_bundle **each = (system)->work->active, **end = (system)->work->active_end, *b; \
         each < end && (b = *each, true); each++)

/* With the rows in their present states. */
static bool solve_linear(const dg_system *system)
{
    const dg_equations whole = system->work->whole;
    memcpy(whole.matrix, system->work->smooth.matrix, dg_equations_size(system->layout));
    dg_rows_assemble(system);
    if (!dg_batches_assemble(system))
        return false;
    dg_prefetch_lines(system->upcoming, DG_MANY_LINES);
    if (!dg_scalars_eliminate(system) || !dg_blocks_factor(system->layout, whole.matrix))
        return false;
    dg_prefetch_lines(system->upcoming, DG_MANY_LINES);
    dg_blocks_solve(system->layout, whole.matrix, whole.forces);
    dg_scalars_substitute(system);
    dg_batches_measure(system);
    dg_rows_measure(system);
    dg_prefetch_lines(system->upcoming, DG_MANY_LINES);
    return true;
}

/* `held` for the rows that hold, the bound for those at one, and zero for those that are off. */
DG_INLINE dg_quad held_or_bound(const dg_bundle *b, dg_quad held)
{
    return dg_pick(b->state == DG_HOLDING, held, b->applied);
}

DG_INLINE void set_states(dg_bundle *b, dg_mask states, double h)
{
    dg_set_states(b, states != DG_OFF, states == DG_AT_MIN, states == DG_AT_MAX, h);
}

/* The states that the solution asks for, with a margin that keeps rounding from switching a row. A
 * row goes from one bound to the other only by way of holding. */
DG_INLINE dg_mask wanted_states(const dg_bundle *b, double h)
{
    const dg_quad force = b->holding_force;
    if (!dg_any(dg_within_bounds(b, force) != held_or_bound(b, force)))
        return b->state;
    const dg_quad margin = 1e-7 * dg_abs4(force) + 4e-15 * b->weight * (h * b->size + 0.1);
    const dg_mask holds = b->state == DG_HOLDING;
    const dg_mask low = (holds & (force < b->law.min - margin)) |
                        ((b->state == DG_AT_MIN) & ~(force > b->law.min + margin));
    const dg_mask high = (holds & (force > b->law.max + margin)) |
                         ((b->state == DG_AT_MAX) & ~(force < b->law.max - margin));
    return (b->state != DG_OFF) & dg_states(low, high);
}

/* True if it switched any. */
static DG_WIDE bool switch_all(const dg_system *system)
{
    bool switched = false;
    EACH_BUNDLE (b, system) {
        const dg_mask wanted = wanted_states(b, system->h);
        if (dg_any(wanted ^ b->state)) {
            set_states(b, wanted, system->h);
            switched = true;
        }
    }
    return switched;
}

/* A row that is in the wrong state. */
typedef struct candidate {
    dg_bundle *bundle; /* NULL for none */
    dg_mask states;    /* with that one switched */
    double rank;       /* the lowest goes first */
} candidate;

/* First comes the holding row that meets its bound first, going from the forces within bounds to
 * those of the solution: its rank is that share of the way. Then comes the row at a bound that
 * slips fastest the wrong way. */
static void consider(dg_bundle *b, double h, candidate *blocking, candidate *releasing)
{
    const dg_mask wanted = wanted_states(b, h);
    for (int i = 0; i < 4; i++) {
        if (wanted[i] == b->state[i])
            continue;
        const bool holds = b->state[i] == DG_HOLDING;
        const double way = b->holding_force[i] - b->force[i];
        const double rank = holds ? (dg_within_bounds(b, b->holding_force)[i] - b->force[i]) / way
                                  : -fabs(way) / b->weight[i];
        candidate *best = holds ? blocking : releasing;
        if (!best->bundle || rank < best->rank) {
            *best = (candidate){b, b->state, rank};
            best->states[i] = wanted[i];
        }
    }
}

/* The classical active-set step. The rows' forces are the point that stays within bounds. */
static bool switch_one(const dg_system *system)
{
    candidate blocking = {.rank = 1}, releasing = {0};
    EACH_BUNDLE (b, system)
        consider(b, system->h, &blocking, &releasing);
    const candidate *chosen = blocking.bundle ? &blocking : &releasing;
    if (!chosen->bundle)
        return false;
    EACH_BUNDLE (b, system)
        b->force = held_or_bound(
            b, dg_within_bounds(b, b->force + (b->holding_force - b->force) * blocking.rank));
    set_states(chosen->bundle, chosen->states, system->h);
    return true;
}

static bool find_states(dg_system *system)
{
    const ptrdiff_t limit = BLOCK_PASSES + 32 * (system->work->active_end - system->work->active);
    for (int pass = 0; solve_linear(system); pass++) {
        system->unconverged += pass == limit;
        if (pass == limit || !(pass < BLOCK_PASSES ? switch_all(system) : switch_one(system)))
            return true;
        system->factorizations++;
    }
    return false;
}

/* True if no rigid row gave way by more than the tolerance. */
static DG_WIDE bool take_forces(const dg_system *system)
{
    dg_mask soft = {0};
    EACH_BUNDLE (b, system) {
        b->force = held_or_bound(b, dg_within_bounds(b, b->holding_force));
        const dg_quad shift = b->anchor * (b->force - b->anchored_force);
        soft |= (b->state == DG_HOLDING) & (dg_abs4(shift) > RIGID_TOLERANCE * b->weight);
    }
    return !dg_any(soft);
}

/* Moves each rigid row's anchor to its force. */
static void reanchor(const dg_system *system)
{
    EACH_BUNDLE (b, system) {
        b->drive += b->anchor * (b->force - b->anchored_force);
        b->anchored_force = b->force;
        set_states(b, b->state, system->h);
    }
}

void dg_forget_rows(const dg_system *system)
{
    memset(system->row_forces, 0, (size_t)system->layout->row_count * sizeof(double));
    memset(system->row_states, DG_OFF, (size_t)system->layout->row_count);
}

bool dg_solve_rows(dg_system *system)
{
    system->work->active_end = system->work->active;
    dg_batches_activate(system);
    dg_rows_activate(system);
    dg_prefetch_lines(system->upcoming, DG_MANY_LINES);
    system->factorizations++;
    for (int refinements = 0;; refinements++) {
        if (!find_states(system))
            return false;
        if (take_forces(system) || refinements == MAX_REFINEMENTS)
            break;
        reanchor(system);
    }
    dg_forget_rows(system);
    dg_batches_remember(system);
    dg_rows_remember(system);
    return true;
}
