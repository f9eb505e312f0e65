/* A world as it is held in memory. doc/explanation/worlds.md has its method. */
#ifndef DG_WORLD_WORLD_H
#define DG_WORLD_WORLD_H

#include "base/bytes.h"
#include "base/threads.h"
#include "sdk/tread.h"
#include "vehicle/footprint.h"
#include "world/grid.h"

/* An entity is a vehicle, by its index, or an object, by the complement of its own. */
#define DG_NO_ENTITY INT32_MIN

/* An entity, and of a vehicle one of the model's parts. */
typedef struct dg_key {
    int entity, part;
} dg_key;

/* What two shapes that touch keep from step to step. Each point is a lane. */
typedef struct dg_contact_cache {
    dg_key keys[2];
    unsigned found; /* a bit for each lane */
    uint32_t ids[DG_MANIFOLD_POINTS];
    dg_vec tangent;    /* the treads' x */
    dg_mask states[3]; /* of the rows along the normal, along the treads and across them */
    dg_treads tread;
} dg_contact_cache;

typedef struct dg_record {
    dg_key keys[2];
    dg_contact contact;
} dg_record;

/* A vehicle's place in its world. */
typedef struct dg_vehicle_entry {
    union {
        dg_resident resident;
        struct {
            const char *id;
            dg_vehicle *vehicle; /* its `seat`: NULL once it has been destroyed */
        };
    };
    dg_footprint footprint;

    /* Its extent, as of so many steps. */
    uint64_t steps;
    dg_bounds bounds; /* empty if it has nothing to touch with */
    double speed;     /* the most of any of its points */
    bool folds;       /* it may touch itself */
    bool is_new;
    bool may_stack; /* it has been placed below a given z, but only on the ground so far */

    /* In a step. */
    bool is_alone, is_at_fault, has_ruts, has_hosts;
    int root, next;        /* of its island: the first vehicle, and the one after this or -1 */
    double reach, fastest; /* the speed that it has looked around for; of a root, the most */
    struct dg_rope_entry *ropes; /* of a root */

    size_t sharer; /* how far back one is that shares a host's body with it; or 0 */
    struct dg_host_reaction *reactions; /* for sharing.c */

    dg_bytes caches, records; /* those in which it has the first key */
    size_t first_record;      /* among the world's */
    dg_errors causes;         /* of its island's failure, so that they are reported in order */
    dg_name name;
    dg_placement placement;
} dg_vehicle_entry;

typedef struct dg_object_entry {
    dg_object object; /* first, as its handle */
    dg_object_def def;
    dg_convex shape; /* in its own frame */
    size_t index;
    bool is_new;
} dg_object_entry;

typedef struct dg_anchor {
    int entity, body;
    const dg_part *winch; /* or NULL */
    dg_vec at;
} dg_anchor;

/* A rope's row, in its last solve. */
typedef struct dg_pull {
    double force;
    int state;
} dg_pull;

typedef struct dg_rope_entry {
    dg_rope rope; /* first, as its handle */
    dg_rope_def def;
    dg_anchor anchors[2]; /* the first is on a vehicle, and is the winch if there is one */
    bool is_reversed;     /* that one is `to` */
    bool is_untied;       /* what an end was on has left the world */
    bool is_new;
    dg_pull pull;
    struct dg_rope_entry *next; /* of its island */
} dg_rope_entry;

struct dg_world {
    dg_world_info info;
    dg_pool pool;
    DG_LIST_OF(dg_vehicle_entry) vehicles;
    DG_LIST_OF(dg_object_entry *) objects;
    DG_LIST_OF(dg_rope_entry *) ropes;
    dg_ruts *ruts;
    bool has_news; /* something has not been checked */

    dg_thread_pool *threads;
    struct dg_worker *workers; /* one for each thread */
    dg_arena arena;            /* of a step: for the grid */
    dg_grid_of_boxes grid;     /* the vehicles, and then the objects */
};

static inline bool dg_is_object(int entity)
{
    return entity < 0 && entity != DG_NO_ENTITY;
}

static inline dg_object_entry *dg_object_of(const dg_world *world, int entity)
{
    return world->objects.items[~entity];
}

static inline const dg_name *dg_name_of(const dg_world *world, int entity)
{
    return entity < 0 ? &dg_object_of(world, entity)->def.name
                      : &world->vehicles.items[entity].name;
}

static inline dg_where dg_where_of(const dg_name *given)
{
    return (dg_where){given->file, given->line};
}

static inline bool dg_same_keys(const dg_key a[2], const dg_key b[2])
{
    return memcmp(a, b, 2 * sizeof *a) == 0;
}

#endif
