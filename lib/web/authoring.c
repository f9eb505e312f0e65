/* Changing the ground, and saving. The live scene is loaded from the very text that is saved. */
#include <math.h>

#include "web/describe.h"
#include "web/draft.h"
#include "web/folder.h"
#include "web/requests.h"

#define LANE 6        /* m between the vehicles of a fleet */
#define MAX_ROAD 2000 /* characters of JSON */

/* The keys that give a ground its shape, which a new one replaces. */
static const char *const SHAPE_KEYS[] = {
    "grade", "bank",  "hill",      "surface",  "step",      "banked_turn", "loop",
    "ramp",  "rough", "rough_amp", "rough_wl", "iso_class", "stunt",       "terrain",
    "up",    "size",  "height",    "origin",   NULL};

static bool check_road(const web_request *r, json_t *road)
{
    const char *key;
    json_t *value;
    if (!json_object_size(road) || json_dumpb(road, NULL, 0, 0) > MAX_ROAD)
        return DG_FAIL(r->errors, DG_NOWHERE, "malformed request: expected the keys of a road");
    json_object_foreach (road, key, value) {
        if (dg_word_index(SHAPE_KEYS, key) < 0 && !dg_same(key, "mu") && !dg_same(key, "material"))
            return DG_FAIL(r->errors, DG_NOWHERE, "'%s' is not a key of a ground", key);
        if (dg_same(key, "terrain") &&
            !web_check_name(json_is_string(value) ? json_string_value(value) : "",
                            web_terrain_endings, r->errors))
            return false;
    }
    return true;
}

/* A road's keys may also stand at the top level. */
static const char *put_road(dg_pool *pool, const char *text, json_t *road)
{
    const char *key;
    json_t *value;
    json_object_foreach (road, key, value) {
        text = web_draft_put(pool, text, "road", key, web_yaml_of(pool, value));
        text = web_draft_put(pool, text, "", key, NULL);
    }
    for (const char *const *old = SHAPE_KEYS; *old; old++)
        if (!json_object_get(road, *old))
            text =
                web_draft_put(pool, web_draft_put(pool, text, "road", *old, NULL), "", *old, NULL);
    return text;
}

typedef struct start {
    double x, y, yaw, speed; /* m, deg and km/h */
} start;

/* Side by side, and on the topmost ground. */
static const char *put_starts(const web_request *r, const char *text, start at)
{
    dg_pool *pool = r->pool;
    const dg_entrant *entrant;
    for (size_t i = 0; (entrant = web_entrant(r->session->stage->scene, i)); i++) {
        const char *entry = dg_format(pool, "fleet/%zu", i);
        const double aside = LANE * (double)i, yaw = at.yaw * M_PI / 180;
        const double values[] = {at.x - aside * sin(yaw), at.y + aside * cos(yaw), at.yaw,
                                 at.speed};
        const char *const keys[] = {"x0", "y0", "yaw0", "vx0"};
        const char *const units[] = {"", "", " deg", " km/h"};
        for (size_t k = 0; k < DG_COUNT(keys) && web_chassis_of(entrant->model); k++)
            text = web_draft_put(
                pool, text, entry, keys[k],
                fabs(values[k]) < 1e-9 ? NULL : dg_format(pool, "%.10g%s", values[k], units[k]));
        text = web_draft_put(pool, web_draft_put(pool, text, entry, "z0", NULL), entry, "settle",
                             NULL);
    }
    return text;
}

static bool check_drafted(const web_request *r, const char *text)
{
    return text || DG_FAIL(r->errors, ((dg_where){r->session->path, 0}),
                           "cannot be changed from here, since it is broken or has an alias where "
                           "the change belongs; edit the file instead");
}

/* A terrain that does not hold the start is entered at its middle. */
static bool find_footing(const web_request *r, const char *text, start *at)
{
    dg_ground *ground = web_session_ground(r->session, text, r->errors);
    if (!ground)
        return false;
    const dg_ground_info *info = dg_ground_describe(ground);
    if (info->bounded && !(at->x > info->min[0] && at->x < info->max[0] && at->y > info->min[1] &&
                           at->y < info->max[1])) {
        at->x = (info->min[0] + info->max[0]) / 2;
        at->y = (info->min[1] + info->max[1]) / 2;
    }
    dg_ground_destroy(ground);
    return true;
}

json_t *web_change_ground(const web_request *r)
{
    json_t *road = NULL;
    start at = {0};
    if (!web_unpack(r, "{so s?F s?F s?F s?F}", "road", &road, "x", &at.x, "y", &at.y, "yaw",
                    &at.yaw, "speed", &at.speed) ||
        !check_road(r, road))
        return NULL;
    const char *text = put_road(r->pool, web_session_text(r->session, r->pool, r->errors), road);
    if (!check_drafted(r, text) || !find_footing(r, text, &at))
        return NULL;
    text = put_starts(r, text, at);
    if (!check_drafted(r, text) || !web_session_restart(r->session, r->pool, text, r->errors))
        return NULL;
    r->session->world++;
    r->session->paused = false;
    return json_object();
}

/* ---- Files ---- */

/* Answers {saved: NAME}; or {exists: NAME}, and the page then asks whether to overwrite it. */
static json_t *save(const web_request *r, const char *const *endings, web_bytes content)
{
    const char *name = NULL;
    int overwrite = 0;
    if (!web_unpack(r, "{ss s?b}", "name", &name, "overwrite", &overwrite) ||
        !web_check_name(name, endings, r->errors))
        return NULL;
    const web_written outcome =
        web_write_file(r->pool, r->session->folder, name, content, overwrite, r->errors);
    return outcome == WEB_NOT_WRITTEN
               ? NULL
               : json_pack("{ss}", outcome == WEB_EXISTS ? "exists" : "saved", name);
}

static json_t *save_yaml(const web_request *r, const char *text)
{
    return save(r, web_yaml_endings, (web_bytes){(const unsigned char *)text, strlen(text)});
}

json_t *web_save_scene(const web_request *r)
{
    web_session *s = r->session;
    const char *text = web_draft_edits(&(web_editor){r->pool, s->edits, s->stage->scene, r->errors},
                                       web_session_text(s, r->pool, r->errors));
    if (!check_drafted(r, text) || !web_session_accepts(s, text, r->errors))
        return NULL;
    json_t *answer = save_yaml(r, text);
    const char *saved = json_string_value(json_object_get(answer, "saved"));
    if (saved)
        web_session_adopt(s, r->pool, saved);
    return answer;
}

json_t *web_save_tuning(const web_request *r)
{
    int vehicle = 0;
    if (!web_unpack(r, "{s?i}", "vehicle", &vehicle))
        return NULL;
    const dg_entrant *entrant = web_entrant(r->session->stage->scene, (size_t)vehicle);
    if (!entrant)
        dg_report(r->errors, DG_NOWHERE, "there is no vehicle %d", vehicle);
    return entrant ? save_yaml(r, web_tuning_of(r->pool, entrant->vehicle)) : NULL;
}

json_t *web_list_terrains(const web_request *r)
{
    return json_pack("{so}", "names", web_list_files(r->session->folder, web_terrain_endings));
}

json_t *web_upload_terrain(const web_request *r)
{
    if (!r->body.size)
        dg_report(r->errors, DG_NOWHERE, "the terrain file is empty");
    return r->body.size ? save(r, web_terrain_endings, r->body) : NULL;
}
