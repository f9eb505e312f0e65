/* Pacejka's Magic Formula, versions 5.2 (PAC2002) and 6.1, in the signs of the fit that it is
 * given. Forces and moments are over the load. */
#ifndef DG_PHYSICS_TIRE_FORMULA_H
#define DG_PHYSICS_TIRE_FORMULA_H

#include "formats/tir/data.h"

typedef struct dg_tire_point {
    double load;    /* above 0 */
    double slip[2]; /* kappa and alpha */
    double camber;
    double friction; /* multiplies LMUX and LMUY */
} dg_tire_point;

/* In pure slip, force = D sin(C atan(Bx - E (Bx - atan Bx))) + Sv, where x = slip + Sh. */
typedef struct dg_tire_curve {
    double b, c, d, e;
    double stiffness; /* BCD */
    double sh, sv;
} dg_tire_curve;

/* force = slope * slip + offset, at one point. The offset is what the shifts add. */
typedef struct dg_tire_line {
    double slope, offset;
} dg_tire_line;

typedef struct dg_tire_response {
    dg_tire_curve curves[2];
    dg_tire_line forces[2];
    double moment; /* m */
} dg_tire_response;

dg_tire_curve dg_longitudinal_curve(const dg_tir_data *t, const dg_tire_point *at);
dg_tire_curve dg_lateral_curve(const dg_tir_data *t, const dg_tire_point *at);
dg_tire_response dg_tire_respond(const dg_tir_data *tire, const dg_tire_point *at);

/* 4.E7: the share of the friction that is left at a sliding speed, in m/s. */
static inline double dg_sliding_share(const dg_tir_data *tire, double speed)
{
    return 1 / (1 + tire->lmuv * speed / tire->longvl);
}

static inline double dg_line_at(dg_tire_line line, double slip)
{
    return line.slope * slip + line.offset;
}

#endif
