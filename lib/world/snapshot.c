/* Objects and ropes go by their ids, and parts by their paths, so a world may have been edited. */
#include "world/snapshot.h"

#include <stdlib.h>

#include "vehicle/snapshot/snapshot.h"
#include "world/extents.h"
#include "world/objects.h"
#include "world/readings.h"
#include "world/things.h"

static const dg_saved MOTION[] = {DG_SAVED_OF(dg_motion, position),
                                  DG_SAVED_OF(dg_motion, rotation),
                                  DG_SAVED_OF(dg_motion, velocity),
                                  DG_SAVED_OF(dg_motion, spin),
                                  {0}};

static const dg_saved TETHER[] = {
    DG_SAVED_IN(dg_tether, length, rope.length), DG_SAVED_IN(dg_tether, tension, rope.tension),
    DG_SAVED_IN(dg_tether, broken, rope.broken), DG_SAVED_IN(dg_tether, force, pull.force),
    DG_SAVED_IN(dg_tether, state, pull.state),   {0}};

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

static void archive_prop(dg_archive *all, dg_prop *prop)
{
    const dg_motion *first = &prop->def.motion;
    dg_archive group = dg_enter_group(all, prop->def.name.id);
    prop->is_new =
        !archive_origin(&group, dg_hash_bytes(DG_FIRST_HASH, first, offsetof(dg_motion, velocity)));
    if (prop->is_new)
        prop->object.motion = *first;
    else
        dg_archive_struct(&group, MOTION, &prop->object.motion);
    dg_leave_group(&group);
}

static void archive_tether(dg_archive *all, dg_tether *tether)
{
    const dg_rope_def *def = &tether->def;
    const uint64_t hash = dg_hash_bytes(DG_FIRST_HASH, &def->length, sizeof def->length);
    dg_archive group = dg_enter_group(all, def->name.id);
    tether->is_new = !archive_origin(&group, hash_of_end(hash_of_end(hash, &def->from), &def->to));
    if (tether->is_new) {
        tether->rope = (dg_rope){.def = def};
        tether->pull = (dg_pull){0};
    } else {
        dg_archive_struct(&group, TETHER, tether);
    }
    tether->rope.broken |= tether->is_untied;
    tether->is_new &= !tether->is_untied;
    dg_leave_group(&group);
}

static void archive_things(dg_archive *archive, const dg_world *world)
{
    dg_archive objects = dg_enter_group(archive, "objects");
    DG_EACH (dg_prop *, prop, world->props)
        archive_prop(&objects, *prop);
    dg_leave_group(&objects);
    dg_archive ropes = dg_enter_group(archive, "ropes");
    DG_EACH (dg_tether *, tether, world->tethers)
        archive_tether(&ropes, *tether);
    dg_leave_group(&ropes);
}

/* ---- Contacts ---- */

static const char *name_of(const dg_world *world, dg_key key)
{
    if (key.thing < 0)
        return dg_name_of(world, key.thing)->id;
    return world->occupants.items[key.thing].vehicle->model->parts.items[key.part]->group.info.path;
}

/* False if the world has no such thing. */
static bool archive_key(dg_archive *archive, const char *name, const dg_world *world, dg_key *key)
{
    dg_archive group = dg_enter_group(archive, name);
    uint64_t vehicle = key->thing < 0 ? 0 : (uint64_t)key->thing + 1;
    dg_archive_word(&group, "vehicle", &vehicle);
    const bool reads = dg_is_reading(archive);
    const dg_cursor wanted = dg_archive_text(&group, "name", reads ? "" : name_of(world, *key));
    dg_leave_group(&group);
    if (!reads || vehicle > world->occupants.count)
        return !reads;
    const size_t count = vehicle ? world->occupants.items[vehicle - 1].vehicle->model->parts.count
                                 : world->props.count;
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
           archive_key(archive, "second", world, &keys[1]) && keys[0].thing >= 0;
}

static bool archive_record(dg_archive *archive, const dg_world *world, void *item)
{
    dg_record *record = item;
    return archive_keys(archive, world, record->keys) &&
           !dg_archive_struct(archive, CONTACT, &record->contact);
}

static void archive_point(dg_archive *archive, dg_grip *grip, int lane)
{
    static const char *const rows[] = {"normal", "along", "across"};
    size_t id = grip->ids[lane];
    bool found = grip->found >> lane & 1;
    dg_archive_flag(archive, "found", &found);
    dg_archive_index(archive, "id", &id, UINT32_MAX);
    grip->found |= (unsigned)found << lane;
    grip->ids[lane] = (uint32_t)id;
    for (size_t row = 0; row < DG_COUNT(rows); row++) {
        size_t state = (size_t)grip->states[row][lane];
        dg_archive_index(archive, rows[row], &state, DG_AT_MAX);
        grip->states[row][lane] = (int64_t)state;
    }
    dg_archive_struct(archive, dg_treads_saved, (double *)(void *)&grip->tread + lane);
}

