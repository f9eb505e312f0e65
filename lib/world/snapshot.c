/* Objects and ropes go by their ids, and parts by their paths, so a world may have been edited. */
#include "world/snapshot.h"

#include <stdlib.h>

#include "vehicle/snapshot/snapshot.h"
#include "world/entities.h"
#include "world/extents.h"
#include "world/objects.h"
#include "world/readings.h"

static const dg_saved MOTION[] = {DG_SAVED_OF(dg_motion, position),
                                  DG_SAVED_OF(dg_motion, rotation),
                                  DG_SAVED_OF(dg_motion, velocity),
                                  DG_SAVED_OF(dg_motion, spin),
                                  {0}};

static const dg_saved ROPE_ENTRY[] = {DG_SAVED_IN(dg_rope_entry, length, rope.length),
                                      DG_SAVED_IN(dg_rope_entry, tension, rope.tension),
                                      DG_SAVED_IN(dg_rope_entry, broken, rope.broken),
                                      DG_SAVED_IN(dg_rope_entry, force, pull.force),
                                      DG_SAVED_IN(dg_rope_entry, state, pull.state),
                                      {0}};

static const dg_saved CONTACT[] = {DG_SAVED_OF(dg_contact, point),
                                   DG_SAVED_OF(dg_contact, normal),
                                   DG_SAVED_OF(dg_contact, force),
                                   DG_SAVED_OF(dg_contact, load),
                                   {0}};

/* ---- Objects and ropes ---- */

static uint64_t hash_of_end(uint64_t hash, const dg_rope_end *end)
{
    hash += dg_hash(end->component ? end->component : end->object ? end->object->def->name.id : "");
    return dg_hash_bytes(hash, end->at, sizeof end->at);
}

/* Whether it is there, and began as this one does. */
static bool archive_origin(dg_archive *group, uint64_t hash)
{
    uint64_t saved = hash;
    return dg_archive_word(group, "origin", &saved) && saved == hash;
}

static void archive_object(dg_archive *all, dg_object_entry *object_entry)
{
    const dg_motion *first = &object_entry->def.motion;
    dg_archive group = dg_enter_group(all, object_entry->def.name.id);
    object_entry->is_new =
        !archive_origin(&group, dg_hash_bytes(DG_FIRST_HASH, first, offsetof(dg_motion, velocity)));
    if (object_entry->is_new)
        object_entry->object.motion = *first;
    else
        dg_archive_struct(&group, MOTION, &object_entry->object.motion);
    dg_leave_group(&group);
}

static void archive_rope(dg_archive *all, dg_rope_entry *rope_entry)
{
    const dg_rope_def *def = &rope_entry->def;
    const uint64_t hash = dg_hash_bytes(DG_FIRST_HASH, &def->length, sizeof def->length);
    dg_archive group = dg_enter_group(all, def->name.id);
    rope_entry->is_new =
        !archive_origin(&group, hash_of_end(hash_of_end(hash, &def->from), &def->to));
    if (rope_entry->is_new) {
        rope_entry->rope = (dg_rope){.def = def};
        rope_entry->pull = (dg_pull){0};
    } else {
        dg_archive_struct(&group, ROPE_ENTRY, rope_entry);
    }
    rope_entry->rope.broken |= rope_entry->is_untied;
    rope_entry->is_new &= !rope_entry->is_untied;
    dg_leave_group(&group);
}

static void archive_entities(dg_archive *archive, const dg_world *world)
{
    dg_archive objects = dg_enter_group(archive, "objects");
    DG_EACH (dg_object_entry *, object_entry, world->objects)
        archive_object(&objects, *object_entry);
    dg_leave_group(&objects);
    dg_archive ropes = dg_enter_group(archive, "ropes");
    DG_EACH (dg_rope_entry *, rope_entry, world->ropes)
        archive_rope(&ropes, *rope_entry);
    dg_leave_group(&ropes);
}

/* ---- Contacts ---- */

static const char *name_of(const dg_world *world, dg_key key)
{
    if (key.entity < 0)
        return dg_name_of(world, key.entity)->id;
    return world->vehicles.items[key.entity].vehicle->model->parts.items[key.part]->group.info.path;
}

/* False if the world has no such entity. */
static bool archive_key(dg_archive *archive, const char *name, const dg_world *world, dg_key *key)
{
    dg_archive group = dg_enter_group(archive, name);
    uint64_t vehicle = key->entity < 0 ? 0 : (uint64_t)key->entity + 1;
    dg_archive_word(&group, "vehicle", &vehicle);
    const bool reads = dg_is_reading(archive);
    const dg_cursor wanted = dg_archive_text(&group, "name", reads ? "" : name_of(world, *key));
    dg_leave_group(&group);
    if (!reads || vehicle > world->vehicles.count)
        return !reads;
    const size_t count = vehicle ? world->vehicles.items[vehicle - 1].vehicle->model->parts.count
                                 : world->objects.count;
    for (int i = 0; i < (int)count; i++) {
        *key = vehicle ? (dg_key){(int)vehicle - 1, i} : (dg_key){~i, 0};
        if (dg_cursor_spells(wanted, name_of(world, *key)))
            return true;
    }
    return false;
}

