/* Friction in the plane of a contact, at any speed down to standstill.
 *
 * The tread is a spring and damper (the carcass) in series with a slider. The slider yields at
 * |vx| s / F(s) for each newton, which reproduces the slip curve F(s) in steady state and is rigid
 * at rest; beyond the grip it yields freely. That makes two bounded rows, one along the force and
 * one across it. A tyre model supplies only F(s); dry friction is the rigid limit. */
#ifndef DG_COMPONENTS_TREAD_H
#define DG_COMPONENTS_TREAD_H

#include "sdk/component.h"

/* Slip is taken relative to at least this speed, in m/s. */
#define DG_CRAWL_SPEED 0.5

/* A vector in the contact plane: along the wheel, and to its left. */
typedef struct dg_planar {
    double x, y;
} dg_planar;

/* A slip curve at one slip. On each axis, force / load = -(slip - free_slip) / compliance. */
typedef struct dg_slip_curve {
    dg_planar compliance, free_slip;
    double saturation; /* the slip over that at the peak */
    double grip;       /* force over load: the peak's before the peak, and the curve's after it */
} dg_slip_curve;

typedef struct dg_tread {
    /* Set by its owner for each solve. */
    double carcass_stiffness; /* N/m; 0 if it is rigid */
    double speed;             /* of the hub over the ground, along the wheel */
    dg_slip_curve curve;      /* at `slip` and `load` */

    /* The estimate of how the step ends, and after it the result. */
    double load;
    dg_planar force;
    dg_planar direction; /* unit: of the first row */
    dg_planar slip;      /* the slider's velocity over the hub's speed */
    double sliding;      /* the part of the slider's speed that is beyond the grip, m/s */

    dg_planar deflection; /* of the carcass, m */
} dg_tread;

extern const dg_saved dg_tread_saved[];

/* Four of dg_planar. */
typedef struct dg_planar4 {
    dg_quad x, y;
} dg_planar4;

#define DG_GATHER_PLANAR(four, member) \
    ((dg_planar4){DG_GATHER(four, member.x), DG_GATHER(four, member.y)})
#define DG_SCATTER_PLANAR(four, member, v) \
    (DG_SCATTER(four, member.x, (v).x), DG_SCATTER(four, member.y, (v).y))

#define DG_IDLE_TREAD ((dg_tread){.direction = {1, 0}})

static inline double dg_planar_length(dg_planar v)
{
    return dg_hypot(v.x, v.y);
}

DG_INLINE dg_quad dg_planar_length4(dg_planar4 v)
{
    return dg_sqrt4(v.x * v.x + v.y * v.y);
}

#endif
