/* Snapshots of scenes. The scene that restores one may differ from the one that saved it, which is
 * how a run is branched: a timeline or a setting that is new takes effect from then on. */
#include "snapshot/snapshot.h"

#include "scene/scene.h"

typedef dg_driver self_type;

static const dg_saved DRIVER[] = {
    DG_SAVED(way),
    DG_SAVED(pedal_trim),
    DG_SAVED(felt_speed),
    DG_SAVED(has_begun),
    DG_SAVED(felt_input),
    DG_SAVED(input_squared),
    DG_SAVED(input_by_curvature),
    {0},
};

static void archive_driver(dg_archive *archive, dg_actor *actor)
{
    static const char *const relieved[DG_CONTROLS] = {"throttle_taken", "brake_taken", "gear_taken",
                                                      "steering_taken"};
    dg_driver *driver = &actor->driver;
    if (dg_is_reading(archive))
        *driver = actor->first_driver;
    if (!driver->cycle && !driver->path)
        return;
    dg_archive group = dg_enter_group(archive, "driver");
    dg_archive_struct(&group, DRIVER, driver);
    driver->way = driver->way < 0 ? -1 : 1;
    dg_archive_index(&group, "leg", &driver->leg, SIZE_MAX);
    if (!driver->path || driver->leg >= driver->path->count / 2 - 1)
        driver->leg = 0;
    for (int i = 0; i < DG_CONTROLS; i++) {
        bool taken = actor->first_driver.controls[i] && !driver->controls[i];
        dg_archive_flag(&group, relieved[i], &taken);
        driver->controls[i] = taken ? NULL : driver->controls[i];
    }
    dg_leave_group(&group);
}

/* A timeline that has ended stays so, unless it is another now. The others find their place. */
static void archive_tracks(dg_archive *archive, dg_actor *actor)
{
    dg_archive group = dg_enter_group(archive, "ended_timelines");
    DG_EACH (dg_track, track, actor->tracks) {
        uint64_t hash = track->hash;
        const bool listed = (dg_is_reading(archive) || track->ended) &&
                            dg_archive_word(&group, track->field->info.path, &hash);
        if (dg_is_reading(archive))
            dg_rewind_track(track, track->overridden || (listed && hash == track->hash));
    }
    dg_leave_group(&group);
}

/* A scene with fewer events has fired all of them. */
static void archive_events(dg_archive *archive, dg_actor *actor)
{
    dg_archive_index(archive, "events_fired", &actor->fired, SIZE_MAX);
    dg_archive_index(archive, "events_applied", &actor->applied, SIZE_MAX);
    if (!dg_is_reading(archive))
        return;
    actor->fired = actor->fired < actor->events.count ? actor->fired : actor->events.count;
    actor->applied = actor->applied < actor->fired ? actor->applied : actor->fired;
    for (size_t i = 0; i < actor->applied; i++)
        DG_EACH (dg_assignment, change, actor->events.items[i].changes.assignments)
            dg_take_over(actor, change->field);
}

static bool archive_setting(dg_archive *group, const dg_setting *setting)
{
    dg_cursor value = {(const unsigned char *)setting->value, strlen(setting->value), false}, name;
    if (!dg_is_reading(group))
        return dg_archive_block(group, setting->path, DG_TEXT_RECORD, &value);
    for (dg_archive all = *group; dg_next_record(&all, &name, &value);)
        if (dg_cursor_spells(name, setting->path) && dg_cursor_spells(value, setting->value))
            return true;
    return false;
}

/* Applies those that the snapshot was not made with, and any later ones that beat them. */
static dg_status archive_settings(dg_archive *archive, const dg_actor *actor)
{
    static const char *const layers[] = {"settings", "overrides"};
    const dg_setting *items = actor->settings.items;
    const size_t ends[] = {actor->first_override, actor->settings.count};
    dg_status status = DG_OK;
    for (size_t i = 0, layer = 0; layer < DG_COUNT(layers); layer++) {
        dg_archive group = dg_enter_group(archive, layers[layer]);
        for (; status == DG_OK && i < ends[layer]; i++) {
            const bool is_new = !archive_setting(&group, &items[i]);
            for (size_t k = i; is_new && status == DG_OK && k < actor->settings.count; k++)
                if (dg_same(items[k].path, items[i].path))
                    status =
                        dg_vehicle_apply(actor->entrant.vehicle, &items[k], 1, archive->errors);
        }
        dg_leave_group(&group);
    }
    return status;
}

static dg_status archive_actors(dg_archive *archive, dg_scene *scene)
{
    dg_archive fleet = dg_enter_group(archive, "fleet");
    dg_status status = DG_OK;
    for (size_t i = 0; status == DG_OK && i < scene->fleet.count; i++) {
        dg_actor *actor = &scene->fleet.items[i];
        dg_archive group = dg_enter_numbered(&fleet, i);
        archive_driver(&group, actor);
        archive_tracks(&group, actor);
        archive_events(&group, actor);
        status = archive_settings(&group, actor);
        dg_leave_group(&group);
    }
    dg_leave_group(&fleet);
    return status;
}

