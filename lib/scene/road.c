/* Gathers a scene's ground keys, and adds up the shapes that they stand for. */
#include "scene/road_keys.h"

static const char *const KEYS[] = {DG_ROAD_KEYS, NULL};

typedef struct shape_key {
    const char *key;
    dg_ground_reader *read;
    bool is_roughness; /* which lies on any other; of the rest there is only one */
} shape_key;

static const shape_key SHAPES[] = {{"stunt", dg_read_stunt, false},
                                   {"terrain", dg_read_terrain, false},
                                   {"hill", dg_read_hill, false},
                                   {"surface", dg_read_surface, false},
                                   {"step", dg_read_step, false},
                                   {"trench", dg_read_trench, false},
                                   {"banked_turn", dg_read_banked_turn, false},
                                   {"loop", dg_read_loop, false},
                                   {"ramp", dg_read_ramp, false},
                                   {"iso_class", dg_read_iso_class, true},
                                   {"rough", dg_read_rough, true},
                                   {"rough_amp", dg_read_rough, true}};

/* Keys that mean nothing without another. */
static const char *const NEEDS[][2] = {{"up", "terrain"},         {"size", "terrain"},
                                       {"height", "terrain"},     {"origin", "terrain"},
                                       {"unit", "terrain"},       {"height_unit", "terrain"},
                                       {"rough_wl", "rough_amp"}, {"mu_boundary", "mu_right"}};

/* They may stand under `road` or at the top level, but not in both places. */
static const dg_yaml *gather(dg_scene_reader *r, const dg_yaml *root, const dg_yaml *road)
{
    dg_yaml *all = dg_new_node(r->pool, DG_MAPPING, "", DG_NOWHERE);
    for (size_t i = 0; root && i < root->items.count; i++)
        if (dg_word_index(KEYS, root->items.items[i].key) >= 0)
            *DG_PUSH(r->pool, all->items) = root->items.items[i];
    if (!road || !dg_yaml_expect(&r->reader, road, DG_MAPPING, "road"))
        return all;
    dg_check_keys(r, road, "a road", KEYS);
    DG_EACH (dg_yaml_item, item, road->items) {
        if (dg_yaml_get(all, item->key))
            dg_report(r->errors, item->where, "'%s' is also given at the top level", item->key);
        else
            *DG_PUSH(r->pool, all->items) = *item;
    }
    return all;
}

/* An amplitude of zero asks for nothing. */
static bool is_asked_for(const dg_yaml *road, const shape_key *s)
{
    const dg_yaml *node = dg_yaml_get(road, s->key);
    double number = 1;
    if (node && dg_same(s->key, "rough_amp"))
        dg_parse_number(node->text, &number);
    return node && number != 0;
}

typedef struct layers {
    const shape_key *keys[DG_MAX_LAYERS];
    const dg_ground_shape *shapes[DG_MAX_LAYERS];
    size_t count;
} layers;

/* In VDSim a stunt hides all other ground, so its scenes may hold what cannot be added to one. */
static void note_hidden(dg_scene_reader *r, const dg_yaml *road, const char *key)
{
    dg_report(r->ground->notes, dg_yaml_get(road, key)->where, "'%s' has no effect beside 'stunt'",
              key);
}

/* False after a mistake. */
static bool read_layers(dg_scene_reader *r, const dg_yaml *road, layers *l)
{
    bool sound = true;
    for (const shape_key *s = SHAPES; s < SHAPES + DG_COUNT(SHAPES); s++) {
        if (!is_asked_for(road, s))
            continue;
        const shape_key *last = l->count ? l->keys[l->count - 1] : NULL;
        if (last && last->read == dg_read_stunt && s->read == dg_read_terrain) {
            note_hidden(r, road, s->key);
            continue;
        }
        if (last && (!s->is_roughness || s->read == last->read))
            return DG_FAIL(
                r->errors, dg_yaml_get(road, s->key)->where,
                "'%s' and '%s' are two grounds; keep one, or write their sum as a surface",
                last->key, s->key);
        DG_ASSERT(l->count < DG_MAX_LAYERS);
        l->keys[l->count] = s;
        l->shapes[l->count] = s->read(r, road);
        sound &= l->shapes[l->count++] != NULL;
    }
    return sound;
}

/* VDSim's banked turn takes its angle from `bank`. */
static bool is_banked_stunt(const dg_yaml *road)
{
    const dg_yaml *stunt = dg_yaml_get(road, "stunt");
    const dg_yaml *kind = stunt ? dg_yaml_get(stunt, "ground") : NULL;
    return kind && dg_same(kind->text, "banked");
}

/* NULL after a mistake. */
static const dg_ground_shape *read_shape(dg_scene_reader *r, const dg_yaml *road)
{
    const double grade = dg_read_slope(r, road, "grade");
    const double bank = is_banked_stunt(road) ? 0 : dg_read_slope(r, road, "bank");
    const bool is_level = grade == 0 && bank == 0;
    layers l = {0};
    if (!read_layers(r, road, &l))
        return NULL;
    if (!l.count)
        return is_level ? &dg_level_plane.shape : dg_plane_shape(r->pool, grade, bank);
    if (l.count == 1 && is_level)
        return l.shapes[0];
    if (l.shapes[0]->heightfield)
        return dg_sum_shape(r->pool, l.shapes, l.count, grade, bank);
    /* A mesh is sloped as it is read. */
    const bool is_sloped = is_level || l.keys[0]->read == dg_read_terrain;
    const char *added = l.count > 1  ? l.keys[1]->key
                        : is_sloped  ? NULL
                        : grade != 0 ? "grade"
                                     : "bank";
    if (added && l.keys[0]->read == dg_read_stunt)
        note_hidden(r, road, added);
    else if (added)
        dg_report(r->errors, dg_yaml_get(road, added)->where,
                  "'%s' cannot be added to a %s; remove it, or bake the %s into a heightmap", added,
                  l.shapes[0]->info.kind, l.shapes[0]->info.kind);
    return l.shapes[0];
}

static void destroy_notes(void *notes)
{
    dg_errors_destroy(notes);
}

void dg_read_road(dg_scene_reader *r, const dg_yaml *root, const dg_yaml *road)
{
    void **owned = dg_pool_adopt(r->pool, destroy_notes);
    *owned = r->ground->notes = dg_errors_create();
    if (!*owned)
        dg_pool_exhausted(r->pool);
    dg_read_key(r, root, (dg_spec){.name = "seed", .type = DG_INTEGER, .range = DG_AT_LEAST(0)},
                &r->seed);
    road = gather(r, root, road);
    for (size_t i = 0; i < DG_COUNT(NEEDS); i++)
        if (dg_yaml_get(road, NEEDS[i][0]) && !dg_yaml_get(road, NEEDS[i][1]))
            dg_report(r->errors, dg_yaml_get(road, NEEDS[i][0])->where, "'%s' needs '%s' beside it",
                      NEEDS[i][0], NEEDS[i][1]);

    const dg_ground_shape *shape = read_shape(r, road);
    dg_ground_set_shape(r->ground, shape ? shape : &dg_level_plane.shape);
    dg_read_materials(r, road);
}
