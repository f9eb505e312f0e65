/* What a scene's ground is made of: its friction and its soil, everywhere and in patches. */
#ifndef DG_SCENE_ROAD_MATERIALS_H
#define DG_SCENE_ROAD_MATERIALS_H

#include "scene/reader.h"

void dg_read_materials(dg_scene_reader *r, const dg_yaml *road);

#endif
