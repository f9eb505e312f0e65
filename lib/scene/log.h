/* Which numbers a scene logs, and reading them. */
#ifndef DG_SCENE_LOG_H
#define DG_SCENE_LOG_H

#include "scene/reader.h"

/* Once the fleet is read. `log` may be NULL. */
void dg_read_log(dg_scene_reader *r, const dg_yaml *log);

#endif
