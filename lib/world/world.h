/* A world as it is held in memory. doc/explanation/worlds.md has its method. */
#ifndef DG_WORLD_WORLD_H
#define DG_WORLD_WORLD_H

#include "base/bytes.h"
#include "base/threads.h"
#include "sdk/tread.h"
#include "vehicle/footprint.h"
#include "world/grid.h"

/* A thing is a vehicle, by its index, or an object, by the complement of its own. */
#define DG_NO_THING INT32_MIN

/* A thing, and of a vehicle one of the model's parts. */
typedef struct dg_key {
    int thing, part;
} dg_key;

/* What two shapes that touch keep from step to step. Each point is a lane. */
typedef struct dg_grip {
    dg_key keys[2];
    unsigned found; /* a bit for each lane */
    uint32_t ids[DG_MANIFOLD_POINTS];
    dg_vec tangent;    /* the treads' x */
    dg_mask states[3]; /* of the rows along the normal, along the treads and across them */
    dg_treads tread;
} dg_grip;

typedef struct dg_record {
    dg_key keys[2];
    dg_contact contact;
} dg_record;

/* A vehicle's place in its world. */
typedef struct dg_occupant {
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
    bool may_perch; /* it has been placed below a given z, but only on the ground so far */

    /* In a step. */
    bool is_alone, is_at_fault, has_ruts, has_hosts;
    int root, next;            /* of its island: the first vehicle, and the one after this or -1 */
    double reach, fastest;     /* the speed that it has looked around for; of a root, the most */
    struct dg_tether *tethers; /* of a root */

    size_t sharer; /* how far back one is that shares a host's body with it; or 0 */
    struct dg_host_reaction *reactions; /* for sharing.c */

    dg_bytes grips, records; /* those in which it has the first key */
    size_t first_record;     /* among the world's */
    dg_errors causes;        /* of its island's failure, so that they are reported in order */
    dg_name name;
    dg_placement placement;
} dg_occupant;

typedef struct dg_prop {
    dg_object object; /* first, as its handle */
    dg_object_def def;
    dg_convex shape; /* in its own frame */
    size_t index;
    bool is_new;
} dg_prop;

typedef struct dg_anchor {
    int thing, body;
    const dg_part *winch; /* or NULL */
    dg_vec at;
} dg_anchor;

/* A rope's row, in its last solve. */
typedef struct dg_pull {
    double force;
    int state;
} dg_pull;

typedef struct dg_tether {
    dg_rope rope; /* first, as its handle */
    dg_rope_def def;
    dg_anchor anchors[2]; /* the first is on a vehicle, and is the winch if there is one */
    bool is_reversed;     /* that one is `to` */
    bool is_untied;       /* what an end was on has left the world */
    bool is_new;
    dg_pull pull;
    struct dg_tether *next; /* of its island */
} dg_tether;

struct dg_world {
    dg_world_info info;
    dg_pool pool;
    DG_LIST_OF(dg_occupant) occupants;
    DG_LIST_OF(dg_prop *) props;
    DG_LIST_OF(dg_tether *) tethers;
    dg_ruts *ruts;
    bool has_news; /* something has not been checked */

    dg_thread_pool *threads;
    struct dg_crew *crews; /* one for each thread */
    dg_arena arena;        /* of a step: for the grid */
    dg_grid_of_boxes grid; /* the vehicles, and then the objects */
};

static inline bool dg_is_object(int thing)
{
    return thing < 0 && thing != DG_NO_THING;
}

static inline dg_prop *dg_prop_of(const dg_world *world, int thing)
{
    return world->props.items[~thing];
}

static inline const dg_name *dg_name_of(const dg_world *world, int thing)
{
    return thing < 0 ? &dg_prop_of(world, thing)->def.name : &world->occupants.items[thing].name;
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
