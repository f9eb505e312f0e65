/* The rigid motion that best fits the velocities of some touches. */
#ifndef DG_PHYSICS_GROUND_TWIST_H
#define DG_PHYSICS_GROUND_TWIST_H

#include "physics/collision/probe.h"

/* Sums over touches that have the velocity u at r from `origin`. */
typedef struct dg_twist_fit {
    dg_vec origin;
    double count;
    dg_vec r, u, moment; /* r x u */
    dg_axes inertia;     /* r . r - r r' */
} dg_twist_fit;

typedef struct dg_twist {
    dg_vec velocity, spin; /* at the origin */
} dg_twist;

/* One that is at rest is left out, as other ground. */
void dg_fit_touch(dg_twist_fit *fit, const dg_touch *touch);
dg_twist dg_fitted_twist(dg_twist_fit fit);

#endif
