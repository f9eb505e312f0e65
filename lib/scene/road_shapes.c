/* The keys of each shape of ground. */
#include <ctype.h>

#include "scene/road_keys.h"

#define LENGTH(key) \
    ((dg_spec){     \
        .name = (key), .unit = "m", .range = DG_BETWEEN(-DG_MAX_COORDINATE, DG_MAX_COORDINATE)})
#define SIZE(key) \
    ((dg_spec){.name = (key), .unit = "m", .range = DG_BETWEEN(1e-3, DG_MAX_COORDINATE)})

/* A shape's own mapping, while it is read. */
typedef struct section {
    dg_scene_reader *r;
    const char *name;
    const dg_yaml *keys; /* NULL if it is no mapping */
    size_t raised;
} section;

static section open_section(dg_scene_reader *r, const dg_yaml *road, const char *name,
                            const char *const *known)
{
    section s = {r, name, dg_yaml_get(road, name), r->errors->raised};
    if (!dg_check_keys(r, s.keys, name, known))
        s.keys = NULL;
    return s;
}

static bool is_sound(const section *s)
{
    return s->r->errors->raised == s->raised;
}

static void expect_key(const section *s, const char *key)
{
    if (s->keys && !dg_yaml_get(s->keys, key))
        dg_report(s->r->errors, s->keys->where, "%s needs '%s'", s->name, key);
}

static double required(const section *s, dg_spec spec)
{
    double value = 0;
    expect_key(s, spec.name);
    dg_read_key(s->r, s->keys, spec, &value);
    return value;
}

static double optional(const section *s, dg_spec spec, double value)
{
    dg_read_key(s->r, s->keys, spec, &value);
    return value;
}

/* The spelling that is there: our own, or VDSim's. */
static const char *either(const section *s, const char *key, const char *other)
{
    const dg_yaml *second = s->keys ? dg_yaml_get(s->keys, other) : NULL;
    if (second && dg_yaml_get(s->keys, key))
        dg_report(s->r->errors, second->where, "'%s' and '%s' are the same; keep one", key, other);
    return second ? other : key;
}

double dg_read_slope(dg_scene_reader *r, const dg_yaml *mapping, const char *key)
{
    const dg_yaml *node = dg_scalar_key(r, mapping, key);
    const dg_spec angle = {
        .name = key, .unit = "rad", .range = DG_STRICTLY_BETWEEN(-DG_PI / 2, DG_PI / 2)};
    const dg_spec share = {.name = key, .range = DG_BETWEEN(-1e6, 1e6)};
    const bool is_share = node && strchr(node->text, '%');
    double value = 0;
    dg_read_key(r, mapping, is_share ? share : angle, &value);
    return is_share ? atan(value) : value;
}

const dg_ground_shape *dg_read_hill(dg_scene_reader *r, const dg_yaml *road)
{
    const section s = open_section(r, road, "hill", DG_KEYS("height", "center", "sigma"));
    const double height = required(&s, LENGTH("height")), sigma = required(&s, SIZE("sigma"));
    double center[2] = {0, 0};
    dg_read_pair(r, s.keys, LENGTH("center"), center);
    return is_sound(&s) ? dg_hill_shape(r->pool, center, height, sigma) : NULL;
}

const dg_ground_shape *dg_read_step(dg_scene_reader *r, const dg_yaml *road)
{
    const section s = open_section(r, road, "step", DG_KEYS("x", "height"));
    const double x = required(&s, LENGTH("x")), height = required(&s, LENGTH("height"));
    return is_sound(&s) ? dg_step_shape(r->pool, x, height) : NULL;
}

const dg_ground_shape *dg_read_trench(dg_scene_reader *r, const dg_yaml *road)
{
    const section s = open_section(r, road, "trench", DG_KEYS("x", "width", "depth"));
    const double x = required(&s, LENGTH("x")), width = required(&s, SIZE("width"));
    const double depth = optional(&s, SIZE("depth"), 2);
    return is_sound(&s) ? dg_trench_shape(r->pool, x, width, depth) : NULL;
}

const dg_ground_shape *dg_read_banked_turn(dg_scene_reader *r, const dg_yaml *road)
{
    const section s = open_section(r, road, "banked_turn", DG_KEYS("center", "radius", "bank"));
    const double radius = required(&s, SIZE("radius")), bank = dg_read_slope(r, s.keys, "bank");
    double center[2] = {0, 0};
    expect_key(&s, "bank");
    dg_read_pair(r, s.keys, LENGTH("center"), center);
    return is_sound(&s) ? dg_cone_shape(r->pool, center, radius, bank) : NULL;
}

