/* The requests that save. A file is written only once the scene has been seen to start with it, and
 * only over one of its own kind. */
#ifndef DG_APPS_WEB_SAVING_H
#define DG_APPS_WEB_SAVING_H

#include "apps/web/request.h"

/* Answers {saved: NAME}, of the first. If that exists or there are notes, and the request does not
 * say `overwrite`, it answers {exists: NAME, notes} instead, for the page to ask about. */
json_t *web_save_files(const web_request *request, const web_files *files, json_t *notes);

#endif
