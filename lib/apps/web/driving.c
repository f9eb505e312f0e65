/* The requests for watching, driving and tuning. */
#include "apps/web/describe.h"
#include "apps/web/draft.h"
#include "apps/web/entries.h"
#include "apps/web/request.h"
#include "apps/web/terrain.h"

#define MAX_TRIANGLES 400000
#define MAX_TILES 16  /* in one request */
#define MAX_RUTS 4096 /* pieces, likewise */

/* The frames from `next` on, of those that are still kept. */
static json_t *frames_from(const web_simulation *sim, uint64_t next)
{
    json_t *frames = json_array();
    const uint64_t count = sim->frame_count;
    const uint64_t oldest = count > WEB_KEPT_FRAMES ? count - WEB_KEPT_FRAMES : 0;
    for (uint64_t i = next > oldest ? next : oldest; i < count; i++)
        json_array_append_new(frames,
                              web_numbers(web_simulation_frame(sim, i), sim->channels.list->len));
    return frames;
}

static void drive(web_session *s, size_t vehicle, json_t *controls)
{
    const char *name;
    json_t *value;
    json_object_foreach (controls, name, value)
        if (json_is_number(value)) {
            web_simulation_drive(s->sim, vehicle, name, json_number_value(value));
            s->last_driven[vehicle] = s->sim->driven[vehicle] ? web_now() : 0;
        }
}

/* Brings the controls, and takes what has happened. A page that is of another run gets no frames.
 */
json_t *web_poll(const web_request *r)
{
    web_session *s = r->session;
    json_int_t run = -1, next = 0, next_rut = 0;
    int vehicle = 0;
    json_t *controls = NULL;
    if (!web_unpack(r, "{s?I s?I s?I s?i s?o}", "run", &run, "next", &next, "nextRut", &next_rut,
                    "vehicle", &vehicle, "controls", &controls))
        return NULL;
    const bool current = run == s->run;
    if (current && !web_check_vehicle(r, vehicle))
        return NULL;
    if (current)
        drive(s, (size_t)vehicle, controls);
    s->visited |= current;
    return json_pack("{sI sI sI sb sb so sb sI so so}", "run", (json_int_t)s->run, "edition",
                     (json_int_t)s->edition, "reloads", (json_int_t)s->reloads, "paused",
                     s->paused || s->sim->failed, "driven", current && s->sim->driven[vehicle],
                     "problem", cli_json_text(r->pool, dg_errors_text(s->problem)), "lacksFile",
                     s->lacks_file, "next", (json_int_t)s->sim->frame_count, "frames",
                     frames_from(s->sim, current ? (uint64_t)next : UINT64_MAX), "ruts",
                     web_pack_ruts(s->sim->ruts, (uint64_t)next_rut, current ? MAX_RUTS : 0));
}

/* What the scene's file has for each vehicle. */
static json_t *describe_entries(cli_pool *pool, web_simulation *sim)
{
    json_t *entries = web_keep(pool, json_array());
    for (size_t i = 0; web_entrant(sim->scene, i); i++) {
        json_t *tuning = json_object_get(web_fleet_entry(sim->document, i), "tuning");
        json_array_append_new(entries,
                              json_pack("{sO ss* ss}", "timed",
                                        web_timed_parameters(&(web_editor){pool, sim, i, NULL}),
                                        "tuning", json_string_value(tuning), "preset",
                                        web_preset_of(&(web_editor){pool, sim, i, NULL})));
    }
    return json_incref(entries);
}

json_t *web_get_scene(const web_request *r)
{
    const web_session *s = r->session;
    return json_pack("{sI sI sI so sb sb so so so}", "world", (json_int_t)s->world, "run",
                     (json_int_t)s->run, "edition", (json_int_t)s->edition, "file",
                     cli_json_text(r->pool, cli_base_name(s->loader.path)), "isGraph", s->is_graph,
                     "unsavedGround", s->layout != NULL, "edits", json_deep_copy(s->sim->edits),
                     "entries", describe_entries(r->pool, s->sim), "scene",
                     web_describe_scene(r->pool, &s->sim->channels));
}

/* Timelines, events and wires change values that are in no frame. */
json_t *web_get_values(const web_request *r)
{
    int vehicle = 0;
    if (!web_unpack(r, "{s?i}", "vehicle", &vehicle))
        return NULL;
    const dg_entrant *entrant = web_entrant(r->session->sim->scene, (size_t)vehicle);
    return json_pack("{sI so}", "run", (json_int_t)r->session->run, "values",
                     entrant ? web_describe_values(r->pool, entrant) : json_object());
}

