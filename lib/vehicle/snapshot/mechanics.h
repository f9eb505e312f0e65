/* The solver's state in a file. Each part of it goes under the component that declared it, so that
 * the order of coordinates and of rows may change from one release to the next. */
#ifndef DG_VEHICLE_SNAPSHOT_MECHANICS_H
#define DG_VEHICLE_SNAPSHOT_MECHANICS_H

#include "vehicle/snapshot/restoring.h"

void dg_write_mechanics(dg_archive *archive, dg_vehicle *vehicle, const dg_part *part);
void dg_read_mechanics(dg_restoring *r, const dg_part *part);
/* Shafts that have been joined since take the speed that keeps their momentum. Needs a tuning. */
void dg_join_shafts(dg_restoring *r);

#endif
