/* Notices when files change, appear or go. */
#ifndef DG_APPS_WEB_WATCH_H
#define DG_APPS_WEB_WATCH_H

#include "apps/web/json.h"

typedef enum web_change {
    WEB_UNCHANGED,
    WEB_SCRIPTS_CHANGED, /* in their text, and nothing else has */
    WEB_FILES_CHANGED
} web_change;

/* Each object gives the stamps of files by their paths, with null for one that is absent. */
typedef struct web_watch {
    json_t *watched; /* at the last look */
    json_t *sought;  /* by the latest load, which clears this first */
    json_t *used;    /* by the load that is running */
    bool pending;    /* there is a change to tell of */
} web_watch;

/* Call it before a load looks for a file, which need not exist. */
void web_watch_seek(web_watch *watch, const char *path);
/* Of the latest load; "" if it has found none. */
const char *web_watch_first_found(const web_watch *watch);
/* False and an error if a file has changed under the latest load. */
bool web_watch_check_steady(const web_watch *watch, dg_errors *errors);
/* False and an error if it has missed a file that is in use, and so may have found another of that
 * name. Editors remove a file for a moment to save it. */
bool web_watch_check_present(const web_watch *watch, dg_errors *errors);
/* How the latest load's files differ from those in use, apart from one. */
web_change web_watch_compare(const web_watch *watch, const char *except);
/* The latest load is now the one that is running. */
void web_watch_commit(web_watch *watch);
/* Takes a file, as it is now, to be in use. */
void web_watch_accept(web_watch *watch, const char *path);
bool web_watch_uses(const web_watch *watch, const char *path);

/* True once changes have stopped, so that a file is not read while it is being written. */
bool web_watch_look(web_watch *watch);

#endif
