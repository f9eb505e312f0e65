/* Makes a scene's vehicles. Values arrive in layers: parts, tuning file, `set`, the overrides. */
#ifndef DG_SCENE_FLEET_H
#define DG_SCENE_FLEET_H

#include "scene/reader.h"

void dg_read_fleet(dg_scene_reader *r, const dg_yaml *fleet);
void dg_add_lone_vehicle(dg_scene_reader *r, const char *graph);

#endif
