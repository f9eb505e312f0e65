/* The requests that save. A file is written only once the scene has been seen to start with it, and
 * only over one of its own kind. */
#include "apps/web/describe.h"
#include "apps/web/draft.h"
#include "apps/web/entries.h"
#include "apps/web/request.h"

static void add_text(web_files *files, const char *path, const char *text)
{
    files->items[files->count++] = (web_file){path, {(const unsigned char *)text, strlen(text)}};
}

/* NULL and an error unless the request names a YAML file of the folder. */
static const char *path_asked_for(const web_request *r)
{
    const char *name = NULL;
    return web_unpack(r, "{ss}", "name", &name) && web_check_name(name, web_yaml_endings, r->errors)
               ? cli_format(r->pool, "%s%s", r->session->folder, name)
               : NULL;
}

/* What a file that is there says; NULL unless it is a YAML mapping. An empty one says {}. */
static json_t *read_old(cli_pool *pool, const char *path)
{
    const char *text = web_read_text(pool, path);
    return text ? web_draft_read(pool, *cli_skip_space(text) ? text : "{}") : NULL;
}

static json_t *refuse_to_replace(const web_request *r, const char *path, const char *kind)
{
    cli_fail(r->errors, "%s is not %s, so it is not replaced; choose another name",
             cli_base_name(path), kind);
    return NULL;
}

static bool is_own_file(const web_session *s, const char *path)
{
    return !s->is_graph && web_same_file(path, s->loader.path);
}

/* ---- Scenes ---- */

static bool may_hold_scene(const web_request *r, const char *path)
{
    if (!web_is_taken(path) || is_own_file(r->session, path))
        return true;
    const json_t *old = read_old(r->pool, path);
    return old && (json_object_get(old, "fleet") || !json_object_size(old)) &&
           !web_watch_uses(&r->session->loader.watch, path);
}

/* If the scene's file has gone, what it last held is saved. */
static web_version version_to_save(const web_request *r)
{
    web_session *s = r->session;
    if (web_is_taken(s->loader.path))
        return web_session_version(s, r->pool, r->errors);
    json_object_clear(s->loader.watch.sought);
    return (web_version){s->text, s->layout, s->sim->edits, NULL};
}

/* NULL and errors unless it starts. */
static const char *draft_scene(const web_request *r, const char *text, json_t *document,
                               const web_files *files)
{
    web_loader *loader = &r->session->loader;
    const char *draft = web_redraft(loader, r->pool, text, document, r->errors);
    return draft && web_load_version(loader, r->pool, (web_version){.text = draft, .files = files},
                                     r->errors)
               ? draft
               : NULL;
}

json_t *web_save_scene(const web_request *r)
{
    web_session *s = r->session;
    const char *path = path_asked_for(r);
    if (!path || !may_hold_scene(r, path))
        return path ? refuse_to_replace(r, path, "a scene") : NULL;
    const web_version version = version_to_save(r);
    web_simulation *fresh = web_session_load(s, r->pool, version, r->errors);
    json_t *notes = web_keep(r->pool, json_array());
    for (size_t i = 0; fresh && web_entrant(fresh->scene, i); i++)
        if (!web_enter_edits(&(web_editor){r->pool, fresh, i, r->errors}, false, notes))
            return NULL;
    const char *draft = fresh ? draft_scene(r, version.text, fresh->document, NULL) : NULL;
    if (!draft)
        return NULL;
    web_files files = {0};
    add_text(&files, path, draft);
    json_t *answer = web_save_files(r, &files, notes);
    if (!json_object_get(answer, "saved"))
        return answer;
    for (size_t i = 0; web_entrant(s->sim->scene, i); i++)
        web_forget_edits(&(web_editor){r->pool, s->sim, i, NULL});
    json_decref(s->layout);
    s->layout = NULL;
    web_session_adopt(s, r->pool, path, version.text, draft);
    return answer;
}

/* ---- Tunings ---- */

typedef struct tuning {
    const char *path;
    web_version version;
    web_editor fresh; /* of the vehicle as it starts, before a timeline or an event has moved on */
    bool shared;      /* by another vehicle */
    web_files files;
    json_t *notes;
} tuning;

static bool is_tuning_of(const web_editor *e, const char *folder, const char *path)
{
    const json_t *entry = web_fleet_entry(e->sim->document, e->vehicle);
    const char *name = json_string_value(json_object_get(entry, "tuning"));
    return name &&
           web_same_file(path, cli_format(e->pool, "%s%s", *name == '/' ? "" : folder, name));
}

