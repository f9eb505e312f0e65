/* A scene as it is held in memory. */
#ifndef DG_SCENE_SCENE_H
#define DG_SCENE_SCENE_H

#include "scene/actor.h"
#include "vehicle/vehicle.h"

struct dg_scene {
    dg_pool pool;
    dg_scene_info info;
    dg_phase phase;
    bool failed;
    const dg_ground *ground;
    dg_assets assets;
    double dt;
    uint64_t step, last_step;
    double every, next_row;
    DG_LIST_OF(dg_actor) fleet;
    DG_LIST_OF(dg_vehicle *) vehicles; /* of the fleet */
    DG_LIST_OF(dg_column) columns;
    double *row;
};

/* Brings the time, the events and the log up to the number of steps. */
void dg_scene_update_clock(dg_scene *scene);

#endif