typedef struct scene_clock {
    double time, rate, every, next_row;
    bool row_due;
} scene_clock;

static const dg_saved CLOCK[] = {
    DG_SAVED_OF(scene_clock, time),    DG_SAVED_OF(scene_clock, rate),
    DG_SAVED_OF(scene_clock, every),   DG_SAVED_OF(scene_clock, next_row),
    DG_SAVED_OF(scene_clock, row_due), {0},
};

dg_status dg_scene_save(dg_scene *scene, dg_snapshot *snapshot, dg_errors *errors)
{
    if (!scene || !snapshot)
        return DG_REFUSE(errors, DG_MISUSE, "saving needs a scene and a snapshot");
    dg_snapshot_clear(snapshot);
    if (scene->phase != DG_RUNNING || scene->failed)
        return DG_REFUSE(errors, DG_MISUSE,
                         "expected a scene that has started, and has neither failed nor stopped");
    DG_EACH (dg_actor, actor, scene->fleet) {
        const dg_status status = dg_snapshot_add(snapshot, actor->entrant.vehicle, errors);
        if (status != DG_OK)
            return status;
    }
    const dg_scene_info *info = &scene->info;
    dg_archive archive = dg_archive_to_write(&snapshot->scene, errors);
    dg_archive_struct(
        &archive, CLOCK,
        &(scene_clock){info->time, info->rate, scene->every, scene->next_row, info->row_due});
    archive_actors(&archive, scene);
    if (!snapshot->scene.failed)
        return DG_OK;
    dg_snapshot_clear(snapshot);
    return DG_OUT_OF_MEMORY(errors);
}

static bool check_time(const dg_scene *scene, double time, dg_errors *errors)
{
    const double rate = scene->info.rate, steps = time * rate;
    if (!(steps >= 0 && fabs(steps - round(steps)) <= DG_SAME_TIME * (rate + steps)))
        return DG_FAIL(
            errors, DG_NOWHERE,
            "the snapshot is from %.10g s, which is not a whole number of steps at %g Hz", time,
            rate);
    return round(steps) <= (double)scene->last_step ||
           DG_FAIL(errors, DG_NOWHERE,
                   "the snapshot is from %.10g s, and the scene ends at %.10g s; give it a longer "
                   "duration, which counts from 0",
                   time, scene->info.duration);
}

/* With another pace, the log begins anew. */
static void set_clock(dg_scene *scene, const scene_clock *clock)
{
    scene->step = (uint64_t)round(clock->time * scene->info.rate);
    scene->next_row = 0;
    dg_arrive(scene);
    if (clock->rate == scene->info.rate && clock->every == scene->every) {
        scene->next_row = clock->next_row;
        scene->info.row_due = clock->row_due;
    }
}

/* Once a vehicle has been replaced there is no way back, so a failure after that ends the scene. */
static dg_status restore(dg_scene *scene, const dg_snapshot *snapshot, dg_where where,
                         dg_errors *errors)
{
    dg_archive archive = dg_archive_to_read(dg_cursor_over(&snapshot->scene), errors);
    scene_clock clock = {0};
    if (!snapshot->scene.size)
        return DG_REFUSE(errors, DG_BAD_INPUT, "the snapshot is of a vehicle; expected a scene");
    dg_archive_struct(&archive, CLOCK, &clock);
    if (errors->raised || !check_time(scene, clock.time, errors))
        return DG_BAD_INPUT;

    dg_status status = DG_OK;
    for (size_t i = 0; status == DG_OK && i < scene->fleet.count; i++)
        status = dg_impose(&snapshot->images[i], scene->vehicles.items[i], where, errors);
    if (status == DG_OK)
        status = archive_actors(&archive, scene);
    scene->phase = DG_RUNNING;
    scene->failed = scene->info.finished = status != DG_OK || errors->raised;
    if (scene->failed)
        return status == DG_NO_MEMORY ? status : DG_BAD_INPUT;
    set_clock(scene, &clock);
    return DG_OK;
}

dg_status dg_scene_restore(dg_scene *scene, const dg_snapshot *snapshot, dg_errors *errors)
{
    if (!scene || !snapshot)
        return DG_REFUSE(errors, DG_MISUSE, "restoring needs a scene and a snapshot");
    dg_snapshot made = {0};
    const dg_snapshot *suited = NULL;
    dg_errors raised = {0};
    dg_status status = dg_snapshot_suit(snapshot, scene->vehicles.items, scene->fleet.count, &made,
                                        &suited, errors);
    if (status == DG_OK)
        status = restore(scene, suited, dg_snapshot_where(snapshot), &raised);
    dg_errors_move(errors, &raised, dg_snapshot_where(snapshot));
    dg_snapshot_release(&made);
    return status;
}
