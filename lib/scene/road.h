/* Gathers a scene's ground keys, and adds up the shapes that they stand for. */
#ifndef DG_SCENE_ROAD_H
#define DG_SCENE_ROAD_H

#include "scene/reader.h"

/* Ends in NULL. */
extern const char *const dg_road_keys[];

/* Fills in the reader's ground and seed. Either mapping may be NULL. */
void dg_read_road(dg_scene_reader *r, const dg_yaml *root, const dg_yaml *road);

#endif
