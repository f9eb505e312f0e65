/* A scene as the page needs it. page/data/scene.ts has the same shapes as types. */
#ifndef DG_APPS_WEB_DESCRIBE_H
#define DG_APPS_WEB_DESCRIBE_H

#include "apps/web/channels.h"
#include "apps/web/json.h"

/* Its vehicles with their present values, its world, and its channels. */
json_t *web_describe_scene(cli_pool *pool, const web_channels *channels);
/* The part of that which changes as it runs, by the paths of the interfaces' fields. */
json_t *web_describe_values(cli_pool *pool, const dg_entrant *entrant);
/* What of a vehicle differs from its graph, as a tuning file. */
/* What differs from these presets, which may be NULL. NULL and an error if no tuning can say it. */
const char *web_tuning_of(cli_pool *pool, const dg_vehicle *vehicle, const char *presets,
                          dg_errors *errors);

#endif
