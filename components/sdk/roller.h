/* What wheels and the wheels of a track share, four at a time: a mass that slides along a line of
 * its body and spins on it, and a rounded tread that presses on the ground.
 *
 * Vectors are in the body's axes, and points are measured from the body's centre. */
#ifndef DG_COMPONENTS_SDK_ROLLER_H
#define DG_COMPONENTS_SDK_ROLLER_H

#include "sdk/tread.h"

/* Its coordinates: the body's six, and its own two. */
enum {
    DG_TRAVEL = 6,
    DG_SPIN
};

/* A depth that grows by more than this beyond the hub's motion has come from nowhere, in radii. It
 * is taken up at this speed, in m/s. */
#define DG_SUDDEN 0.1
#define DG_UPTAKE_SPEED 0.25
/* The slope by which it leaves its rut for firmer ground. Slower than the speed, in m/s, that is
 * dry friction, so that it can stand there. */
#define DG_EXIT_SLOPE 0.4
#define DG_WALKING_SPEED 1.0
/* The stops are left out while they are this far beyond twice the step's motion, in metres. */
#define DG_STOP_MARGIN 0.02

/* ---- The suspension ---- */

/* In a step, a stiffness k and a damping c add k `spring` + c `damper` to the matrix. */
typedef struct dg_scheme {
    double h, spring, damper;
} dg_scheme;

/* A spring acts at x0 + h (v1 - v0) / 4, the mean of three successive positions: stable at any
 * stiffness, and with no damping of its own. A damper acts at v1. */
static inline dg_scheme dg_stepping_scheme(double h)
{
    return (dg_scheme){h, h * h / 4, h};
}

/* A spring acts at x1, and a damper not at all. */
static inline dg_scheme dg_settling_scheme(double h)
{
    return (dg_scheme){h, h * h, 0};
}

typedef struct dg_rollers {
    const dg_vec4 *hub, *axle;
    const dg_vec4 *line; /* the hub's velocity, for a unit rate of travel */
    const dg_quad *mass, *inertia;
} dg_rollers;

/* A hub moves at J v = velocity + w x r + rate e, and adds mass J' J. Its spin adds
 * inertia (spin + w . axle)^2 / 2 to the energy, of which a rotor has the first term. */
DG_INLINE void dg_describe_inertia(dg_rollers of, dg_quad *restrict matrix)
{
    const dg_quad zero = {0}, m = *of.mass;
    const dg_vec4 moment = dg_scale4(*of.hub, m), e = *of.line;
    const dg_quad cross[3][3] = {
        {zero, moment.z, -moment.y}, {-moment.z, zero, moment.x}, {moment.y, -moment.x, zero}};
    const dg_quad about_center = dg_dot4(moment, *of.hub);
    dg_quad r[3], mr[3], axle[3], turning[3];
    dg_store4(r, *of.hub);
    dg_store4(mr, moment);
    dg_store4(axle, *of.axle);
    dg_store4(turning, dg_scale4(*of.axle, *of.inertia));
    DG_UNROLL
    for (int j = 0; j < 3; j++) {
        DG_UNROLL
        for (int i = 0; i < 3; i++) {
            matrix[DG_UPPER(i, j + 3)] = cross[i][j];
            if (i > j)
                continue;
            matrix[DG_UPPER(i, j)] = zero;
            matrix[DG_UPPER(i + 3, j + 3)] = turning[j] * axle[i] - mr[j] * r[i];
        }
        matrix[DG_UPPER(j, j)] = m;
        matrix[DG_UPPER(j + 3, j + 3)] += about_center;
        matrix[DG_UPPER(j, DG_SPIN)] = zero;
        matrix[DG_UPPER(j + 3, DG_SPIN)] = turning[j];
    }
    dg_store4(&matrix[DG_UPPER(0, DG_TRAVEL)], dg_scale4(e, m));
    dg_store4(&matrix[DG_UPPER(3, DG_TRAVEL)], dg_cross4(moment, e));
    matrix[DG_UPPER(DG_TRAVEL, DG_TRAVEL)] = m * dg_dot4(e, e);
    matrix[DG_UPPER(DG_TRAVEL, DG_SPIN)] = zero;
}

/* Weight, Coriolis and centrifugal forces, where `turn` is the body's. The moment of the last, and
 * the gyroscopic torque, go through the body's angular momentum, where they cannot add energy. */
DG_INLINE void dg_describe_weight(dg_rollers of, dg_body *body, dg_vec gravity, dg_vec4 turn,
                                  dg_quad rate, dg_quad spin, dg_quad *restrict force)
{
    const dg_vec4 line = *of.line, swing = dg_scale4(dg_cross4(turn, *of.hub), *of.mass);
    const dg_vec4 down = dg_splat_vec(dg_into_axes(&body->axes, gravity));
    const dg_vec4 pull =
        dg_scale4(dg_add_scaled4(down, -2 * rate, dg_cross4(turn, line)), *of.mass);
    const dg_vec4 total = dg_sub4(pull, dg_cross4(turn, swing));
    dg_store4(force, total);
    dg_store4(force + 3, dg_cross4(*of.hub, pull));
    force[DG_TRAVEL] = dg_dot4(total, line);

    const dg_quad turning = *of.inertia * (spin + dg_dot4(turn, *of.axle));
    const dg_vec4 momentum = dg_add_scaled4(dg_cross4(*of.hub, swing), turning, *of.axle);
    body->momentum =
        dg_add(body->momentum,
               (dg_vec){dg_quad_sum(momentum.x), dg_quad_sum(momentum.y), dg_quad_sum(momentum.z)});
}

