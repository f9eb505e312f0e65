/* Finds which rows hold and which are at a bound: a linear complementarity problem.
 *
 * For a given guess the problem is linear: holding rows add their weights to the matrix, and the
 * others add their bounds to the forces. The last step's answer is the first guess, and is usually
 * right. If not, all wrong rows are switched at once, which is quick but can cycle; after a few
 * such passes a slower method takes over, which changes one row at a time and always descends. */
#include "solver/internal.h"

#define BLOCK_PASSES 6
#define MAX_REFINEMENTS 3
/* How far a rigid row may give way before the solve is refined, in m/s or rad/s. */
#define RIGID_TOLERANCE 1e-7

#define EACH_ROW(row, system) \
    for (dg_row *row = (system)->work->rows; row < (system)->work->rows_end; row++)

static bool is_holding(const dg_row *row)
{
    return row->state == DG_HOLDING;
}

static double bound_of(const dg_row *row)
{
    return row->state == DG_AT_MIN ? row->min : row->max;
}

static double force_of(const dg_row *row)
{
    return is_holding(row) ? dg_clamp(row->holding_force, row->min, row->max) : bound_of(row);
}

static bool factor(dg_system *system)
{
    system->factorizations++;
    dg_assemble_matrix(system);
    return dg_factor(&system->layout->pattern, system->work->factors);
}

static dg_row_state state_within(const dg_row *row, double margin)
{
    const double force = row->holding_force;
    if (is_holding(row))
        return force < row->min - margin   ? DG_AT_MIN
               : force > row->max + margin ? DG_AT_MAX
                                           : DG_HOLDING;
    const bool frees =
        row->state == DG_AT_MIN ? force > row->min + margin : force < row->max - margin;
    return frees ? DG_HOLDING : row->state;
}

/* The state that the solution asks of a row. A margin keeps rounding from switching it. */
static dg_row_state wanted_state(const dg_system *system, const dg_row *row)
{
    if (state_within(row, 0) == row->state)
        return row->state;
    double size = 0.1;
    for (int i = 0; i < row->shape->count; i++)
        size += fabs(row->jacobian[i] * system->work->change[row->shape->coordinates[i]]);
    return state_within(row, 1e-7 * fabs(row->holding_force) + 4e-15 * row->weight * size);
}

/* True if all the rows are in the states that those forces ask for. */
static DG_WIDE bool find_holding_forces(const dg_system *system)
{
    const dg_workspace *work = system->work;
    bool right = true;
    for (const dg_live *live = work->live; live < work->live_end; live++) {
        const dg_shape *shape = live->shape;
        const dg_eight own = shape->carried ? dg_gather(shape, work->change) : (dg_eight){{0}, {0}};
        for (dg_row *row = live->rows; row < live->end; row++) {
            double gain = shape->carried ? dg_dot_eight(row->jacobian, own) : 0;
            for (int i = 0; !shape->carried && i < shape->count; i++)
                gain += row->jacobian[i] * work->change[shape->coordinates[i]];
            row->holding_force = row->drive - row->weight * gain;
            right &= wanted_state(system, row) == row->state;
        }
    }
    return right;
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
    return find_holding_forces(system);
}

static void switch_all(const dg_system *system)
{
    EACH_ROW (row, system)
        row->state = wanted_state(system, row);
}

/* The holding row that meets its bound first, going from the forces within bounds to those of the
 * solution. NULL if none does. */
static dg_row *find_blocking_row(const dg_system *system, double *share)
{
    dg_row *blocking = NULL;
    *share = 1;
    EACH_ROW (row, system) {
        if (!is_holding(row) || wanted_state(system, row) == DG_HOLDING)
            continue;
        const double reach = (force_of(row) - row->force) / (row->holding_force - row->force);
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
    EACH_ROW (row, system) {
        if (is_holding(row) || wanted_state(system, row) != DG_HOLDING)
            continue;
        const double slip = fabs(row->holding_force - bound_of(row)) / row->weight;
        if (slip > fastest) {
            worst = row;
            fastest = slip;
        }
    }
    return worst;
}

/* The classical active-set step. The rows' forces are the point that stays within bounds. */
static void switch_one(const dg_system *system)
{
    double share;
    dg_row *changed = find_blocking_row(system, &share);
    EACH_ROW (row, system) {
        const double moved = dg_lerp(row->force, row->holding_force, share);
        row->force = is_holding(row) ? dg_clamp(moved, row->min, row->max) : bound_of(row);
    }
    if (!changed)
        changed = find_row_to_release(system);
    if (changed)
        changed->state = wanted_state(system, changed);
}

/* Starts from the factors for the present states. */
static bool find_states(dg_system *system)
{
    const ptrdiff_t limit = BLOCK_PASSES + 8 * (system->work->rows_end - system->work->rows);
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
static bool reanchor(const dg_system *system)
{
    bool rigid = true;
    EACH_ROW (row, system) {
        row->force = force_of(row);
        if (row->anchor == 0)
            continue;
        const double shift = row->anchor * (row->force - row->anchored_force);
        row->anchored_force = row->force;
        row->drive += shift;
        rigid &= !is_holding(row) || fabs(shift) <= RIGID_TOLERANCE * row->weight;
    }
    return rigid;
}

bool dg_solve_rows(dg_system *system)
{
    if (!factor(system))
        return false;
    for (int refinements = 0;; refinements++) {
        if (!find_states(system))
            return false;
        if (reanchor(system) || refinements == MAX_REFINEMENTS)
            return true;
    }
}
