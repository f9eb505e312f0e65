/* Watching, driving and tuning. */
#include "web/requests.h"

#include <stdarg.h>

#include "base/files.h"
#include "web/describe.h"
#include "web/terrain.h"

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

static bool check_vehicle(const web_request *r, int vehicle)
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
    if (current && !check_vehicle(r, vehicle))
        return NULL;
    if (current)
        drive(s, (size_t)vehicle, controls);
    s->visited |= current;
    return json_pack("{sI sI sI sb sb so sI so}", "run", (json_int_t)s->run, "edition",
                     (json_int_t)s->edition, "reloads", (json_int_t)s->reloads, "paused",
                     s->paused || s->stage->failed, "driven", current && s->stage->driven[vehicle],
                     "problem", web_text(r->pool, dg_errors_text(s->problem)), "next",
                     (json_int_t)s->stage->frame_count, "frames",
                     frames_from(s->stage, current ? (uint64_t)next : UINT64_MAX));
}

static json_t *describe(const web_request *r)
{
    const web_session *s = r->session;
    return json_pack("{sI sI sI so so so}", "world", (json_int_t)s->world, "run",
                     (json_int_t)s->run, "edition", (json_int_t)s->edition, "file",
                     web_text(r->pool, dg_base_name(s->path)), "edits", json_deep_copy(s->edits),
                     "scene", web_describe_scene(r->pool, &s->stage->channels));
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

/* Without a text, it takes the edit back. */
static json_t *set(const web_request *r)
{
    web_session *s = r->session;
    const web_editor editor = {r->pool, s->edits, s->stage->scene, r->errors};
    const char *path = NULL, *text = NULL;
    int vehicle = 0;
    if (!web_unpack(r, "{s?i ss s?s}", "vehicle", &vehicle, "path", &path, "text", &text) ||
        !check_vehicle(r, vehicle) ||
        !(text ? web_edit(&editor, (size_t)vehicle, path, text)
               : web_revert(&editor, (size_t)vehicle, path)))
        return NULL;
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

static json_t *reset(const web_request *r)
{
    web_session *s = r->session;
    return web_session_restart(s, r->pool, s->draft, r->errors) ? json_object() : NULL;
}

web_handler *web_find_handler(const char *name)
{
    static const struct {
        const char *name;
        web_handler *handler;
    } handlers[] = {{"poll", poll},
                    {"describe", describe},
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
