/* Reads a scene's `driver`. */
#ifndef DG_SCENE_DRIVER_KEYS_H
#define DG_SCENE_DRIVER_KEYS_H

#include "scene/actor.h"
#include "scene/reader.h"

/* After the timelines and the events, since it leaves some controls to them. `node` may be NULL. */
void dg_read_driver(dg_scene_reader *r, dg_actor *actor, const dg_yaml *node);

#endif
