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

/* What lasts no longer than a transaction. It belongs to the thread, and not to the vehicle. */
typedef struct dg_scratch {
    dg_ground_query *queries; /* one for each component with a probe */
    dg_ground_query **asked;  /* those in use */
    size_t asked_count;
    dg_touch *touches; /* for their answers */
    double *sums[2];   /* of the model's `means`: over substeps, and over a long step */
    double dt;         /* of the step, all of a long one; 0 in any other transaction */
    bool lacks_memory; /* the job has failed, since the system refused it some */
} dg_scratch;

struct dg_vehicle {
    const dg_model *model;
    const dg_ground *ground;
    dg_vehicle **seat; /* where its world points to it, which destroying it clears; or NULL */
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

    dg_rutting rutting;
    struct dg_hosting *hosting; /* or NULL */
    dg_statistics statistics;
    double time_error; /* what adding to the clock has rounded away */
    dg_errors notes;   /* of the latest restore */
};

static inline void *dg_self(const dg_vehicle *vehicle, const dg_part *part)
{
    DG_ASSERT(part->group.model == vehicle->model);
    return vehicle->state + part->offset;
}

/* Of one of its scratch's queries. */
static inline size_t dg_body_asking(const dg_vehicle *vehicle, const dg_ground_query *query)
{
    return (size_t)vehicle->model->probing.items[query - vehicle->scratch.queries]->body;
}

/* Goes through the ground's latest answers. `break` leaves only one query's. */
#define DG_EACH_TOUCH(query, touch, vehicle)                                                    \
    for (dg_ground_query **asked = (vehicle)->scratch.asked, *query;                            \
         asked < (vehicle)->scratch.asked + (vehicle)->scratch.asked_count && (query = *asked); \
         asked++)                                                                               \
        for (dg_touch *touch = query->touches; touch < query->touches + query->count; touch++)

/* Goes through one of the model's lists of callbacks. */
#define DG_EACH_CALL(call, vehicle, list)                    \
    for (const dg_call *call = (list).items; call->describe; \
         call++, dg_prefetch_lines((vehicle)->system.upcoming, DG_FEW_LINES))

#endif
