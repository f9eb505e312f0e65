/* A suspension's spring and damper, as the solve takes them. */
#ifndef DG_COMPONENTS_WHEELS_SPRINGS_H
#define DG_COMPONENTS_WHEELS_SPRINGS_H

#include "wheels/wheels.h"

/* A force that resists a motion, and what the way in which it is taken adds to the matrix. */
typedef struct dg_resistance {
    double force, inertia;
} dg_resistance;

/* Where a spring is; its move in a step at v0; and `settled_by`. */
typedef struct dg_stroke {
    double travel, move, surplus;
} dg_stroke;

dg_resistance dg_spring(const dg_wheels *w, int lane, const dg_scheme *scheme, dg_stroke stroke);
dg_resistance dg_damper(const dg_wheels *w, int lane, const dg_scheme *scheme, double rate);
/* Whether the solve has moved it so unlike its estimate that its force was wrong. */
bool dg_spring_was_off(const dg_wheels *w, int lane, dg_stroke estimate, double surplus);
bool dg_check_springs(const dg_wheels *w, int lane, dg_writer *fault);

static inline dg_stroke dg_stroke_of(const dg_wheels *w, int lane, const dg_step *step)
{
    return (dg_stroke){w->travel[lane], step->h * step->system->speeds[w->rate[lane]],
                       w->settled_by[lane]};
}

/* Takes the surplus of the latest solve as the next estimate, and returns it. */
static inline double dg_revise_stroke(dg_wheels *w, int lane, const dg_step *step)
{
    const int rate = w->rate[lane];
    return w->settled_by[lane] =
               step->h * (step->system->solved[rate] - step->system->speeds[rate]);
}

#endif
