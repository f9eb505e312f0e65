/* Making a vehicle, and the settings that it has besides its fields. */
#include "vehicle/vehicle.h"

#include <stdlib.h>

#define GRAVITY 9.81
/* Up to these sizes, what a step borrows is on the stack. It then costs a vehicle no memory, and
 * stays in the cache from one vehicle to the next. What is left of both is for a copy of Lua. */
#define STACK_WORKSPACE 65536
#define STACK_BACKUP 40960

static void *aligned(void *memory)
{
    return (unsigned char *)memory + -(uintptr_t)memory % DG_CACHE_LINE;
}

static void carve(dg_vehicle *vehicle, dg_carver *state, dg_carver *scratch)
{
    const dg_model *model = vehicle->model;
    vehicle->state = DG_CARVE(state, unsigned char, model->values_size);
    dg_system_carve(&vehicle->system, &model->layout, state, scratch);
    vehicle->values.retuned = DG_CARVE(scratch, bool, model->parts.count);
    vehicle->runtime.instances = DG_CARVE(scratch, dg_instance, model->scripts.count);
    vehicle->rehearsed = DG_CARVE(scratch, double, model->layout.coordinates.count);
    vehicle->queries = DG_CARVE(scratch, dg_ground_query, model->probing.count);
    vehicle->asked = DG_CARVE(scratch, dg_ground_query *, model->probing.count);
    for (size_t i = 0; i < model->probing.count; i++) {
        const size_t capacity = model->probing.items[i]->type->touches;
        dg_touch *touches = DG_CARVE(scratch, dg_touch, capacity);
        if (scratch->base)
            vehicle->queries[i] = (dg_ground_query){.touches = touches, .capacity = capacity};
    }
    vehicle->hot_size = sizeof *vehicle + DG_CACHE_LINE + state->used + scratch->used;
    for (size_t i = 0; i < DG_COUNT(vehicle->sums); i++)
        vehicle->sums[i] = DG_CARVE(scratch, double, model->means.count);
    const size_t workspace = dg_system_lend(&vehicle->system, NULL);
    vehicle->workspace_size = workspace;
    vehicle->workspace =
        workspace > STACK_WORKSPACE ? dg_carve(scratch, 1, workspace + DG_CACHE_LINE) : NULL;
    const size_t backup = state->used + model->parts.count;
    vehicle->backup = backup > STACK_BACKUP ? dg_carve(scratch, 1, backup) : NULL;
}

/* One allocation holds the struct, the state and the scratch space. */
static dg_vehicle *allocate(const dg_model *model)
{
    dg_carver state = {0}, scratch = {0}, whole = {0};
    DG_CARVE(&whole, dg_vehicle, 1);
    carve(&(dg_vehicle){.model = model}, &state, &scratch);
    const size_t total = whole.used + DG_CACHE_LINE + state.used + scratch.used;
    dg_vehicle *vehicle = calloc(1, total);
    if (!vehicle)
        return NULL;
    unsigned char *memory = aligned((unsigned char *)vehicle + whole.used);
    *vehicle = (dg_vehicle){.model = model, .state_size = state.used, .total_size = total};
    carve(vehicle, &(dg_carver){memory, 0}, &(dg_carver){memory + state.used, 0});
    return vehicle;
}

static void load_initial_state(dg_vehicle *vehicle)
{
    const dg_model *model = vehicle->model;
    memset(vehicle->state, 0, vehicle->state_size);
    memcpy(vehicle->state, model->values, model->values_size);
    for (size_t i = 0; i < model->layout.bodies.count; i++)
        dg_body_move(&vehicle->system.bodies[i], DG_IDENTITY.rotation, DG_ZERO, DG_ZERO);
}

