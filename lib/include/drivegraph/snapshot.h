/* Snapshots: all of a vehicle's state, saved and restored. */
#ifndef DRIVEGRAPH_SNAPSHOT_H
#define DRIVEGRAPH_SNAPSHOT_H

#include "errors.h"

DG_BEGIN_API

DG_END_API

#endif
