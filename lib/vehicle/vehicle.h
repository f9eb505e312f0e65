/* A vehicle: one block of state, with the scratch space and the scripts that go with it. */
#ifndef DG_VEHICLE_VEHICLE_H
#define DG_VEHICLE_VEHICLE_H

#include "model/model.h"
#include "physics/ground/ground.h"
#include "script/runtime.h"

#define DG_CACHE_LINE 64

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

struct dg_vehicle {
    const dg_model *model;
    const dg_ground *ground;
    uint64_t seed;
    dg_phase phase;

    unsigned char *state; /* the fields' values, then the system's state */
    size_t state_size, total_size;
    size_t hot_size; /* all but the workspace and the backup */

    dg_values values;
    dg_system system;
    dg_runtime runtime;
    dg_ground_query *queries; /* one for each component with a probe */
    dg_ground_query **asked;  /* those in use */
    size_t asked_count;
    double *rehearsed;        /* speeds, for dg_start */
    double *sums[2];          /* of the model's `means`: over substeps, and over a long step */
    void *workspace, *backup; /* NULL where they fit on the stack */
    size_t workspace_size;

    dg_footprint *upcoming; /* in a fleet's step: what is left to fetch of the next vehicle */

    dg_statistics statistics;
    double time_error; /* what adding to the clock has rounded away */
    dg_errors notes;   /* of the latest restore */
};

static inline void *dg_self(const dg_vehicle *vehicle, const dg_part *part)
{
    return vehicle->state + part->offset;
}

static inline dg_footprint dg_footprint_of(const dg_vehicle *vehicle)
{
    const unsigned char *own = (const unsigned char *)vehicle;
    const dg_region *lua = &vehicle->values.heap.block;
    const unsigned char *lua_start = lua->base ? lua->base : own; /* without scripts, empty */
    return (dg_footprint){{{own, own + vehicle->hot_size}, {lua_start, lua_start + lua->size}}};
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

/* vehicle.c */

typedef bool dg_job_fn(dg_vehicle *vehicle, const void *argument, dg_errors *errors);

/* Lends the system a workspace for the job. */
bool dg_with_workspace(dg_vehicle *vehicle, dg_job_fn *job, const void *argument,
                       dg_errors *errors);
/* Puts the state and the scripts back as they were, if the job fails. */
bool dg_attempt(dg_vehicle *vehicle, dg_job_fn *job, const void *argument, dg_errors *errors);

/* signals.c */

/* Updates every link and calls every script, in signal order. */
bool dg_run_signals(dg_vehicle *vehicle, dg_callback callback, dg_errors *errors);
/* Updates the links alone. */
bool dg_update_links(dg_vehicle *vehicle, dg_errors *errors);
bool dg_run_post_step(dg_vehicle *vehicle, dg_errors *errors);
void dg_latch_signals(dg_vehicle *vehicle);

/* mechanics.c */

/* Checks the parameters and gives them to the system, if `always` or if any has changed. */
bool dg_tune(dg_vehicle *vehicle, bool always, dg_errors *errors);
bool dg_check_part(const dg_vehicle *vehicle, const dg_part *part, dg_errors *errors);
/* Lets every component check its parameters together, but for those that wait for a wire. */
bool dg_check_parameters(const dg_vehicle *vehicle, bool *all_known, dg_errors *errors);
/* Lets the components fill in their queries. */
void dg_aim_probes(dg_vehicle *vehicle, const dg_step *step);
/* Does that, asks the ground, and lets every component prepare. */
bool dg_prepare(dg_vehicle *vehicle, const dg_step *step, dg_errors *errors);
/* Then solves and advances, for a step that settles. */
bool dg_relax(dg_vehicle *vehicle, const dg_step *step, dg_errors *errors);
/* All of the mechanics of a step, in as many substeps as the ground calls for. */
bool dg_move(dg_vehicle *vehicle, double dt, uint64_t *substeps, dg_errors *errors);
/* Writes the outputs, outside a step. False if one is not finite. */
bool dg_publish(dg_vehicle *vehicle, dg_errors *errors);

/* footing.c */

typedef struct dg_footing {
    dg_vec normal; /* the mean */
    double rise;   /* that would leave it just touching; not finite if there is no ground */
} dg_footing;

/* Drops plumb lines from `ceiling` at the aimed probes of a vehicle around `center`. If there is
 * nothing below the ceiling, it is raised to take the topmost ground. */
bool dg_find_footing(const dg_vehicle *vehicle, dg_vec center, double *ceiling, dg_footing *footing,
                     dg_errors *errors);

/* How far a vehicle has to turn for each metre along `heading`, to follow a smooth hill or hollow.
 * Zero on any other ground. */
bool dg_find_bend(const dg_ground *ground, dg_vec center, dg_vec heading, dg_vec *bend,
                  dg_errors *errors);

/* joints.c */

/* Chooses the freedoms that settling may move: those that carry weight to wheels or springs, unless
 * they have just been posed. */
void dg_free_joints(dg_vehicle *vehicle);
/* Puts every body where its joints say, from the chassis. */
void dg_hang_bodies(dg_vehicle *vehicle);

/* targets.c */

bool dg_read_target(dg_reader *reader, const dg_model *model, const dg_setting *setting,
                    dg_joint_target *target);

/* place.c */

bool dg_place(dg_vehicle *vehicle, const dg_placement *placement, dg_errors *errors);
/* Stops it where it is. If it `settles` and stands on its wheels, it is left in equilibrium. */
bool dg_bring_to_rest(dg_vehicle *vehicle, bool settles, dg_errors *errors);
bool dg_start_shafts(dg_vehicle *vehicle, dg_errors *errors);

/* access.c */

bool dg_settings_are_complete(const dg_setting *settings, size_t count);

/* context.c */

const dg_sources *dg_sources_of(const dg_context *context);
const dg_script_options *dg_script_options_of(const dg_context *context);
/* Copies a struct that begins with its size, which may be that of an earlier or a later release. */
bool dg_copy_sized(void *to, size_t size, const void *from, dg_errors *errors);

#endif