dg_status dg_vehicle_create(const dg_model *model, dg_vehicle **created, dg_errors *errors)
{
    if (!model || !created)
        return DG_REFUSE(errors, DG_MISUSE, "a vehicle needs a model, and a place to be stored");
    *created = NULL;
    dg_vehicle *vehicle = allocate(model);
    if (!vehicle)
        return DG_OUT_OF_MEMORY(errors);
    vehicle->ground = &dg_level_ground;
    vehicle->system.gravity = (dg_vec){0, 0, -GRAVITY};
    vehicle->values.block = vehicle->state;
    vehicle->values.saved = vehicle->state;
    vehicle->values.indirect = &model->indirect;
    vehicle->runtime.values = &vehicle->values;
    vehicle->runtime.count = model->scripts.count;
    for (size_t i = 0; i < model->scripts.count; i++)
        vehicle->runtime.instances[i] = (dg_instance){.program = model->scripts.items[i]->program,
                                                      .group = &model->scripts.items[i]->group};
    if (!dg_heap_create(&vehicle->values.heap, dg_runtime_estimate(&vehicle->runtime),
                        model->script_options->memory)) {
        free(vehicle);
        return DG_OUT_OF_MEMORY(errors);
    }
    load_initial_state(vehicle);
    *created = vehicle;
    return DG_OK;
}

/* Lua lives in the heap alone, and goes with it. */
void dg_vehicle_destroy(dg_vehicle *vehicle)
{
    if (!vehicle)
        return;
    dg_heap_destroy(&vehicle->values.heap);
    dg_errors_clear(&vehicle->notes);
    free(vehicle);
}

static bool work_in(void *memory, dg_vehicle *vehicle, dg_job_fn *job, const void *argument,
                    dg_errors *errors)
{
    dg_system_lend(&vehicle->system, aligned(memory));
    const bool done = job(vehicle, argument, errors);
    vehicle->system.work = NULL;
    vehicle->system.solved = NULL;
    return done;
}

static __attribute__((noinline)) bool work_on_stack(dg_vehicle *vehicle, dg_job_fn *job,
                                                    const void *argument, dg_errors *errors)
{
    _Alignas(DG_CACHE_LINE) unsigned char stack[STACK_WORKSPACE];
    return work_in(stack, vehicle, job, argument, errors);
}

bool dg_with_workspace(dg_vehicle *vehicle, dg_job_fn *job, const void *argument, dg_errors *errors)
{
    return vehicle->workspace ? work_in(vehicle->workspace, vehicle, job, argument, errors)
                              : work_on_stack(vehicle, job, argument, errors);
}

/* What a job that fails goes back to. Lua is all in the heap, and needs no more than its bytes. */
typedef struct checkpoint {
    unsigned char *state;
    uint64_t saturations;
    const dg_field *last_saturated;
    bool has_lua;
    dg_heap_copy heap;
    struct dg_owned_array *arrays;
    dg_budget budget;
} checkpoint;

static bool keep(dg_vehicle *vehicle, checkpoint *kept, unsigned char *room, size_t size)
{
    dg_values *values = &vehicle->values;
    dg_runtime *runtime = &vehicle->runtime;
    memcpy(kept->state, vehicle->state, vehicle->state_size);
    memcpy(kept->state + vehicle->state_size, values->retuned, vehicle->model->parts.count);
    kept->saturations = values->saturations;
    kept->last_saturated = values->last_saturated;
    kept->has_lua = runtime->sandbox.lua != NULL;
    kept->arrays = values->owned;
    kept->budget = runtime->sandbox.budget;
    for (size_t i = 0; i < runtime->count; i++)
        runtime->instances[i].kept_random = runtime->instances[i].caller.random;
    return !kept->has_lua || dg_heap_save(&values->heap, &kept->heap, room, size);
}

/* The system may have been tuned to the values that are now undone, so it is tuned again. */
static void go_back(dg_vehicle *vehicle, const checkpoint *kept)
{
    dg_values *values = &vehicle->values;
    dg_runtime *runtime = &vehicle->runtime;
    memcpy(vehicle->state, kept->state, vehicle->state_size);
    memcpy(values->retuned, kept->state + vehicle->state_size, vehicle->model->parts.count);
    DG_EACH (dg_part *, part, vehicle->model->physical)
        values->retuned[(*part)->group.index] = true;
    values->saturations = kept->saturations;
    values->last_saturated = kept->last_saturated;
    if (!kept->has_lua)
        return;
    dg_heap_roll_back(&values->heap, &kept->heap);
    values->owned = kept->arrays;
    runtime->sandbox.budget = kept->budget;
    for (size_t i = 0; i < runtime->count; i++)
        runtime->instances[i].caller.random = runtime->instances[i].kept_random;
}

