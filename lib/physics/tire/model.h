/* A tyre model is a steady slip curve, read for four tyres at a time; the tread does the rest. To
 * add one, write a file like lugre.c and name it in DG_TIRE_MODELS.
 *
 * x is along the wheel, and y to its left. Forces are over the load. */
#ifndef DG_PHYSICS_TIRE_MODEL_H
#define DG_PHYSICS_TIRE_MODEL_H

#include "base/array.h"
#include "base/quads.h"
#include "physics/tire/fit.h"

/* Snapshots hold a model's number, so a new one goes at the end. */
#define DG_TIRE_MODELS(X) \
    X(coulomb)            \
    X(magic_formula)      \
    X(lugre)              \
    X(tmeasy)

/* Slip is taken relative to at least this speed, in m/s. */
#define DG_CRAWL_SPEED 0.5

typedef struct dg_planar4 {
    dg_quad x, y;
} dg_planar4;

/* TMeasy's numbers for one direction. A list has them at the nominal load, and may then have them
 * at twice that. */
enum {
    DG_TM_SLOPE,
    DG_TM_PEAK,
    DG_TM_PEAK_SLIP,
    DG_TM_SLIDING,
    DG_TM_SLIDING_SLIP,
    DG_TM_NUMBERS
};

/* The parameters of four tyres that only one model reads. */
typedef struct dg_tire_details {
    size_t count;
    struct {
        dg_quad sliding_ratio, stribeck_speed, viscosity;
    } lugre;
    struct {
        dg_quad load, rest_friction; /* either may be NaN */
        dg_quad trail, trail_slip;
    } tmeasy;
} dg_tire_details;

typedef struct dg_tires {
    dg_quad radius, stiffness; /* unloaded, and vertical */
    dg_quad slip_stiffness, trail;
    dg_quad outward; /* 1 on a vehicle's left, and -1 on its right */
    const dg_array *tmeasy_x[4], *tmeasy_y[4];
    const dg_tire_details *details;
} dg_tires;

/* How they roll. */
typedef struct dg_rollings {
    dg_mask lanes;              /* that the model is to read */
    dg_quad load;               /* N */
    dg_quad friction;           /* above 0 */
    dg_quad speed, tread_speed; /* of the hub over the ground, and of the tread around the hub */
    dg_planar4 slip;            /* the tread's velocity over the ground, over dg_slip_reference */
    dg_planar4 direction;       /* unit: of the force, even where there is no slip */
    dg_quad lean;               /* the sine of the camber */
    const dg_tire_fit *fits[4]; /* of those that were measured; else NULL */
} dg_rollings;

/* A slip curve at one slip. On each axis, force = -(slip - free_slip) / compliance. */
typedef struct dg_slip_curves {
    dg_planar4 compliance, free_slip;
    dg_quad saturation; /* the slip over that at the peak */
    dg_quad grip;       /* the peak's force before the peak, and the curve's after it */
    /* When it rolls forward: how far behind the patch's middle the side force acts, and the moment
     * besides that, in N m. */
    dg_quad trail, moment;
} dg_slip_curves;

/* Writes the lanes that `at` names, which are zero until then, and leaves the others. */
typedef void dg_tire_model(const dg_tires *tires, const dg_rollings *at, dg_slip_curves *curves);

#define DG_DECLARE_TIRE_MODEL(name) dg_tire_model dg_##name##_tire;
DG_TIRE_MODELS(DG_DECLARE_TIRE_MODEL)

static inline double dg_slip_reference(const dg_rollings *at, int lane)
{
    return dg_max(fabs(at->speed[lane]), DG_CRAWL_SPEED);
}

static inline double dg_slip_size(const dg_rollings *at, int lane)
{
    return dg_hypot(at->slip.x[lane], at->slip.y[lane]);
}

/* For a tyre that is the same in every direction. */
static inline void dg_set_round_curve(dg_slip_curves *curves, int lane, double compliance,
                                      double saturation, double grip)
{
    curves->compliance.x[lane] = curves->compliance.y[lane] = compliance;
    curves->saturation[lane] = saturation;
    curves->grip[lane] = grip;
}

DG_INLINE dg_quad dg_planar_length4(dg_planar4 v)
{
    return dg_sqrt4(v.x * v.x + v.y * v.y);
}

#endif
