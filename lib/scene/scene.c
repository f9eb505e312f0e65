/* Runs a scene. A row of the log is the state after a step, beside the inputs that acted in it. */
#include "scene/scene.h"

#include <stdlib.h>

void dg_scene_destroy(dg_scene *scene)
{
    if (!scene)
        return;
    dg_world_destroy(scene->world);
    DG_EACH (dg_vehicle *, vehicle, scene->vehicles)
        dg_vehicle_destroy(*vehicle);
    dg_pool_free(&scene->pool);
    free(scene);
}

const dg_scene_info *dg_scene_describe(const dg_scene *scene)
{
    return scene ? &scene->info : NULL;
}

const dg_ground *dg_scene_ground(const dg_scene *scene)
{
    return scene ? scene->ground : NULL;
}

dg_world *dg_scene_world(const dg_scene *scene)
{
    return scene ? scene->world : NULL;
}

bool dg_scene_object_moves(const dg_scene *scene, size_t index)
{
    const dg_course *course =
        scene && index < scene->courses.count ? &scene->courses.items[index] : NULL;
    return course && (course->velocity.count || course->spin.count);
}

const dg_entrant *dg_scene_entrant(const dg_scene *scene, size_t index)
{
    return scene && index < scene->fleet.count ? &scene->fleet.items[index].entrant : NULL;
}

static dg_status fail(dg_scene *scene, const dg_actor *actor, dg_errors *errors)
{
    scene->failed = scene->info.finished = true;
    return DG_REFUSE(errors, DG_FAILED, "the simulation of '%s' failed at %.10g s",
                     actor->entrant.id, scene->info.time);
}

static dg_status fail_in_world(dg_scene *scene, dg_status status, dg_errors *errors)
{
    scene->failed = scene->info.finished = true;
    return DG_REFUSE(errors, status, "the simulation of the world failed at %.10g s",
                     scene->info.time);
}

/* Time is counted in steps, so that it has no error to build up. */
void dg_scene_update_clock(dg_scene *scene)
{
    dg_scene_info *info = &scene->info;
    const double half_step = scene->dt / 2;
    bool stop = false;
    DG_ASSERT(scene->step <= scene->last_step);
    info->time = (double)scene->step / info->rate;
    DG_EACH (dg_actor, actor, scene->fleet)
        if (actor->events.fired < actor->events.list.count)
            stop |= dg_fire_events(&actor->events, actor->entrant.vehicle, info->time);
    info->finished = stop || scene->step == scene->last_step;
    info->row_due = stop || info->time + half_step > scene->next_row;
    if (info->row_due && scene->every > 0)
        scene->next_row = (floor((info->time + half_step) / scene->every) + 1) * scene->every;
}

static dg_status start_world(dg_scene *scene, dg_errors *errors)
{
    const dg_status status = dg_world_start(scene->world, errors);
    if (status == DG_NO_MEMORY)
        return status;
    scene->phase = DG_RUNNING;
    scene->failed = scene->info.finished = status != DG_OK;
    if (status == DG_OK)
        dg_scene_update_clock(scene);
    return status == DG_FAILED ? fail_in_world(scene, status, errors) : status;
}

dg_status dg_scene_start(dg_scene *scene, dg_errors *errors)
{
    if (!scene || scene->phase != DG_UNSTARTED)
        return DG_REFUSE(errors, DG_MISUSE, "expected a scene that has not started");
    if (scene->world)
        return start_world(scene, errors);
    for (; scene->started < scene->fleet.count; scene->started++) {
        const dg_actor *actor = &scene->fleet.items[scene->started];
        const dg_status status =
            dg_vehicle_start(actor->entrant.vehicle, &actor->placement, errors);
        if (status == DG_NO_MEMORY)
            return status;
        if (status != DG_OK) {
            scene->phase = DG_RUNNING;
            return fail(scene, actor, errors);
        }
    }
    scene->phase = DG_RUNNING;
    dg_scene_update_clock(scene);
    return DG_OK;
}

