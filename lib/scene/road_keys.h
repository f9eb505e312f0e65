/* The keys of a scene's ground, and their readers. `road` is the mapping of all those keys. */
#ifndef DG_SCENE_ROAD_KEYS_H
#define DG_SCENE_ROAD_KEYS_H

#include "scene/reader.h"

#define DG_TERRAIN_KEYS "terrain", "up", "size", "height", "origin", "unit", "height_unit"
#define DG_ROAD_KEYS                                                                              \
    "grade", "bank", "hill", "surface", "step", "trench", "banked_turn", "loop", "ramp", "rough", \
        "rough_amp", "rough_wl", "iso_class", "stunt", DG_TERRAIN_KEYS, "mu", "material",         \
        "patches", "mu_right", "mu_boundary"

/* Fills in the reader's ground and seed. Either mapping may be NULL. */
void dg_read_road(dg_scene_reader *r, const dg_yaml *root, const dg_yaml *road);

/* NULL after a mistake. That of a terrain also fills in the reader's assets. */
typedef const dg_ground_shape *dg_ground_reader(dg_scene_reader *r, const dg_yaml *road);

dg_ground_reader dg_read_hill, dg_read_surface, dg_read_step, dg_read_trench, dg_read_banked_turn,
    dg_read_loop, dg_read_ramp, dg_read_rough, dg_read_iso_class, dg_read_stunt, dg_read_terrain;

/* An angle, or a percentage of rise over run; 0 if it is absent. */
double dg_read_slope(dg_scene_reader *r, const dg_yaml *mapping, const char *key);
void dg_read_materials(dg_scene_reader *r, const dg_yaml *road);
/* Sees that the vehicle of an `entry` in the fleet starts on the terrain, if there is one. */
void dg_start_on_terrain(dg_scene_reader *r, const dg_yaml *entry, const char *id,
                         dg_placement *at);

#endif