json_t *web_get_ground(const web_request *r)
{
    return web_describe_ground(r->pool, r->session->sim->scene, MAX_TRIANGLES);
}

json_t *web_get_tiles(const web_request *r)
{
    json_t *places = NULL, *sampled = web_keep(r->pool, json_array());
    if (!web_unpack(r, "{so}", "tiles", &places))
        return NULL;
    for (size_t i = 0; i < json_array_size(places) && i < MAX_TILES; i++) {
        web_tile t;
        if (json_unpack(json_array_get(places, i), "[iii]", &t.size, &t.column, &t.row) != 0 ||
            t.size < WEB_SMALLEST_TILE || t.size > WEB_LARGEST_TILE) {
            cli_fail(r->errors, "malformed request: expected [size, column, row]");
            return NULL;
        }
        json_array_append_new(sampled, web_sample_tile(dg_scene_ground(r->session->sim->scene), t));
    }
    return json_pack("{sO}", "tiles", sampled);
}

/* Starts again with one edit changed, or without it if `text` is NULL. */
static bool restart_with(const web_request *r, const web_editor *editor, const char *path,
                         const char *text)
{
    web_session *s = r->session;
    web_version version = web_session_version(s, r->pool, r->errors);
    version.edits = web_keep(r->pool, json_deep_copy(version.edits));
    json_t *edits = web_mapping_at(version.edits, web_entrant(s->sim->scene, editor->vehicle)->id);
    if (json_object_set_new(edits, path, json_string(text)) != 0)
        json_object_del(edits, path);
    return web_session_restart(s, r->pool, version, r->errors);
}

static bool choose_preset(const web_request *r, const web_editor *editor, const char *names)
{
    g_autoptr(dg_vehicle) trial = NULL;
    const dg_model *model = web_entrant(editor->sim->scene, editor->vehicle)->model;
    return (!names || (dg_vehicle_create(model, &trial, r->errors) == DG_OK &&
                       dg_vehicle_set_preset(trial, names, r->errors) == DG_OK)) &&
           restart_with(r, editor, WEB_PRESET, names);
}

static bool edit(const web_request *r, const web_editor *editor, const char *path, const char *text)
{
    web_session *s = r->session;
    const bool made = web_edit(editor, path, text);
    if (s->sim->astray)
        web_session_restart(s, r->pool, web_session_version(s, r->pool, NULL), NULL);
    return made;
}

/* A timeline gets its field back only in a new run. */
static bool take_back(const web_request *r, const web_editor *editor, const char *path)
{
    web_session *s = r->session;
    const bool timed =
        !s->sim->driven[editor->vehicle] && json_object_get(web_timed_parameters(editor), path);
    if (!timed && web_revert(editor, path))
        return true;
    return (timed || s->sim->astray) && restart_with(r, editor, path, NULL);
}

/* Without a text, it takes the edit back. */
json_t *web_set(const web_request *r)
{
    web_session *s = r->session;
    const char *path = NULL, *text = NULL;
    int vehicle = 0;
    if (!web_unpack(r, "{s?i ss s?s}", "vehicle", &vehicle, "path", &path, "text", &text) ||
        !web_check_vehicle(r, vehicle))
        return NULL;
    const web_editor editor = {r->pool, s->sim, (size_t)vehicle, r->errors};
    if (!(g_str_equal(path, WEB_PRESET) ? choose_preset(r, &editor, text)
          : text                        ? edit(r, &editor, path, text)
                                        : take_back(r, &editor, path)))
        return NULL;
    /* The edit may have been what kept the files from loading. */
    s->loader.watch.pending |= dg_errors_at(s->problem, 0) && !s->sim->failed;
    s->edition++;
    s->retuned = true;
    web_simulation_keep_frame(s->sim);
    return json_object();
}

json_t *web_pause(const web_request *r)
{
    int paused = 0;
    if (!web_unpack(r, "{sb}", "paused", &paused))
        return NULL;
    r->session->paused = paused;
    web_simulation_keep_frame(r->session->sim);
    return json_object();
}

json_t *web_step(const web_request *r)
{
    r->session->paused = true;
    web_session_step(r->session);
    web_simulation_keep_frame(r->session->sim);
    return json_object();
}

/* With `forget`, files that have gone are looked for as they would be at a new start. */
json_t *web_reset(const web_request *r)
{
    web_session *s = r->session;
    const web_version version = web_session_version(s, r->pool, r->errors);
    if (json_is_true(json_object_get(r->arguments, "forget")))
        json_object_clear(s->loader.watch.used);
    return web_session_restart(s, r->pool, version, r->errors) ? json_object() : NULL;
}