static bool archive_keys(dg_archive *archive, const dg_world *world, dg_key keys[2])
{
    return archive_key(archive, "first", world, &keys[0]) &&
           archive_key(archive, "second", world, &keys[1]) && keys[0].entity >= 0;
}

static bool archive_record(dg_archive *archive, const dg_world *world, void *item)
{
    dg_record *record = item;
    return archive_keys(archive, world, record->keys) &&
           !dg_archive_struct(archive, CONTACT, &record->contact);
}

static void archive_point(dg_archive *archive, dg_contact_cache *cache, int lane)
{
    static const char *const rows[] = {"normal", "along", "across"};
    size_t id = cache->ids[lane];
    bool found = cache->found >> lane & 1;
    dg_archive_flag(archive, "found", &found);
    dg_archive_index(archive, "id", &id, UINT32_MAX);
    cache->found |= (unsigned)found << lane;
    cache->ids[lane] = (uint32_t)id;
    for (size_t row = 0; row < DG_COUNT(rows); row++) {
        size_t state = (size_t)cache->states[row][lane];
        dg_archive_index(archive, rows[row], &state, DG_AT_MAX);
        cache->states[row][lane] = (int64_t)state;
    }
    dg_archive_struct(archive, dg_treads_saved, (double *)(void *)&cache->tread + lane);
}

static bool archive_cache(dg_archive *archive, const dg_world *world, void *item)
{
    dg_contact_cache *cache = item;
    const bool is_known = archive_keys(archive, world, cache->keys);
    dg_archive_reals(archive, "tangent", &cache->tangent.x, 3);
    for (int lane = 0; lane < DG_MANIFOLD_POINTS; lane++) {
        dg_archive point = dg_enter_numbered(archive, (size_t)lane);
        archive_point(&point, cache, lane);
        dg_leave_group(&point);
    }
    return is_known;
}

/* Structs that begin with two keys, which the entry of the first keeps. */
typedef struct list {
    const char *name;
    size_t offset, size;
    bool (*archive)(dg_archive *archive, const dg_world *world, void *item);
} list;

static const list LISTS[] = {
    {"grips", offsetof(dg_vehicle_entry, caches), sizeof(dg_contact_cache), archive_cache},
    {"contacts", offsetof(dg_vehicle_entry, records), sizeof(dg_record), archive_record}};

static dg_bytes *items_of(dg_vehicle_entry *entry, const list *kind)
{
    return (dg_bytes *)(void *)((unsigned char *)entry + kind->offset);
}

static void write_list(dg_archive *archive, const dg_world *world, const list *kind)
{
    dg_archive all = dg_enter_group(archive, kind->name);
    size_t count = 0;
    DG_EACH (dg_vehicle_entry, entry, world->vehicles) {
        const dg_bytes *items = items_of(entry, kind);
        for (size_t at = 0; at < items->size; at += kind->size) {
            dg_archive group = dg_enter_numbered(&all, count++);
            kind->archive(&group, world, items->data + at);
            dg_leave_group(&group);
        }
    }
    dg_leave_group(&all);
}

/* False if memory runs out. */
static bool read_list(dg_archive *archive, const dg_world *world, const list *kind)
{
    dg_archive all = dg_enter_group(archive, kind->name);
    dg_cursor name, block;
    DG_EACH (dg_vehicle_entry, entry, world->vehicles)
        dg_bytes_clear(items_of(entry, kind));
    while (dg_next_record(&all, &name, &block)) {
        union {
            dg_contact_cache cache;
            dg_record record;
        } item;
        memset(&item, 0, sizeof item);
        dg_archive group = dg_archive_to_read(block, archive->errors);
        if (!kind->archive(&group, world, &item))
            continue;
        dg_bytes *items = items_of(&world->vehicles.items[item.cache.keys[0].entity], kind);
        dg_put(items, &item, kind->size);
        if (items->failed)
            return false;
    }
    return true;
}

static void archive_sharers(dg_archive *archive, const dg_world *world)
{
    dg_archive all = dg_enter_group(archive, "sharers");
    for (size_t i = 0; i < world->vehicles.count; i++) {
        size_t *sharer = &world->vehicles.items[i].sharer;
        if (dg_is_reading(archive))
            *sharer = 0;
        else if (!*sharer || *sharer > i)
            continue;
        dg_archive group = dg_enter_numbered(&all, i);
        dg_archive_index(&group, "back", sharer, i);
        dg_leave_group(&group);
    }
    dg_leave_group(&all);
}

/* ---- Ruts ---- */

