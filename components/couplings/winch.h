/* A winch, as a world ties a rope to it. */
#ifndef DG_COMPONENTS_WINCH_H
#define DG_COMPONENTS_WINCH_H

#include "sdk/flow.h"
#include "sdk/housing.h"

/* In metres. A drum stalls when only this much is left to wind in. */
#define DG_SHORTEST_ROPE 0.1

typedef struct dg_winch {
    int shaft;
    const dg_element *element;
    dg_housing housing;
    double radius, inertia;
    dg_vec position;
    dg_vec fairlead; /* that, in the frame of its body */
    dg_flow out;
    double tension;

    double wound;
} dg_winch;

extern const dg_component_type dg_winch_type;

/* The row of its rope. */
dg_rows dg_winch_rope(const dg_winch *winch);
/* `way` is a unit vector along the rope, in the world. `law` is for the rate of the rope's slack,
 * as if its other end stood still, and `length` is what is off the drum. */
void dg_winch_describe_rope(const dg_winch *winch, const dg_system *system, dg_vec way,
                            dg_row_law law, double length);

#endif
