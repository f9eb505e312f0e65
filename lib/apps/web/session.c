#include "apps/web/session.h"

#include <math.h>
#include <unistd.h>

#include "apps/web/draft.h"

#define LOOK_PERIOD 0.15  /* between looks at the files, s */
#define LONGEST_TICK 0.01 /* so that requests get their turn */
#define LONGEST_LAG 0.25  /* further behind the clock, time is lost rather than caught up */
#define INPUT_LEASE 0.5   /* controls that are not renewed within this are let go */

double web_now(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static void replace_text(char **owned, const char *text)
{
    char *copy = g_strdup(text);
    g_free(*owned);
    *owned = copy;
}

/* ---- Loading ---- */

web_version web_session_version(web_session *s, cli_pool *pool, dg_errors *errors)
{
    json_object_clear(s->loader.watch.sought);
    return (web_version){s->is_graph ? s->text : web_read_scene(&s->loader, pool, errors),
                         s->layout, s->sim ? s->sim->edits : NULL, NULL};
}

/* A layout moves the lines, so the file is asked alone too. */
web_simulation *web_session_load(web_session *s, cli_pool *pool, web_version v, dg_errors *errors)
{
    web_simulation *sim = v.text ? web_load_version(&s->loader, pool, v, errors) : NULL;
    if (sim || !v.text || !v.layout || v.layout != s->layout)
        return sim;
    if (web_load_version(&s->loader, pool, (web_version){.text = v.text}, NULL)) {
        cli_fail(errors, WEB_BLAME_PAGE);
        return NULL;
    }
    dg_errors_clear(errors);
    web_load_version(&s->loader, pool, (web_version){.text = v.text}, errors);
    return NULL;
}

static void change_simulation(web_session *s, web_simulation *sim, web_version version)
{
    const bool is_same_world =
        s->sim && version.layout == s->layout && g_str_equal(version.text, s->text) &&
        web_watch_compare(&s->loader.watch, s->loader.path) != WEB_FILES_CHANGED;
    replace_text(&s->text, version.text);
    json_incref(version.layout);
    json_decref(s->layout);
    s->layout = version.layout;
    web_simulation_release(s->sim);
    s->sim = g_rc_box_acquire(sim);
    web_simulation_keep_frame(sim);
    web_watch_commit(&s->loader.watch);
    s->lacks_file = false;
    s->world += !is_same_world;
    s->run++;
    s->clock = web_now();
}

bool web_session_restart(web_session *s, cli_pool *pool, web_version version, dg_errors *errors)
{
    web_simulation *sim = web_session_load(s, pool, version, errors);
    if (!sim)
        return false;
    change_simulation(s, sim, version);
    dg_errors_clear(s->problem);
    CLI_ENUMERATE (error, dg_errors_at, errors)
        dg_errors_add(s->problem, error->file, error->line, error->message);
    dg_errors_clear(errors);
    return true;
}

static bool have_same_defaults(const dg_group *a, const dg_group *b)
{
    CLI_ENUMERATE (field, dg_group_field, a) {
        const dg_field_info *one = dg_field_describe(field);
        const dg_field_info *other = dg_field_describe(cli_field(b, one->name));
        if (!other || !g_str_equal(one->default_text ? one->default_text : "",
                                   other->default_text ? other->default_text : ""))
            return false;
    }
    return true;
}

/* False for a script that now declares other fields or defaults, which takes a new vehicle. */
static bool reload_scripts(const web_session *s, const web_simulation *fresh)
{
    const dg_entrant *entrant;
    const dg_group *group;
    for (size_t i = 0; (entrant = dg_scene_entrant(s->sim->scene, i)); i++) {
        const dg_model *model = dg_scene_entrant(fresh->scene, i)->model;
        for (size_t k = 0; (group = dg_model_component(entrant->model, k)); k++)
            if (g_str_equal(dg_group_describe(group)->type, "script") &&
                !have_same_defaults(group, dg_model_component(model, k)))
                return false;
        if (dg_vehicle_reload_scripts(entrant->vehicle, NULL, NULL) != DG_OK)
            return false;
    }
    return web_watch_check_steady(&s->loader.watch, NULL);
}

/* The new files must start and take a step before they replace anything. */
static void reload(web_session *s)
{
    g_autoptr(cli_pool) pool = cli_pool_new();
    web_watch *watch = &s->loader.watch;
    dg_errors_clear(s->problem);
    const web_version version = web_session_version(s, pool, s->problem);
    web_simulation *sim = web_session_load(s, pool, version, s->problem);
    s->lacks_file = version.text && !web_watch_check_present(watch, NULL);
    if (!sim || !web_simulation_step(sim, s->problem))
        return;
    const bool is_same_scene = g_str_equal(version.text, s->text);
    const web_change change = is_same_scene && !s->sim->failed
                                  ? web_watch_compare(watch, s->loader.path)
                                  : WEB_FILES_CHANGED;
    s->reloads += change != WEB_UNCHANGED;
    if (change == WEB_UNCHANGED || (change == WEB_SCRIPTS_CHANGED && reload_scripts(s, sim))) {
        web_watch_commit(watch);
        s->retuned = true;
        return;
    }
    if (is_same_scene)
        web_simulation_follow(sim, s->sim);
    change_simulation(s, sim, version);
}

/* ---- The clock ---- */

void web_session_step(web_session *s)
{
    if (!s->sim->failed)
        web_simulation_step(s->sim, s->problem);
    s->edition += s->retuned; /* now that scripts have passed the new values on */
    s->retuned = false;
}

static void release_lost_controls(web_session *s, double now)
{
    for (size_t i = 0; i < WEB_MAX_VEHICLES; i++)
        if (s->sim->driven[i] && s->last_driven[i] > 0 && now - s->last_driven[i] > INPUT_LEASE) {
            web_simulation_drive(s->sim, i, "throttle", 0);
            web_simulation_drive(s->sim, i, "steering_input", 0);
            s->last_driven[i] = 0;
        }
}

void web_session_tick(web_session *s)
{
    const double now = web_now(), dt = 1 / dg_scene_describe(s->sim->scene)->rate;
    release_lost_controls(s, now);
    s->clock = s->visited && !s->paused ? fmax(s->clock, now - LONGEST_LAG - dt) : now;
    for (; s->clock + dt <= now && web_now() < now + LONGEST_TICK; s->clock += dt)
        web_session_step(s);
    if (now < s->next_look)
        return;
    s->next_look = now + LOOK_PERIOD;
    if (web_watch_look(&s->loader.watch))
        reload(s);
}

/* ---- The scene's file ---- */

/* A change on disk that the simulation has yet to take in is left for the next look to find. */
void web_session_adopt(web_session *s, cli_pool *pool, const char *path, const char *from,
                       const char *saved)
{
    if (g_str_equal(from, s->text)) {
        replace_text(&s->text, saved);
        json_t *document = json_incref(web_draft_read(pool, saved));
        json_decref(s->sim->document);
        s->sim->document = document;
    }
    web_watch_accept(&s->loader.watch, path);
    replace_text(&s->loader.path, path);
    s->loader.watch.pending = true;
    s->is_graph = false;
    s->edition++;
}

/* A graph gets a scene beside it; or if it is a shipped one, in the current folder. */
static void wrap_graph(web_session *s, cli_pool *pool, const char *operand, const dg_model *model)
{
    const char *name = access(operand, F_OK) == 0 ? cli_base_name(operand) : operand;
    s->is_graph = true;
    s->folder = cli_copy_part(pool, operand, (size_t)(name - operand));
    replace_text(&s->loader.path,
                 cli_format(pool, "%s%s.yaml", s->folder, cli_stem(pool, dg_model_file(model, 0))));
    const char *id = dg_model_describe(model)->name; /* any text, whereas an id names columns */
    replace_text(&s->text, cli_format(pool, "version: 1\nfleet:\n- id: %s\n  blueprint: %s\n",
                                      cli_is_name(id) ? id : "0", web_yaml_scalar(pool, name)));
}

/* The scene's file is the first that loading finds. */
static void find_scene(web_session *s, const cli_call *call)
{
    g_autoptr(cli_pool) scratch = cli_pool_new();
    cli_call looking = *call;
    looking.pool = scratch;
    looking.context = s->loader.context;
    const dg_scene *scene = cli_load_scene(&looking);
    if (dg_scene_describe(scene)->is_graph) {
        wrap_graph(s, call->pool, call->operand, dg_scene_entrant(scene, 0)->model);
        return;
    }
    const char *path = web_watch_first_found(&s->loader.watch);
    s->folder = cli_copy_part(call->pool, path, (size_t)(cli_base_name(path) - path));
    replace_text(&s->loader.path, path);
}

void web_session_open(web_session *s, const cli_call *call)
{
    *s = (web_session){.problem = cli_allocated(dg_errors_create())};
    web_loader_open(&s->loader, call);
    find_scene(s, call);
    g_autoptr(cli_pool) scratch = cli_pool_new();
    const bool started = web_session_restart(
        s, scratch, web_session_version(s, scratch, call->errors), call->errors);
    cli_require(call, started ? DG_OK : DG_FAILED);
}

void web_session_close(web_session *s)
{
    web_simulation_release(s->sim);
    web_loader_close(&s->loader);
    dg_errors_destroy(s->problem);
    json_decref(s->layout);
    g_free(s->text);
}
