#include "apps/web/layout.h"

#include <math.h>

#include "apps/common/messages.h"
#include "apps/web/draft.h"
#include "apps/web/folder.h"

#define DEGREE (M_PI / 180)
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

static void enter_start(json_t *layout, const dg_entrant *entrant, web_start at)
{
    json_t *start = web_mapping_at(json_object_get(layout, "starts"), entrant->id);
    const double values[] = {at.x, at.y, at.yaw, at.speed};
    const char *const units[] = {"", "", " deg", " km/h"};
    for (size_t k = 0; k < G_N_ELEMENTS(values) && cli_component(entrant->model, "chassis"); k++)
        if (fabs(values[k]) >= 1e-9)
            json_object_set_new(start, START_KEYS[k], json_sprintf("%.10g%s", values[k], units[k]));
}

/* From a start, in its own axes. */
static web_start moved(web_start at, double ahead, double aside)
{
    at.x += ahead * cos(at.yaw * DEGREE) - aside * sin(at.yaw * DEGREE);
    at.y += ahead * sin(at.yaw * DEGREE) + aside * cos(at.yaw * DEGREE);
    return at;
}

/* ---- Worlds ---- */

/* Whether it has something that stays where it is. */
static bool is_anchored(const dg_world *world)
{
    CLI_ENUMERATE (rope, dg_world_rope, world)
        if (!rope->def->from.vehicle || !rope->def->to.vehicle)
            return true;
    return dg_world_describe(world)->object_count > 0;
}

/* How far it starts from the first vehicle, along that one's heading turned left by `angle`. */
static double offset_of(const dg_scene *scene, const dg_entrant *entrant, double angle)
{
    const dg_placement *first = dg_scene_entrant(scene, 0)->placement, *own = entrant->placement;
    return (own->x - first->x) * cos(first->yaw + angle) +
           (own->y - first->y) * sin(first->yaw + angle);
}

/* NaN where there is none. */
static double height_of(const dg_ground *ground, double x, double y, double below)
{
    dg_touch touch;
    bool found = false;
    dg_ground_sample(ground, x, y, below, &touch, &found, NULL);
    return found ? touch.point[2] : NAN;
}

/* One with a z0 may stand on another, so it keeps its height over the ground; or on an object, so
 * among those it is never lowered. */
static void enter_height(json_t *layout, const dg_entrant *entrant, double rise, bool anchored)
{
    const dg_placement *own = entrant->placement;
    json_t *start = web_mapping_at(json_object_get(layout, "starts"), entrant->id);
    const double z = own->z + (isnan(rise) || (anchored && rise < 0) ? 0 : rise);
    if (own->has_z)
        json_object_set_new(start, "z0", json_sprintf("%.10g", z));
    if (own->unsettled)
        json_object_set_new(start, "settle", json_string("false"));
}

/* The foremost goes to the start, unless that would take them from what is anchored. A thing
 * without controls starts at rest. */
static void move_formation(json_t *layout, const dg_scene *scene, const dg_ground *ground,
                           web_start at)
{
    const bool anchored = is_anchored(dg_scene_world(scene));
    double lead = 0;
    CLI_ENUMERATE (entrant, dg_scene_entrant, scene)
        lead = MAX(lead, offset_of(scene, entrant, 0));
    CLI_ENUMERATE (entrant, dg_scene_entrant, scene) {
        const dg_placement *own = entrant->placement;
        web_start to =
            moved(at, offset_of(scene, entrant, 0) - lead, offset_of(scene, entrant, M_PI / 2));
        to.yaw += (own->yaw - dg_scene_entrant(scene, 0)->placement->yaw) / DEGREE;
        if (anchored)
            to = (web_start){own->x, own->y, own->yaw / DEGREE, 0};
        to.speed = web_controls_of(entrant->model) ? at.speed : 0;
        enter_start(layout, entrant, to);
        enter_height(layout, entrant,
                     height_of(ground, to.x, to.y, INFINITY) -
                         height_of(dg_scene_ground(scene), own->x, own->y, own->z),
                     anchored);
    }
}

/* ---- The whole ---- */

void web_line_up(json_t *layout, const dg_scene *scene, const dg_ground *ground, web_start at)
{
    if (dg_scene_world(scene)) {
        move_formation(layout, scene, ground, at);
        return;
    }
    CLI_ENUMERATE (entrant, dg_scene_entrant, scene)
        enter_start(layout, entrant, moved(at, 0, LANE * (double)entrant_index));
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
