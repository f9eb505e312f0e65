/* Gathers a scene's ground keys, and chooses the one shape that they stand for. */
#include "scene/road.h"

#include "base/number.h"

const char *const dg_road_keys[] = {
    "grade",  "bank",      "hill",     "surface",   "step",    "banked_turn", "loop",        "ramp",
    "rough",  "rough_amp", "rough_wl", "iso_class", "stunt",   "terrain",     "up",          "size",
    "height", "origin",    "mu",       "material",  "patches", "mu_right",    "mu_boundary", NULL};

typedef struct shape {
    const char *key;
    dg_relief_reader *read;
    bool ranked; /* one of VDSim's, where an earlier one hides a later; others must stand alone */
} shape;

static const shape SHAPES[] = {{"stunt", dg_read_stunt, true},
                               {"terrain", dg_read_terrain, true},
                               {"iso_class", dg_read_iso_class, true},
                               {"rough", dg_read_rough, true},
                               {"rough_amp", dg_read_rough, true},
                               {"grade", dg_read_plane, true},
                               {"bank", dg_read_plane, true},
                               {"hill", dg_read_hill, false},
                               {"surface", dg_read_surface, false},
                               {"step", dg_read_step, false},
                               {"banked_turn", dg_read_banked_turn, false},
                               {"loop", dg_read_loop, false},
                               {"ramp", dg_read_ramp, false}};

/* Keys that mean nothing without another. */
static const char *const NEEDS[][2] = {{"up", "terrain"},         {"size", "terrain"},
                                       {"height", "terrain"},     {"origin", "terrain"},
                                       {"rough_wl", "rough_amp"}, {"mu_boundary", "mu_right"}};

/* They may stand under `road` or at the top level, but not in both places. */
static const dg_yaml *gather(dg_scene_reader *r, const dg_yaml *root, const dg_yaml *road)
{
    dg_yaml *all = DG_NEW(r->pool, dg_yaml, 1);
    *all = (dg_yaml){.kind = DG_MAPPING, .text = ""};
    for (size_t i = 0; root && i < root->items.count; i++)
        if (dg_word_index(dg_road_keys, root->items.items[i].key) >= 0)
            *DG_PUSH(r->pool, all->items) = root->items.items[i];
    if (!road || !dg_yaml_expect(&r->reader, road, DG_MAPPING, "road"))
        return all;
    dg_check_keys(r, road, "a road", dg_road_keys);
    DG_EACH (dg_yaml_item, item, road->items) {
        if (dg_yaml_get(all, item->key))
            dg_report(r->errors, item->where, "'%s' is also given at the top level", item->key);
        else
            *DG_PUSH(r->pool, all->items) = *item;
    }
    return all;
}

/* A slope or an amplitude of zero asks for nothing. */
static bool is_asked_for(const dg_yaml *road, const shape *s)
{
    const dg_yaml *node = dg_yaml_get(road, s->key);
    double number = 1;
    if (node && (s->read == dg_read_plane || dg_same(s->key, "rough_amp")))
        dg_parse_number(node->text, &number);
    return node && number != 0;
}

static bool is_part_of(const dg_yaml *road, const shape *chosen, const shape *other)
{
    const dg_yaml *stunt = chosen->read == dg_read_stunt ? dg_yaml_get(road, "stunt") : NULL;
    const dg_yaml *kind = stunt ? dg_yaml_get(stunt, "ground") : NULL;
    return chosen->read == dg_read_plane ||
           (kind && dg_same(kind->text, "banked") && dg_same(other->key, "bank"));
}

/* NULL for level ground. */
static const shape *choose(dg_scene_reader *r, const dg_yaml *road)
{
    const shape *chosen = NULL;
    for (const shape *s = SHAPES; s < SHAPES + DG_COUNT(SHAPES); s++) {
        if (!is_asked_for(road, s))
            continue;
        const dg_where where = dg_yaml_get(road, s->key)->where;
        if (!chosen)
            chosen = s;
        else if (!s->ranked)
            dg_report(r->errors, where,
                      "'%s' and '%s' are two grounds; keep one, or write their sum as a surface",
                      chosen->key, s->key);
        else if (!is_part_of(road, chosen, s))
            dg_report(r->ground->notes, where, "'%s' has no effect beside '%s'", s->key,
                      chosen->key);
    }
    return chosen;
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

    const shape *chosen = choose(r, road);
    const dg_relief *relief = chosen ? chosen->read(r, road) : NULL;
    dg_ground_set_relief(r->ground, relief ? relief : &dg_level_plane.relief);
    const dg_yaml *split = dg_yaml_get(road, "mu_right");
    if (split && chosen && chosen->ranked)
        dg_report(r->ground->notes, split->where,
                  "'mu_right' has no effect beside '%s'; 'patches' lie on any ground", chosen->key);
    dg_read_materials(r, road, !chosen || !chosen->ranked);
}
