/* What `serve` keeps: the scene's text, the run of it, and the clock. */
#ifndef DG_WEB_SESSION_H
#define DG_WEB_SESSION_H

#include "web/edits.h"
#include "web/stage.h"
#include "web/watch.h"

typedef struct web_session {
    dg_context *context;
    const char *folder; /* empty, or ending in '/' */
    char *path;         /* of the scene's file, which need not exist yet */
    char *draft;        /* stands in for that file until it is saved; NULL if nothing does */
    bool is_graph;      /* was given a graph, and has not been saved as a scene */
    const char *trial;  /* the draft of the load in progress */
    web_watch watch;
    web_stage *stage;
    json_t *edits;
    dg_errors *problem; /* why the files do not load, or the run has stopped */

    /* These count up, so that a page can tell what to fetch again. */
    unsigned world;   /* the ground may be another */
    unsigned run;     /* the stage is another */
    unsigned edition; /* values have changed */
    unsigned reloads;

    bool stale;   /* more than scripts has changed on disk since the stage was loaded */
    bool visited; /* the clock waits for the first page */
    bool paused;
    bool retuned;                         /* and has not stepped since */
    double clock, next_look;              /* wall time that is simulated; of looking at the files */
    double last_driven[WEB_MAX_VEHICLES]; /* 0 unless the page holds its controls */
} web_session;

/* Returns the exit status, with a message unless it is EXIT_OK. Close it in either case. */
int web_session_open(web_session *session, const cli_call *call);
void web_session_close(web_session *session);

/* Seconds on a steady clock. */
double web_now(void);
/* Catches up with the clock and with the files. */
void web_session_tick(web_session *session, dg_pool *pool);
void web_session_step(web_session *session);

/* Starts again from a draft, or with NULL from the file. If that fails, the old run goes on. */
bool web_session_restart(web_session *session, dg_pool *pool, const char *draft, dg_errors *errors);
/* Whether a draft loads. */
bool web_session_accepts(web_session *session, const char *draft, dg_errors *errors);
/* The ground that a draft has, for the caller to destroy; or NULL and errors. */
dg_ground *web_session_ground(web_session *session, const char *draft, dg_errors *errors);
/* The draft, or else the file; NULL and an error if it cannot be read. */
const char *web_session_text(const web_session *session, dg_pool *pool, dg_errors *errors);
/* Goes on as the file in its folder that it has just been saved to, edits and all. */
void web_session_adopt(web_session *session, dg_pool *pool, const char *name);

#endif
