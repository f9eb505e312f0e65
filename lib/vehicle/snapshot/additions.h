/* Fits components that a snapshot lacks into a vehicle that is under way. They are started as if
 * the vehicle were being placed, but around the speeds that are saved. */
#ifndef DG_VEHICLE_SNAPSHOT_ADDITIONS_H
#define DG_VEHICLE_SNAPSHOT_ADDITIONS_H

#include "vehicle/snapshot/restoring.h"

/* Starts the components that the snapshot lacks, at the speeds of their neighbours. */
bool dg_start_additions(dg_restoring *r);

#endif
