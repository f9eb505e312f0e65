/* Settings that name a key of the scene and not a field: mu=0.5, vx0=20, truck/tuning=soft.yaml.
 * A field's path has a dot, and a key has none, so the two cannot be confused. Nodes may be shared
 * through YAML's aliases, so they are copied and never changed. */
#include "scene/road_keys.h"
#include "scene/sections.h"

static const char *const SCENE_KEYS[] = {"rate", "duration", "gravity", "seed", DG_ROAD_KEYS, NULL};
static const char *const VEHICLE_KEYS[] = {"x0",     "y0",     "z0",     "yaw0", "vx0",
                                           "settle", "preset", "tuning", NULL};

static const char *key_in(const char *path)
{
    return strchr(path, '/') ? strchr(path, '/') + 1 : path;
}

static bool names_key(const dg_setting *setting)
{
    return !strpbrk(key_in(setting->path), ".*");
}

static const dg_yaml *with_in_fleet(dg_scene_reader *r, const dg_yaml *root, const char *path,
                                    const dg_yaml *value)
{
    const dg_yaml *fleet = dg_yaml_get(root, "fleet");
    if (!fleet || fleet->kind != DG_SEQUENCE)
        return root;
    const char *key = key_in(path);
    dg_hint hint = {.word = dg_copy_part(r->pool, path, strcspn(path, "/"))};
    dg_yaml *copy = dg_new_node(r->pool, DG_SEQUENCE, "", fleet->where);
    bool found = key == path;
    for (size_t i = 0; i < fleet->items.count; i++) {
        dg_yaml_item item = fleet->items.items[i];
        const bool is_vehicle = item.value->kind == DG_MAPPING;
        const dg_yaml *named = is_vehicle ? dg_yaml_get(item.value, "id") : NULL;
        const char *id = named && named->text ? named->text : dg_format(r->pool, "%zu", i);
        dg_hint_offer(&hint, id);
        if (is_vehicle && (key == path || dg_same(id, hint.word))) {
            item.value = dg_with_key(r->pool, item.value, key, value);
            found = true;
        }
        *DG_PUSH(r->pool, copy->items) = item;
    }
    if (!found)
        dg_report(r->errors, value->where, "%s: no vehicle has the id '%s'%s", path, hint.word,
                  dg_hint_text(&hint));
    return dg_with_key(r->pool, root, "fleet", copy);
}

/* A key of the object or the rope that "ID/KEY" names. NULL if there is none. */
static const dg_yaml *with_in_world(dg_scene_reader *r, const dg_yaml *root, const char *path,
                                    const dg_yaml *value)
{
    const dg_yaml *world = dg_yaml_get(root, "world");
    const char *id = dg_copy_part(r->pool, path, strcspn(path, "/"));
    if (!world || world->kind != DG_MAPPING || key_in(path) == path)
        return NULL;
    DG_EACH (const dg_yaml_item, list, world->items) {
        dg_yaml *copy = dg_new_node(r->pool, DG_SEQUENCE, "", list->value->where);
        bool found = false;
        DG_EACH (const dg_yaml_item, item, list->value->items) {
            const dg_yaml *entry = item->value;
            const dg_yaml *named = entry->kind == DG_MAPPING ? dg_yaml_get(entry, "id") : NULL;
            if (named && named->text && dg_same(named->text, id)) {
                entry = dg_with_key(r->pool, entry, key_in(path), value);
                found = true;
            }
            *DG_PUSH(r->pool, copy->items) = (dg_yaml_item){NULL, item->where, entry};
        }
        if (found)
            return dg_with_key(r->pool, root, "world",
                               dg_with_key(r->pool, world, list->key, copy));
    }
    return NULL;
}

static const dg_yaml *with_setting(dg_scene_reader *r, const dg_yaml *root,
                                   const dg_setting *setting)
{
    const dg_where where = {setting->file, setting->line};
    const char *path = setting->path,
               *text = dg_trimmed(r->pool, setting->value, strlen(setting->value));
    const dg_yaml *value = dg_new_node(r->pool, DG_SCALAR, text, where);
    const dg_yaml *road = dg_yaml_get(root, "road");
    const dg_yaml *changed = with_in_world(r, root, path, value);
    if (changed)
        return changed;
    if (dg_word_index(VEHICLE_KEYS, key_in(path)) >= 0)
        return with_in_fleet(r, root, path, value);
    if (dg_word_index(DG_KEYS(DG_ROAD_KEYS), path) >= 0 && road && road->kind == DG_MAPPING &&
        dg_yaml_get(road, path))
        return dg_with_key(r->pool, root, "road", dg_with_key(r->pool, road, path, value));
    const dg_yaml *world = dg_yaml_get(root, "world");
    if (dg_same(path, "threads") && world && world->kind == DG_MAPPING)
        return dg_with_key(r->pool, root, "world", dg_with_key(r->pool, world, path, value));
    if (dg_word_index(SCENE_KEYS, path) >= 0)
        return dg_with_key(r->pool, root, path, value);

    dg_hint hint = {.word = key_in(path)};
    dg_hint_offer_all(&hint, VEHICLE_KEYS);
    if (hint.word == path)
        dg_hint_offer_all(&hint, SCENE_KEYS);
    dg_report(r->errors, where, "'%s' is neither a field, as component.field, nor a key of %s%s",
              path, hint.word == path ? "the scene" : "a vehicle",
              hint.nearest ? dg_hint_text(&hint) : "");
    return root;
}

/* Those for all vehicles come first, so that one for a single vehicle beats them. */
const dg_yaml *dg_override_keys(dg_scene_reader *r, const dg_yaml *root)
{
    const dg_setting *given = r->def.settings;
    dg_settings fields = {0};
    for (int single = 0; single < 2; single++)
        for (size_t i = 0; i < r->def.setting_count; i++)
            if (names_key(&given[i]) && single == (strchr(given[i].path, '/') != NULL)) {
                root = with_setting(r, root, &given[i]);
                *DG_PUSH(r->pool, r->keys) = given[i];
            }
    for (size_t i = 0; i < r->def.setting_count; i++)
        if (!names_key(&given[i]))
            *DG_PUSH(r->pool, fields) = given[i];
    r->def.settings = fields.items;
    r->def.setting_count = fields.count;
    return root;
}

const dg_yaml *dg_scene_of_graph(dg_scene_reader *r, const char *graph)
{
    dg_pool *pool = r->pool;
    const char *name = dg_base_name(graph), *id = dg_copy_part(pool, name, strcspn(name, "."));
    const dg_yaml *empty = &(dg_yaml){0};
    const dg_yaml *vehicle =
        dg_with_key(pool, empty, "blueprint", dg_new_node(pool, DG_SCALAR, graph, DG_NOWHERE));
    if (dg_is_name(id))
        vehicle = dg_with_key(pool, vehicle, "id", dg_new_node(pool, DG_SCALAR, id, DG_NOWHERE));
    dg_yaml *fleet = dg_new_node(pool, DG_SEQUENCE, "", DG_NOWHERE);
    *DG_PUSH(pool, fleet->items) = (dg_yaml_item){.value = vehicle};
    return dg_with_key(pool, empty, "fleet", fleet);
}
