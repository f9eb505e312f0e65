/* Loads a scene: its top level here, the rest in the files beside this one. */
#ifndef DG_SCENE_LOAD_H
#define DG_SCENE_LOAD_H

#include "scene/reader.h"

/* As dg_scene_load. Where `like`, which may be NULL, has the same graph or the same terrain, that
 * is shared and not loaded again. It must outlive the new scene, and is not changed. */
dg_status dg_scene_load_like(const dg_context *context, const dg_scene_def *def,
                             const dg_scene *like, dg_scene **scene, dg_errors *errors);
/* A scene's top level, with its version and its keys checked; or NULL. */
const dg_yaml *dg_read_root(dg_scene_reader *r, const dg_file *file);

#endif
