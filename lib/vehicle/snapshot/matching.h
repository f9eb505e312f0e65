/* Finds which component takes which of a snapshot's: by path, or by a path that it has had. */
#ifndef DG_VEHICLE_SNAPSHOT_MATCHING_H
#define DG_VEHICLE_SNAPSHOT_MATCHING_H

#include "vehicle/snapshot/restoring.h"

void dg_match_components(dg_restoring *r, dg_archive *components);

#endif
