/* Loads a scene from its files and from what is not saved yet. */
#ifndef DG_APPS_WEB_LOADING_H
#define DG_APPS_WEB_LOADING_H

#include "apps/common/command.h"
#include "apps/web/folder.h"
#include "apps/web/simulation.h"
#include "apps/web/watch.h"

#define WEB_BLAME_PAGE "the files load, but not with what is changed in the page"

/* One version of the scene. All but `text` may be NULL. */
typedef struct web_version {
    const char *text;       /* stands in for the scene's file */
    json_t *layout;         /* see layout.h */
    json_t *edits;          /* see simulation.h */
    const web_files *files; /* stand in for others */
} web_version;

typedef struct web_loader {
    dg_context *context;
    char *path; /* of the scene's file, which need not exist yet */
    web_watch watch;
    const web_version *offered; /* to the load in progress */
} web_loader;

/* It must not move. */
void web_loader_open(web_loader *loader, const cli_call *call);
void web_loader_close(web_loader *loader);

/* Begins a load, by reading the scene's file. NULL and an error if it cannot. */
const char *web_read_scene(web_loader *loader, cli_pool *pool, dg_errors *errors);
/* A started simulation, to which the pool holds a reference; or NULL and errors. Edits that it has
 * no place for are reported there too. */
web_simulation *web_load_version(web_loader *loader, cli_pool *pool, web_version version,
                                 dg_errors *errors);

/* The version's ground alone, for the caller to destroy; or NULL and errors. */
dg_ground *web_load_ground(web_loader *loader, cli_pool *pool, web_version version,
                           dg_errors *errors);
/* web_draft_write, or NULL and an error. */
const char *web_redraft(const web_loader *loader, cli_pool *pool, const char *text,
                        json_t *document, dg_errors *errors);

#endif
