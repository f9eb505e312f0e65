/* The parts of a scene's reader that make its ground. `road` is the mapping of its keys. */
#ifndef DG_SCENE_ROAD_H
#define DG_SCENE_ROAD_H

#include "scene/scene.h"

/* NULL after a mistake. */
typedef const dg_ground_shape *dg_ground_reader(dg_scene_reader *r, const dg_yaml *road);

/* road_shapes.c */
dg_ground_reader dg_read_hill, dg_read_surface, dg_read_step, dg_read_banked_turn, dg_read_loop,
    dg_read_ramp, dg_read_rough, dg_read_iso_class, dg_read_stunt;
/* An angle, or a percentage of rise over run; 0 if it is absent. */
double dg_read_slope(dg_scene_reader *r, const dg_yaml *mapping, const char *key);

/* road_terrain.c */
dg_ground_reader dg_read_terrain;

/* road_materials.c */
void dg_read_materials(dg_scene_reader *r, const dg_yaml *road);

#endif
