/* The shapes of bodies, and a world's objects and ropes, as page/data/scene.ts has them. */
#ifndef DG_APPS_WEB_SOLIDS_H
#define DG_APPS_WEB_SOLIDS_H

#include "apps/web/channels.h"
#include "apps/web/json.h"

/* Its `shape` components. The box of a body's `size` is drawn from that field. */
json_t *web_describe_shapes(cli_pool *pool, const dg_vehicle *vehicle);
/* Null if it has none. */
json_t *web_describe_world(cli_pool *pool, const dg_scene *scene);

#endif
