#include "vehicle/snapshot/image.h"
#include "vehicle/hosts.h"

#include "script/state/state.h"
#include "vehicle/outputs.h"

void dg_image_free(dg_image *image)
{
    dg_bytes_free(&image->state);
    dg_bytes_free(&image->arrays);
    dg_bytes_free(&image->sources);
    dg_bytes_free(&image->scripts);
    dg_bytes_free(&image->ruts);
    dg_bytes_free(&image->unsaved);
    dg_errors_clear(&image->notes);
}

bool dg_image_is_whole(const dg_image *image)
{
    return !image->state.failed && !image->arrays.failed && !image->sources.failed &&
           !image->scripts.failed && !image->ruts.failed && !image->unsaved.failed &&
           !image->notes.truncated;
}

void dg_put_run_state(dg_vehicle *vehicle, const dg_run_state *run_state)
{
    dg_forget_hosts(vehicle);
    vehicle->phase = run_state->phase;
    vehicle->seed = run_state->seed;
    vehicle->system.gravity = run_state->gravity;
    vehicle->time_error = run_state->time_error;
    vehicle->runtime.time = run_state->statistics.time;
    vehicle->runtime.dt = run_state->dt;
    vehicle->statistics = run_state->statistics;
    vehicle->system.factorizations = run_state->statistics.factorizations;
    vehicle->system.unconverged = run_state->statistics.unconverged;
    vehicle->values.saturations = run_state->statistics.saturations;
    vehicle->values.last_saturated = run_state->statistics.last_saturated;
}

void dg_capture_mechanics(dg_image *image, dg_vehicle *vehicle)
{
    const dg_model *model = image->model = vehicle->model;
    image->run_state = (dg_run_state){vehicle->phase,          vehicle->seed,
                                      vehicle->system.gravity, *dg_vehicle_statistics(vehicle),
                                      vehicle->time_error,     vehicle->runtime.dt};
    dg_derive_all(vehicle);
    dg_bytes_clear(&image->state);
    dg_put(&image->state, vehicle->state, vehicle->state_size);
    dg_bytes_clear(&image->arrays);
    for (size_t i = 0; vehicle->values.owned && i < model->indirect.count; i++) {
        const dg_array *array = *dg_array_at(vehicle->state, model->indirect.items[i]);
        if (dg_heap_holds(&vehicle->values.heap, array)) {
            dg_put_count(&image->arrays, model->indirect.items[i]);
            dg_put_sized(&image->arrays, array->numbers, array->count * sizeof(double));
        }
    }
    dg_bytes_clear(&image->sources);
    for (size_t i = 0; i < vehicle->runtime.count; i++) {
        const dg_instance *instance = &vehicle->runtime.instances[i];
        dg_put_word(&image->sources, dg_code_of(instance)->hash);
        dg_put_sized(&image->sources, instance->reloaded.bytes, instance->reloaded.size);
    }
}

dg_code dg_take_source(dg_cursor *sources)
{
    const uint64_t hash = dg_take_word(sources);
    const dg_cursor reloaded = dg_take_sized(sources);
    return (dg_code){(char *)reloaded.at, reloaded.left, hash};
}

dg_status dg_capture(dg_image *image, dg_vehicle *vehicle, dg_errors *errors)
{
    dg_runtime *runtime = &vehicle->runtime;
    dg_capture_mechanics(image, vehicle);
    dg_bytes_clear(&image->ruts);
    dg_ruts_save(vehicle->rutting.own, &image->ruts);
    dg_bytes_clear(&image->scripts);
    if (vehicle->phase != DG_UNSTARTED && !dg_runtime_save(runtime, &image->scripts, errors))
        return DG_FAILED;
    return dg_image_is_whole(image) ? DG_OK : DG_OUT_OF_MEMORY(errors);
}

