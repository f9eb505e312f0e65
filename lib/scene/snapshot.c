/* Snapshots of scenes. The scene that restores one may differ from the one that saved it, which is
 * how a run is branched: a timeline or a setting that is new takes effect from then on. */
#include "vehicle/snapshot/snapshot.h"
#include "scene/setup.h"
#include "world/snapshot.h"

typedef dg_driver self_type;

static const dg_saved DRIVER[] = {
    DG_SAVED(way),
    DG_SAVED_AS(pedal_trim, speed.trim),
    DG_SAVED_AS(felt_speed, speed.felt_speed),
    DG_SAVED_AS(has_begun, speed.has_begun),
    DG_SAVED(felt_input),
    DG_SAVED(input_squared),
    DG_SAVED(input_by_curvature),
    {0},
};

static uint64_t hash_of(uint64_t hash, const double *numbers, size_t count)
{
    return dg_hash_bytes(hash, numbers, count * sizeof(double));
}

/* Whether the snapshot has the same array under that name, or does not say. */
static bool archive_plan(dg_archive *archive, const char *name, const dg_array *plan, size_t count)
{
    const uint64_t own = plan ? hash_of(DG_FIRST_HASH, plan->numbers, count) : 0;
    uint64_t saved = own;
    dg_archive_word(archive, name, &saved);
    return saved == own;
}

/* On a path that has led here another way, it looks for its leg from the first. With a new speed or
 * path, it has that control again. */
static void archive_driver(dg_archive *archive, dg_actor *actor)
{
    static const char *const relieved[] = {"throttle_taken", "brake_taken", "steering_taken",
                                           "gear_taken"};
    dg_driver *driver = &actor->driver;
    if (dg_is_reading(archive))
        *driver = actor->first_driver;
    if (!driver->cycle && !driver->path)
        return;
    const dg_array *cycle = driver->cycle, *path = driver->path;
    dg_archive group = dg_enter_group(archive, "driver");
    dg_archive_struct(&group, DRIVER, driver);
    driver->way = driver->way < 0 ? -1 : 1;
    dg_archive_index(&group, "leg", &driver->leg, SIZE_MAX);
    if (!path || driver->leg >= path->count / 2 - 1 ||
        !archive_plan(&group, "path_so_far", path, 2 * driver->leg + 2))
        driver->leg = 0;
    const bool same_cycle = archive_plan(&group, "speed", cycle, cycle ? cycle->count : 0);
    const bool same_path = archive_plan(&group, "path", path, path ? path->count : 0);
    for (size_t i = 0; i < DG_COUNT(relieved); i++) {
        bool taken = actor->first_driver.controls[i] && !driver->controls[i];
        dg_archive_flag(&group, relieved[i], &taken);
        if (taken && (i == DG_STEERING ? same_path : same_cycle))
            driver->controls[i] = NULL;
    }
    dg_leave_group(&group);
}

/* A timeline that has ended stays so, unless it is another now. The others find their place. */
static void archive_timelines(dg_archive *archive, dg_actor *actor)
{
    dg_archive group = dg_enter_group(archive, "ended_timelines");
    DG_EACH (dg_timeline, timeline, actor->timelines) {
        uint64_t hash = timeline->hash;
        const bool listed = (dg_is_reading(archive) || timeline->ended) &&
                            dg_archive_word(&group, timeline->field->info.path, &hash);
        if (dg_is_reading(archive)) {
            timeline->reached = 0;
            timeline->ended = timeline->overridden || (listed && hash == timeline->hash);
        }
    }
    dg_leave_group(&group);
}

static uint64_t hash_of_event(const dg_event *event)
{
    uint64_t hash = hash_of(dg_hash(event->field ? event->field->info.path : "time"),
                            (const double[]){event->comparison, event->threshold, event->stops}, 3);
    DG_EACH (dg_assignment, change, event->changes.assignments)
        hash += hash_of(dg_hash(change->path), change->value.numbers, change->value.count);
    return hash;
}

static void write_events(dg_archive *archive, dg_actor *actor)
{
    dg_archive_index(archive, "events_fired", &actor->events.fired, SIZE_MAX);
    dg_archive_index(archive, "events_applied", &actor->events.applied, SIZE_MAX);
    dg_archive group = dg_enter_group(archive, "events");
    for (size_t i = 0; i < actor->events.fired; i++)
        dg_archive_word(&group, "fired", &(uint64_t){hash_of_event(&actor->events.list.items[i])});
    dg_leave_group(&group);
}

/* How many saved events it has to pass to reach this one, with it; or 0, and `fired` stays. */
static size_t find_event(dg_archive *fired, const dg_event *event)
{
    const uint64_t hash = hash_of_event(event);
    dg_archive rest = *fired;
    dg_cursor name, block;
    for (size_t passed = 1; dg_next_record(&rest, &name, &block); passed++)
        if (dg_take_word(&block) == hash) {
            *fired = rest;
            return passed;
        }
    return 0;
}

/* The scene's events count as fired for as long as they are ones that had. Release 1.0 saved only
 * how many had. */
