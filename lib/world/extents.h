/* How far entities extend, and which of them may touch within a step. */
#ifndef DG_WORLD_EXTENTS_H
#define DG_WORLD_EXTENTS_H

#include "world/world.h"

/* Its extent follows from its vehicle's state alone. */
void dg_measure_extent(dg_vehicle_entry *entry);

/* A vehicle that is restored is tuned only in its next step, too late for its extent. So that both
 * runs go on alike, saving and restoring each tune at once what is due. False for lack of memory.
 */
bool dg_tune_vehicles(const dg_world *world);

/* False if anything but the world's own step has had the vehicle since it was measured. */
static inline bool dg_is_measured(const dg_vehicle_entry *entry)
{
    const dg_vehicle *vehicle = entry->vehicle;
    return vehicle->wires_are_current && vehicle->statistics.steps == entry->steps;
}

/* These two are within dg_pool_run of the world's pool. */

/* With boxes that cover a step of `dt`. */
void dg_build_grid(dg_world *world, double dt);
/* After that: sets the members that an entry has in a step. */
void dg_find_islands(dg_world *world, double dt);

#endif
