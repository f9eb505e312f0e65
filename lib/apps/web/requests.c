/* Watching, driving and tuning. */
#include "apps/web/requests.h"

#include <stdarg.h>

#include "apps/web/describe.h"
#include "apps/web/draft.h"
#include "apps/web/entries.h"
#include "apps/web/terrain.h"
#include "formats/file/files.h"

#define MAX_TRIANGLES 400000
#define MAX_TILES 16 /* in one request */

bool web_unpack(const web_request *r, const char *format, ...)
{
    json_error_t error;
    va_list places;
    va_start(places, format);
    const bool fits = json_vunpack_ex(r->arguments, &error, 0, format, places) == 0;
    va_end(places);
    return fits || DG_FAIL(r->errors, DG_NOWHERE, "malformed request: %s", error.text);
}

bool web_check_vehicle(const web_request *r, int vehicle)
{
    return web_entrant(r->session->stage->scene, (size_t)vehicle) ||
           DG_FAIL(r->errors, DG_NOWHERE, "there is no vehicle %d", vehicle);
}

/* The frames from `next` on, of those that are still kept. */
static json_t *frames_from(const web_stage *stage, uint64_t next)
{
    json_t *frames = json_array();
    const uint64_t count = stage->frame_count;
    const uint64_t oldest = count > WEB_KEPT_FRAMES ? count - WEB_KEPT_FRAMES : 0;
    for (uint64_t i = next > oldest ? next : oldest; i < count; i++)
        json_array_append_new(frames,
                              web_numbers(web_stage_frame(stage, i), stage->channels.list.count));
    return frames;
}

static void drive(web_session *s, size_t vehicle, json_t *controls)
{
    const char *name;
    json_t *value;
    json_object_foreach (controls, name, value)
        if (json_is_number(value)) {
            web_stage_drive(s->stage, vehicle, name, json_number_value(value));
            s->last_driven[vehicle] = s->stage->driven[vehicle] ? web_now() : 0;
        }
}

/* Brings the controls, and takes what has happened. A page that is of another run gets no frames.
 */
static json_t *poll(const web_request *r)
{
    web_session *s = r->session;
    json_int_t run = -1, next = 0;
    int vehicle = 0;
    json_t *controls = NULL;
    if (!web_unpack(r, "{s?I s?I s?i s?o}", "run", &run, "next", &next, "vehicle", &vehicle,
                    "controls", &controls))
        return NULL;
    const bool current = run == s->run;
    if (current && !web_check_vehicle(r, vehicle))
        return NULL;
    if (current)
        drive(s, (size_t)vehicle, controls);
    s->visited |= current;
    return json_pack("{sI sI sI sb sb so sb sI so}", "run", (json_int_t)s->run, "edition",
                     (json_int_t)s->edition, "reloads", (json_int_t)s->reloads, "paused",
                     s->paused || s->stage->failed, "driven", current && s->stage->driven[vehicle],
                     "problem", web_text(r->pool, dg_errors_text(s->problem)), "lacksFile",
                     s->lacks_file, "next", (json_int_t)s->stage->frame_count, "frames",
                     frames_from(s->stage, current ? (uint64_t)next : UINT64_MAX));
}

/* What the scene's file has for each vehicle. */
static json_t *describe_entries(dg_pool *pool, web_stage *stage)
{
    json_t *entries = web_keep(pool, json_array());
    for (size_t i = 0; web_entrant(stage->scene, i); i++) {
        json_t *tuning = json_object_get(web_fleet_entry(stage->document, i), "tuning");
        json_array_append_new(entries,
                              json_pack("{sO ss*}", "timed",
                                        web_timed_parameters(&(web_editor){pool, stage, i, NULL}),
                                        "tuning", json_string_value(tuning)));
    }
    return json_incref(entries);
}

static json_t *describe(const web_request *r)
{
    const web_session *s = r->session;
    return json_pack("{sI sI sI so sb sb so so so}", "world", (json_int_t)s->world, "run",
                     (json_int_t)s->run, "edition", (json_int_t)s->edition, "file",
                     web_text(r->pool, dg_base_name(s->loader.path)), "isGraph", s->is_graph,
                     "unsavedGround", s->layout != NULL, "edits", json_deep_copy(s->stage->edits),
                     "entries", describe_entries(r->pool, s->stage), "scene",
                     web_describe_scene(r->pool, &s->stage->channels));
}

