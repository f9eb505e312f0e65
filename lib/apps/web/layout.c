#include "apps/web/layout.h"

#include <math.h>

#include "apps/common/messages.h"
#include "apps/web/draft.h"
#include "apps/web/folder.h"

#define LANE 6        /* m between the vehicles of a fleet */
#define MAX_ROAD 2000 /* characters of JSON */

/* The keys that give a ground its shape, which a new one replaces. */
static const char *const SHAPE_KEYS[] = {
    "grade",       "bank",  "hill",    "surface", "step",      "trench",
    "banked_turn", "loop",  "ramp",    "rough",   "rough_amp", "rough_wl",
    "iso_class",   "stunt", "terrain", "up",      NULL};
/* These say how to read a terrain, and stay as long as that does. */
static const char *const READING_KEYS[] = {"size", "height", "origin", "unit", "height_unit", NULL};
static const char *const SURFACE_KEYS[] = {"mu", "material", NULL};
static const char *const START_KEYS[] = {"x0", "y0", "yaw0", "vx0", "z0", "settle", NULL};

static bool check_road(json_t *road, dg_errors *errors)
{
    const char *key;
    json_t *value;
    json_object_foreach (road, key, value) {
        if (!g_strv_contains(SHAPE_KEYS, key) && !g_strv_contains(READING_KEYS, key) &&
            !g_strv_contains(SURFACE_KEYS, key))
            return cli_fail(errors, "'%s' is not a key of a ground", key);
        if (g_str_equal(key, "terrain") &&
            !web_check_name(json_is_string(value) ? json_string_value(value) : "",
                            web_terrain_endings, errors))
            return false;
    }
    return json_object_size(road) ||
           cli_fail(errors, "malformed request: expected the keys of a road");
}

json_t *web_layout_of(cli_pool *pool, json_t *road, const json_t *earlier, dg_errors *errors)
{
    const bool is_short = json_dumpb(road, NULL, 0, 0) <= MAX_ROAD;
    json_t *keys = is_short ? web_draft_read(pool, web_yaml_of(pool, road)) : NULL;
    if (!check_road(keys, errors))
        return NULL;
    for (const char *const *key = SURFACE_KEYS; *key; key++)
        if (!json_object_get(keys, *key))
            json_object_set(keys, *key, json_object_get(json_object_get(earlier, "road"), *key));
    return web_keep(pool, json_pack("{sO s{}}", "road", keys, "starts"));
}

void web_line_up(json_t *layout, const dg_scene *scene, web_start at)
{
    const dg_entrant *entrant;
    for (size_t i = 0; (entrant = dg_scene_entrant(scene, i)); i++) {
        json_t *start = web_mapping_at(json_object_get(layout, "starts"), entrant->id);
        const double aside = LANE * (double)i, yaw = at.yaw * M_PI / 180;
        const double values[] = {at.x - aside * sin(yaw), at.y + aside * cos(yaw), at.yaw,
                                 at.speed};
        const char *const units[] = {"", "", " deg", " km/h"};
        for (size_t k = 0; k < G_N_ELEMENTS(values) && cli_component(entrant->model, "chassis");
             k++)
            if (fabs(values[k]) >= 1e-9)
                json_object_set_new(start, START_KEYS[k],
                                    json_sprintf("%.10g%s", values[k], units[k]));
    }
}

static void remove_keys(json_t *mapping, const char *const *keys)
{
    for (; *keys; keys++)
        json_object_del(mapping, *keys);
}

/* A road's keys may also stand at the top level. */
void web_lay_out(cli_pool *pool, const json_t *layout, json_t *document)
{
    json_t *road = web_mapping_at(document, "road"), *value, *entry;
    const char *key;
    size_t index;
    const json_t *terrain = json_object_get(json_object_get(layout, "road"), "terrain");
    if (!json_equal(terrain, json_object_get(road, "terrain")) &&
        !json_equal(terrain, json_object_get(document, "terrain"))) {
        remove_keys(document, READING_KEYS);
        remove_keys(road, READING_KEYS);
    }
    remove_keys(document, SHAPE_KEYS);
    remove_keys(road, SHAPE_KEYS);
    json_object_foreach (json_object_get(layout, "road"), key, value) {
        json_object_del(document, key);
        json_object_set_new(road, key, json_deep_copy(value));
    }
    json_array_foreach (json_object_get(document, "fleet"), index, entry) {
        const char *id = json_string_value(json_object_get(entry, "id"));
        json_t *start = json_object_get(json_object_get(layout, "starts"),
                                        id ? id : cli_format(pool, "%zu", index));
        if (start) {
            remove_keys(entry, START_KEYS);
            json_object_update(entry, start);
        }
    }
}
