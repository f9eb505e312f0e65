/* Reads a scene's `inputs`: a constant, [time, value] points or a file, for each path. */
#ifndef DG_SCENE_TIMELINE_KEYS_H
#define DG_SCENE_TIMELINE_KEYS_H

#include "scene/actor.h"
#include "scene/reader.h"

void dg_read_timelines(dg_scene_reader *r, dg_actor *actor, const dg_yaml *inputs);
/* Reads one, in the unit and the range of `field`. */
bool dg_read_timeline(dg_scene_reader *r, const dg_field *field, const dg_yaml *node,
                      dg_points *points);

#endif
