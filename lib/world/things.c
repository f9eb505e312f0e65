#include "world/things.h"

#include "world/island.h"
#include "world/names.h"
#include "world/readings.h"

/* ---- The world itself ---- */

static void hire_crews(void *argument)
{
    dg_world *world = argument;
    dg_arena arena = {.pool = &world->pool};
    world->crews = DG_TAKE_ZEROED(&arena, dg_crew, world->info.threads);
    for (dg_crew *crew = world->crews; crew < world->crews + world->info.threads; crew++)
        crew->for_step.pool = crew->for_substep.pool = crew->for_solve.pool = &crew->pool;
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
        !dg_pool_run(&world->pool, hire_crews, world)) {
        dg_world_destroy(world);
        return DG_OUT_OF_MEMORY(errors);
    }
    *created = world;
    return DG_OK;
}

static void free_occupant(dg_occupant *occupant)
{
    if (occupant->vehicle) {
        dg_keep_fresh_ruts(&occupant->vehicle->rutting);
        occupant->vehicle->rutting.shared = NULL;
        occupant->vehicle->seat = NULL;
    }
    dg_bytes_free(&occupant->grips);
    dg_bytes_free(&occupant->records);
    dg_free_name(&occupant->name);
}

static void free_prop(dg_prop *prop)
{
    dg_free_name(&prop->def.name);
    free(prop);
}

static void free_tether(dg_tether *tether)
{
    dg_free_name(&tether->def.name);
    free(tether);
}

void dg_world_destroy(dg_world *world)
{
    if (!world)
        return;
    dg_thread_pool_destroy(world->threads);
    for (size_t i = 0; world->crews && i < world->info.threads; i++)
        dg_pool_free(&world->crews[i].pool);
    DG_EACH (dg_occupant, occupant, world->occupants)
        free_occupant(occupant);
    DG_EACH (dg_prop *, prop, world->props)
        free_prop(*prop);
    DG_EACH (dg_tether *, tether, world->tethers)
        free_tether(*tether);
    dg_ruts_destroy(world->ruts);
    dg_pool_free(&world->pool);
    free(world);
}

/* ---- Coming ---- */

static void seat_from(dg_world *world, size_t first)
{
    for (size_t i = first; i < world->occupants.count; i++)
        if (world->occupants.items[i].vehicle)
            world->occupants.items[i].vehicle->seat = &world->occupants.items[i].vehicle;
}

#define RESERVE(pool, list) (DG_PUSH(pool, list), (list).count--)

static void grow_lists(void *argument)
{
    dg_world *world = argument;
    const dg_occupant *before = world->occupants.items;
    RESERVE(&world->pool, world->props);
    RESERVE(&world->pool, world->tethers);
    RESERVE(&world->pool, world->occupants);
    if (world->occupants.items != before)
        seat_from(world, 0);
}

bool dg_make_room(dg_world *world)
{
    return dg_pool_run(&world->pool, grow_lists, world);
}

dg_status dg_world_add_vehicle(dg_world *world, const dg_resident_def *def, dg_errors *errors)
{
    dg_resident_def own;
    dg_occupant fresh = {.is_new = true, .steps = UINT64_MAX};
    if (!dg_copy_sized(&own, sizeof own, def, errors) ||
        !dg_copy_sized(&fresh.placement, sizeof fresh.placement, own.placement, errors))
        return DG_MISUSE;
    if (!world || !own.vehicle)
        return DG_REFUSE(errors, DG_MISUSE, "expected a world, and a vehicle to add to it");
    if (own.vehicle->seat)
        return DG_REFUSE(errors, DG_MISUSE, "the vehicle is in a world already");
    fresh.name = own.name;
    if (!dg_make_room(world) || !dg_own_name(&fresh.name, "vehicle", world->occupants.count))
        return DG_OUT_OF_MEMORY(errors);
    fresh.resident = (dg_resident){.id = fresh.name.id, .vehicle = own.vehicle};
    fresh.vehicle->rutting.shared = world->ruts;
    dg_keep_fresh_ruts(&fresh.vehicle->rutting);
    fresh.footprint = dg_footprint_of(own.vehicle);
    fresh.placement.size = sizeof fresh.placement;
    fresh.first_record = world->info.contact_count;
    world->occupants.items[world->occupants.count] = fresh;
    world->info.vehicle_count = ++world->occupants.count;
    seat_from(world, world->occupants.count - 1);
    world->has_news = true;
    return DG_OK;
}

