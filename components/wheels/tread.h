/* The forces of a tyre in the contact plane, at any speed down to standstill.
 *
 * The tread is a spring and damper (the carcass) in series with a slider. The slider yields at
 * |vx| s / F(s) for each newton, which reproduces the slip curve F(s) in steady state and is rigid
 * at rest; beyond the grip it yields freely. That makes two bounded rows, one along the force and
 * one across it. A tyre model supplies only F(s); `coulomb` is the rigid limit. */
#ifndef DG_COMPONENTS_TREAD_H
#define DG_COMPONENTS_TREAD_H

#include "component.h"

/* Slip is taken relative to at least this speed, in m/s. */
#define DG_CRAWL_SPEED 0.5

enum {
    DG_COULOMB,
    DG_MAGIC_FORMULA
};

/* A vector in the contact plane: along the wheel, and to its left. */
typedef struct dg_planar {
    double x, y;
} dg_planar;

typedef struct dg_tread {
    /* Set by the wheel for each step. */
    int model;
    double friction;          /* peak force over load */
    double slip_stiffness;    /* initial slope of force over load */
    double carcass_stiffness; /* N/m */
    double speed;             /* of the hub over the ground, along the wheel */

    /* The estimate of how the step ends, and after it the result. */
    double load;
    dg_planar force;
    dg_planar direction; /* unit: of the first row */
    double slip;         /* the slider's speed over the hub's */
    double sliding;      /* the part of the slider's speed that is beyond the grip, m/s */

    double grip;           /* the most force, over load */
    double slip_per_force; /* s / F(s), for unit load */
    dg_planar deflection;  /* of the carcass, m */
} dg_tread;

/* The laws of the rows along `direction` and to its left, for ground that is at rest. */
void dg_tread_describe(dg_tread *tire, const dg_step *step, dg_row_law laws[2]);
/* Takes each row's force and slip, and the new load. True if the solve should be repeated. */
bool dg_tread_review(dg_tread *tire, const double force[2], const double slip[2], double load,
                     double h);
void dg_tread_advance(dg_tread *tire, double h);

/* Makes it carry a force at rest, or as much of it as friction allows. */
void dg_tread_hold(dg_tread *tire, dg_planar force, double load);
/* The share of the contact patch that still adheres, from 1 at no slip to 0 at the peak. */
double dg_tread_adhesion(const dg_tread *tire);

#endif
