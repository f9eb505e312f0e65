#include "vehicle/transaction.h"

#include "vehicle/outputs.h"
#include "vehicle/scratch.h"

typedef struct job {
    dg_job_fn *run;
    const void *argument;
    bool is_step;
} job;

/* The system's state and the flags, which follow the values. */
static DG_WIDE void copy_tail(unsigned char *to, const unsigned char *from,
                              const dg_vehicle *vehicle)
{
    const size_t size = vehicle->state_size;
#pragma GCC unroll 8
    for (size_t at = vehicle->model->values_size; at < size; at += sizeof(dg_quad))
        DG_QUAD(to + at) = DG_QUAD(from + at);
}

static void back_up(dg_vehicle *vehicle, unsigned char *backup)
{
    const dg_model *model = vehicle->model;
    dg_values_begin_backup(&vehicle->values, backup, &model->state_lines, &model->other_lines);
    copy_tail(backup, vehicle->state, vehicle);
}

static bool save(dg_vehicle *vehicle, dg_checkpoint *kept, unsigned char *room, size_t size)
{
    dg_values *values = &vehicle->values;
    kept->saturations = values->saturations;
    kept->last_saturated = values->last_saturated;
    return dg_runtime_checkpoint(&vehicle->runtime, &kept->scripts, room, size);
}

/* The system may have been tuned to the values that are now undone, so it is tuned again. */
static void roll_back(dg_vehicle *vehicle, const dg_checkpoint *kept)
{
    dg_values *values = &vehicle->values;
    dg_values_back_up(values);
    memcpy(vehicle->state, values->backup, vehicle->state_size);
    DG_EACH (dg_part *, part, vehicle->model->physical)
        values->retuned[(*part)->group.index] = true;
    vehicle->wires_are_current = false;
    values->saturations = kept->saturations;
    values->last_saturated = kept->last_saturated;
    dg_runtime_roll_back(&vehicle->runtime, &kept->scripts);
    dg_drop_fresh_ruts(&vehicle->rutting);
}

static inline void begin(dg_vehicle *vehicle, unsigned char *workspace)
{
    DG_ASSERT(!vehicle->values.backup);
    back_up(vehicle, workspace + dg_scratch_lend(vehicle, workspace));
}

static inline dg_status end(dg_vehicle *vehicle, const dg_checkpoint *kept, bool done)
{
    if (!done)
        roll_back(vehicle, kept);
    else if (vehicle->rutting.fresh && !vehicle->rutting.shared)
        dg_keep_fresh_ruts(&vehicle->rutting);
    dg_runtime_drop_checkpoint(&vehicle->runtime);
    vehicle->values.backup = NULL;
    vehicle->values.unsaved = NULL;
    const dg_status failure = vehicle->scratch.lacks_memory ? DG_NO_MEMORY : DG_FAILED;
    dg_scratch_take_back(vehicle);
    return done ? DG_OK : failure;
}

static dg_status attempt(dg_vehicle *vehicle, unsigned char *workspace, const dg_checkpoint *kept,
                         const job *j, dg_errors *errors)
{
    begin(vehicle, workspace);
    if (!j->is_step)
        dg_values_back_up(&vehicle->values);
    return end(vehicle, kept, j->run(vehicle, j->argument, errors));
}

static dg_status transact(dg_vehicle *vehicle, const job *j, dg_errors *errors)
{
    _Alignas(DG_CACHE_LINE) unsigned char stack[DG_STACK_SCRATCH];
    dg_workspaces *const large = vehicle->model->workspaces;
    const size_t size = dg_workspace_size(vehicle), used = size <= sizeof stack ? size : 0;
    unsigned char *const workspace = used ? stack : dg_workspace_borrow(large, size);
    dg_checkpoint kept;
    const dg_status status = workspace && save(vehicle, &kept, stack + used, sizeof stack - used)
                                 ? attempt(vehicle, dg_next_line(workspace), &kept, j, errors)
                                 : DG_NO_MEMORY;
    if (!used)
        dg_workspace_return(large, workspace);
    return status == DG_NO_MEMORY ? DG_OUT_OF_MEMORY(errors) : status;
}

dg_status dg_transact(dg_vehicle *vehicle, dg_job_fn *run, const void *argument, dg_errors *errors)
{
    dg_derive_all(vehicle);
    vehicle->wires_are_current = false;
    return transact(vehicle, &(job){run, argument, false}, errors);
}

dg_status dg_transact_step(dg_vehicle *vehicle, dg_job_fn *run, const void *argument,
                           dg_errors *errors)
{
    return transact(vehicle, &(job){run, argument, true}, errors);
}

/* For a heap's volatile lines, and then all of its block. */
static size_t room_for_scripts(const dg_vehicle *vehicle)
{
    return 2 * vehicle->values.heap.block.size;
}

size_t dg_open_step_size(const dg_vehicle *vehicle)
{
    return dg_workspace_size(vehicle) + room_for_scripts(vehicle);
}

bool dg_open_step(dg_vehicle *vehicle, dg_checkpoint *kept, unsigned char *memory)
{
    if (!save(vehicle, kept, memory + dg_workspace_size(vehicle), room_for_scripts(vehicle)))
        return false;
    begin(vehicle, memory);
    return true;
}

dg_status dg_close_step(dg_vehicle *vehicle, const dg_checkpoint *kept, bool done)
{
    return end(vehicle, kept, done);
}