/* Timelines, events and wires change values that are in no frame. */
static json_t *values(const web_request *r)
{
    int vehicle = 0;
    if (!web_unpack(r, "{s?i}", "vehicle", &vehicle))
        return NULL;
    const dg_entrant *entrant = web_entrant(r->session->stage->scene, (size_t)vehicle);
    return json_pack("{sI so}", "run", (json_int_t)r->session->run, "values",
                     entrant ? web_describe_values(r->pool, entrant) : json_object());
}

static json_t *ground(const web_request *r)
{
    return web_describe_ground(r->pool, r->session->stage->scene, MAX_TRIANGLES);
}

static json_t *tiles(const web_request *r)
{
    json_t *places = NULL, *surveyed = web_keep(r->pool, json_array());
    if (!web_unpack(r, "{so}", "tiles", &places))
        return NULL;
    for (size_t i = 0; i < json_array_size(places) && i < MAX_TILES; i++) {
        web_tile t;
        if (json_unpack(json_array_get(places, i), "[iii]", &t.size, &t.column, &t.row) != 0 ||
            t.size < WEB_SMALLEST_TILE || t.size > WEB_LARGEST_TILE) {
            dg_report(r->errors, DG_NOWHERE, "malformed request: expected [size, column, row]");
            return NULL;
        }
        json_array_append_new(surveyed,
                              web_survey_tile(dg_scene_ground(r->session->stage->scene), t));
    }
    return json_pack("{sO}", "tiles", surveyed);
}

/* A timeline gets its field back only in a new run. */
static bool take_back(const web_request *r, const web_editor *editor, const char *path)
{
    web_session *s = r->session;
    if (s->stage->driven[editor->vehicle] || !json_object_get(web_timed_parameters(editor), path))
        return web_revert(editor, path);
    web_version version = web_session_version(s, r->pool, r->errors);
    const char *id = web_entrant(s->stage->scene, editor->vehicle)->id;
    version.edits = web_keep(r->pool, json_deep_copy(version.edits));
    json_object_del(json_object_get(version.edits, id), path);
    return web_session_restart(s, r->pool, version, r->errors);
}

/* Without a text, it takes the edit back. */
static json_t *set(const web_request *r)
{
    web_session *s = r->session;
    const char *path = NULL, *text = NULL;
    int vehicle = 0;
    if (!web_unpack(r, "{s?i ss s?s}", "vehicle", &vehicle, "path", &path, "text", &text) ||
        !web_check_vehicle(r, vehicle))
        return NULL;
    const web_editor editor = {r->pool, s->stage, (size_t)vehicle, r->errors};
    if (!(text ? web_edit(&editor, path, text) : take_back(r, &editor, path)))
        return NULL;
    /* The edit may have been what kept the files from loading. */
    s->loader.watch.pending |= s->problem->count && !s->stage->failed;
    s->edition++;
    s->retuned = true;
    web_stage_keep_frame(s->stage);
    return json_object();
}

static json_t *set_paused(const web_request *r)
{
    int paused = 0;
    if (!web_unpack(r, "{sb}", "paused", &paused))
        return NULL;
    r->session->paused = paused;
    web_stage_keep_frame(r->session->stage);
    return json_object();
}

static json_t *step(const web_request *r)
{
    r->session->paused = true;
    web_session_step(r->session);
    web_stage_keep_frame(r->session->stage);
    return json_object();
}

/* With `forget`, files that have gone are looked for as they would be at a new start. */
static json_t *reset(const web_request *r)
{
    web_session *s = r->session;
    const web_version version = web_session_version(s, r->pool, r->errors);
    if (json_is_true(json_object_get(r->arguments, "forget")))
        json_object_clear(s->loader.watch.used);
    return web_session_restart(s, r->pool, version, r->errors) ? json_object() : NULL;
}

web_handler *web_find_handler(const char *name)
{
    static const struct {
        const char *name;
        web_handler *handler;
    } handlers[] = {{"poll", poll},
                    {"describe", describe},
                    {"values", values},
                    {"ground", ground},
                    {"tiles", tiles},
                    {"set", set},
                    {"pause", set_paused},
                    {"step", step},
                    {"reset", reset},
                    {"change-ground", web_change_ground},
                    {"save-scene", web_save_scene},
                    {"save-tuning", web_save_tuning},
                    {"terrains", web_list_terrains},
                    {"upload", web_upload_terrain}};
    for (size_t i = 0; i < DG_COUNT(handlers); i++)
        if (dg_same(handlers[i].name, name))
            return handlers[i].handler;
    return NULL;
}
