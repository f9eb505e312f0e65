#include "apps/web/session.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "apps/web/draft.h"
#include "formats/file/files.h"

#define LOOK_PERIOD 0.15  /* between looks at the files, s */
#define LONGEST_TICK 0.01 /* so that requests get their turn */
#define LONGEST_LAG 0.25  /* further behind the clock, time is lost rather than caught up */
#define INPUT_LEASE 0.5   /* controls that are not renewed within this are let go */

double web_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void replace_text(dg_pool *pool, char **owned, const char *text)
{
    char *copy = text ? strdup(text) : NULL;
    if (text && !copy)
        dg_pool_exhausted(pool);
    free(*owned);
    *owned = copy;
}

/* ---- Loading ---- */

web_version web_session_version(web_session *s, dg_pool *pool, dg_errors *errors)
{
    json_object_clear(s->loader.watch.sought);
    return (web_version){s->is_graph ? s->text : web_read_scene(&s->loader, pool, errors),
                         s->layout, s->stage ? s->stage->edits : NULL, NULL};
}

/* A layout moves the lines, so the file is asked alone too. */
web_stage *web_session_rehearse(web_session *s, dg_pool *pool, web_version v, dg_errors *errors)
{
    web_stage *stage = v.text ? web_rehearse(&s->loader, pool, v, errors) : NULL;
    if (stage || !v.text || !v.layout || v.layout != s->layout)
        return stage;
    if (web_rehearse(&s->loader, pool, (web_version){.text = v.text}, NULL)) {
        dg_report(errors, DG_NOWHERE, WEB_BLAME_PAGE);
        return NULL;
    }
    dg_errors_clear(errors);
    web_rehearse(&s->loader, pool, (web_version){.text = v.text}, errors);
    return NULL;
}

static void change_stage(web_session *s, dg_pool *pool, web_stage *stage, web_version version)
{
    const bool is_same_world =
        s->stage && version.layout == s->layout && dg_same(version.text, s->text) &&
        web_watch_compare(&s->loader.watch, s->loader.path) != WEB_FILES_CHANGED;
    replace_text(pool, &s->text, version.text);
    json_incref(version.layout);
    json_decref(s->layout);
    s->layout = version.layout;
    web_stage_destroy(s->stage);
    s->stage = web_claim(stage);
    web_stage_keep_frame(stage);
    web_watch_commit(&s->loader.watch);
    s->lacks_file = false;
    s->world += !is_same_world;
    s->run++;
    s->clock = web_now();
}

bool web_session_restart(web_session *s, dg_pool *pool, web_version version, dg_errors *errors)
{
    web_stage *stage = web_session_rehearse(s, pool, version, errors);
    if (!stage)
        return false;
    change_stage(s, pool, stage, version);
    dg_errors_clear(s->problem);
    dg_errors_move(s->problem, errors, DG_NOWHERE);
    return true;
}

static bool have_same_defaults(const dg_group *a, const dg_group *b)
{
    const dg_field *field;
    for (size_t i = 0; (field = dg_group_field(a, i)); i++) {
        const dg_field_info *one = dg_field_describe(field);
        const dg_field_info *other = dg_field_describe(web_field_in(b, one->name));
        if (!other || !dg_same(one->default_text ? one->default_text : "",
                               other->default_text ? other->default_text : ""))
            return false;
    }
    return true;
}

/* False for a script that now declares other fields or defaults, which takes a new vehicle. */
static bool reload_scripts(const web_session *s, const web_stage *fresh)
{
    const dg_entrant *entrant;
    const dg_group *group;
    for (size_t i = 0; (entrant = dg_scene_entrant(s->stage->scene, i)); i++) {
        const dg_model *model = dg_scene_entrant(fresh->scene, i)->model;
        for (size_t k = 0; (group = dg_model_component(entrant->model, k)); k++)
            if (dg_same(dg_group_describe(group)->type, "script") &&
                !have_same_defaults(group, dg_model_component(model, k)))
                return false;
        if (dg_vehicle_reload_scripts(entrant->vehicle, NULL, NULL) != DG_OK)
            return false;
    }
    return web_watch_check_steady(&s->loader.watch, NULL);
}

/* The new files must start and take a step before they replace anything. */
static void reload(web_session *s, dg_pool *pool)
{
    web_watch *watch = &s->loader.watch;
    dg_errors_clear(s->problem);
    const web_version version = web_session_version(s, pool, s->problem);
    web_stage *stage = web_session_rehearse(s, pool, version, s->problem);
    s->lacks_file = version.text && !web_watch_check_present(watch, NULL);
    if (!stage || !web_stage_step(stage, s->problem))
        return;
    const bool is_same_scene = dg_same(version.text, s->text);
    const web_change change = is_same_scene && !s->stage->failed
                                  ? web_watch_compare(watch, s->loader.path)
                                  : WEB_FILES_CHANGED;
    s->reloads += change != WEB_UNCHANGED;
    if (change == WEB_UNCHANGED || (change == WEB_SCRIPTS_CHANGED && reload_scripts(s, stage))) {
        web_watch_commit(watch);
        s->retuned = true;
        return;
    }
    if (is_same_scene)
        web_stage_follow(stage, s->stage);
    change_stage(s, pool, stage, version);
}