/* A row on their own coordinates. */
DG_INLINE void dg_add_own_rows(dg_batch *batch, int row, dg_mask on, dg_quad travel, dg_quad spin,
                               dg_laws law)
{
    const dg_quad z = {0};
    dg_add_rows(batch, row, on, (const dg_quad[]){z, z, z, z, z, z, travel, spin, z}, law);
}

/* ---- The tread ---- */

/* Along the ground. One that lies flat on it keeps its own heading. */
DG_INLINE dg_vec4 dg_forward_of(dg_vec4 axle, const dg_vec4 *up, dg_vec4 normal, dg_mask found)
{
    const dg_vec4 across = dg_cross4(axle, normal);
    const dg_quad upright = dg_sqrt4(dg_dot4(across, across));
    const dg_vec4 forward = dg_scale4(across, dg_keep(found, 1 / upright));
    const dg_mask flat = found & (upright <= 1e-6);
    return dg_any(flat) ? dg_pick4(flat, dg_cross4(axle, *up), forward) : forward;
}

/* dg_wheel_extreme, four at a time. Stores how far that is along the normal. */
DG_INLINE dg_vec4 dg_extremes_of(dg_vec4 axle, dg_quad radius, dg_quad half_width, dg_vec4 normal,
                                 dg_mask found, dg_quad *girth)
{
    const dg_quad lean = dg_dot4(axle, normal), squared = radius * radius;
    const dg_quad flattening = (squared - half_width * half_width) * lean;
    *girth = dg_sqrt4(squared - flattening * lean);
    return dg_scale4(dg_add_scaled4(dg_scale4(normal, -squared), flattening, axle),
                     dg_keep(found, 1 / *girth));
}

/* Two touches close together press on the same rubber. What has been flattened by one is not there
 * for the other, so that a shallow crease is no stiffer than a plane. `a` and `b` are their
 * flattenings, and it lessens their depths. */
DG_INLINE void dg_share_depth(dg_quad a, dg_quad b, dg_vec4 apart, dg_vec4 first_normal,
                              dg_vec4 second_normal, dg_quad *first, dg_quad *second)
{
    const dg_quad ledge = dg_min4(dg_dot4(apart, first_normal), -dg_dot4(apart, second_normal));
    const dg_quad overlap = dg_min4(a, b) - dg_at_least(ledge, 0);
    *first -= dg_keep(overlap > 0, overlap * b / (a + b));
    *second -= dg_keep(overlap > 0, overlap * a / (a + b));
}

/* Along the normal: of the rubber, or of rubber and soil in series. */
typedef struct dg_springs {
    dg_quad flattening; /* negative until it meets the ground, as that now is */
    dg_quad load, stiffness, damping;
    dg_mask soft;
} dg_springs;

/* N = force - damping r1, and never negative, where r is the speed away from the ground. From the
 * air, it acts only once the gap has closed. */
DG_INLINE dg_laws dg_pressing(dg_quad depth, dg_quad force, dg_quad damping, double h)
{
    const dg_quad compliance = 1 / damping;
    return (dg_laws){.max = dg_splat(INFINITY),
                     .target = dg_pick(depth > 0, force * compliance, depth * (1 / h)),
                     .compliance = compliance};
}

/* The spring acts at depth - h (r1 - r0) / 4, like the suspension's, which adds no damping. In the
 * step in which it lands it acts at depth - h r1, which cannot add energy. */
DG_INLINE dg_laws dg_spring_laws(dg_springs spring, dg_quad depth, dg_quad rate, double h)
{
    const dg_mask steady = ~spring.soft & (depth > 0) & (depth + h * rate > 0);
    const dg_quad slope = spring.stiffness * dg_pick(steady, dg_splat(h / 4), dg_splat(h));
    return dg_pressing(spring.flattening, spring.load + dg_keep(steady, slope * rate),
                       slope + spring.damping, h);
}

/* The velocity that a tread must match, forward and to the left. Positions lead velocities by half
 * a step, so the body's axes have turned by `turn` = h w / 2 less than its new velocity has.
 * Without allowing for that, cornering would cost energy. */
DG_INLINE dg_planar4 dg_matching_velocity(dg_vec4 ground, dg_vec4 body, dg_quad turn,
                                          dg_vec4 forward, dg_vec4 left)
{
    const dg_planar4 own = {dg_dot4(ground, forward), dg_dot4(ground, left)};
    return (dg_planar4){own.x - turn * (dg_dot4(body, left) - own.y),
                        own.y + turn * (dg_dot4(body, forward) - own.x)};
}

#endif
