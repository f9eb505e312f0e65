#include "web/session.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "base/files.h"
#include "web/draft.h"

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

/* The library asks here first for every place that it looks in, so a file that was missing is
 * watched too. */
static bool offer_file(void *user, const char *path, const void **bytes, size_t *size)
{
    web_session *s = user;
    if (!json_object_get(s->watch.stamps, path))
        web_watch_file(&s->watch, path);
    if (!s->trial || !dg_same(path, s->path))
        return false;
    *bytes = s->trial;
    *size = strlen(s->trial);
    return true;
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

static web_stage *load(web_session *s, const char *draft, dg_errors *errors)
{
    s->trial = draft;
    web_stage *stage = web_stage_load(s->context, s->path, errors);
    s->trial = NULL;
    return stage;
}

bool web_session_accepts(web_session *s, const char *draft, dg_errors *errors)
{
    web_stage *stage = load(s, draft, errors);
    const bool loaded = stage != NULL;
    web_stage_destroy(stage);
    return loaded;
}

dg_ground *web_session_ground(web_session *s, const char *draft, dg_errors *errors)
{
    dg_ground *ground = NULL;
    s->trial = draft;
    dg_ground_load(s->context, &(dg_ground_def){.size = sizeof(dg_ground_def), .file = s->path},
                   &ground, errors);
    s->trial = NULL;
    return ground;
}

/* A started stage with the edits made, which are listed in `edits`. */
static web_stage *rehearse(web_session *s, dg_pool *pool, const char *draft, json_t *edits,
                           dg_errors *errors)
{
    web_stage *stage = load(s, draft, errors);
    if (stage)
        web_replay_edits(&(web_editor){pool, edits, stage->scene, NULL});
    if (stage && web_stage_start(stage, errors))
        return stage;
    web_stage_destroy(stage);
    return NULL;
}

static void change_stage(web_session *s, web_stage *stage, json_t *edits)
{
    web_stage_destroy(s->stage);
    s->stage = stage;
    web_stage_keep_frame(stage);
    json_decref(s->edits);
    s->edits = json_incref(edits);
    dg_errors_clear(s->problem);
    s->stale = false;
    s->run++;
    s->clock = web_now();
}

bool web_session_restart(web_session *s, dg_pool *pool, const char *draft, dg_errors *errors)
{
    json_t *edits = web_keep(pool, json_deep_copy(s->edits));
    web_stage *stage = rehearse(s, pool, draft, edits, errors);
    if (!stage)
        return false;
    change_stage(s, stage, edits);
    replace_text(pool, &s->draft, draft);
    return true;
}

/* False for a script that now declares other fields, which takes a new vehicle. */
static bool reload_scripts(const web_stage *stage)
{
    const dg_entrant *entrant;
    for (size_t i = 0; (entrant = dg_scene_entrant(stage->scene, i)); i++)
        if (dg_vehicle_reload_scripts(entrant->vehicle, NULL, NULL) != DG_OK)
            return false;
    return true;
}

/* The new files must start and take a step before they replace anything. */
static void reload(web_session *s, dg_pool *pool, web_change change)
{
    if (change == WEB_SCENE_CHANGED && !s->is_graph)
        replace_text(pool, &s->draft, NULL);
    json_t *edits = web_keep(pool, json_deep_copy(s->edits));
    dg_errors_clear(s->problem);
    web_stage *stage = rehearse(s, pool, s->draft, edits, s->problem);
    if (!stage || !web_stage_step(stage, s->problem)) {
        web_stage_destroy(stage);
        return;
    }
    s->reloads++;
    if (change == WEB_SCRIPTS_CHANGED && !s->stage->failed && !s->stale &&
        reload_scripts(s->stage)) {
        web_stage_destroy(stage);
        s->retuned = true;
        return;
    }
    if (change != WEB_SCENE_CHANGED)
        web_stage_follow(stage, s->stage);
    change_stage(s, stage, edits);
    s->world++;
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
    const web_change change = web_watch_look(&s->watch, s->path);
    s->stale |= change > WEB_SCRIPTS_CHANGED;
    if (change != WEB_UNCHANGED)
        reload(s, pool, change);
}

/* ---- The scene's file ---- */

const char *web_session_text(const web_session *s, dg_pool *pool, dg_errors *errors)
{
    dg_reader reader = {.pool = pool, .errors = errors, .sources = &(dg_sources){0}};
    dg_file file;
    if (s->draft)
        return s->draft;
    return dg_file_load(&reader, s->path, DG_NOWHERE, &file) ? dg_file_text(&reader, &file) : NULL;
}

void web_session_adopt(web_session *s, dg_pool *pool, const char *name)
{
    json_object_del(s->watch.stamps, s->path);
    replace_text(pool, &s->path, dg_format(pool, "%s%s", s->folder, name));
    replace_text(pool, &s->draft, NULL);
    web_watch_file(&s->watch, s->path);
    json_object_clear(s->edits);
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
    replace_text(pool, &s->path,
                 dg_format(pool, "%s%.*s.yaml", s->folder,
                           (int)(dot ? (size_t)(dot - stem) : strlen(stem)), stem));
    const char *id = dg_model_describe(model)->name; /* any text, whereas an id names columns */
    replace_text(pool, &s->draft,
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
        replace_text(pool, &s->path, file.path);
    }
    dg_pool_free(looking.pool);
    return cli_report(call, s->path ? DG_OK : DG_BAD_INPUT);
}

int web_session_open(web_session *s, const cli_call *call)
{
    dg_context_def def = call->context_def;
    def.read = offer_file;
    def.user = s;
    *s = (web_session){
        .watch.stamps = json_object(), .edits = json_object(), .problem = dg_errors_create()};
    s->world = s->run = (unsigned)time(NULL); /* so that a page can outlive its server */
    if (!s->watch.stamps || !s->edits || !s->problem ||
        dg_context_create(&def, &s->context, NULL) != DG_OK)
        dg_pool_exhausted(call->pool);
    const int exit_status = find_scene(s, call);
    if (exit_status != EXIT_OK)
        return exit_status;
    return cli_report(call, web_session_restart(s, call->pool, s->draft, call->errors) ? DG_OK
                                                                                       : DG_FAILED);
}

void web_session_close(web_session *s)
{
    web_stage_destroy(s->stage);
    dg_context_destroy(s->context);
    dg_errors_destroy(s->problem);
    json_decref(s->watch.stamps);
    json_decref(s->edits);
    free(s->path);
    free(s->draft);
}
