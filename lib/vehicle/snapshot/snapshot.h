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

static inline dg_where dg_snapshot_where(const dg_snapshot *snapshot)
{
    return (dg_where){snapshot->path, 0};
}

#endif
