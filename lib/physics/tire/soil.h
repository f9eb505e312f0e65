#ifndef DG_PHYSICS_TIRE_SOIL_H
#define DG_PHYSICS_TIRE_SOIL_H

#include "drivegraph.h"
#include "physics/tire/model.h"

/* How a tyre and soft ground share the depth of a contact. All zero on rigid ground. */
typedef struct dg_footing {
    double modulus; /* tells one soil from another */
    double sinkage;
    double load, stiffness; /* at that depth, and its slope */
    double resistance;      /* to rolling on, N */
    double cohesion;        /* over the whole patch, N */
    double friction;        /* internal */
    double shear_length;    /* of the patch, over the soil's shear modulus */
} dg_footing;

/* For a tyre of that size and vertical stiffness. */
dg_footing dg_footing_of(const dg_soil *soil, double radius, double width, double stiffness,
                         double depth);
/* Takes the place of the tyre's own model, in one lane. */
void dg_read_soil(const dg_footing *rut, const dg_rollings *at, int lane, dg_slip_curves *curves);

#endif
