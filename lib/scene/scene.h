/* A scene as it is held in memory. */
#ifndef DG_SCENE_SCENE_H
#define DG_SCENE_SCENE_H

#include "scene/courses.h"
#include "scene/driver.h"
#include "scene/events.h"
#include "scene/timeline.h"

/* A vehicle, with all that works its inputs. */
typedef struct dg_actor {
    dg_entrant entrant;
    dg_where where;
    dg_timelines timelines;
    dg_events events;
    dg_driver driver, first_driver; /* as it is, and as it was at the start */
    dg_placement placement;
    dg_settings settings; /* those that it was made with, the overrides last */
    size_t first_override;
    struct dg_setup *setup; /* that a snapshot compares; see setup.h */
} dg_actor;

struct dg_scene {
    dg_pool pool;
    dg_scene_info info;
    dg_phase phase;
    size_t started; /* of its vehicles: a start that lacked memory can be tried again */
    bool failed;
    bool has_duration; /* of its own, and not the default */
    const dg_ground *ground;
    dg_assets assets;
    double dt;
    uint64_t step, last_step;
    double every, next_row;
    DG_LIST_OF(dg_actor) fleet;
    DG_LIST_OF(dg_vehicle *) vehicles; /* of the fleet */
    dg_world *world;                   /* or NULL */
    DG_LIST_OF(dg_course) courses;     /* of its objects */
    DG_LIST_OF(dg_column) columns;
    double *row;
    const struct dg_expectation *expectations; /* as many as its info says */
};

/* Brings the time, the events and the log up to the number of steps. */
void dg_scene_update_clock(dg_scene *scene);
/* Takes a component's field away from its timeline and from the driver. */
void dg_take_over(dg_actor *actor, const dg_field *field);
/* PATH, of "PATH" or of "ID/PATH" with the actor's id. NULL if it is meant for another. */
const char *dg_path_within(const dg_actor *actor, const char *path);

#endif
