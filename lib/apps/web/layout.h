/* A ground that was made in the page, and where the vehicles start on it. It is kept apart from the
 * scene's text until it is saved, so that it outlasts changes to that:
 * {road: {KEY: VALUE}, starts: {ID: {KEY: VALUE}}}. */
#ifndef DG_APPS_WEB_LAYOUT_H
#define DG_APPS_WEB_LAYOUT_H

#include "apps/web/channels.h"
#include "apps/web/json.h"

typedef struct web_start {
    double x, y, yaw, speed; /* m, deg and km/h */
} web_start;

/* A layout of the page's road, with what it leaves of an earlier one, which may be NULL. The pool
 * owns it. NULL and an error if the page may not give such a road. */
json_t *web_layout_of(cli_pool *pool, json_t *road, const json_t *earlier, dg_errors *errors);
/* Side by side, and on the topmost of the new ground. Those of a world keep their formation. */
void web_line_up(json_t *layout, const dg_scene *scene, const dg_ground *ground, web_start at);
void web_lay_out(cli_pool *pool, const json_t *layout, json_t *document);

#endif
