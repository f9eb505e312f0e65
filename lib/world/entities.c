#include "world/entities.h"

#include "world/island.h"
#include "world/names.h"
#include "world/readings.h"

/* ---- The world itself ---- */

static void add_workers(void *argument)
{
    dg_world *world = argument;
    dg_arena arena = {.pool = &world->pool};
    world->workers = DG_TAKE_ZEROED(&arena, dg_worker, world->info.threads);
    for (dg_worker *worker = world->workers; worker < world->workers + world->info.threads;
         worker++)
        worker->for_step.pool = worker->for_substep.pool = worker->for_solve.pool = &worker->pool;
}

dg_status dg_world_create(const dg_world_def *def, dg_world **created, dg_errors *errors)
{
    dg_world_def own;
    if (!created)
        return DG_REFUSE(errors, DG_MISUSE, "a world needs a place to be stored");
    *created = NULL;
    if (!dg_copy_sized(&own, sizeof own, def, errors))
        return DG_MISUSE;
    const size_t threads = own.threads ? own.threads : dg_cpu_count();
    dg_world *world = calloc(1, sizeof *world);
    if (!world)
        return DG_OUT_OF_MEMORY(errors);
    world->arena.pool = &world->pool;
    world->threads =
        dg_thread_pool_create((threads < DG_MAX_THREADS ? threads : DG_MAX_THREADS) - 1);
    world->info.threads = world->threads ? dg_thread_pool_size(world->threads) + 1 : 0;
    if (!world->threads || !dg_ruts_provide(&world->ruts, DG_WORLD_RUTS) ||
        !dg_pool_run(&world->pool, add_workers, world)) {
        dg_world_destroy(world);
        return DG_OUT_OF_MEMORY(errors);
    }
    *created = world;
    return DG_OK;
}

static void free_vehicle_entry(dg_vehicle_entry *entry)
{
    if (entry->vehicle) {
        dg_keep_fresh_ruts(&entry->vehicle->rutting);
        entry->vehicle->rutting.shared = NULL;
        entry->vehicle->seat = NULL;
    }
    dg_bytes_free(&entry->caches);
    dg_bytes_free(&entry->records);
    dg_free_name(&entry->name);
}

static void free_object(dg_object_entry *object_entry)
{
    dg_free_name(&object_entry->def.name);
    free(object_entry);
}

static void free_rope(dg_rope_entry *rope_entry)
{
    dg_free_name(&rope_entry->def.name);
    free(rope_entry);
}

void dg_world_destroy(dg_world *world)
{
    if (!world)
        return;
    dg_thread_pool_destroy(world->threads);
    for (size_t i = 0; world->workers && i < world->info.threads; i++)
        dg_pool_free(&world->workers[i].pool);
    DG_EACH (dg_vehicle_entry, entry, world->vehicles)
        free_vehicle_entry(entry);
    DG_EACH (dg_object_entry *, object_entry, world->objects)
        free_object(*object_entry);
    DG_EACH (dg_rope_entry *, rope_entry, world->ropes)
        free_rope(*rope_entry);
    dg_ruts_destroy(world->ruts);
    dg_pool_free(&world->pool);
    free(world);
}

/* ---- Coming ---- */

static void seat_from(dg_world *world, size_t first)
{
    for (size_t i = first; i < world->vehicles.count; i++)
        if (world->vehicles.items[i].vehicle)
            world->vehicles.items[i].vehicle->seat = &world->vehicles.items[i].vehicle;
}

#define RESERVE(pool, list) (DG_PUSH(pool, list), (list).count--)

static void grow_lists(void *argument)
{
    dg_world *world = argument;
    const dg_vehicle_entry *before = world->vehicles.items;
    RESERVE(&world->pool, world->objects);
    RESERVE(&world->pool, world->ropes);
    RESERVE(&world->pool, world->vehicles);
    if (world->vehicles.items != before)
        seat_from(world, 0);
}

bool dg_make_room(dg_world *world)
{
    return dg_pool_run(&world->pool, grow_lists, world);
}

dg_status dg_world_add_vehicle(dg_world *world, const dg_resident_def *def, dg_errors *errors)
{
    dg_resident_def own;
    dg_vehicle_entry fresh = {.is_new = true, .steps = UINT64_MAX};
    if (!dg_copy_sized(&own, sizeof own, def, errors) ||
        !dg_copy_sized(&fresh.placement, sizeof fresh.placement, own.placement, errors))
        return DG_MISUSE;
    if (!world || !own.vehicle)
        return DG_REFUSE(errors, DG_MISUSE, "expected a world, and a vehicle to add to it");
    if (own.vehicle->seat)
        return DG_REFUSE(errors, DG_MISUSE, "the vehicle is in a world already");
    fresh.name = own.name;
    if (!dg_make_room(world) || !dg_own_name(&fresh.name, "vehicle", world->vehicles.count))
        return DG_OUT_OF_MEMORY(errors);
    fresh.resident = (dg_resident){.id = fresh.name.id, .vehicle = own.vehicle};
    fresh.vehicle->rutting.shared = world->ruts;
    dg_keep_fresh_ruts(&fresh.vehicle->rutting);
    fresh.footprint = dg_footprint_of(own.vehicle);
    fresh.placement.size = sizeof fresh.placement;
    fresh.first_record = world->info.contact_count;
    world->vehicles.items[world->vehicles.count] = fresh;
    world->info.vehicle_count = ++world->vehicles.count;
    seat_from(world, world->vehicles.count - 1);
    world->has_news = true;
    return DG_OK;
}

