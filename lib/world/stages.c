#include "world/stages.h"

#include "vehicle/decks.h"
#include "vehicle/mechanics.h"
#include "vehicle/retune.h"
#include "vehicle/signals.h"
#include "world/clusters.h"
#include "world/contacts.h"
#include "world/impulses.h"
#include "world/pairs.h"
#include "world/rope_rows.h"
#include "world/supports.h"

#define EACH_ENTRY(entry, world, root)            \
    for (dg_vehicle_entry *entry = (root); entry; \
         entry = entry->next < 0 ? NULL : &(world)->vehicles.items[entry->next])

/* ---- A substep ---- */

/* Wheels ask by queries, which the world can add to. */
static bool find_contacts(dg_island *island)
{
    DG_EACH (dg_islander, own, island->islanders) {
        own->step = dg_substep_of(own->vehicle, island->h, island->dt);
        own->step.contact_rows = &own->contact_rows;
        dg_step asking = own->step;
        asking.ground = NULL;
        if (!dg_find_contacts(own->vehicle, &own->vehicle->model->stepping, &asking,
                              island->elapsed, island->errors))
            return dg_blame(own);
        if (own->vehicle->ground->answer)
            dg_meet_hosts(&island->hosts, own->vehicle);
    }
    dg_find_pairs(island);
    dg_answer_wheels(island);
    return true;
}

static void prepare(dg_island *island)
{
    DG_EACH (dg_islander, own, island->islanders) {
        dg_choose_substep(own->vehicle, &own->step);
        island->h = dg_min(own->step.h, island->h);
    }
    DG_EACH (dg_islander, own, island->islanders) {
        own->step.h = island->h;
        const bool is_hosts = own->vehicle->ground->answer;
        if (is_hosts) {
            dg_foresee_decks(own->vehicle, &own->step, island->elapsed);
            dg_ride_hosts(&island->hosts, own->vehicle, &own->step);
        }
        dg_ride_colliders(island, own);
        dg_prepare(own->vehicle, &own->vehicle->model->stepping, &own->step);
        dg_find_supports(own);
        if (is_hosts)
            own->on_hosts = dg_find_host_bearings(&island->hosts, own->vehicle, &own->member,
                                                  &own->contact_rows, &island->worker->for_substep);
    }
    dg_find_constraints(island);
}

static bool integrate(dg_island *island)
{
    dg_end_constraints(island);
    DG_EACH (dg_rope_constraint, rope, island->ropes)
        if (!rope->broken)
            dg_rope_advance(island, rope);
    DG_EACH (dg_islander, own, island->islanders) {
        dg_sum_supports(island, own);
        dg_add_reactions(&island->hosts, own->vehicle, own->on_hosts, island->h);
        dg_integrate(own->vehicle, &own->vehicle->model->stepping, &own->step);
        if (!dg_publish(own->vehicle, island->errors))
            return dg_blame(own);
        if (island->h < island->dt)
            dg_means_add(own->vehicle, &own->means, island->h);
        own->clock.substeps++;
    }
    dg_advance_hosts(&island->hosts, island->h);
    return true;
}

static void weigh(const dg_island *island)
{
    double mass = 0;
    DG_EACH (dg_islander, own, island->islanders) {
        own->contact_rows = dg_contact_rows_of(own->vehicle, &island->worker->for_step);
        mass += own->contact_rows.mass;
    }
    DG_EACH (dg_islander, own, island->islanders)
        own->contact_rows.mass = mass;
}

static bool run_stages(dg_island *island)
{
    DG_EACH (dg_islander, own, island->islanders) {
        if (!dg_run_pre_step(own->vehicle, own->clock.time, island->dt, island->errors) ||
            !dg_retune(own->vehicle, island->errors))
            return dg_blame(own);
        dg_advance_clock(&own->clock, island->dt);
    }
    weigh(island);
    for (double left = island->dt; left > 0;) {
        dg_arena_clear(&island->worker->for_substep);
        island->elapsed = island->dt - left;
        island->h = left;
        if (!find_contacts(island))
            return false;
        prepare(island);
        if (!dg_solve_island(island) || !integrate(island))
            return false;
        left -= island->h;
    }
    DG_EACH (dg_islander, own, island->islanders)
        if (!dg_end_stages(own->vehicle, &own->means, own->clock.time, island->errors))
            return dg_blame(own);
    return true;
}

/* ---- Around the stages ---- */