static dg_events read_progress(dg_archive *archive, const dg_actor *actor)
{
    dg_events saved = {0}, own = {.list = actor->events.list};
    dg_archive_index(archive, "events_fired", &saved.fired, SIZE_MAX);
    dg_archive_index(archive, "events_applied", &saved.applied, SIZE_MAX);
    dg_archive fired = dg_enter_group(archive, "events");
    for (size_t i = 0, reached = 0; i < actor->events.list.count && reached < saved.fired; i++) {
        const size_t passed = fired.found ? find_event(&fired, &actor->events.list.items[i]) : 1;
        reached += passed;
        if (passed && own.fired < i) {
            dg_report(archive->errors, DG_NOWHERE,
                      "event %zu of '%s' is new or edited, but the run is past it: event %zu has "
                      "fired. Move it after those that have, or run from the start",
                      own.fired + 1, actor->entrant.id, i + 1);
            break;
        }
        own.fired += passed != 0;
        own.applied += passed && reached <= saved.applied;
    }
    return own;
}

static void read_events(dg_archive *archive, dg_actor *actor)
{
    actor->events = read_progress(archive, actor);
    for (size_t i = 0; i < actor->events.applied; i++)
        DG_EACH (dg_assignment, change, actor->events.list.items[i].changes.assignments)
            dg_take_over(actor, change->field);
}

static void write_actors(dg_archive *archive, dg_scene *scene)
{
    dg_archive fleet = dg_enter_group(archive, "fleet");
    for (size_t i = 0; i < scene->fleet.count; i++) {
        dg_actor *actor = &scene->fleet.items[i];
        dg_archive group = dg_enter_numbered(&fleet, i);
        dg_archive_text(&group, "id", actor->entrant.id);
        archive_driver(&group, actor);
        archive_timelines(&group, actor);
        write_events(&group, actor);
        dg_write_setup(&group, actor);
        dg_leave_group(&group);
    }
    dg_leave_group(&fleet);
}

/* Vehicles go by their order, so one may have another id, but not another's. */
static void check_id(dg_archive *group, const dg_scene *scene, size_t index)
{
    const dg_cursor id = dg_archive_text(group, "id", "");
    if (dg_cursor_spells(id, scene->fleet.items[index].entrant.id))
        return;
    for (size_t i = 0; i < scene->fleet.count; i++)
        if (dg_cursor_spells(id, scene->fleet.items[i].entrant.id))
            dg_report(group->errors, DG_NOWHERE,
                      "'%.*s' is vehicle %zu of the snapshot, and vehicle %zu of the scene; keep "
                      "the fleet in its order",
                      DG_SPELT(id), index + 1, i + 1);
}

static bool check_actors(dg_archive *archive, const dg_scene *scene, const dg_snapshot *snapshot)
{
    dg_archive fleet = dg_enter_group(archive, "fleet");
    for (size_t i = 0; !archive->errors->raised && i < scene->fleet.count; i++) {
        dg_archive group = dg_enter_numbered(&fleet, i);
        check_id(&group, scene, i);
        read_progress(&group, &scene->fleet.items[i]);
        dg_check_setup(&group, &scene->fleet.items[i], &snapshot->images[i]);
    }
    return !archive->errors->raised;
}

static dg_status read_actors(dg_archive *archive, dg_scene *scene, const dg_snapshot *snapshot,
                             dg_where where)
{
    dg_archive fleet = dg_enter_group(archive, "fleet");
    dg_status status = DG_OK;
    for (size_t i = 0; status == DG_OK && i < scene->fleet.count; i++) {
        dg_actor *actor = &scene->fleet.items[i];
        dg_archive group = dg_enter_numbered(&fleet, i);
        status =
            dg_restore_image(&snapshot->images[i], actor->entrant.vehicle, where, archive->errors);
        if (status != DG_OK)
            break;
        archive_driver(&group, actor);
        archive_timelines(&group, actor);
        read_events(&group, actor);
        status = dg_apply_setup(&group, actor, &snapshot->images[i], where);
    }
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
    write_actors(&archive, scene);
    if (scene->world)
        dg_write_world(&archive, scene->world);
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
    dg_scene_update_clock(scene);
    if (clock->rate == scene->info.rate && clock->every == scene->every) {
        scene->next_row = clock->next_row;
        scene->info.row_due = clock->row_due;
    }
}

/* Once a vehicle has been replaced there is no way back, so a failure after that ends the scene. */
static dg_status restore(void *target, const dg_snapshot *snapshot, dg_where where,
                         dg_errors *errors)
{
    dg_scene *scene = target;
    dg_archive archive = dg_archive_to_read(dg_cursor_over(&snapshot->scene), errors);
    scene_clock clock = {0};
    if (!snapshot->scene.size)
        return DG_REFUSE(errors, DG_BAD_INPUT, "the snapshot is of a vehicle; expected a scene");
    dg_archive_struct(&archive, CLOCK, &clock);
    if (!errors->raised && dg_enter_group(&archive, "world").found &&
        (!scene->world || !clock.rate))
        return DG_REFUSE(errors, DG_BAD_INPUT, "the snapshot is of a world, %s",
                         clock.rate ? "and the scene has none" : "and not of a scene");
    if (errors->raised || !check_time(scene, clock.time, errors) ||
        !check_actors(&archive, scene, snapshot))
        return DG_BAD_INPUT;

    dg_status status = read_actors(&archive, scene, snapshot, where);
    if (status == DG_OK && !errors->raised && scene->world)
        status = dg_read_world(&archive, scene->world);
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
    return dg_restore(snapshot, scene->vehicles.items, scene->fleet.count, restore, scene, errors);
}
