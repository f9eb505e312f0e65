#include "scene/readings.h"

typedef enum kind {
    VEHICLE,
    OBJECT,
    ROPE
} kind;

typedef struct quantity {
    kind of;
    dg_spec spec;
} quantity;

/* clang-format off */
#define QUANTITY(kind, struct_type, its_name, member, its_type, its_unit) \
    {kind, {.name = #its_name, .offset = offsetof(struct_type, member), .role = DG_OUTPUT, \
            .type = its_type, .unit = its_unit}}
/* clang-format on */

static const quantity QUANTITIES[] = {
    QUANTITY(VEHICLE, dg_resident, contact_force, contact_force, DG_REAL, "N"),
    QUANTITY(OBJECT, dg_object, contact_force, contact_force, DG_REAL, "N"),
    QUANTITY(OBJECT, dg_object, x, motion.position[0], DG_REAL, "m"),
    QUANTITY(OBJECT, dg_object, y, motion.position[1], DG_REAL, "m"),
    QUANTITY(OBJECT, dg_object, z, motion.position[2], DG_REAL, "m"),
    QUANTITY(ROPE, dg_rope, tension, tension, DG_REAL, "N"),
    QUANTITY(ROPE, dg_rope, length, length, DG_REAL, "m"),
    QUANTITY(ROPE, dg_rope, distance, distance, DG_REAL, "m"),
    QUANTITY(ROPE, dg_rope, broken, broken, DG_BOOL, NULL),
};

/* NULL past the last. */
static const void *thing_at(const dg_world *world, kind of, size_t index)
{
    return of == VEHICLE  ? (const void *)dg_world_resident(world, index)
           : of == OBJECT ? (const void *)dg_world_object(world, index)
                          : (const void *)dg_world_rope(world, index);
}

static const char *id_of(const void *thing, kind of)
{
    return of == VEHICLE  ? ((const dg_resident *)thing)->id
           : of == OBJECT ? ((const dg_object *)thing)->def->name.id
                          : ((const dg_rope *)thing)->def->name.id;
}

bool dg_names_reading(const dg_scene_reader *r, const char *path)
{
    const char *name = strchr(path, '/') ? strchr(path, '/') + 1 : path;
    if (!r->world)
        return dg_same(name, "contact_force");
    return !strchr(name, '.') && !strstr(name, "**") && !dg_same(path, "time");
}

/* Its field's `index` is that of the thing, and its `offset` that of the quantity. */
static dg_column column_of(dg_scene_reader *r, const quantity *q, const char *id, size_t index)
{
    dg_field *field = dg_field_of_key(r, &q->spec);
    field->info.path = dg_format(r->pool, "%s/%s", id, q->spec.name);
    field->index = index;
    field->offset = (size_t)(q - QUANTITIES);
    return (dg_column){field->info.path, field->info.unit, field, q->of == VEHICLE ? index : 0};
}

dg_readings dg_find_readings(dg_scene_reader *r, const char *path, dg_where where)
{
    const dg_world *world = r->world;
    const char *slash = strchr(path, '/'), *name = slash ? slash + 1 : path;
    dg_hint ids = {.word = dg_copy_part(r->pool, path, strcspn(path, "/"))}, names = {.word = name};
    dg_readings found = {0};
    const void *thing;
    dg_spend(r->pool, where, r->ids.count);
    for (const quantity *q = QUANTITIES; q < QUANTITIES + DG_COUNT(QUANTITIES); q++) {
        bool is_had = false;
        for (size_t i = 0; (thing = thing_at(world, q->of, i)); i++) {
            const bool is_meant = !slash || dg_pattern_matches(ids.word, id_of(thing, q->of));
            if (is_meant && dg_pattern_matches(name, q->spec.name))
                *DG_PUSH(r->pool, found) = column_of(r, q, id_of(thing, q->of), i);
            is_had |= is_meant;
        }
        if (is_had && !dg_same(names.list, q->spec.name))
            dg_hint_offer(&names, q->spec.name);
    }
    if (found.count || r->lost_thing)
        return found;
    if (!world)
        dg_report(r->errors, where,
                  "%s: only in a world do vehicles touch; add 'world: {}' to the scene", path);
    else if (slash && !names.listed)
        dg_report(r->errors, where, "%s: no vehicle, object or rope has the id '%s'", path,
                  ids.word);
    else
        dg_report(r->errors, where,
                  "'%s' is neither a field, as component.field, nor one of the world's outputs%s",
                  path, dg_hint_text(&names));
    return found;
}

double dg_read_reading(const dg_world *world, const dg_field *field)
{
    const quantity *q = &QUANTITIES[field->offset];
    const void *at = (const unsigned char *)thing_at(world, q->of, field->index) + q->spec.offset;
    return q->spec.type == DG_BOOL ? *(const bool *)at : *(const double *)at;
}
