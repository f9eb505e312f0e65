#include "world/stages.h"

#include "vehicle/decks.h"
#include "vehicle/mechanics.h"
#include "vehicle/retune.h"
#include "vehicle/signals.h"
#include "world/clusters.h"
#include "world/footholds.h"
#include "world/meetings.h"
#include "world/pairs.h"
#include "world/strands.h"
#include "world/tallies.h"

#define EACH_OCCUPANT(occupant, world, root)       \
    for (dg_occupant *occupant = (root); occupant; \
         occupant = occupant->next < 0 ? NULL : &(world)->occupants.items[occupant->next])

/* ---- A substep ---- */

/* Wheels ask by queries, which the world can add to. */
static bool find_contacts(dg_island *island)
{
    DG_EACH (dg_islander, own, island->islanders) {
        own->step = dg_substep_of(own->vehicle, island->h, island->dt);
        own->step.footings = &own->footings;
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
        dg_ride_pieces(island, own);
        dg_prepare(own->vehicle, &own->vehicle->model->stepping, &own->step);
        dg_find_footholds(own);
        if (is_hosts)
            own->on_hosts = dg_find_host_bearings(&island->hosts, own->vehicle, &own->member,
                                                  &own->footings, &island->crew->for_substep);
    }
    dg_find_meetings(island);
}

static bool integrate(dg_island *island)
{
    dg_end_meetings(island);
    DG_EACH (dg_strand, strand, island->strands)
        if (!strand->broken)
            dg_strand_advance(island, strand);
    DG_EACH (dg_islander, own, island->islanders) {
        dg_tally_footholds(island, own);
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
        own->footings = dg_footings_of(own->vehicle, &island->crew->for_step);
        mass += own->footings.mass;
    }
    DG_EACH (dg_islander, own, island->islanders)
        own->footings.mass = mass;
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
        dg_arena_clear(&island->crew->for_substep);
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

static void enlist(dg_island *island, dg_islander *own, dg_occupant *occupant)
{
    dg_crew *crew = island->crew;
    dg_arena *arena = &crew->for_step;
    dg_vehicle *vehicle = occupant->vehicle;
    const size_t touches = vehicle->model->touch_count, size = dg_open_step_size(vehicle);
    *own = (dg_islander){.member.system = &vehicle->system,
                         .occupant = occupant,
                         .vehicle = vehicle,
                         .thing = (int)(occupant - island->world->occupants.items),
                         .clock = dg_clock_of(vehicle),
                         .first_grip = crew->grips.count,
                         .pieces.items = DG_TAKE(arena, dg_piece, dg_most_pieces(vehicle->model)),
                         .under = DG_TAKE(arena, dg_pair_of_pieces, touches),
                         .footholds.items = DG_TAKE(arena, dg_foothold, touches)};
    DG_EACH_IN (dg_grip, grip, occupant->grips)
        *DG_PUSH(&crew->pool, crew->grips) = *grip;
    own->end_grip = crew->grips.count;
    vehicle->runtime.dt = island->dt;
    dg_forget_hosts(vehicle);
    if (!dg_open_step(vehicle, &own->checkpoint, dg_arena_take(arena, size)))
        dg_pool_exhausted(&crew->pool);
    island->islanders.count++;
    vehicle->scratch.dt = island->dt;
    own->means.sums = vehicle->scratch.sums[0];
}

static void gather(dg_island *island)
{
    dg_arena *arena = &island->crew->for_step;
    size_t vehicles = 0, ropes = 0;
    EACH_OCCUPANT(occupant, island->world, island->root)
    vehicles++;
    for (const dg_tether *tether = island->root->tethers; tether; tether = tether->next)
        ropes++;
    dg_arena_clear(arena);
    island->crew->grips.count = 0;
    island->islanders.items = DG_TAKE(arena, dg_islander, vehicles);
    island->strands.items = DG_TAKE(arena, dg_strand, ropes);
    EACH_OCCUPANT(occupant, island->world, island->root)
    enlist(island, &island->islanders.items[island->islanders.count], occupant);
    for (dg_tether *tether = island->root->tethers; tether; tether = tether->next)
        island->strands.items[island->strands.count++] = dg_strand_of(island, tether);
    dg_find_neighbours(island);
}

static size_t grips_size(const dg_islander *own)
{
    return (own->end_grip - own->first_grip) * sizeof(dg_grip);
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
        if (!make_room(&own->occupant->grips, grips_size(own)) ||
            !make_room(&own->occupant->records, dg_tallies_size(own)))
            dg_pool_exhausted(&island->crew->pool);
    island->is_done = true;
}

static void keep(const dg_island *island)
{
    DG_EACH (dg_islander, own, island->islanders) {
        dg_count_step(own->vehicle, &own->clock);
        dg_record_tallies(own, island->dt);
        dg_bytes_clear(&own->occupant->grips);
        if (grips_size(own))
            dg_put(&own->occupant->grips, &island->crew->grips.items[own->first_grip],
                   grips_size(own));
    }
    DG_EACH (dg_strand, strand, island->strands)
        dg_strand_keep(strand, island->dt);
}

void dg_step_island(dg_world *world, dg_crew *crew, dg_occupant *root, double dt)
{
    dg_island island = {world,
                        crew,
                        root,
                        dt,
                        .fastest = root->fastest,
                        .hosts.arena = &crew->for_step,
                        .errors = &root->causes};
    bool has_memory = dg_pool_run(&crew->pool, attempt, &island);
    if (island.is_done)
        keep(&island);
    DG_EACH (dg_islander, own, island.islanders)
        has_memory &= dg_close_step(own->vehicle, &own->checkpoint, island.is_done) != DG_NO_MEMORY;
    const dg_status status = island.is_done ? DG_OK
                             : has_memory   ? DG_FAILED
                                            : DG_OUT_OF_MEMORY(island.errors);
    EACH_OCCUPANT(occupant, world, root)
    {
        occupant->resident.status = status;
        if (status != DG_OK)
            dg_forget_hosts(occupant->vehicle);
    }
}
