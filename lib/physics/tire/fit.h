/* A fit of the Magic Formula, with its conventions and the ranges in which it can be trusted. */
#ifndef DG_PHYSICS_TIRE_FIT_H
#define DG_PHYSICS_TIRE_FIT_H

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

#endif
