/* What the page can ask of a session. The page comes from the same program, so this is private to
 * the two, and may change with any release. */
#ifndef DG_APPS_WEB_REQUEST_H
#define DG_APPS_WEB_REQUEST_H

#include "apps/web/session.h"

typedef struct web_request {
    cli_pool *pool;
    web_session *session;
    dg_errors *errors;
    json_t *arguments;
    web_bytes body;
} web_request;

/* Returns the answer, or NULL and errors. */
typedef json_t *web_handler(const web_request *request);

/* In driving.c, authoring.c and saving.c. */
web_handler web_poll, web_get_scene, web_get_values, web_get_ground, web_get_tiles, web_set,
    web_pause, web_step, web_reset;
web_handler web_change_ground, web_list_terrains, web_upload_terrain;
web_handler web_save_scene, web_save_tuning;

/* False and an error unless the arguments fit a format of json_unpack. */
bool web_unpack(const web_request *request, const char *format, ...);
/* False and an error unless the page has a vehicle of that number. */
bool web_check_vehicle(const web_request *request, int vehicle);
/* Answers {saved: NAME}, of the first. If that exists or there are notes, and the request does not
 * say `overwrite`, it answers {exists: NAME, notes} instead, for the page to ask about. */
json_t *web_save_files(const web_request *request, const web_files *files, json_t *notes);

#endif
