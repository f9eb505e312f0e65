/* The newest pieces of a scene's ruts, each with the time at which it was pressed.
 * page/world/ruts.ts draws them. */
#ifndef DG_APPS_WEB_RUTS_H
#define DG_APPS_WEB_RUTS_H

#include "apps/web/channels.h"
#include "apps/web/json.h"

#define WEB_MAX_RUTS 65536

typedef struct web_ruts {
    const dg_scene *scene;
    GArray *pieces;
    uint64_t end;                    /* how many there have been */
    uint64_t seen[WEB_MAX_VEHICLES]; /* the end of each one's store, when it was last read */
} web_ruts;

web_ruts *web_ruts_of(cli_pool *pool, const dg_scene *scene);
/* Takes in what has been pressed since the last call. */
void web_gather_ruts(web_ruts *ruts, double time);
/* Up to `most` of those that it still has, from the number `from` on: {next, series}. */
json_t *web_pack_ruts(const web_ruts *ruts, uint64_t from, size_t most);

#endif
