/* Rigid bodies. Each step is solved in the body's axes as they are at its start, where the body's
 * inertia is constant. */
#ifndef DG_PHYSICS_SOLVER_BODY_H
#define DG_PHYSICS_SOLVER_BODY_H

#include "physics/solver/system.h"

/* 1 / (1 + x^4): flat at 1 well below x = 1, and 0 well above. */
static inline double dg_fade(double x)
{
    return 1 / (1 + x * x * x * x);
}

/* Where a point of the body's frame is in the world. */
static inline dg_vec dg_body_point(const dg_body *body, dg_vec point)
{
    return dg_add(body->position, dg_from_axes(&body->axes, dg_sub(point, body->center)));
}

/* Its frame, measured from `origin`: one nearby keeps the digits that map coordinates would lose.
 */
dg_pose dg_body_pose(const dg_body *body, dg_vec origin);
/* The same after a step of length h, for the system's `speeds` or its `solved`. */
dg_pose dg_body_ahead(const dg_system *system, int index, const double *speeds, double h,
                      dg_vec origin);
/* By how much the mean velocity of its centre over a step exceeds the present one, if it is carried
 * round `center` at `spin`. The slower of that and its own spin counts, as one may roll on the
 * other. */
dg_vec dg_swerve(const dg_system *system, int index, dg_vec center, dg_vec spin, double h);
/* Sets all bodies moving as one, with `velocity` at `point`. All is in the world's frame. */
void dg_bodies_carry(dg_system *system, dg_vec point, dg_vec velocity, dg_vec spin);
/* Puts its frame at `pose`, with the yaw that is nearest to `near`. */
void dg_body_put(dg_body *body, dg_pose pose, double near);
/* Turns the body to `rotation`, with `point` of its frame at `position`. */
void dg_body_move(dg_body *body, dg_quat rotation, dg_vec point, dg_vec position);

/* For the solver: adds the bodies' and the rotors' inertia, weight and gyroscopic torques. */
void dg_bodies_describe(dg_system *system);
void dg_bodies_move(dg_system *system);

#endif
