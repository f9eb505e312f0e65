/* Where a vehicle starts on a terrain, whose file may put it anywhere on the map. */
#ifndef DG_SCENE_ROAD_START_H
#define DG_SCENE_ROAD_START_H

#include "scene/reader.h"

/* Sees that the vehicle of an `entry` in the fleet starts on the terrain, if there is one. */
void dg_start_on_terrain(dg_scene_reader *r, const dg_yaml *entry, const char *id,
                         dg_placement *at);

#endif
