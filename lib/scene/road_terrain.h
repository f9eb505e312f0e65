/* Ground from a terrain file. */
#ifndef DG_SCENE_ROAD_TERRAIN_H
#define DG_SCENE_ROAD_TERRAIN_H

#include "scene/road_shapes.h"

/* Also fills in the terrain of the reader's assets. */
dg_ground_reader dg_read_terrain;

#endif
