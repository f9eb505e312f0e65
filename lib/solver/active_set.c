/* Finds which rows hold and which are at a bound: a linear complementarity problem.
 *
 * For a given guess the problem is linear: holding rows add their weights to the matrix, and the
 * others add their bounds to the forces. The last step's answer is the first guess, and is usually
 * right. If not, all wrong rows are switched at once, which is quick but can cycle; after a few
 * such passes a slower method takes over, which changes one row at a time and always descends. */
#include <string.h>

#include "solver/internal.h"

#define BLOCK_PASSES 6
#define MAX_REFINEMENTS 3
#define MAX_BATCH 4
/* How far a rigid row may give way before the solve is refined, in m/s or rad/s. */
#define RIGID_TOLERANCE 1e-9

static bool is_holding(const dg_row *row)
{
    return row->memory->state == DG_HOLDING;
}

static double bound_of(const dg_row *row)
{
    return row->memory->state == DG_AT_MIN ? row->law.min : row->law.max;
}

static double force_of(const dg_row *row)
{
    return is_holding(row) ? dg_clamp(row->holding_force, row->law.min, row->law.max)
                           : bound_of(row);
}

static bool factor(dg_system *system)
{
    dg_row *batch[MAX_BATCH]; /* holding rows of one element */
    int count = 0;
    memcpy(system->factors, system->smooth_matrix, dg_matrix_size(system));
    for (int i = 0; i < system->active_count; i++) {
        dg_row *row = system->active[i];
        if (!is_holding(row))
            continue;
        if (count == MAX_BATCH || (count && row->shape != batch[0]->shape)) {
            dg_add_rows(batch, count, system->h, system->factors);
            count = 0;
        }
        batch[count++] = row;
    }
    if (count)
        dg_add_rows(batch, count, system->h, system->factors);
    system->factorizations++;
    return dg_factor(&system->layout->pattern, system->factors, system->work, 0) < 0;
}

static inline void apply_force(const dg_row *row, int width, double *restrict forces)
{
    const double force = is_holding(row) ? row->drive : bound_of(row);
    if (force == 0)
        return;
#pragma GCC unroll 8
    for (int k = 0; k < width; k++)
        forces[row->shape->support[k]] += row->jacobian[k] * force;
}

static inline void find_holding_force(dg_row *row, int width, const double *change)
{
    double speed = 0, size = 0;
#pragma GCC unroll 8
    for (int k = 0; k < width; k++) {
        const double term = row->jacobian[k] * change[row->shape->support[k]];
        speed += term;
        size += fabs(term);
    }
    row->holding_force = row->drive - row->weight * speed;
    row->margin = 1e-7 * fabs(row->holding_force) + 4e-15 * row->weight * (size + 0.1);
}

static void substitute(dg_system *system)
{
    double *change = memcpy(system->change, system->smooth_force, dg_vector_size(system));
    for (int i = 0; i < system->active_count; i++)
        DG_BY_WIDTH(apply_force, system->active[i], change);
    for (int i = 0; i < system->layout->pattern.size; i++)
        change[i] *= system->h;
    dg_substitute(&system->layout->pattern, system->factors, change);
    for (int i = 0; i < system->active_count; i++)
        DG_BY_WIDTH(find_holding_force, system->active[i], change);
}

/* The state that the solution asks of a row. The margin keeps rounding from switching it. */
static dg_row_state wanted_state(const dg_row *row)
{
    const double force = row->holding_force, margin = row->margin;
    switch (row->memory->state) {
    case DG_AT_MIN:
        return force > row->law.min + margin ? DG_HOLDING : DG_AT_MIN;
    case DG_AT_MAX:
        return force < row->law.max - margin ? DG_HOLDING : DG_AT_MAX;
    default:
        return force < row->law.min - margin   ? DG_AT_MIN
               : force > row->law.max + margin ? DG_AT_MAX
                                               : DG_HOLDING;
    }
}

static bool is_solved(const dg_system *system)
{
    for (int i = 0; i < system->active_count; i++)
        if (wanted_state(system->active[i]) != system->active[i]->memory->state)
            return false;
    return true;
}

static void switch_all(dg_system *system)
{
    for (int i = 0; i < system->active_count; i++)
        system->active[i]->memory->state = wanted_state(system->active[i]);
}

/* The holding row that meets its bound first, going from the forces within bounds to those of the
 * solution. NULL if none does. */
static dg_row *find_blocking_row(const dg_system *system, double *share)
{
    dg_row *blocking = NULL;
    *share = 1;
    for (int i = 0; i < system->active_count; i++) {
        dg_row *row = system->active[i];
        if (!is_holding(row) || wanted_state(row) == DG_HOLDING)
            continue;
        const double reach =
            (force_of(row) - row->memory->force) / (row->holding_force - row->memory->force);
        if (!blocking || reach < *share) {
            blocking = row;
            *share = reach;
        }
    }
    return blocking;
}

/* Of the rows at a bound, the one that slips fastest the wrong way. */
static dg_row *find_row_to_release(const dg_system *system)
{
    dg_row *worst = NULL;
    double fastest = -1;
    for (int i = 0; i < system->active_count; i++) {
        dg_row *row = system->active[i];
        if (is_holding(row) || wanted_state(row) != DG_HOLDING)
            continue;
        const double slip = fabs(row->holding_force - bound_of(row)) / row->weight;
        if (slip > fastest) {
            worst = row;
            fastest = slip;
        }
    }
    return worst;
}

/* The classical active-set step. The remembered forces are the point that stays within bounds. */
static void switch_one(dg_system *system)
{
    double share;
    dg_row *changed = find_blocking_row(system, &share);
    for (int i = 0; i < system->active_count; i++) {
        dg_row *row = system->active[i];
        const double moved = dg_lerp(row->memory->force, row->holding_force, share);
        row->memory->force =
            is_holding(row) ? dg_clamp(moved, row->law.min, row->law.max) : bound_of(row);
    }
    if (!changed)
        changed = find_row_to_release(system);
    if (changed)
        changed->memory->state = wanted_state(changed);
}

/* Starts from a solution for the present states. */
static bool find_states(dg_system *system)
{
    const int limit = BLOCK_PASSES + 8 * system->active_count;
    for (int pass = 0; !is_solved(system); pass++) {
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
        substitute(system);
    }
    return true;
}

/* Remembers the forces, and moves each rigid row's anchor to its own. Returns the fastest that any
 * of them gave way. */
static double reanchor(dg_system *system)
{
    double fastest = 0;
    for (int i = 0; i < system->active_count; i++) {
        dg_row *row = system->active[i];
        row->memory->force = force_of(row);
        if (row->anchor == 0)
            continue;
        const double shift = row->anchor * (row->memory->force - row->anchored_force);
        row->anchored_force = row->memory->force;
        row->drive += shift;
        if (is_holding(row))
            fastest = dg_max(fastest, fabs(shift) / row->weight);
    }
    return fastest;
}

bool dg_solve_rows(dg_system *system)
{
    if (!factor(system))
        return false;
    for (int refinements = 0;; refinements++) {
        substitute(system);
        if (!find_states(system))
            return false;
        if (reanchor(system) <= RIGID_TOLERANCE || refinements == MAX_REFINEMENTS)
            return true;
    }
}
