#include "apps/web/loading.h"

#include "apps/web/draft.h"
#include "apps/web/edits.h"
#include "apps/web/layout.h"

/* The library asks here first for every place that it looks in, so a file that was missing is
 * watched too. */
static bool offer_file(void *user, const char *path, const void **bytes, size_t *size)
{
    web_loader *l = user;
    const web_version *v = l->offered;
    if (v && g_str_equal(path, l->path)) {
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
        cli_out_of_memory();
}

void web_loader_close(web_loader *l)
{
    dg_context_destroy(l->context);
    json_decref(l->watch.watched);
    json_decref(l->watch.sought);
    json_decref(l->watch.used);
    g_free(l->path);
}

static bool check_files(const web_loader *l, dg_errors *errors)
{
    return web_watch_check_present(&l->watch, errors) && web_watch_check_steady(&l->watch, errors);
}

const char *web_read_scene(web_loader *l, cli_pool *pool, dg_errors *errors)
{
    l->offered = NULL;
    json_object_clear(l->watch.sought);
    web_watch_seek(&l->watch, l->path);
    const char *text = web_read_text(pool, l->path);
    if (!text)
        cli_fail(errors,
                 web_is_taken(l->path) ? "cannot read '%s' as text" : "cannot find the file '%s'",
                 l->path);
    return text && check_files(l, errors) ? text : NULL;
}

const char *web_redraft(const web_loader *l, cli_pool *pool, const char *text, json_t *document,
                        dg_errors *errors)
{
    const char *draft = web_draft_write(pool, text, document);
    if (!draft)
        dg_errors_add(errors, l->path, 0,
                      "the change cannot be put into its YAML from here; edit the file instead");
    return draft;
}

/* Puts the layout into the text, unless that is no scene: the library then says why. */
static bool lay_out(const web_loader *l, cli_pool *pool, web_version *v, json_t **document,
                    dg_errors *errors)
{
    *document = web_draft_read(pool, v->text);
    if (*document && v->layout) {
        web_lay_out(pool, v->layout, *document);
        v->text = web_redraft(l, pool, v->text, *document, errors);
    }
    return v->text != NULL;
}

dg_ground *web_load_ground(web_loader *l, cli_pool *pool, web_version v, dg_errors *errors)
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

/* A preset acts before the scene's own values, so it cannot be made afterwards, as edits are. */
static web_simulation *load_with_presets(const web_loader *l, cli_pool *pool, json_t *edits,
                                         dg_errors *errors)
{
    GArray *settings = CLI_ARRAY(pool, dg_setting);
    const char *id;
    json_t *own;
    json_object_foreach (edits, id, own)
        if (json_object_get(own, WEB_PRESET))
            *CLI_PUSH(settings, dg_setting) =
                (dg_setting){.path = cli_format(pool, "%s/" WEB_PRESET, id),
                             .value = json_string_value(json_object_get(own, WEB_PRESET))};
    web_simulation *sim =
        settings->len ? web_simulation_load(l->context, l->path, settings, NULL) : NULL;
    if (sim)
        return sim;
    sim = web_simulation_load(l->context, l->path, CLI_ARRAY(pool, dg_setting), errors);
    if (sim && settings->len)
        cli_fail(errors, "the choice of presets is dropped, since the scene does not load with it");
    json_object_foreach (edits, id, own)
        json_object_del(own, WEB_PRESET);
    return sim;
}

web_simulation *web_load_version(web_loader *l, cli_pool *pool, web_version v, dg_errors *errors)
{
    json_t *document;
    if (!lay_out(l, pool, &v, &document, errors))
        return NULL;
    json_t *edits = web_keep(pool, v.edits ? json_deep_copy(v.edits) : json_object());
    l->offered = &v;
    web_simulation *sim =
        CLI_OWN(pool, load_with_presets(l, pool, edits, errors), web_simulation_release);
    l->offered = NULL;
    if (!check_files(l, errors) || !sim)
        return NULL;
    sim->document = json_incref(document);
    sim->edits = json_incref(edits);
    sim->originals = json_incref(web_keep(pool, json_object()));
    for (size_t i = 0; web_entrant(sim->scene, i); i++)
        if (!web_replay_edits(&(web_editor){pool, sim, i, errors}, errors)) {
            cli_fail(errors, WEB_BLAME_PAGE);
            return NULL;
        }
    return dg_scene_start(sim->scene, errors) == DG_OK ? sim : NULL;
}