const char *dg_path_within(const dg_actor *actor, const char *path)
{
    const char *id = actor->entrant.id;
    if (dg_starts_with(path, id) && path[strlen(id)] == '/')
        path += strlen(id) + 1;
    return strchr(path, '/') ? NULL : path;
}

void dg_take_over(dg_actor *actor, const dg_field *field)
{
    dg_timeline *timeline = dg_timeline_of(&actor->timelines, field);
    if (timeline)
        timeline->ended = true;
    for (dg_control control = 0; control < DG_CONTROLS; control++)
        dg_relieve_driver(&actor->driver, control, field);
}

/* What those that have fired since the last step set. */
static bool apply_events(dg_actor *actor)
{
    dg_events *events = &actor->events;
    for (; events->applied < events->fired; events->applied++)
        DG_EACH (dg_assignment, change, events->list.items[events->applied].changes.assignments) {
            dg_take_over(actor, change->field);
            if (dg_write_value(actor->entrant.vehicle, change->field, change->value, NULL) != DG_OK)
                return false;
        }
    return true;
}

/* For a step of `h`. False if the vehicle's memory has no room for one. */
static bool write_inputs(dg_actor *actor, double time, double h)
{
    dg_vehicle *vehicle = actor->entrant.vehicle;
    DG_ASSERT(actor->events.applied <= actor->events.fired);
    if (actor->events.applied < actor->events.list.count) {
        dg_watch_event(&actor->events, vehicle, time);
        if (!apply_events(actor))
            return false;
    }
    if (!dg_play_timelines(&actor->timelines, vehicle, time))
        return false;
    if (actor->driver.cycle || actor->driver.path)
        dg_drive(&actor->driver, vehicle, time, h);
    return true;
}

dg_status dg_scene_step(dg_scene *scene, dg_errors *errors)
{
    if (!scene || scene->phase != DG_RUNNING || scene->info.finished)
        return DG_REFUSE(errors, DG_MISUSE, "expected a scene that has started and not finished");
    DG_EACH (dg_actor, actor, scene->fleet) {
        const bool written = write_inputs(actor, scene->info.time, scene->dt);
        if (!written)
            dg_report(errors, DG_NOWHERE, "there is no room for an input in the vehicle's memory");
        if (!written ||
            (!scene->world && dg_vehicle_step(actor->entrant.vehicle, scene->dt, errors) != DG_OK))
            return fail(scene, actor, errors);
    }
    DG_EACH (dg_course, course, scene->courses)
        dg_steer_object(scene->world, course, scene->info.time);
    const dg_status status = scene->world ? dg_world_step(scene->world, scene->dt, errors) : DG_OK;
    if (status != DG_OK)
        return fail_in_world(scene, status == DG_NO_MEMORY ? status : DG_FAILED, errors);
    scene->step++;
    dg_scene_update_clock(scene);
    return DG_OK;
}

dg_status dg_scene_stop(dg_scene *scene, dg_errors *errors)
{
    if (!scene || scene->phase != DG_RUNNING)
        return DG_REFUSE(errors, DG_MISUSE, "expected a scene that has started and not stopped");
    dg_status status = DG_OK;
    scene->phase = DG_STOPPED;
    scene->info.finished = true;
    DG_EACH (dg_actor, actor, scene->fleet)
        if (actor->entrant.vehicle->phase == DG_RUNNING &&
            dg_vehicle_stop(actor->entrant.vehicle, errors) != DG_OK)
            status = DG_FAILED;
    return status;
}

dg_status dg_scene_release(dg_scene *scene, size_t entrant, const dg_field *field)
{
    if (!scene || entrant >= scene->fleet.count)
        return DG_MISUSE;
    dg_actor *actor = &scene->fleet.items[entrant];
    if (field && (field->group->model != actor->entrant.model || !field->targets.count))
        return DG_MISUSE;
    if (field) {
        DG_EACH (dg_target, target, field->targets)
            dg_take_over(actor, target->field);
        return DG_OK;
    }
    DG_EACH (dg_field *, each, actor->entrant.model->fields)
        dg_take_over(actor, *each);
    actor->events.fired = actor->events.applied = actor->events.list.count;
    return DG_OK;
}
