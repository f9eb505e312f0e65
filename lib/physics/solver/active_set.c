/* For a given guess the problem is linear: holding rows add their weights to the matrix, and the
 * others add their bounds to the forces. The last step's answer is the first guess, and is usually
 * right. If not, all wrong rows are switched at once, which is quick but can cycle; after a few
 * such passes a slower method takes over, which changes one row at a time and always descends. */
#include "physics/solver/active_set.h"

#define BLOCK_PASSES 6
#define MAX_REFINEMENTS 3
/* How far a rigid row may give way before the solve is refined, in m/s or rad/s. */
#define RIGID_TOLERANCE 1e-7

#define EACH_BUNDLE(b, problem)                                             \
    for (dg_bundle **each = (problem)->bundles, **end = (problem)->end, *b; \
         each < end && (b = *each, true); each++)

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
static DG_WIDE bool switch_all(const dg_row_problem *problem)
{
    bool switched = false;
    EACH_BUNDLE (b, problem) {
        const dg_mask wanted = wanted_states(b, problem->h);
        if (dg_any(wanted ^ b->state)) {
            set_states(b, wanted, problem->h);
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
static bool switch_one(const dg_row_problem *problem)
{
    candidate blocking = {.rank = 1}, releasing = {0};
    EACH_BUNDLE (b, problem)
        consider(b, problem->h, &blocking, &releasing);
    const candidate *chosen = blocking.bundle ? &blocking : &releasing;
    if (!chosen->bundle)
        return false;
    EACH_BUNDLE (b, problem)
        b->force = held_or_bound(
            b, dg_within_bounds(b, b->force + (b->holding_force - b->force) * blocking.rank));
    set_states(chosen->bundle, chosen->states, problem->h);
    return true;
}

/* Rows that have passed a bound go to it, all at once. Only when there are none do others leave
 * theirs. */
static DG_WIDE bool switch_many(const dg_row_problem *problem)
{
    bool bounded = false;
    EACH_BUNDLE (b, problem) {
        const dg_mask passed = (wanted_states(b, problem->h) ^ b->state) & (b->state == DG_HOLDING);
        if (dg_any(passed)) {
            set_states(b, b->state ^ passed, problem->h);
            bounded = true;
        }
    }
    return bounded || switch_all(problem);
}

static bool find_states(dg_row_problem *problem)
{
    const int quick = BLOCK_PASSES + problem->bulk_passes;
    const ptrdiff_t limit = quick + 32 * (problem->end - problem->bundles);
    for (int pass = 0; problem->solve(problem->owner); pass++) {
        problem->unconverged += pass == limit;
        if (pass == limit || !(pass < BLOCK_PASSES ? switch_all(problem)
                               : pass < quick      ? switch_many(problem)
                                                   : switch_one(problem)))
            return true;
        problem->factorizations++;
    }
    return false;
}

/* True if no rigid row gave way by more than the tolerance. */
static DG_WIDE bool take_forces(const dg_row_problem *problem)
{
    dg_mask soft = {0};
    EACH_BUNDLE (b, problem) {
        b->force = held_or_bound(b, dg_within_bounds(b, b->holding_force));
        const dg_quad shift = b->anchor * (b->force - b->anchored_force);
        soft |= (b->state == DG_HOLDING) & (dg_abs4(shift) > RIGID_TOLERANCE * b->weight);
    }
    return !dg_any(soft);
}

/* Moves each rigid row's anchor to its force. */
static void reanchor(const dg_row_problem *problem)
{
    EACH_BUNDLE (b, problem) {
        b->drive += b->anchor * (b->force - b->anchored_force);
        b->anchored_force = b->force;
        set_states(b, b->state, problem->h);
    }
}

bool dg_find_forces(dg_row_problem *problem)
{
    problem->factorizations++;
    for (int refinements = 0;; refinements++) {
        if (!find_states(problem))
            return false;
        if (take_forces(problem) || refinements == MAX_REFINEMENTS)
            return true;
        reanchor(problem);
    }
}
