#include "bodies/pace.h"

/* Contacts are found for the way that a shape faces as a step begins, so it sinks in by other
 * points as it turns. Near the ground it turns no further than this in a substep, in radians. */
#define MAX_TURN 0.05

/* A blow may turn its closing speed into spin. */
double dg_tumbling_pace(const dg_system *system, int body, const dg_ground_query *ground,
                        double radius, dg_vec axis)
{
    const dg_body *own = &system->bodies[body];
    const double *speeds = dg_body_speeds(system, body);
    const dg_vec velocity = dg_from_axes(&own->axes, dg_load(speeds));
    const dg_vec spin = dg_from_axes(&own->axes, dg_load(speeds + 3));
    double closing = 0;
    for (const dg_touch *t = ground->touches; t < ground->touches + ground->count; t++) {
        const dg_vec swing = dg_cross(spin, dg_sub(dg_load(t->point), own->position));
        const dg_vec approach = dg_sub(dg_load(t->velocity), dg_add(velocity, swing));
        closing = dg_max(dg_dot(approach, dg_load(t->normal)), closing);
    }
    const double turning = dg_length(dg_add_scaled(spin, -dg_dot(spin, axis), axis));
    return MAX_TURN / dg_max(turning, closing / radius);
}
