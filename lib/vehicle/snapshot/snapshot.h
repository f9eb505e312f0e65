/* A snapshot has two forms. An image is a copy of a vehicle's memory: quick, and good for its model
 * alone. A file is made of named records, and is turned into an image to be restored. */
#ifndef DG_VEHICLE_SNAPSHOT_SNAPSHOT_H
#define DG_VEHICLE_SNAPSHOT_SNAPSHOT_H

#include "vehicle/snapshot/image.h"

struct dg_snapshot {
    dg_image *images;
    size_t count, capacity;
    dg_bytes scene; /* its own records, if it is of a scene */
    dg_bytes file;  /* may be empty if there are images */
    char *path;     /* that the file was read from, for messages; may be NULL */
};

void dg_snapshot_clear(dg_snapshot *snapshot);
/* Makes room for one more. NULL if memory has run out. */
dg_image *dg_snapshot_next_image(dg_snapshot *snapshot);
/* Adds an image, or empties the snapshot. */
dg_status dg_snapshot_add(dg_snapshot *snapshot, dg_vehicle *vehicle, dg_errors *errors);
/* Frees what it holds, but not itself. */
void dg_snapshot_release(dg_snapshot *snapshot);

/* ---- file.c ---- */

/* Writes a snapshot's images. */
dg_status dg_write_file(const dg_snapshot *snapshot, dg_bytes *file, dg_errors *errors);
/* Of a file that has been checked. */
dg_cursor dg_records_of(const dg_bytes *file);

/* ---- restore.c ---- */

/* `suited` has an image for each vehicle, and `where` is its file, for messages. */
typedef dg_status dg_restore_fn(void *target, const dg_snapshot *suited, dg_where where,
                                dg_errors *errors);
/* Suits a snapshot to the vehicles of a target, and calls `put` with that. */
dg_status dg_restore(const dg_snapshot *snapshot, dg_vehicle *const *vehicles, size_t count,
                     dg_restore_fn *put, void *target, dg_errors *errors);

#endif