int dg_entity_of_vehicle(const dg_world *world, const dg_vehicle *vehicle)
{
    const uintptr_t index =
        ((uintptr_t)vehicle->seat - (uintptr_t)world->vehicles.items) / sizeof(dg_vehicle_entry);
    return vehicle->seat && index < world->vehicles.count ? (int)index : DG_NO_ENTITY;
}

int dg_entity_of_object(const dg_world *world, const dg_object *object)
{
    const size_t index = object ? ((const dg_object_entry *)object)->index : SIZE_MAX;
    return index < world->objects.count && &world->objects.items[index]->object == object
               ? ~(int)index
               : DG_NO_ENTITY;
}

/* ---- Going ---- */

/* Those after it move up. False if this is the one that has gone. */
static bool renumber(int *entity, int gone)
{
    if (*entity == gone)
        return false;
    if (gone >= 0 ? *entity > gone : dg_is_object(*entity) && *entity < gone)
        *entity += gone >= 0 ? -1 : 1;
    return true;
}

/* Of structs that begin with two keys. */
static void renumber_all(dg_bytes *bytes, size_t size, int gone)
{
    size_t kept = 0;
    for (size_t at = 0; at < bytes->size; at += size) {
        dg_key *keys = (dg_key *)(void *)(bytes->data + at);
        if (renumber(&keys[0].entity, gone) && renumber(&keys[1].entity, gone)) {
            memmove(bytes->data + kept, keys, size);
            kept += size;
        }
    }
    bytes->size = kept;
}

/* An end that was on it stays where it last was. */
static void untie(dg_rope_entry *rope_entry, int gone)
{
    for (int i = 0; i < 2; i++) {
        const bool is_to = i != rope_entry->is_reversed;
        if (renumber(&rope_entry->anchors[i].entity, gone))
            continue;
        rope_entry->anchors[i] = (dg_anchor){
            DG_NO_ENTITY, .at = dg_load(is_to ? rope_entry->rope.to : rope_entry->rope.from)};
        *(is_to ? &rope_entry->def.to : &rope_entry->def.from) = (dg_rope_end){0};
        rope_entry->rope.broken = rope_entry->is_untied = true;
        rope_entry->is_new = false;
    }
}

static void forget(dg_world *world, int gone)
{
    DG_EACH (dg_vehicle_entry, entry, world->vehicles) {
        renumber_all(&entry->caches, sizeof(dg_contact_cache), gone);
        renumber_all(&entry->records, sizeof(dg_record), gone);
    }
    DG_EACH (dg_rope_entry *, rope_entry, world->ropes)
        untie(*rope_entry, gone);
}

#define TAKE_OUT(list, index)                                   \
    memmove((list).items + (index), (list).items + (index) + 1, \
            (--(list).count - (size_t)(index)) * sizeof *(list).items)

static void vacate(dg_world *world, int entity)
{
    free_vehicle_entry(&world->vehicles.items[entity]);
    TAKE_OUT(world->vehicles, entity);
    world->info.vehicle_count = world->vehicles.count;
    seat_from(world, (size_t)entity);
    forget(world, entity);
}

void dg_sweep_vacancies(dg_world *world)
{
    const size_t before = world->vehicles.count;
    for (size_t i = before; i-- > 0;)
        if (!world->vehicles.items[i].vehicle)
            vacate(world, (int)i);
    if (world->vehicles.count < before)
        dg_publish_contacts(world);
}

dg_status dg_world_remove_vehicle(dg_world *world, dg_vehicle *vehicle)
{
    if (!world || !vehicle || dg_entity_of_vehicle(world, vehicle) == DG_NO_ENTITY)
        return DG_MISUSE;
    vacate(world, dg_entity_of_vehicle(world, vehicle));
    dg_sweep_vacancies(world);
    dg_publish_contacts(world);
    return DG_OK;
}

dg_status dg_world_remove_object(dg_world *world, const dg_object *object)
{
    const int entity = world ? dg_entity_of_object(world, object) : DG_NO_ENTITY;
    if (entity == DG_NO_ENTITY)
        return DG_MISUSE;
    dg_sweep_vacancies(world);
    free_object(dg_object_of(world, entity));
    TAKE_OUT(world->objects, ~entity);
    world->info.object_count = world->objects.count;
    for (size_t i = 0; i < world->objects.count; i++)
        world->objects.items[i]->index = i;
    forget(world, entity);
    dg_publish_contacts(world);
    return DG_OK;
}

dg_status dg_world_remove_rope(dg_world *world, const dg_rope *rope)
{
    for (size_t i = 0; world && i < world->ropes.count; i++)
        if (&world->ropes.items[i]->rope == rope) {
            free_rope(world->ropes.items[i]);
            TAKE_OUT(world->ropes, i);
            world->info.rope_count = world->ropes.count;
            return DG_OK;
        }
    return DG_MISUSE;
}
