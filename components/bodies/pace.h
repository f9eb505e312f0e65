/* Where a body that tumbles on the ground calls for substeps. */
#ifndef DG_COMPONENTS_BODIES_PACE_H
#define DG_COMPONENTS_BODIES_PACE_H

#include "sdk/component.h"

/* The longest step for a shape of that radius on a body. `axis` is one that it is round about, in
 * the world; or zero. */
double dg_tumbling_pace(const dg_system *system, int body, const dg_ground_query *ground,
                        double radius, dg_vec axis);

#endif
