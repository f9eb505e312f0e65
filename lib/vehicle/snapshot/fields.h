/* The values of fields in a file. Those that are read are checked like any that a host writes.
 *
 * Where a run has set an input, a parameter or a constant, the file also has the graph's own value.
 * Any other that differs from the graph's has therefore been edited there, and the edit acts. */
#ifndef DG_VEHICLE_SNAPSHOT_FIELDS_H
#define DG_VEHICLE_SNAPSHOT_FIELDS_H

#include "vehicle/snapshot/restoring.h"

void dg_write_fields(dg_archive *archive, dg_vehicle *vehicle, const dg_part *part);
void dg_read_fields(dg_restoring *r, const dg_part *part);
/* Reads its outputs again, after something has written to them. */
void dg_reread_outputs(dg_restoring *r, const dg_part *part);
void dg_write_latches(dg_archive *archive, dg_vehicle *vehicle);
void dg_read_latches(dg_restoring *r, dg_archive *archive);

#endif
