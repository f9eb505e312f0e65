/* A fit of the Magic Formula, with its conventions and the ranges in which it can be trusted. */
#ifndef DG_PHYSICS_TIRE_FIT_H
#define DG_PHYSICS_TIRE_FIT_H

#include <stdbool.h>

#include "physics/tire/formula.h"

/* All doubles, like the data. Signs are 1 or -1. */
typedef struct dg_tire_fit {
    dg_tir_data data;
    double peak_tangent[2]; /* tan(pi / 2C), or 0 for a curve that never peaks */
    /* From the data's convention to ISO's. */
    double force_sign[2], camber_sign, moment_sign;
    /* In the data's convention: kappa and tan(alpha); alpha and camber in rad; N. */
    dg_interval slips[2], angles, cambers, loads;
} dg_tire_fit;

/* For data whose curves, at the nominal load, have a shape, a peak and a stiffness. */
dg_tire_fit dg_tire_fit_of(const dg_tir_data *data);

/* A tyre on a vehicle. x is forward along the wheel, y is to its left, and z is up. */
typedef struct dg_rolling {
    double load;     /* above 0 */
    double slip_x;   /* the tread's speed over the ground, over |vx|: negative when it drives */
    double slip_y;   /* likewise: the tangent of the slip angle */
    double camber;   /* about x: positive when its top leans to the right */
    double friction; /* above 0; scales the peak forces, and not the slip stiffnesses */
    bool on_right;   /* of the vehicle; a tyre that was measured on the other side is mirrored */
    double sliding;  /* the tread's speed over the ground, m/s */
} dg_rolling;

/* The steady force, in a form that can be solved for implicitly. For i = x, y:
 *
 *     force[i] / load = -(slip[i] - free_slip[i]) / compliance[i] */
typedef struct dg_secant {
    double compliance[2]; /* finite and above 0 */
    double free_slip[2];  /* from conicity, ply steer and camber; small, but grows in a slide */
    double peak[2];       /* the most force over load, in pure slip */
    double saturation;    /* the slip over that at which the force peaks in its direction */
    double moment;        /* about z, over load, when it rolls forward; m */
} dg_secant;

/* Holds for any load and slip: outside the file's ranges, it goes on from their edge. */
dg_secant dg_magic_formula_secant(const dg_tire_fit *tire, const dg_rolling *rolling);

#endif
