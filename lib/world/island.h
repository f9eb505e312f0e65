/* An island: the vehicles that may touch within a step, or are roped together. They share their
 * substeps, and fail as one. */
#ifndef DG_WORLD_ISLAND_H
#define DG_WORLD_ISLAND_H

#include <stdatomic.h>

#include "physics/solver/join.h"
#include "vehicle/hosts.h"
#include "vehicle/step.h"
#include "vehicle/transaction.h"
#include "world/colliders.h"

/* Those of a pair. A wheel comes first, and otherwise the earlier vehicle. */
typedef struct dg_collider_pair {
    const dg_collider *a, *b;
} dg_collider_pair;

/* The memory in which one thread steps one island after another. */
typedef struct dg_worker {
    _Alignas(DG_CACHE_LINE) atomic_bool is_busy;
    dg_pool pool;
    dg_arena for_step, for_substep, for_solve;
    dg_indices neighbours;
    DG_LIST_OF(dg_collider_pair) pairs;
    DG_LIST_OF(dg_contact_cache) caches; /* as the last substep left them */
    DG_LIST_OF(struct dg_contact_constraint *) constraints;
    dg_join join;
} dg_worker;

/* The impulses between two parts, so far in the step. */
typedef struct dg_impulse_sum {
    struct dg_impulse_sum *next;
    dg_key keys[2];
    dg_vec origin;                  /* where they first pressed */
    dg_vec offset, normal, impulse; /* the first two times the pressing */
    double pressing;                /* the impulse along the normals */
} dg_impulse_sum;

/* Some of a vehicle's rows, on what they stand on. */
typedef struct dg_support {
    dg_bearing bearing;
    dg_collider_pair colliders;
    dg_vec normal;
} dg_support;

typedef struct dg_islander {
    dg_joined member; /* first, so that an end leads here */
    dg_vehicle_entry *entry;
    dg_vehicle *vehicle;
    int entity;
    dg_checkpoint checkpoint;
    dg_clock clock;
    dg_means means;
    size_t first_neighbour, end_neighbour; /* among the worker's, as the grid numbers them */
    size_t first_cache, end_cache;
    dg_impulse_sum *impulses;

    /* In a substep. */
    dg_step step;
    dg_colliders colliders;
    dg_contact_rows contact_rows;
    dg_collider_pair *under; /* for each of its touches; NULL on the ground */
    DG_LIST_OF(dg_support) supports;
    dg_host_bearings on_hosts; /* on a host's bodies */

    /* Its cluster: those that rows join it to. The first has the lists. */
    struct dg_islander *root, *next;
    struct dg_contact_constraint *constraints;
    struct dg_rope_constraint *ropes;
    bool is_solved;
} dg_islander;

/* Two shapes that may touch within a substep. It is left out of the solve until it is awake. */
typedef struct dg_contact_constraint {
    dg_tie ties[3]; /* as the cache's states */
    struct dg_contact_constraint *next;
    dg_collider_pair colliders;
    bool is_awake;
    dg_contact_cache cache;
    dg_axes axes;    /* z is the normal */
    dg_vec4 on[2];   /* each shape */
    dg_vec4 carried; /* the velocity there of an object, and dg_swerve along the surface */
    dg_quad gap;
} dg_contact_constraint;

/* A rope, within a step. */
typedef struct dg_rope_constraint {
    dg_tie tie; /* unless it is on a winch, whose row bears on its other end */
    dg_bearing bearing;
    struct dg_rope_constraint *next;
    dg_rope_entry *rope_entry;
    dg_pull pull;
    double length, impulse;
    bool broken;
    double curving; /* by how much the mean rate of its slack exceeds J v, as its ends swing */
} dg_rope_constraint;

typedef struct dg_island {
    dg_world *world;
    dg_worker *worker;
    dg_vehicle_entry *root;
    double dt, elapsed, h;
    double fastest;                    /* the speed that any of it may gain */
    DG_LIST_OF(dg_islander) islanders; /* in the world's order */
    DG_LIST_OF(dg_rope_constraint) ropes;
    dg_hosts hosts;
    bool is_done;
    dg_errors *errors;
} dg_island;

static inline dg_islander *dg_islander_at(dg_end end)
{
    return (dg_islander *)end.member;
}

/* The point of its body or its object that goes straight within a substep. */
static inline dg_vec dg_pivot_of(const dg_island *island, const dg_collider *collider)
{
    if (collider->vehicle)
        return dg_body_of(collider->end)->position;
    const dg_motion *motion = &dg_object_of(island->world, collider->key.entity)->object.motion;
    return dg_add_scaled(dg_load(motion->position), island->elapsed, dg_load(motion->velocity));
}

/* NULL if it is not of this island. */
static inline dg_islander *dg_find_islander(const dg_island *island, int entity)
{
    dg_islander *first = island->islanders.items;
    for (size_t span = island->islanders.count; span > 1; span -= span / 2)
        first += first[span / 2].entity <= entity ? span / 2 : 0;
    return first->entity == entity ? first : NULL;
}

/* For the failure of its island. Returns false. */
static inline bool dg_blame(dg_islander *islander)
{
    islander->entry->is_at_fault = true;
    return false;
}

#endif