/* A vehicle that was stepped by itself may still have fresh ones. */
static void write_ruts(dg_archive *archive, const dg_world *world)
{
    DG_EACH (dg_vehicle_entry, entry, world->vehicles)
        dg_keep_fresh_ruts(&entry->vehicle->rutting);
    if (dg_ruts_range(world->ruts).first == dg_ruts_range(world->ruts).end)
        return;
    const size_t start = dg_begin_record(archive->out, "ruts", DG_REALS_RECORD);
    dg_ruts_save(world->ruts, archive->out);
    dg_end_block(archive->out, start);
}

/* Vehicles that were saved without a world bring their own. */
static void read_ruts(dg_archive *archive, const dg_world *world)
{
    dg_cursor ruts = {0};
    dg_archive_ruts(archive, &ruts);
    dg_ruts_restore(world->ruts, archive->errors->raised ? (dg_cursor){0} : ruts);
    DG_EACH (dg_vehicle_entry, entry, world->vehicles) {
        dg_drop_fresh_ruts(&entry->vehicle->rutting);
        dg_keep_fresh_ruts(&entry->vehicle->rutting);
    }
}

/* ---- The whole ---- */

void dg_write_world(dg_archive *archive, dg_world *world)
{
    dg_archive group = dg_enter_group(archive, "world");
    archive_entities(&group, world);
    for (size_t i = 0; i < DG_COUNT(LISTS); i++)
        write_list(&group, world, &LISTS[i]);
    archive_sharers(&group, world);
    write_ruts(&group, world);
    dg_leave_group(&group);
    archive->out->failed |= !dg_tune_vehicles(world);
}

dg_status dg_read_world(dg_archive *archive, dg_world *world)
{
    dg_archive group = dg_enter_group(archive, "world");
    archive_entities(&group, world);
    bool has_memory = dg_tune_vehicles(world);
    for (size_t i = 0; i < DG_COUNT(LISTS); i++)
        has_memory &= read_list(&group, world, &LISTS[i]);
    archive_sharers(&group, world);
    read_ruts(&group, world);
    DG_EACH (dg_vehicle_entry, entry, world->vehicles) {
        entry->is_new = !group.found;
        entry->may_stack = false;
        entry->resident.status = DG_OK;
    }
    DG_EACH (dg_object_entry *, object_entry, world->objects)
        if (!dg_read_motion(&(*object_entry)->def.name, &(*object_entry)->object.motion,
                            &(*object_entry)->object.motion, archive->errors))
            (*object_entry)->object.motion = (*object_entry)->def.motion;
    DG_EACH (dg_rope_entry *, rope_entry, world->ropes)
        dg_publish_rope(world, *rope_entry);
    dg_publish_contacts(world);
    world->has_news = true;
    return !has_memory               ? DG_OUT_OF_MEMORY(archive->errors)
           : archive->errors->raised ? DG_BAD_INPUT
                                     : dg_world_start(world, archive->errors);
}

dg_status dg_world_save(dg_world *world, dg_snapshot *snapshot, dg_errors *errors)
{
    if (!world || !snapshot)
        return DG_REFUSE(errors, DG_MISUSE, "saving needs a world and a snapshot");
    dg_snapshot_clear(snapshot);
    dg_sweep_vacancies(world);
    if (world->has_news || !world->vehicles.count)
        return DG_REFUSE(errors, DG_MISUSE,
                         "expected a world with vehicles, in which everything has started");
    DG_EACH (dg_vehicle_entry, entry, world->vehicles) {
        const dg_status status = dg_snapshot_add(snapshot, entry->vehicle, errors);
        if (status != DG_OK)
            return status;
    }
    dg_archive archive = dg_archive_to_write(&snapshot->scene, errors);
    dg_write_world(&archive, world);
    if (!snapshot->scene.failed)
        return DG_OK;
    dg_snapshot_clear(snapshot);
    return DG_OUT_OF_MEMORY(errors);
}

static dg_status restore(void *target, const dg_snapshot *snapshot, dg_where where,
                         dg_errors *errors)
{
    dg_world *world = target;
    dg_archive archive = dg_archive_to_read(dg_cursor_over(&snapshot->scene), errors);
    const dg_image *image = snapshot->images;
    DG_EACH (dg_vehicle_entry, entry, world->vehicles) {
        const dg_status status = dg_restore_image(image++, entry->vehicle, where, errors);
        if (status != DG_OK)
            return status;
    }
    return dg_read_world(&archive, world);
}

dg_status dg_world_restore(dg_world *world, const dg_snapshot *snapshot, dg_errors *errors)
{
    if (!world || !snapshot)
        return DG_REFUSE(errors, DG_MISUSE, "restoring needs a world and a snapshot");
    dg_sweep_vacancies(world);
    dg_vehicle **vehicles = calloc(world->vehicles.count + 1, sizeof(dg_vehicle *));
    if (!vehicles)
        return DG_OUT_OF_MEMORY(errors);
    for (size_t i = 0; i < world->vehicles.count; i++)
        vehicles[i] = world->vehicles.items[i].vehicle;
    const dg_status status =
        dg_restore(snapshot, vehicles, world->vehicles.count, restore, world, errors);
    free(vehicles);
    return status;
}
