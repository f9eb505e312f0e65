/* Notices when files change, appear or go. */
#ifndef DG_WEB_WATCH_H
#define DG_WEB_WATCH_H

#include <jansson.h>
#include <stdbool.h>

typedef enum web_change {
    WEB_UNCHANGED,
    WEB_SCRIPTS_CHANGED, /* and nothing else */
    WEB_FILES_CHANGED,
    WEB_SCENE_CHANGED /* its own file is among them */
} web_change;

typedef struct web_watch {
    json_t *stamps; /* by path */
    web_change pending;
} web_watch;

/* Takes a file, which need not exist, to be up to date as it is now. */
void web_watch_file(web_watch *watch, const char *path);
/* Tells of changes once they have stopped, so that a file is not read while it is being written. */
web_change web_watch_look(web_watch *watch, const char *scene);

#endif
