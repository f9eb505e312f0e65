/* A torque that is a function of one shaft's speed, taken implicitly along its tangent. */
#ifndef DG_COMPONENTS_SDK_TANGENT_H
#define DG_COMPONENTS_SDK_TANGENT_H

#include "sdk/component.h"

/* Stands for torque + slope (w - speed). After a review, `torque` is what acted. */
typedef struct dg_tangent {
    double speed, torque, slope;
    double chord; /* the slope between the last two estimates, in a repeated solve */
} dg_tangent;

extern const dg_saved dg_tangent_saved[];

static inline void dg_tangent_begin(dg_tangent *tangent, double speed)
{
    *tangent = (dg_tangent){.speed = speed};
}

/* Takes the curve's torque and slope at the tangent's speed, and returns the line's torque at
 * `start_speed`. */
double dg_tangent_fit(dg_tangent *tangent, double torque, double slope, double start_speed);
/* The same, as the force of an element on one shaft. */
void dg_tangent_describe(dg_tangent *tangent, double torque, double slope, const dg_step *step,
                         const dg_element *element);
/* Moves to the solved speed, where the curve has `torque`. True if the line missed that by much. */
bool dg_tangent_review(dg_tangent *tangent, double speed, double torque);

#endif
