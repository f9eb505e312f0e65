/* The readers of a scene's sections. A node that a scene may leave out may be NULL. */
#ifndef DG_SCENE_SECTIONS_H
#define DG_SCENE_SECTIONS_H

#include "scene/scene.h"

/* As dg_scene_load. Where `like`, which may be NULL, has the same graph or the same terrain, that
 * is shared and not loaded again. It must outlive the new scene, and is not changed. */
dg_status dg_scene_load_like(const dg_context *context, const dg_scene_def *def,
                             const dg_scene *like, dg_scene **scene, dg_errors *errors);
/* A scene's top level, with its version and its keys checked; or NULL. */
const dg_yaml *dg_read_root(dg_scene_reader *r, const dg_file *file);
/* The scene that a graph by itself stands for. */
const dg_yaml *dg_scene_of_graph(dg_scene_reader *r, const char *graph);
/* A copy of `root` with the settings that name a key in it. They move to the reader's `keys`. */
const dg_yaml *dg_override_keys(dg_scene_reader *r, const dg_yaml *root);

void dg_read_fleet(dg_scene_reader *r, const dg_yaml *fleet);
/* That of an entry of the fleet or the world; without one, `prefix` and its index. */
const char *dg_read_id(dg_scene_reader *r, const dg_yaml *entry, const char *prefix, size_t index);
/* Before the fleet, and after it. */
void dg_begin_world(dg_scene_reader *r, const dg_yaml *node);
void dg_read_world_keys(dg_scene_reader *r, const dg_yaml *node);
/* Reports that no vehicle has the id in "ID/PATH". */
void dg_refuse_id(dg_scene_reader *r, const char *path, dg_where where);
void dg_read_timelines(dg_scene_reader *r, dg_actor *actor, const dg_yaml *inputs);
/* Reads one, in the unit and the range of `field`. */
bool dg_read_timeline(dg_scene_reader *r, const dg_field *field, const dg_yaml *node,
                      dg_points *points);
/* After the timelines and the events, since it leaves some controls to them. */
void dg_read_driver(dg_scene_reader *r, dg_actor *actor, const dg_yaml *node);
/* Once the fleet is read. */
void dg_read_log(dg_scene_reader *r, const dg_yaml *log);

#endif