int dg_thing_of_vehicle(const dg_world *world, const dg_vehicle *vehicle)
{
    const uintptr_t index =
        ((uintptr_t)vehicle->seat - (uintptr_t)world->occupants.items) / sizeof(dg_occupant);
    return vehicle->seat && index < world->occupants.count ? (int)index : DG_NO_THING;
}

int dg_thing_of_object(const dg_world *world, const dg_object *object)
{
    const size_t index = object ? ((const dg_prop *)object)->index : SIZE_MAX;
    return index < world->props.count && &world->props.items[index]->object == object ? ~(int)index
                                                                                      : DG_NO_THING;
}

/* ---- Going ---- */

/* Those after it move up. False if this is the one that has gone. */
static bool renumber(int *thing, int gone)
{
    if (*thing == gone)
        return false;
    if (gone >= 0 ? *thing > gone : dg_is_object(*thing) && *thing < gone)
        *thing += gone >= 0 ? -1 : 1;
    return true;
}

/* Of structs that begin with two keys. */
static void renumber_all(dg_bytes *bytes, size_t size, int gone)
{
    size_t kept = 0;
    for (size_t at = 0; at < bytes->size; at += size) {
        dg_key *keys = (dg_key *)(void *)(bytes->data + at);
        if (renumber(&keys[0].thing, gone) && renumber(&keys[1].thing, gone)) {
            memmove(bytes->data + kept, keys, size);
            kept += size;
        }
    }
    bytes->size = kept;
}

/* An end that was on it stays where it last was. */
static void untie(dg_tether *tether, int gone)
{
    for (int i = 0; i < 2; i++) {
        const bool is_to = i != tether->is_reversed;
        if (renumber(&tether->anchors[i].thing, gone))
            continue;
        tether->anchors[i] =
            (dg_anchor){DG_NO_THING, .at = dg_load(is_to ? tether->rope.to : tether->rope.from)};
        *(is_to ? &tether->def.to : &tether->def.from) = (dg_rope_end){0};
        tether->rope.broken = tether->is_untied = true;
        tether->is_new = false;
    }
}

static void forget(dg_world *world, int gone)
{
    DG_EACH (dg_occupant, occupant, world->occupants) {
        renumber_all(&occupant->grips, sizeof(dg_grip), gone);
        renumber_all(&occupant->records, sizeof(dg_record), gone);
    }
    DG_EACH (dg_tether *, tether, world->tethers)
        untie(*tether, gone);
}

#define TAKE_OUT(list, index)                                   \
    memmove((list).items + (index), (list).items + (index) + 1, \
            (--(list).count - (size_t)(index)) * sizeof *(list).items)

static void vacate(dg_world *world, int thing)
{
    free_occupant(&world->occupants.items[thing]);
    TAKE_OUT(world->occupants, thing);
    world->info.vehicle_count = world->occupants.count;
    seat_from(world, (size_t)thing);
    forget(world, thing);
}

void dg_sweep_vacancies(dg_world *world)
{
    const size_t before = world->occupants.count;
    for (size_t i = before; i-- > 0;)
        if (!world->occupants.items[i].vehicle)
            vacate(world, (int)i);
    if (world->occupants.count < before)
        dg_publish_contacts(world);
}

dg_status dg_world_remove_vehicle(dg_world *world, dg_vehicle *vehicle)
{
    if (!world || !vehicle || dg_thing_of_vehicle(world, vehicle) == DG_NO_THING)
        return DG_MISUSE;
    vacate(world, dg_thing_of_vehicle(world, vehicle));
    dg_sweep_vacancies(world);
    dg_publish_contacts(world);
    return DG_OK;
}

dg_status dg_world_remove_object(dg_world *world, const dg_object *object)
{
    const int thing = world ? dg_thing_of_object(world, object) : DG_NO_THING;
    if (thing == DG_NO_THING)
        return DG_MISUSE;
    dg_sweep_vacancies(world);
    free_prop(dg_prop_of(world, thing));
    TAKE_OUT(world->props, ~thing);
    world->info.object_count = world->props.count;
    for (size_t i = 0; i < world->props.count; i++)
        world->props.items[i]->index = i;
    forget(world, thing);
    dg_publish_contacts(world);
    return DG_OK;
}

dg_status dg_world_remove_rope(dg_world *world, const dg_rope *rope)
{
    for (size_t i = 0; world && i < world->tethers.count; i++)
        if (&world->tethers.items[i]->rope == rope) {
            free_tether(world->tethers.items[i]);
            TAKE_OUT(world->tethers, i);
            world->info.rope_count = world->tethers.count;
            return DG_OK;
        }
    return DG_MISUSE;
}
