/* An island's step: the stages of vehicle/step.c, which its vehicles take side by side. */
#ifndef DG_WORLD_STAGES_H
#define DG_WORLD_STAGES_H

#include "world/island.h"

/* Leaves the outcome in each of its residents' `status`, and any errors with its root. */
void dg_step_island(dg_world *world, dg_worker *worker, dg_vehicle_entry *root, double dt);

#endif
