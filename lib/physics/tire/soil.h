#ifndef DG_PHYSICS_TIRE_SOIL_H
#define DG_PHYSICS_TIRE_SOIL_H

#include "physics/ground/ruts.h"
#include "physics/tire/model.h"

/* All that soil knows of a tyre. A softer one has a longer patch, and so floats better. */
typedef struct dg_tire_shape {
    double radius, width;
    double stiffness; /* vertical */
} dg_tire_shape;

/* The soil that a wheel stands on. Its surface is lower by the sum, as in a dg_rut_section. */
typedef struct dg_bed {
    double pressed, dug;
} dg_bed;

/* How a tyre and soft ground share the depth of a contact. All zero on rigid ground. */
typedef struct dg_soil_contact {
    double sinkage;            /* of the soil's surface; the tyre is flattened by the rest */
    double stiffness, damping; /* of the two in series */
    double pressed;            /* the bed's, after it has borne this load */
    double imprint;            /* how far this load would press fresh soil */
    double cohesion;           /* over the whole patch, N */
    double friction;           /* internal */
    double shear_length;       /* of the patch, over the soil's shear modulus */
} dg_soil_contact;

/* A wheel's step: its sinkage and load at the start, how far it goes, and how far its tread slides.
 */
typedef struct dg_stride {
    double sinkage, load, distance, slid;
} dg_stride;

dg_soil_contact dg_soil_contact_of(const dg_soil *soil, const dg_tire_shape *tire, dg_bed bed,
                                   double depth);
/* Of a tyre and soil that does not yield, in series. */
double dg_reloading_stiffness(const dg_tire_shape *tire);

/* That of a wheel that is set down there. */
dg_bed dg_bed_on(const dg_tire_shape *tire, const dg_rut_section *under);
/* Moves a wheel's bed towards the soil `ahead`. Returns the slope that it climbs, which is its
 * resistance over its load. */
double dg_roll_on(const dg_soil *soil, const dg_tire_shape *tire, dg_stride stride,
                  const dg_rut_section *ahead, dg_bed *bed);
/* The most that the soil beside a wheel resists it by, N. */
double dg_bulldozing(const dg_soil *soil, const dg_tire_shape *tire, double sinkage);

/* Takes the place of the tyre's own model, in one lane. */
void dg_read_soil(const dg_soil_contact *soil_contact, const dg_rollings *at, int lane,
                  dg_slip_curves *curves);

#endif
