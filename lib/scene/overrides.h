/* Settings that name a key of the scene and not a field: mu=0.5, vx0=20, truck/tuning=soft.yaml. */
#ifndef DG_SCENE_OVERRIDES_H
#define DG_SCENE_OVERRIDES_H

#include "scene/reader.h"

/* A copy of `root` with those settings in it. They move to the reader's `keys`. */
const dg_yaml *dg_override_keys(dg_scene_reader *r, const dg_yaml *root);
/* The scene that a graph by itself stands for; NULL if no setting names a key. */
const dg_yaml *dg_scene_of_graph(dg_scene_reader *r, const char *graph);

#endif
