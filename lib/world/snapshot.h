/* A world's own records. Its vehicles have their images. */
#ifndef DG_WORLD_SNAPSHOT_H
#define DG_WORLD_SNAPSHOT_H

#include "vehicle/snapshot/archive.h"

void dg_write_world(dg_archive *archive, dg_world *world);
/* Once the vehicles are restored. What the archive lacks starts afresh, and is checked. */
dg_status dg_read_world(dg_archive *archive, dg_world *world);

#endif