const dg_ground_shape *dg_read_loop(dg_scene_reader *r, const dg_yaml *road)
{
    const section s = open_section(r, road, "loop", DG_KEYS("center", "radius"));
    const double radius = required(&s, SIZE("radius"));
    double center[2] = {0, radius};
    dg_read_pair(r, s.keys, LENGTH("center"), center);
    return is_sound(&s) ? dg_loop_shape(r->pool, center[0], center[1], radius) : NULL;
}

static const dg_ground_shape *read_ramp(const section *s)
{
    const double start = required(s, LENGTH("x_start")), top = required(s, LENGTH("x_top"));
    const double height = required(s, LENGTH(either(s, "height", "height_m")));
    const dg_spec lip = {.name = either(s, "lip", "lip_m"), .unit = "m", .range = DG_AT_LEAST(0)};
    const double length = optional(s, lip, 0);
    if (is_sound(s) && top <= start)
        dg_report(s->r->errors, dg_yaml_get(s->keys, "x_top")->where,
                  "x_top is %g; expected it beyond x_start, %g", top, start);
    return is_sound(s) ? dg_ramp_shape(s->r->pool, start, top, height, length) : NULL;
}

const dg_ground_shape *dg_read_ramp(dg_scene_reader *r, const dg_yaml *road)
{
    const section s = open_section(
        r, road, "ramp", DG_KEYS("x_start", "x_top", "height", "lip", "height_m", "lip_m"));
    return read_ramp(&s);
}

const dg_ground_shape *dg_read_rough(dg_scene_reader *r, const dg_yaml *road)
{
    const section s =
        dg_yaml_get(road, "rough")
            ? open_section(r, road, "rough",
                           DG_KEYS("amplitude", "wavelength", "rough_amp", "rough_wl"))
            : (section){r, "road", road, r->errors->raised};
    const double amplitude = required(&s, LENGTH(either(&s, "amplitude", "rough_amp")));
    const double wavelength = optional(&s, SIZE(either(&s, "wavelength", "rough_wl")), 4);
    return is_sound(&s) ? dg_rough_shape(r->pool, amplitude, wavelength) : NULL;
}

const dg_ground_shape *dg_read_iso_class(dg_scene_reader *r, const dg_yaml *road)
{
    const dg_yaml *node = dg_scalar_key(r, road, "iso_class");
    if (!node)
        return NULL;
    const int mark = strlen(node->text) == 1 ? toupper((unsigned char)*node->text) : 0;
    const int road_class = mark >= 'A' ? mark - 'A' : mark - '0';
    if (road_class >= 0 && road_class <= 7)
        return dg_iso8608_shape(r->pool, road_class, (uint64_t)r->seed);
    dg_report(r->errors, node->where, "iso_class: got '%s'; expected A to H, or 0 to 7",
              node->text);
    return NULL;
}

/* In VDSim's banked turn, `center_z` is the centre's y. */
static const dg_ground_shape *read_round_stunt(const section *s, const dg_yaml *road, bool banked)
{
    const double radius = required(s, SIZE("radius_m"));
    const double center[] = {optional(s, LENGTH("center_x"), 0),
                             optional(s, LENGTH("center_z"), banked ? 0 : radius)};
    const double bank = banked ? dg_read_slope(s->r, road, "bank") : 0;
    return !is_sound(s) ? NULL
           : banked     ? dg_cone_shape(s->r->pool, center, radius, bank)
                        : dg_loop_shape(s->r->pool, center[0], center[1], radius);
}

const dg_ground_shape *dg_read_stunt(dg_scene_reader *r, const dg_yaml *road)
{
    static const char *const kinds[] = {"ramp", "loop", "banked", NULL};
    const section s = open_section(r, road, "stunt",
                                   DG_KEYS("ground", "x_start", "x_top", "height_m", "lip_m",
                                           "center_x", "center_z", "radius_m", "rail_guide"));
    const double kind =
        required(&s, (dg_spec){.name = "ground", .type = DG_ENUM, .choices = kinds});
    if (optional(&s, (dg_spec){.name = "rail_guide", .type = DG_BOOL}, 0) != 0)
        dg_report(r->errors, dg_yaml_get(s.keys, "rail_guide")->where,
                  "rail_guide is not supported: only its speed holds a vehicle in a loop");
    return !is_sound(&s) ? NULL : kind == 0 ? read_ramp(&s) : read_round_stunt(&s, road, kind == 2);
}