static bool archive_grip(dg_archive *archive, const dg_world *world, void *item)
{
    dg_grip *grip = item;
    const bool is_known = archive_keys(archive, world, grip->keys);
    dg_archive_reals(archive, "tangent", &grip->tangent.x, 3);
    for (int lane = 0; lane < DG_MANIFOLD_POINTS; lane++) {
        dg_archive point = dg_enter_numbered(archive, (size_t)lane);
        archive_point(&point, grip, lane);
        dg_leave_group(&point);
    }
    return is_known;
}

/* Structs that begin with two keys, which the occupant of the first keeps. */
typedef struct list {
    const char *name;
    size_t offset, size;
    bool (*archive)(dg_archive *archive, const dg_world *world, void *item);
} list;

static const list LISTS[] = {
    {"grips", offsetof(dg_occupant, grips), sizeof(dg_grip), archive_grip},
    {"contacts", offsetof(dg_occupant, records), sizeof(dg_record), archive_record}};

static dg_bytes *items_of(dg_occupant *occupant, const list *kind)
{
    return (dg_bytes *)(void *)((unsigned char *)occupant + kind->offset);
}

static void write_list(dg_archive *archive, const dg_world *world, const list *kind)
{
    dg_archive all = dg_enter_group(archive, kind->name);
    size_t count = 0;
    DG_EACH (dg_occupant, occupant, world->occupants) {
        const dg_bytes *items = items_of(occupant, kind);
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
    DG_EACH (dg_occupant, occupant, world->occupants)
        dg_bytes_clear(items_of(occupant, kind));
    while (dg_next_record(&all, &name, &block)) {
        union {
            dg_grip grip;
            dg_record record;
        } item;
        memset(&item, 0, sizeof item);
        dg_archive group = dg_archive_to_read(block, archive->errors);
        if (!kind->archive(&group, world, &item))
            continue;
        dg_bytes *items = items_of(&world->occupants.items[item.grip.keys[0].thing], kind);
        dg_put(items, &item, kind->size);
        if (items->failed)
            return false;
    }
    return true;
}

static void archive_sharers(dg_archive *archive, const dg_world *world)
{
    dg_archive all = dg_enter_group(archive, "sharers");
    for (size_t i = 0; i < world->occupants.count; i++) {
        size_t *sharer = &world->occupants.items[i].sharer;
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
    DG_EACH (dg_occupant, occupant, world->occupants)
        dg_keep_fresh_ruts(&occupant->vehicle->rutting);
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
    DG_EACH (dg_occupant, occupant, world->occupants) {
        dg_drop_fresh_ruts(&occupant->vehicle->rutting);
        dg_keep_fresh_ruts(&occupant->vehicle->rutting);
    }
}

/* ---- The whole ---- */

void dg_write_world(dg_archive *archive, dg_world *world)
{
    dg_archive group = dg_enter_group(archive, "world");
    archive_things(&group, world);
    for (size_t i = 0; i < DG_COUNT(LISTS); i++)
        write_list(&group, world, &LISTS[i]);
    archive_sharers(&group, world);
    write_ruts(&group, world);
    dg_leave_group(&group);
    archive->out->failed |= !dg_tune_occupants(world);
}

dg_status dg_read_world(dg_archive *archive, dg_world *world)
{
    dg_archive group = dg_enter_group(archive, "world");
    archive_things(&group, world);
    bool has_memory = dg_tune_occupants(world);
    for (size_t i = 0; i < DG_COUNT(LISTS); i++)
        has_memory &= read_list(&group, world, &LISTS[i]);
    archive_sharers(&group, world);
    read_ruts(&group, world);
    DG_EACH (dg_occupant, occupant, world->occupants) {
        occupant->is_new = !group.found;
        occupant->may_perch = false;
        occupant->resident.status = DG_OK;
    }
    DG_EACH (dg_prop *, prop, world->props)
        if (!dg_read_motion(&(*prop)->def.name, &(*prop)->object.motion, &(*prop)->object.motion,
                            archive->errors))
            (*prop)->object.motion = (*prop)->def.motion;
    DG_EACH (dg_tether *, tether, world->tethers)
        dg_publish_rope(world, *tether);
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
    if (world->has_news || !world->occupants.count)
        return DG_REFUSE(errors, DG_MISUSE,
                         "expected a world with vehicles, in which everything has started");
    DG_EACH (dg_occupant, occupant, world->occupants) {
        const dg_status status = dg_snapshot_add(snapshot, occupant->vehicle, errors);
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
    DG_EACH (dg_occupant, occupant, world->occupants) {
        const dg_status status = dg_restore_image(image++, occupant->vehicle, where, errors);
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
    dg_vehicle **vehicles = calloc(world->occupants.count + 1, sizeof(dg_vehicle *));
    if (!vehicles)
        return DG_OUT_OF_MEMORY(errors);
    for (size_t i = 0; i < world->occupants.count; i++)
        vehicles[i] = world->occupants.items[i].vehicle;
    const dg_status status =
        dg_restore(snapshot, vehicles, world->occupants.count, restore, world, errors);
    free(vehicles);
    return status;
}
