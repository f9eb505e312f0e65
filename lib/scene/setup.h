/* How a scene sets a vehicle up: its keys and its settings. When a run is resumed, each
 * that differs from the saved run's acts from then on, or is refused. One that is left out keeps
 * its saved value. */
#ifndef DG_SCENE_TERMS_H
#define DG_SCENE_TERMS_H

#include "scene/scene.h"
#include "vehicle/snapshot/snapshot.h"

/* Once the fleet is read. `root` is the scene's own, without overrides. */
void dg_note_setup(dg_scene_reader *r, const dg_yaml *root);
void dg_write_setup(dg_archive *archive, const dg_actor *actor);
/* Before the vehicle takes the image: reports each key that cannot act any more. */
void dg_check_setup(dg_archive *archive, const dg_actor *actor, const dg_image *image);
/* After it has. */
dg_status dg_apply_setup(dg_archive *archive, dg_actor *actor, const dg_image *image,
                         dg_where where);

#endif