static void add_islander(dg_island *island, dg_islander *own, dg_vehicle_entry *entry)
{
    dg_worker *worker = island->worker;
    dg_arena *arena = &worker->for_step;
    dg_vehicle *vehicle = entry->vehicle;
    const size_t touches = vehicle->model->touch_count, size = dg_open_step_size(vehicle);
    *own = (dg_islander){.member.system = &vehicle->system,
                         .entry = entry,
                         .vehicle = vehicle,
                         .entity = (int)(entry - island->world->vehicles.items),
                         .clock = dg_clock_of(vehicle),
                         .first_cache = worker->caches.count,
                         .colliders.items =
                             DG_TAKE(arena, dg_collider, dg_most_colliders(vehicle->model)),
                         .under = DG_TAKE(arena, dg_collider_pair, touches),
                         .supports.items = DG_TAKE(arena, dg_support, touches)};
    DG_EACH_IN (dg_contact_cache, cache, entry->caches)
        *DG_PUSH(&worker->pool, worker->caches) = *cache;
    own->end_cache = worker->caches.count;
    vehicle->runtime.dt = island->dt;
    dg_forget_hosts(vehicle);
    if (!dg_open_step(vehicle, &own->checkpoint, dg_arena_take(arena, size)))
        dg_pool_exhausted(&worker->pool);
    island->islanders.count++;
    vehicle->scratch.dt = island->dt;
    own->means.sums = vehicle->scratch.sums[0];
}

static void gather(dg_island *island)
{
    dg_arena *arena = &island->worker->for_step;
    size_t vehicles = 0, ropes = 0;
    EACH_ENTRY (entry, island->world, island->root)
        vehicles++;
    for (const dg_rope_entry *rope_entry = island->root->ropes; rope_entry;
         rope_entry = rope_entry->next)
        ropes++;
    dg_arena_clear(arena);
    island->worker->caches.count = 0;
    island->islanders.items = DG_TAKE(arena, dg_islander, vehicles);
    island->ropes.items = DG_TAKE(arena, dg_rope_constraint, ropes);
    EACH_ENTRY (entry, island->world, island->root)
        add_islander(island, &island->islanders.items[island->islanders.count], entry);
    for (dg_rope_entry *rope_entry = island->root->ropes; rope_entry; rope_entry = rope_entry->next)
        island->ropes.items[island->ropes.count++] = dg_rope_of(island, rope_entry);
    dg_find_neighbours(island);
}

static size_t caches_size(const dg_islander *own)
{
    return (own->end_cache - own->first_cache) * sizeof(dg_contact_cache);
}

static bool make_room(dg_bytes *bytes, size_t size)
{
    bytes->failed = false;
    return size <= bytes->capacity || dg_bytes_reserve(bytes, size - bytes->size);
}

/* Whatever can fail is here, and lack of memory unwinds it. */
static void attempt(void *argument)
{
    dg_island *island = argument;
    gather(island);
    if (!run_stages(island))
        return;
    DG_EACH (dg_islander, own, island->islanders)
        if (!make_room(&own->entry->caches, caches_size(own)) ||
            !make_room(&own->entry->records, dg_records_size(own)))
            dg_pool_exhausted(&island->worker->pool);
    island->is_done = true;
}

static void keep(const dg_island *island)
{
    DG_EACH (dg_islander, own, island->islanders) {
        dg_count_step(own->vehicle, &own->clock);
        dg_record_contacts(own, island->dt);
        dg_bytes_clear(&own->entry->caches);
        if (caches_size(own))
            dg_put(&own->entry->caches, &island->worker->caches.items[own->first_cache],
                   caches_size(own));
    }
    DG_EACH (dg_rope_constraint, rope, island->ropes)
        dg_rope_keep(rope, island->dt);
}

void dg_step_island(dg_world *world, dg_worker *worker, dg_vehicle_entry *root, double dt)
{
    dg_island island = {world,
                        worker,
                        root,
                        dt,
                        .fastest = root->fastest,
                        .hosts.arena = &worker->for_step,
                        .errors = &root->causes};
    bool has_memory = dg_pool_run(&worker->pool, attempt, &island);
    if (island.is_done)
        keep(&island);
    DG_EACH (dg_islander, own, island.islanders)
        has_memory &= dg_close_step(own->vehicle, &own->checkpoint, island.is_done) != DG_NO_MEMORY;
    const dg_status status = island.is_done ? DG_OK
                             : has_memory   ? DG_FAILED
                                            : DG_OUT_OF_MEMORY(island.errors);
    EACH_ENTRY (entry, world, root) {
        entry->resident.status = status;
        if (status != DG_OK)
            dg_forget_hosts(entry->vehicle);
    }
}
