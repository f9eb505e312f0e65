#include "apps/web/loading.h"

#include <stdlib.h>

#include "apps/web/draft.h"
#include "apps/web/edits.h"
#include "apps/web/layout.h"
#include "formats/file/files.h"

/* The library asks here first for every place that it looks in, so a file that was missing is
 * watched too. */
static bool offer_file(void *user, const char *path, const void **bytes, size_t *size)
{
    web_loader *l = user;
    const web_version *v = l->offered;
    if (v && dg_same(path, l->path)) {
        *bytes = v->text;
        *size = strlen(v->text);
        return true;
    }
    for (size_t i = 0; v && v->files && i < v->files->count; i++)
        if (web_same_file(path, v->files->items[i].path)) {
            *bytes = v->files->items[i].content.bytes;
            *size = v->files->items[i].content.size;
            return true;
        }
    web_watch_seek(&l->watch, path);
    return false;
}

void web_loader_open(web_loader *l, const cli_call *call)
{
    dg_context_def def = call->context_def;
    def.read = offer_file;
    def.user = l;
    *l = (web_loader){.watch = {json_object(), json_object(), json_object(), false}};
    if (!l->watch.watched || !l->watch.sought || !l->watch.used ||
        dg_context_create(&def, &l->context, NULL) != DG_OK)
        dg_pool_exhausted(call->pool);
}

void web_loader_close(web_loader *l)
{
    dg_context_destroy(l->context);
    json_decref(l->watch.watched);
    json_decref(l->watch.sought);
    json_decref(l->watch.used);
    free(l->path);
}

static bool check_files(const web_loader *l, dg_errors *errors)
{
    return web_watch_check_present(&l->watch, errors) && web_watch_check_steady(&l->watch, errors);
}

const char *web_read_scene(web_loader *l, dg_pool *pool, dg_errors *errors)
{
    const dg_sources sources = {.read = offer_file, .user = l};
    dg_reader reader = {.pool = pool, .errors = errors, .sources = &sources};
    dg_file file;
    l->offered = NULL;
    json_object_clear(l->watch.sought);
    return dg_file_load(&reader, l->path, DG_NOWHERE, &file) && check_files(l, errors)
               ? dg_file_text(&reader, &file)
               : NULL;
}

const char *web_redraft(const web_loader *l, dg_pool *pool, const char *text, json_t *document,
                        dg_errors *errors)
{
    const char *draft = web_draft_write(pool, text, document);
    if (!draft)
        dg_report(errors, (dg_where){l->path, 0},
                  "the change cannot be put into its YAML from here; edit the file instead");
    return draft;
}

/* Puts the layout into the text, unless that is no scene: the library then says why. */
static bool lay_out(const web_loader *l, dg_pool *pool, web_version *v, json_t **document,
                    dg_errors *errors)
{
    *document = web_draft_read(pool, v->text);
    if (*document && v->layout) {
        web_lay_out(pool, v->layout, *document);
        v->text = web_redraft(l, pool, v->text, *document, errors);
    }
    return v->text != NULL;
}

dg_ground *web_load_ground(web_loader *l, dg_pool *pool, web_version v, dg_errors *errors)
{
    const dg_ground_def def = {.size = sizeof def, .file = l->path};
    dg_ground *ground = NULL;
    json_t *document;
    if (!lay_out(l, pool, &v, &document, errors))
        return NULL;
    l->offered = &v;
    dg_ground_load(l->context, &def, &ground, errors);
    l->offered = NULL;
    return ground;
}

static void destroy_stage(void *stage)
{
    web_stage_destroy(stage);
}

web_stage *web_claim(web_stage *stage)
{
    *stage->owner = NULL;
    return stage;
}

web_stage *web_rehearse(web_loader *l, dg_pool *pool, web_version v, dg_errors *errors)
{
    void **owner = dg_pool_adopt(pool, destroy_stage);
    json_t *document;
    if (!lay_out(l, pool, &v, &document, errors))
        return NULL;
    l->offered = &v;
    web_stage *stage = *owner = web_stage_load(l->context, l->path, errors);
    l->offered = NULL;
    if (!check_files(l, errors) || !stage)
        return NULL;
    stage->owner = owner;
    stage->document = json_incref(document);
    stage->edits = json_incref(web_keep(pool, v.edits ? json_deep_copy(v.edits) : json_object()));
    stage->originals = json_incref(web_keep(pool, json_object()));
    for (size_t i = 0; web_entrant(stage->scene, i); i++)
        if (!web_replay_edits(&(web_editor){pool, stage, i, errors}, errors)) {
            dg_report(errors, DG_NOWHERE, WEB_BLAME_PAGE);
            return NULL;
        }
    return web_stage_start(stage, errors) ? stage : NULL;
}