/* ---- The clock ---- */

void web_session_step(web_session *s)
{
    if (!s->stage->failed)
        web_stage_step(s->stage, s->problem);
    s->edition += s->retuned; /* now that scripts have passed the new values on */
    s->retuned = false;
}

static void release_lost_controls(web_session *s, double now)
{
    for (size_t i = 0; i < WEB_MAX_VEHICLES; i++)
        if (s->stage->driven[i] && s->last_driven[i] > 0 && now - s->last_driven[i] > INPUT_LEASE) {
            web_stage_drive(s->stage, i, "throttle", 0);
            web_stage_drive(s->stage, i, "steering_input", 0);
            s->last_driven[i] = 0;
        }
}

void web_session_tick(web_session *s, dg_pool *pool)
{
    const double now = web_now(), dt = 1 / dg_scene_describe(s->stage->scene)->rate;
    release_lost_controls(s, now);
    s->clock = s->visited && !s->paused ? fmax(s->clock, now - LONGEST_LAG - dt) : now;
    for (; s->clock + dt <= now && web_now() < now + LONGEST_TICK; s->clock += dt)
        web_session_step(s);
    if (now < s->next_look)
        return;
    s->next_look = now + LOOK_PERIOD;
    if (web_watch_look(&s->loader.watch))
        reload(s, pool);
}

/* ---- The scene's file ---- */

/* A change on disk that the stage has yet to take in is left for the next look to find. */
void web_session_adopt(web_session *s, dg_pool *pool, const char *path, const char *from,
                       const char *saved)
{
    if (dg_same(from, s->text)) {
        replace_text(pool, &s->text, saved);
        json_t *document = json_incref(web_draft_read(pool, saved));
        json_decref(s->stage->document);
        s->stage->document = document;
    }
    web_watch_accept(&s->loader.watch, path);
    replace_text(pool, &s->loader.path, path);
    s->loader.watch.pending = true;
    s->is_graph = false;
    s->edition++;
}

static const char *scalar_of(dg_pool *pool, const char *text)
{
    return web_yaml_of(pool, web_keep(pool, web_text(pool, text)));
}

/* A graph gets a scene beside it; or if it is a shipped one, in the current folder. */
static void wrap_graph(web_session *s, dg_pool *pool, const char *operand, const dg_model *model)
{
    const char *name = access(operand, F_OK) == 0 ? dg_base_name(operand) : operand;
    const char *stem = dg_base_name(dg_model_file(model, 0)), *dot = strrchr(stem, '.');
    s->is_graph = true;
    s->folder = dg_copy_part(pool, operand, (size_t)(name - operand));
    replace_text(pool, &s->loader.path,
                 dg_format(pool, "%s%.*s.yaml", s->folder,
                           (int)(dot ? (size_t)(dot - stem) : strlen(stem)), stem));
    const char *id = dg_model_describe(model)->name; /* any text, whereas an id names columns */
    replace_text(pool, &s->text,
                 dg_format(pool, "version: 1\nfleet:\n- id: %s\n  blueprint: %s\n",
                           dg_is_name(id) ? id : "0", scalar_of(pool, name)));
}

static int find_scene(web_session *s, const cli_call *call)
{
    cli_call looking = *call;
    dg_pool *pool = call->pool;
    dg_reader reader = {.pool = pool, .errors = call->errors, .sources = &(dg_sources){0}};
    dg_scene *scene = NULL;
    dg_file file;
    looking.pool = dg_pool_child(pool);
    const int exit_status = cli_load_scene(&looking, &scene);
    if (exit_status != EXIT_OK)
        return exit_status;
    if (dg_scene_describe(scene)->is_graph) {
        wrap_graph(s, pool, call->operand, dg_scene_entrant(scene, 0)->model);
    } else if (dg_file_load(&reader, call->operand, DG_NOWHERE, &file)) {
        s->folder = dg_copy_part(pool, file.path, (size_t)(dg_base_name(file.path) - file.path));
        replace_text(pool, &s->loader.path, file.path);
    }
    dg_pool_free(looking.pool);
    return cli_report(call, s->loader.path ? DG_OK : DG_BAD_INPUT);
}

int web_session_open(web_session *s, const cli_call *call)
{
    *s = (web_session){.problem = dg_errors_create()};
    if (!s->problem)
        dg_pool_exhausted(call->pool);
    web_loader_open(&s->loader, call);
    const int exit_status = find_scene(s, call);
    if (exit_status != EXIT_OK)
        return exit_status;
    dg_pool *scratch = dg_pool_child(call->pool);
    const bool started = web_session_restart(
        s, scratch, web_session_version(s, scratch, call->errors), call->errors);
    dg_pool_free(scratch);
    return cli_report(call, started ? DG_OK : DG_FAILED);
}

void web_session_close(web_session *s)
{
    web_stage_destroy(s->stage);
    web_loader_close(&s->loader);
    dg_errors_destroy(s->problem);
    json_decref(s->layout);
    free(s->text);
}