/* Other YAML is a mapping too, so each of its paths must be the vehicle's. */
static bool may_hold_tuning(const web_session *s, const web_editor *e, const char *path)
{
    if (is_own_file(s, path))
        return false;
    if (!web_is_taken(path) || is_tuning_of(e, s->folder, path))
        return true;
    json_t *old = read_old(e->pool, path);
    const dg_model *model = web_entrant(e->sim->scene, e->vehicle)->model;
    const GArray *paths = web_paths_in(e->pool, old);
    CLI_EACH (const char *, each, paths)
        if (!g_str_equal(*each, WEB_PRESET) && !web_fields_named(e->pool, model, *each)->len)
            return false;
    return old && paths->len >= json_object_size(old);
}

static void find_sharers(const web_request *r, tuning *t)
{
    const dg_entrant *other;
    for (size_t i = 0; !t->shared && (other = dg_scene_entrant(t->fresh.sim->scene, i)); i++)
        if (i != t->fresh.vehicle && is_tuning_of(&(web_editor){r->pool, t->fresh.sim, i, NULL},
                                                  r->session->folder, t->path)) {
            json_array_append_new(t->notes, json_sprintf("It tunes %s too.", other->id));
            t->shared = true;
        }
}

/* Has the vehicle use the tuning, with nothing in the scene that would beat an edit. The ground
 * that is not saved stays out of the file. */
static const char *draft_use(const web_request *r, tuning *t)
{
    json_t *document = web_draft_read(r->pool, t->version.text);
    const json_t *entry = web_fleet_entry(t->fresh.sim->document, t->fresh.vehicle);
    json_t *written = web_fleet_entry(document, t->fresh.vehicle);
    if (json_object_size(json_object_get(entry, "tuning")))
        json_array_append_new(t->notes, json_string("The scene's own tuning moves into it."));
    if (!web_enter_edits(&t->fresh, true, t->notes))
        return NULL;
    for (const char *const *key = (const char *const[]){WEB_PRESET, "set", "inputs", NULL}; *key;
         key++)
        if (json_object_set(written, *key, json_object_get(entry, *key)) != 0)
            json_object_del(written, *key);
    json_object_set_new(written, "tuning", json_string(cli_base_name(t->path)));
    return draft_scene(r, t->version.text, document, &t->files);
}

static json_t *save_used_tuning(const web_request *r, tuning *t)
{
    web_session *s = r->session;
    const char *draft = draft_use(r, t);
    if (!draft)
        return NULL;
    if (!g_str_equal(draft, t->version.text))
        add_text(&t->files, s->loader.path, draft);
    json_t *answer = web_save_files(r, &t->files, t->notes);
    if (!json_object_get(answer, "saved"))
        return answer;
    web_forget_edits(&(web_editor){r->pool, s->sim, t->fresh.vehicle, NULL});
    if (!t->shared)
        web_watch_accept(&s->loader.watch, t->path);
    web_session_adopt(s, r->pool, s->loader.path, t->version.text, draft);
    return answer;
}

/* With `use`, the scene is made to name it; and if it does so already, that is implied. */
json_t *web_save_tuning(const web_request *r)
{
    web_session *s = r->session;
    int vehicle = 0, use = 0;
    tuning t = {.path = path_asked_for(r), .notes = web_keep(r->pool, json_array())};
    if (!t.path || !web_unpack(r, "{s?i s?b}", "vehicle", &vehicle, "use", &use) ||
        !web_check_vehicle(r, vehicle))
        return NULL;
    const dg_entrant *running = web_entrant(s->sim->scene, (size_t)vehicle);
    if (!may_hold_tuning(s, &(web_editor){r->pool, s->sim, (size_t)vehicle, NULL}, t.path))
        return refuse_to_replace(r, t.path, "a tuning of this vehicle");
    t.version = web_session_version(s, r->pool, r->errors);
    t.fresh = (web_editor){r->pool, web_session_load(s, r->pool, t.version, r->errors),
                           (size_t)vehicle, r->errors};
    if (!t.fresh.sim)
        return NULL;
    const dg_entrant *entrant = web_entrant(t.fresh.sim->scene, t.fresh.vehicle);
    if (!entrant || !g_str_equal(entrant->id, running->id)) {
        cli_fail(r->errors, "the fleet has just changed; try again");
        return NULL;
    }
    const bool used = is_tuning_of(&t.fresh, s->folder, t.path) || (use && !s->is_graph);
    const char *text =
        web_tuning_of(r->pool, entrant->vehicle, used ? web_preset_of(&t.fresh) : NULL, r->errors);
    if (!text)
        return NULL;
    add_text(&t.files, t.path, text);
    find_sharers(r, &t);
    if (used)
        return save_used_tuning(r, &t);
    t.version.files = &t.files;
    return !t.shared || web_load_version(&s->loader, r->pool, t.version, r->errors)
               ? web_save_files(r, &t.files, t.notes)
               : NULL;
}
