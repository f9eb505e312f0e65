/* What `serve` keeps: the scene's text, the run of it, and the clock. */
#ifndef DG_APPS_WEB_SESSION_H
#define DG_APPS_WEB_SESSION_H

#include "apps/web/loading.h"

typedef struct web_session {
    web_loader loader;
    const char *folder; /* empty, or ending in '/' */
    char *text;         /* of the scene's file, as the simulation was loaded from it */
    bool is_graph;      /* was given a graph, so the text is made up and has no file yet */
    json_t *layout;     /* the ground that is not saved; NULL if there is none */
    web_simulation *sim;
    dg_errors *problem; /* why the files do not load, or the run has stopped */
    bool lacks_file;    /* that is because one has gone */

    /* These count up, so that a page can tell what to fetch again. */
    unsigned world;   /* the ground may be another */
    unsigned run;     /* the simulation is another */
    unsigned edition; /* values have changed */
    unsigned reloads;

    bool visited; /* the clock waits for the first page */
    bool paused;
    bool retuned;                         /* and has not stepped since */
    double clock, next_look;              /* wall time that is simulated; of looking at the files */
    double last_driven[WEB_MAX_VEHICLES]; /* 0 unless the page holds its controls */
} web_session;

/* Ends the command if the scene does not start. */
void web_session_open(web_session *session, const cli_call *call);
void web_session_close(web_session *session);

/* Seconds on a steady clock. */
double web_now(void);
/* Catches up with the clock and with the files. */
void web_session_tick(web_session *session);
void web_session_step(web_session *session);

/* Begins a load: the scene's file as it is now, with all that is not saved. The text is NULL, with
 * an error, if the file cannot be read. */
web_version web_session_version(web_session *session, cli_pool *pool, dg_errors *errors);
/* web_load_version, with mistakes in the scene's file reported on that file's own lines. */
web_simulation *web_session_load(web_session *session, cli_pool *pool, web_version version,
                                 dg_errors *errors);
/* Starts again. If that fails, the old run goes on. */
bool web_session_restart(web_session *session, cli_pool *pool, web_version version,
                         dg_errors *errors);
/* Goes on as the file that has just been saved, as `saved`, from a version with the text `from`. */
void web_session_adopt(web_session *session, cli_pool *pool, const char *path, const char *from,
                       const char *saved);

#endif
