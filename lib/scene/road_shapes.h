/* The keys of each shape of ground. */
#ifndef DG_SCENE_ROAD_SHAPES_H
#define DG_SCENE_ROAD_SHAPES_H

#include "scene/reader.h"

/* `road` is the mapping of all the ground's keys. NULL after a mistake. */
typedef const dg_ground_shape *dg_ground_reader(dg_scene_reader *r, const dg_yaml *road);

dg_ground_reader dg_read_hill, dg_read_surface, dg_read_step, dg_read_banked_turn, dg_read_loop,
    dg_read_ramp, dg_read_rough, dg_read_iso_class, dg_read_stunt;

/* An angle, or a percentage of rise over run; 0 if it is absent. */
double dg_read_slope(dg_scene_reader *r, const dg_yaml *mapping, const char *key);

#endif