/* Nothing points to them yet, so if the restoring fails they are swept away in due course. */
static bool make_arrays(const dg_image *image, dg_values *values)
{
    if (image->arrays.size)
        dg_values_sweep(values);
    for (dg_cursor cursor = dg_cursor_over(&image->arrays); cursor.left;) {
        dg_take_count(&cursor);
        const dg_cursor numbers = dg_take_sized(&cursor);
        dg_array *array = dg_values_add_array(values, numbers.left / sizeof(double));
        if (!array)
            return false;
        memcpy(array->numbers, numbers.at, numbers.left);
    }
    return true;
}

/* Points the block to those arrays, of which the last was made last. */
static void link_arrays(const dg_image *image, dg_values *values)
{
    size_t count = 0;
    for (dg_cursor cursor = dg_cursor_over(&image->arrays); cursor.left; count++) {
        dg_take_count(&cursor);
        dg_take_sized(&cursor);
    }
    for (dg_cursor cursor = dg_cursor_over(&image->arrays); cursor.left; dg_take_sized(&cursor))
        *dg_array_at(values->block, dg_take_count(&cursor)) = dg_values_recent(values, --count);
}

/* What tuning derives is outside the block, so the next step tunes again. That changes no bit. */
static void put_mechanics(const dg_image *image, dg_vehicle *vehicle)
{
    DG_ASSERT(image->model == vehicle->model && image->state.size == vehicle->state_size);
    const dg_model *model = vehicle->model;
    memcpy(vehicle->state, image->state.data, vehicle->state_size);
    DG_EACH (dg_part *, part, model->physical)
        vehicle->values.retuned[(*part)->group.index] = true;
    vehicle->wires_are_current = false;
    link_arrays(image, &vehicle->values);
    dg_put_run_state(vehicle, &image->run_state);
}

bool dg_restore_mechanics(const dg_image *image, dg_vehicle *vehicle)
{
    if (!make_arrays(image, &vehicle->values))
        return false;
    put_mechanics(image, vehicle);
    return true;
}

bool dg_image_matches(const dg_image *image, const dg_vehicle *vehicle)
{
    const dg_runtime *runtime = &vehicle->runtime;
    dg_cursor sources = dg_cursor_over(&image->sources);
    bool matches = image->model == vehicle->model;
    for (size_t i = 0; matches && image->run_state.phase != DG_UNSTARTED && i < runtime->count; i++)
        matches = dg_take_source(&sources).hash == dg_code_of(&runtime->instances[i])->hash;
    return matches;
}

static bool put_scripts(const dg_image *image, dg_vehicle *vehicle, dg_errors *errors)
{
    dg_runtime *runtime = &vehicle->runtime;
    if (image->run_state.phase == DG_UNSTARTED) {
        dg_runtime_close(runtime);
        return true;
    }
    const bool was_open = vehicle->phase != DG_UNSTARTED;
    if ((was_open ||
         dg_runtime_open(runtime, vehicle->model->script_options, image->run_state.seed, errors)) &&
        dg_runtime_restore(runtime, dg_cursor_over(&image->scripts), errors))
        return true;
    if (!was_open)
        dg_runtime_close(runtime);
    return false;
}

dg_status dg_restore_image(const dg_image *image, dg_vehicle *vehicle, dg_where where,
                           dg_errors *errors)
{
    if (!make_arrays(image, &vehicle->values))
        return DG_REFUSE(errors, DG_NO_MEMORY, "there is no room in the vehicle's memory");
    if (image->ruts.size && !dg_ruts_provide(&vehicle->rutting.own, DG_VEHICLE_RUTS))
        return DG_OUT_OF_MEMORY(errors);
    if (!put_scripts(image, vehicle, errors))
        return DG_BAD_INPUT;
    put_mechanics(image, vehicle);
    dg_ruts_restore(vehicle->rutting.own, dg_cursor_over(&image->ruts));
    dg_errors_clear(&vehicle->notes);
    for (size_t i = 0; i < image->notes.count; i++)
        dg_report(&vehicle->notes, where, "%s", image->notes.items[i].message);
    return DG_OK;
}
