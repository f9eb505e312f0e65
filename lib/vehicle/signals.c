#include "vehicle/signals.h"

#include "model/compiler/frames.h"

#define NO_ROOM "%s: there is no room for it"

static double combine(dg_combine how, double so_far, double next)
{
    return how == DG_SUM   ? so_far + next
           : how == DG_MIN ? dg_min(so_far, next)
                           : dg_max(so_far, next);
}

/* What arrives, in the unit of the link's `via`. False if a source is unset, and so says nothing.
 */
static bool gather(unsigned char *block, const dg_link *link, double numbers[7], dg_value *value)
{
    DG_ASSERT(link->sources.count > 0 && link->size <= sizeof(dg_pose));
    const dg_source *sources = link->sources.items;
    if (dg_is_indirect(link->field->info.type)) {
        const dg_array *array = *dg_array_at(block, sources->offset);
        *value = (dg_value){array->numbers, array->count};
        return array->count || !dg_has_rows(link->field->info.type);
    }
    *value = (dg_value){numbers, link->size / sizeof(double)};
    for (size_t k = 0; k < link->sources.count; k++)
        for (size_t i = 0; i < value->count; i++) {
            const double next =
                dg_numbers_of(block, sources[k].offset, sources[k].detail)[i] * sources[k].scale;
            if (isnan(next))
                return false;
            numbers[i] = k ? combine(link->combine, numbers[i], next) : next;
        }
    if (link->reframing) {
        dg_pose pose;
        memcpy(&pose, numbers, sizeof pose);
        pose = dg_reframe(link->reframing, block, pose);
        memcpy(numbers, &pose, sizeof pose);
    }
    return true;
}

/* Before the first step a source may not have been written yet. A parameter that has a usable
 * value of its own then keeps it. */
static bool can_wait(const dg_vehicle *vehicle, const dg_link *link)
{
    return vehicle->phase == DG_UNSTARTED &&
           dg_value_check(link->field, dg_value_of(vehicle->state, link->field), DG_NOWHERE, NULL);
}

static bool carry(dg_vehicle *vehicle, const dg_link *link, dg_errors *errors)
{
    unsigned char *block = vehicle->state;
    double numbers[7];
    dg_value value;
    if (!gather(block, link, numbers, &value))
        return true;
    if (link->via->info.role == DG_PARAMETER &&
        !dg_value_check(link->via, value, link->where, NULL))
        return can_wait(vehicle, link) || dg_value_check(link->via, value, link->where, errors);
    if (dg_is_indirect(link->field->info.type))
        return dg_values_write(&vehicle->values, link->via, value) ||
               DG_FAIL(errors, link->where, NO_ROOM, link->field->info.path);
    if (!link->plain && !dg_value_check_form(link->via, value, link->where, errors))
        return false;
    if (link->field->detail) {
        if (dg_values_equal(value, dg_value_of(block, link->field)) && link->via == link->field)
            return true;
        if (!dg_values_unshare(&vehicle->values, link->field->offset))
            return DG_FAIL(errors, link->where, NO_ROOM, link->field->info.path);
    }
    dg_values_write_numbers(&vehicle->values, link->via, link->field, link->element, value);
    return true;
}

/* Most wires carry a number that an input takes as it is. */
static inline bool copy_number(unsigned char *block, const dg_task *task)
{
    const double number = *dg_numbers_at(block, task->from);
    if (!(number >= task->lowest && number <= task->highest))
        return false;
    *dg_numbers_at(block, task->to) = number;
    return true;
}

static bool update_link(dg_vehicle *vehicle, const dg_task *task, dg_errors *errors)
{
    unsigned char *block = vehicle->state;
    return (task->size && memcmp(block + task->to, block + task->from, task->size) == 0) ||
           carry(vehicle, task->link, errors);
}

static bool *is_retuned(const dg_vehicle *vehicle, size_t script)
{
    return &vehicle->values.retuned[vehicle->runtime.instances[script].group->index];
}

static bool run_script(dg_vehicle *vehicle, size_t script, dg_callback callback, dg_errors *errors)
{
    bool *retuned = is_retuned(vehicle, script);
    if (callback == DG_PRE_STEP && *retuned &&
        !dg_runtime_call(&vehicle->runtime, script, DG_PAUSED_UPDATE, errors))
        return false;
    *retuned = false;
    dg_prefetch_lines(vehicle->system.upcoming, DG_MANY_LINES);
    return dg_runtime_call(&vehicle->runtime, script, callback, errors);
}

/* Such as one that only places wheels. Its outputs change when it is retuned, and not otherwise. */
static bool is_idle(const dg_vehicle *vehicle, size_t script)
{
    const uint16_t *has = vehicle->runtime.instances[script].callbacks;
    return !has[DG_PRE_STEP] && !has[DG_POST_STEP] && !*is_retuned(vehicle, script);
}

bool dg_run_signals(dg_vehicle *vehicle, dg_callback callback, dg_errors *errors)
{
    DG_ASSERT(vehicle->values.backup);
    unsigned char *const block = vehicle->state;
    DG_EACH (dg_task, task, vehicle->model->tasks) {
        if (copy_number(block, task))
            continue;
        if (!task->link && vehicle->wires_are_current && is_idle(vehicle, task->script))
            task += task->followers;
        else if (task->link ? !update_link(vehicle, task, errors)
                            : !run_script(vehicle, task->script, callback, errors))
            return false;
    }
    return true;
}

bool dg_update_links(dg_vehicle *vehicle, dg_errors *errors)
{
    DG_EACH (dg_task, task, vehicle->model->tasks)
        if (task->link && !update_link(vehicle, task, errors))
            return false;
    return true;
}

/* A wire that saturates is counted in every step, so it is never passed over. */
bool dg_run_pre_step(dg_vehicle *vehicle, double time, double dt, dg_errors *errors)
{
    const uint64_t saturations = vehicle->values.saturations;
    vehicle->runtime.time = time;
    vehicle->runtime.dt = dt;
    if (!dg_run_signals(vehicle, DG_PRE_STEP, errors))
        return false;
    vehicle->wires_are_current = vehicle->values.saturations == saturations;
    dg_latch_signals(vehicle);
    return true;
}

bool dg_run_post_step(dg_vehicle *vehicle, double time, dg_errors *errors)
{
    vehicle->runtime.time = time;
    DG_EACH (const dg_link *, link, vehicle->model->feedback)
        if (!carry(vehicle, *link, errors))
            return false;
    for (size_t i = 0; i < vehicle->runtime.count; i++)
        if (!dg_runtime_call(&vehicle->runtime, i, DG_POST_STEP, errors))
            return false;
    return true;
}

void dg_latch_signals(dg_vehicle *vehicle)
{
    DG_EACH (dg_latch, latch, vehicle->model->latches)
        memcpy(vehicle->state + latch->to, vehicle->state + latch->from, latch->size);
}
