/* A vehicle: one block of state, with the scratch space and the scripts that go with it. */
#ifndef DG_VEHICLE_VEHICLE_H
#define DG_VEHICLE_VEHICLE_H

#include "model/context.h"
#include "physics/ground/ground.h"
#include "physics/solver/solve.h"
#include "script/binding/runtime.h"

typedef enum dg_phase {
    DG_UNSTARTED,
    DG_RUNNING,
    DG_STOPPED
} dg_phase;

/* Memory that is about to be needed. In a fleet too large for the caches, fetching it line by line
 * as it is used would take longer than the step. */
typedef struct dg_stretch {
    const unsigned char *from, *end;
} dg_stretch;

/* A vehicle's own block, and its scripts'. */
typedef struct dg_footprint {
    dg_stretch parts[2];
} dg_footprint;

/* What lasts no longer than a transaction. It belongs to the thread, and not to the vehicle. */
typedef struct dg_scratch {
    dg_ground_query *queries; /* one for each component with a probe */
    dg_ground_query **asked;  /* those in use */
    size_t asked_count;
    dg_touch *touches; /* for their answers */
    double *sums[2];   /* of the model's `means`: over substeps, and over a long step */
    bool lacks_memory; /* the job has failed, since the system refused it some */
} dg_scratch;

struct dg_vehicle {
    const dg_model *model;
    const dg_ground *ground;
    uint64_t seed;
    dg_phase phase;
    bool wires_are_current; /* a step has been through them all, since anything but a step */

    unsigned char *state; /* the fields' values, the system's state, and flags for each part */
    size_t state_size, total_size;
    bool *stale; /* for each part: its derived outputs are those of an earlier step */

    dg_values values;
    dg_system system;
    dg_runtime runtime;
    dg_scratch scratch;
    size_t scratch_size;

    dg_footprint *upcoming; /* in a fleet's step: what is left to fetch of the next vehicle */

    dg_statistics statistics;
    double time_error; /* what adding to the clock has rounded away */
    dg_errors notes;   /* of the latest restore */
};

static inline void *dg_self(const dg_vehicle *vehicle, const dg_part *part)
{
    DG_ASSERT(part->group.model == vehicle->model);
    return vehicle->state + part->offset;
}

static inline dg_footprint dg_footprint_of(const dg_vehicle *vehicle)
{
    const unsigned char *own = (const unsigned char *)vehicle;
    const dg_region *lua = &vehicle->values.heap.block;
    const unsigned char *lua_start = lua->base ? lua->base : own; /* without scripts, empty */
    return (dg_footprint){{{own, own + vehicle->total_size}, {lua_start, lua_start + lua->used}}};
}

/* Asks for the next eight cache lines of a stretch. False if that was the last of it. */
static inline bool dg_fetch(dg_stretch *stretch)
{
    if (stretch->end - stretch->from < 8 * DG_CACHE_LINE)
        return false;
    DG_UNROLL
    for (int i = 0; i < 8; i++)
        __builtin_prefetch(stretch->from + i * DG_CACHE_LINE, 0, 2);
    stretch->from += 8 * DG_CACHE_LINE;
    return true;
}

#endif
