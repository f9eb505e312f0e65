/* Wheels in soft ground, and on their way out of it. */
#ifndef DG_COMPONENTS_WHEELS_RUTS_H
#define DG_COMPONENTS_WHEELS_RUTS_H

#include "wheels/wheels.h"

/* Sets the ruts of contacts and their patches, from their depths. */
void dg_sink(const dg_wheels *w, dg_contacts *c, dg_patches *p);
/* The slope, along the wheel, that the normal row takes for the way out of a rut. */
double dg_ramp_of(const dg_contacts *c, const dg_patches *p, int lane, double h);
/* After a step on that way. */
void dg_climb(dg_contacts *c, dg_patches *p, double h);

/* One member of the patches' ruts. */
#define DG_OF_RUTS(p, member) \
    dg_quad_of((p)->ruts[0].member, (p)->ruts[1].member, (p)->ruts[2].member, (p)->ruts[3].member)

#endif
