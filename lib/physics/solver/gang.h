/* A gang is up to four elements on one body, described and solved side by side: the wheels. Each
 * has the body's six coordinates, and two or three of its own. Spare lanes repeat the last element,
 * and do not count. */
#ifndef DG_PHYSICS_SOLVER_GANG_H
#define DG_PHYSICS_SOLVER_GANG_H

#include "physics/solver/system.h"

/* Its matrix is symmetric, and has only the entries with row <= column. */
#define DG_UPPER(row, column) ((column) * ((column) + 1) / 2 + (row))

/* Four of dg_row_law. A lane that is off may hold anything but bounds that are apart. */
typedef struct dg_laws {
    dg_quad min, max, target, compliance;
} dg_laws;

/* Four rows in a solve. */
typedef struct dg_bundle {
    _Alignas(32) dg_laws law;
    dg_quad force; /* the best so far that is within the bounds, and in the end the result */
    dg_quad slip;  /* as dg_row_slip */

    /* The force that would hold is drive - weight J (v1 - v0). */
    dg_quad drive, weight;
    dg_quad anchor, anchored_force; /* their product is part of `drive`; see activate.c */
    dg_quad holding_force;
    dg_quad speed, size;   /* J v for some v, and a measure of its terms */
    dg_mask state, wanted; /* each a dg_row_state */
    int rows[4];           /* among all the layout's */
} dg_bundle;

typedef struct dg_gang {
    unsigned described, guessed; /* a bit for each row; the second, if `force` is a first guess */
    bool forceful;               /* all of `force` and `matrix` have been written */
    _Alignas(32) dg_quad force[DG_GANG_SIZE];
    dg_quad matrix[DG_UPPER(0, DG_GANG_SIZE)];
    struct dg_gang_row {
        _Alignas(32) dg_quad jacobian[DG_GANG_SIZE];
        dg_bundle bundle;
    } rows[DG_GANG_ROWS];
} dg_gang;

DG_INLINE dg_gang *dg_gang_at(const dg_system *system, int gang)
{
    return &system->work->gangs[gang];
}

DG_INLINE dg_mask dg_first_lanes(int count)
{
    return (dg_mask){0, 1, 2, 3} < count;
}

/* For a row whose Jacobian is written in place. It is off outside the lanes `on`. */
DG_INLINE void dg_set_laws(dg_gang *gang, int row, dg_mask on, dg_laws law)
{
    gang->described |= 1U << row;
    gang->rows[row].bundle.law =
        (dg_laws){dg_keep(on, law.min), dg_keep(on, law.max), law.target, law.compliance};
}

DG_INLINE void dg_guess_forces(dg_gang *gang, int row, dg_quad force)
{
    gang->guessed |= 1U << row;
    gang->rows[row].bundle.force = force;
}

DG_INLINE dg_quad dg_row_forces(const dg_gang *gang, int row)
{
    if (gang->described >> row & 1)
        return gang->rows[row].bundle.force;
    return dg_splat(0);
}

DG_INLINE dg_laws dg_frictions(dg_quad limit)
{
    return (dg_laws){.min = -limit, .max = limit};
}

#endif
