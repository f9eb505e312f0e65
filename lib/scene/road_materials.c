/* What a scene's ground is made of: its friction and its soil, everywhere and in patches. */
#include "fields/values.h"
#include "scene/road_keys.h"

#define SOIL(member, its_unit, ...)                                             \
    {                                                                           \
        .name = #member, .offset = offsetof(dg_soil, member), .unit = its_unit, \
        .range = __VA_ARGS__                                                    \
    }

static const dg_spec SOIL_KEYS[] = {SOIL(kc, "", DG_AT_LEAST(0)),
                                    SOIL(kphi, "", DG_POSITIVE),
                                    SOIL(n, "", DG_BETWEEN(0.1, 2.5)),
                                    SOIL(cohesion, "Pa", DG_AT_LEAST(0)),
                                    SOIL(friction_angle, "rad", DG_BETWEEN(0, 1.5)),
                                    SOIL(shear_modulus, "m", DG_POSITIVE),
                                    SOIL(depth, "m", DG_POSITIVE)};

static const dg_soil *find_soil(dg_scene_reader *r, const dg_yaml *name, bool may_be_rigid)
{
    const dg_soil *soil = dg_soil_named(name->text);
    if (soil || (may_be_rigid && dg_same(name->text, "rigid")))
        return soil;
    dg_hint hint = {.word = name->text};
    dg_hint_offer_all(&hint, dg_soil_names);
    if (may_be_rigid)
        dg_hint_offer(&hint, "rigid");
    dg_report(r->errors, name->where, "'%s' is not a known soil%s", name->text,
              dg_hint_text(&hint));
    return NULL;
}

/* Either all of its numbers, or those in which it differs from the soil that it is `like`. */
static const dg_soil *read_soil(dg_scene_reader *r, const dg_yaml *mapping)
{
    const char *known[DG_COUNT(SOIL_KEYS) + 2] = {"like"};
    const dg_yaml *like = dg_scalar_key(r, mapping, "like");
    const dg_soil *base = like ? find_soil(r, like, false) : NULL;
    dg_soil *soil = DG_NEW(r->pool, dg_soil, 1);
    *soil = base ? *base : (dg_soil){.size = sizeof *soil, .depth = INFINITY};
    for (size_t i = 0; i < DG_COUNT(SOIL_KEYS); i++) {
        const dg_spec *spec = &SOIL_KEYS[i];
        known[i + 1] = spec->name;
        dg_read_key(r, mapping, *spec, dg_numbers_at((unsigned char *)soil, spec->offset));
        if (!like && !dg_yaml_get(mapping, spec->name) && !dg_same(spec->name, "depth"))
            dg_report(r->errors, mapping->where, "a soil needs '%s', or one that it is 'like'",
                      spec->name);
    }
    dg_check_keys(r, mapping, "a soil", known);
    return soil;
}

static void read_material(dg_scene_reader *r, const dg_yaml *mapping, dg_material *material)
{
    const dg_yaml *node = dg_yaml_get(mapping, "material");
    dg_read_key(r, mapping, (dg_spec){.name = "mu", .range = DG_AT_LEAST(0)}, &material->friction);
    if (node && node->kind == DG_MAPPING)
        material->soil = read_soil(r, node);
    else if (node && dg_yaml_expect(&r->reader, node, DG_SCALAR, "material"))
        material->soil = find_soil(r, node, true);
}

static dg_patch *add_patch(dg_scene_reader *r)
{
    dg_patch *patch = DG_PUSH(r->pool, r->ground->patches);
    *patch = (dg_patch){{-INFINITY, INFINITY}, {-INFINITY, INFINITY}, r->ground->material};
    return patch;
}

static void read_span(dg_scene_reader *r, const dg_yaml *mapping, const char *key, double span[2])
{
    if (dg_read_pair(r, mapping, (dg_spec){.name = key, .unit = "m"}, span) && span[0] >= span[1])
        dg_report(r->errors, dg_yaml_get(mapping, key)->where,
                  "%s: got [%g, %g]; expected [min, max], with min below max", key, span[0],
                  span[1]);
}

static void read_patch(dg_scene_reader *r, const dg_yaml *mapping)
{
    if (!dg_check_keys(r, mapping, "a patch", DG_KEYS("x", "y", "mu", "material")))
        return;
    if (!dg_yaml_get(mapping, "mu") && !dg_yaml_get(mapping, "material"))
        dg_report(r->errors, mapping->where, "a patch needs 'mu' or 'material'");
    dg_patch *patch = add_patch(r);
    read_span(r, mapping, "x", patch->x);
    read_span(r, mapping, "y", patch->y);
    read_material(r, mapping, &patch->material);
}

static void read_split_friction(dg_scene_reader *r, const dg_yaml *road)
{
    dg_patch *right = add_patch(r);
    right->y[1] = 0;
    dg_read_key(r, road, (dg_spec){.name = "mu_boundary", .unit = "m"}, &right->y[1]);
    dg_read_key(r, road, (dg_spec){.name = "mu_right", .range = DG_AT_LEAST(0)},
                &right->material.friction);
}

void dg_read_materials(dg_scene_reader *r, const dg_yaml *road)
{
    r->ground->material.friction = 1;
    read_material(r, road, &r->ground->material);
    if (dg_yaml_get(road, "mu_right"))
        read_split_friction(r, road);
    const dg_yaml *patches = dg_yaml_get(road, "patches");
    if (patches && dg_yaml_expect(&r->reader, patches, DG_SEQUENCE, "patches"))
        DG_EACH (dg_yaml_item, item, patches->items)
            read_patch(r, item->value);
}
