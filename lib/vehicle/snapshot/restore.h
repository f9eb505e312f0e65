/* Restores a snapshot: from its images if they match the vehicles, and else by way of its file. */
#ifndef DG_VEHICLE_SNAPSHOT_RESTORE_H
#define DG_VEHICLE_SNAPSHOT_RESTORE_H

#include "vehicle/snapshot/snapshot.h"

/* Fills the empty `made` with images for these vehicles, and any records of a scene. If the
 * snapshot's own will do, it does nothing. Either way, `adapted` is then the one to use. */
dg_status dg_snapshot_adapt(const dg_snapshot *snapshot, dg_vehicle *const *vehicles, size_t count,
                            dg_snapshot *made, const dg_snapshot **adapted, dg_errors *errors);

#endif
