/* A vehicle of a scene, with all that works its inputs. */
#ifndef DG_SCENE_ACTOR_H
#define DG_SCENE_ACTOR_H

#include "scene/driver.h"
#include "scene/events.h"
#include "scene/timeline.h"

typedef struct dg_actor {
    dg_entrant entrant;
    dg_timelines timelines;
    dg_events events;
    dg_driver driver, first_driver; /* as it is, and as it was at the start */
    dg_placement placement;
    dg_settings settings; /* those that it was made with, the overrides last */
    size_t first_override;
    struct dg_setup *setup; /* that a snapshot compares; see setup.h */
} dg_actor;

/* Writes the inputs for a step of `h`. False if the vehicle's memory has no room for one. */
bool dg_actor_write_inputs(dg_actor *actor, double time, double h);
/* Takes a component's field away from its timeline and from the driver. */
void dg_take_over(dg_actor *actor, const dg_field *field);

#endif
