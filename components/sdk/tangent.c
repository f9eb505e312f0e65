#include "sdk/tangent.h"

#define TOLERANCE 0.02

/* Only a falling torque is taken implicitly: a rising one would subtract from the inertia. After a
 * solve that leapt over a steep fall, such as a governor's, the chord leads back into it. */
double dg_tangent_fit(dg_tangent *tangent, double torque, double slope, double start_speed)
{
    tangent->torque = torque;
    tangent->slope = dg_min(slope, tangent->chord);
    return torque + tangent->slope * (start_speed - tangent->speed);
}

void dg_tangent_describe(dg_tangent *tangent, double torque, double slope, const dg_step *step,
                         const dg_element *element)
{
    const double start = step->system->speeds[*element->coordinates];
    dg_add_force(step->system, element, 0, dg_tangent_fit(tangent, torque, slope, start));
    dg_add_matrix(step->system, element, 0, 0, -step->h * tangent->slope);
}

bool dg_tangent_review(dg_tangent *tangent, double speed, double torque)
{
    const double leap = speed - tangent->speed;
    tangent->chord = leap != 0 ? dg_min((torque - tangent->torque) / leap, 0) : 0;
    tangent->torque += tangent->slope * leap;
    tangent->speed = speed;
    return fabs(tangent->torque - torque) > TOLERANCE * fabs(torque) + 0.1;
}

const dg_saved dg_tangent_saved[] = {
    DG_SAVED_OF(dg_tangent, speed),
    DG_SAVED_OF(dg_tangent, torque),
    DG_SAVED_OF(dg_tangent, slope),
    DG_SAVED_OF(dg_tangent, chord),
    {0},
};
