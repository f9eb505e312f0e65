/* A state file: a signature, the version of its format, its size, its records, and a checksum. */
#ifndef DG_VEHICLE_SNAPSHOT_FILE_H
#define DG_VEHICLE_SNAPSHOT_FILE_H

#include "vehicle/snapshot/snapshot.h"

/* Writes a snapshot's images. */
dg_status dg_write_file(const dg_snapshot *snapshot, dg_bytes *file, dg_errors *errors);
/* Of a file that has been checked. */
dg_cursor dg_records_of(const dg_bytes *file);

#endif
