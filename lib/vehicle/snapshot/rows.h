/* The solver's warm start in a file: each row that is on, under a name within its component. */
#ifndef DG_VEHICLE_SNAPSHOT_ROWS_H
#define DG_VEHICLE_SNAPSHOT_ROWS_H

#include "vehicle/snapshot/restoring.h"

void dg_archive_rows(dg_archive *archive, const dg_system *system, const dg_part *part);

#endif
