/* Making a vehicle, and the settings that it has besides its fields. */
#include <stdlib.h>

#include "physics/solver/storage.h"
#include "vehicle/hosts.h"
#include "vehicle/scratch.h"
#include "vehicle/transaction.h"

#define GRAVITY 9.81

static void carve(dg_vehicle *vehicle, dg_carver *state, dg_carver *rest)
{
    const dg_model *model = vehicle->model;
    vehicle->state = DG_CARVE(state, unsigned char, model->values_size);
    dg_system_carve(&vehicle->system, &model->layout, state, rest);
    vehicle->values.retuned = DG_CARVE(state, bool, model->parts.count);
    vehicle->stale = DG_CARVE(state, bool, model->parts.count);
    vehicle->state_size = dg_whole_lines(state->used);
    vehicle->runtime.instances = DG_CARVE(rest, dg_instance, model->scripts.count);
    vehicle->scratch_size = dg_scratch_lend(vehicle, NULL);
}

/* One allocation holds the struct, the state and what tuning gives the system. */
static dg_vehicle *allocate(const dg_model *model)
{
    dg_vehicle measured = {.model = model};
    dg_carver rest = {0};
    carve(&measured, &(dg_carver){0}, &rest);
    const size_t total = sizeof measured + DG_CACHE_LINE + measured.state_size + rest.used;
    const size_t borrowed = dg_workspace_size(&measured);
    if (borrowed > DG_STACK_SCRATCH && !dg_workspaces_provide(model->workspaces, borrowed))
        return NULL;
    dg_vehicle *vehicle = calloc(1, total);
    if (!vehicle)
        return NULL;
    unsigned char *state = dg_next_line(vehicle + 1);
    *vehicle = (dg_vehicle){.model = model, .total_size = total};
    carve(vehicle, &(dg_carver){state, 0}, &(dg_carver){state + measured.state_size, 0});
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
    vehicle->values.indirect = &model->indirect;
    vehicle->runtime.values = &vehicle->values;
    vehicle->runtime.count = model->scripts.count;
    for (size_t i = 0; i < model->scripts.count; i++)
        vehicle->runtime.instances[i] =
            dg_instance_of(model->scripts.items[i]->program, &model->scripts.items[i]->group);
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
    if (vehicle->seat)
        *vehicle->seat = NULL;
    dg_heap_destroy(&vehicle->values.heap);
    dg_ruts_destroy(vehicle->rutting.own);
    dg_ruts_destroy(vehicle->rutting.fresh);
    dg_hosting_destroy(vehicle->hosting);
    dg_errors_clear(&vehicle->notes);
    free(vehicle);
}

/* Keeps what the host has written. */
static bool start_over(dg_vehicle *vehicle, const void *nothing, dg_errors *errors)
{
    (void)nothing, (void)errors;
    load_initial_state(vehicle);
    DG_EACH (dg_field *, each, vehicle->model->fields) {
        const dg_field *field = *each;
        if (field->info.role != DG_OUTPUT && field->info.role != DG_PORT && !field->info.wired)
            memcpy(vehicle->state + field->offset, vehicle->values.backup + field->offset,
                   dg_field_size(field));
    }
    /* A wired detail has come along with the others of its array. */
    DG_EACH (dg_field *, field, vehicle->model->fields)
        if ((*field)->detail && (*field)->info.wired &&
            !dg_values_write(&vehicle->values, *field, dg_value_of(vehicle->model->values, *field)))
            return false;
    return true;
}

dg_status dg_vehicle_reset(dg_vehicle *vehicle)
{
    if (!vehicle)
        return DG_MISUSE;
    if (dg_transact(vehicle, start_over, NULL, NULL) != DG_OK)
        return DG_NO_MEMORY;
    dg_runtime_close(&vehicle->runtime);
    dg_ruts_clear(vehicle->rutting.own);
    dg_forget_hosts(vehicle);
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
    statistics->memory =
        vehicle->total_size + vehicle->values.heap.top + dg_ruts_memory(vehicle->rutting.own) +
        dg_ruts_memory(vehicle->rutting.fresh) + dg_hosting_memory(vehicle->hosting);
    return statistics;
}
