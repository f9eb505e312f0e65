/* A host's bodies, within a step. Each is solved with the vehicles that touch it, and is carried
 * through their substeps here. The host then gets the impulses, and moves the real one. */
#ifndef DG_VEHICLE_HOSTS_H
#define DG_VEHICLE_HOSTS_H

#include "base/bytes.h"
#include "physics/solver/join.h"
#include "vehicle/vehicle.h"

typedef struct dg_host {
    dg_loose_body loose;
    struct dg_host *next;
    uint64_t tag;
    bool is_loose;      /* or else no force moves it */
    dg_vec velocity;    /* of its centre */
    dg_vec shift, turn; /* since the step began */
    /* In a substep. */
    dg_vec force, moment;
    dg_joined *member; /* the first that bears on it */
} dg_host;

/* Those that one vehicle, or one island of a world, has met in a step. */
typedef struct dg_hosts {
    dg_arena *arena; /* which lasts as long */
    dg_host *first;
    double elapsed;
} dg_hosts;

/* Some of a vehicle's rows, on one of them. */
typedef struct dg_host_bearing {
    dg_bearing bearing;
    dg_host *host;
} dg_host_bearing;

typedef DG_LIST_OF(dg_host_bearing) dg_host_bearings;

typedef struct dg_host_reaction {
    dg_reaction reaction;
    bool is_loose;
    /* For a world, to find those that share a tag. */
    int entity;
    struct dg_host_reaction *next;
} dg_host_reaction;

/* What a vehicle gains when its host first gives it a body. */
typedef struct dg_hosting {
    dg_bytes reactions; /* of the latest step */
    dg_pool pool;       /* for a step that it takes by itself */
    dg_arena for_step, for_substep;
    dg_hosts hosts;
} dg_hosting;

/* As a step begins, and if it fails. */
static inline void dg_forget_hosts(dg_vehicle *vehicle)
{
    dg_hosting *own = vehicle->hosting;
    if (!own)
        return;
    dg_bytes_clear(&own->reactions);
    dg_arena_clear(&own->for_step);
    own->hosts = (dg_hosts){.arena = &own->for_step};
}

static inline size_t dg_hosting_memory(const dg_hosting *own)
{
    return own ? sizeof *own + own->reactions.capacity + own->for_step.size + own->for_substep.size
               : 0;
}

/* False if memory runs out. */
bool dg_provide_hosting(dg_vehicle *vehicle);
void dg_hosting_destroy(dg_hosting *hosting);

/* The stages of a substep, in their order, for a vehicle whose ground is a host's. Lack of memory
 * unwinds the arena's pool. */

/* Once contacts are found: whether any is on a host's body. */
bool dg_touches_hosts(const dg_vehicle *vehicle);
/* Moves those touches to where their bodies have got to. */
void dg_meet_hosts(dg_hosts *hosts, dg_vehicle *vehicle);
/* Once the substep is chosen. */
void dg_ride_hosts(const dg_hosts *hosts, dg_vehicle *vehicle, const dg_step *step);
/* Once components are prepared. */
dg_host_bearings dg_find_host_bearings(const dg_hosts *hosts, const dg_vehicle *vehicle,
                                       dg_joined *member, const dg_contact_rows *contact_rows,
                                       dg_arena *arena);
/* After the solve, for each vehicle, and then for all. */
void dg_add_reactions(const dg_hosts *hosts, dg_vehicle *vehicle, dg_host_bearings bearings,
                      double h);
void dg_advance_hosts(dg_hosts *hosts, double h);

#endif