static size_t whole_lines(size_t size)
{
    return (size + DG_CACHE_LINE - 1) / DG_CACHE_LINE * DG_CACHE_LINE;
}

bool dg_attempt(dg_vehicle *vehicle, dg_job_fn *job, const void *argument, dg_errors *errors)
{
    _Alignas(DG_CACHE_LINE) unsigned char stack[STACK_WORKSPACE + STACK_BACKUP];
    void *const workspace = vehicle->workspace;
    size_t used = workspace ? 0 : whole_lines(vehicle->workspace_size);
    checkpoint kept;
    kept.state = vehicle->backup ? vehicle->backup : stack + used;
    used += vehicle->backup ? 0 : whole_lines(vehicle->state_size + vehicle->model->parts.count);
    if (!keep(vehicle, &kept, stack + used, sizeof stack - used))
        return DG_FAIL(errors, DG_NOWHERE, "the system has no more memory for the scripts");
    vehicle->workspace = workspace ? workspace : stack;
    vehicle->values.saved = kept.state;
    const bool done = job(vehicle, argument, errors);
    if (!done)
        go_back(vehicle, &kept);
    vehicle->values.saved = vehicle->state;
    vehicle->workspace = workspace;
    return done;
}

/* Keeps what the host has written. */
static bool start_over(dg_vehicle *vehicle, const void *nothing, dg_errors *errors)
{
    (void)nothing, (void)errors;
    load_initial_state(vehicle);
    DG_EACH (dg_field *, each, vehicle->model->fields) {
        const dg_field *field = *each;
        if (field->info.role != DG_OUTPUT && field->info.role != DG_PORT && !field->info.wired)
            memcpy(vehicle->state + field->offset, vehicle->values.saved + field->offset,
                   dg_field_width(field) * sizeof(double));
    }
    return true;
}

dg_status dg_vehicle_reset(dg_vehicle *vehicle)
{
    if (!vehicle)
        return DG_MISUSE;
    dg_runtime_close(&vehicle->runtime);
    dg_attempt(vehicle, start_over, NULL, NULL);
    vehicle->phase = DG_UNSTARTED;
    vehicle->statistics = (dg_statistics){0};
    vehicle->time_error = vehicle->runtime.dt = 0;
    vehicle->values.saturations = vehicle->system.factorizations = vehicle->system.unconverged = 0;
    vehicle->values.last_saturated = NULL;
    return DG_OK;
}

dg_status dg_vehicle_set_ground(dg_vehicle *vehicle, const dg_ground *ground)
{
    if (!vehicle)
        return DG_MISUSE;
    vehicle->ground = ground ? ground : &dg_level_ground;
    return DG_OK;
}

dg_status dg_vehicle_set_gravity(dg_vehicle *vehicle, double gravity)
{
    if (!vehicle || !isfinite(gravity))
        return vehicle ? DG_BAD_INPUT : DG_MISUSE;
    vehicle->system.gravity.z = -gravity;
    return DG_OK;
}

dg_status dg_vehicle_set_seed(dg_vehicle *vehicle, uint64_t seed)
{
    if (!vehicle)
        return DG_MISUSE;
    vehicle->seed = seed;
    return DG_OK;
}

const dg_statistics *dg_vehicle_statistics(dg_vehicle *vehicle)
{
    if (!vehicle)
        return NULL;
    dg_statistics *statistics = &vehicle->statistics;
    statistics->factorizations = vehicle->system.factorizations;
    statistics->unconverged = vehicle->system.unconverged;
    statistics->saturations = vehicle->values.saturations;
    statistics->last_saturated = vehicle->values.last_saturated;
    statistics->memory = vehicle->total_size + vehicle->values.heap.top;
    return statistics;
}
