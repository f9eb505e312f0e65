/* A scene's `events`. Each arms when the one before it has fired, and fires once. */
#ifndef DG_SCENE_EVENTS_H
#define DG_SCENE_EVENTS_H

#include "scene/comparison.h"

typedef struct dg_event {
    const dg_field *field;  /* NULL for the time */
    const dg_yaml *pending; /* a condition on the world, until that has been read */
    const dg_world *world;  /* if the field is one of its readings */
    dg_comparison comparison;
    double threshold;
    dg_layer changes;
    bool stops;
} dg_event;

/* Of one vehicle. */
typedef struct dg_events {
    DG_LIST_OF(dg_event) list;
    size_t fired, applied;
    double excess; /* of the armed one over its threshold as this step began; 0 between steps */
} dg_events;

/* `node` may be NULL. */
dg_events dg_read_events(dg_scene_reader *r, const dg_model *model, const dg_yaml *node);
/* Reads their conditions on the world. `id` is that of their vehicle. */
void dg_read_world_events(dg_scene_reader *r, dg_events *events, const char *id);
/* Before a step: notes where the armed one stands. */
void dg_watch_event(dg_events *events, const dg_vehicle *vehicle, double time);
/* After a step: fires those that are due. True if one of them stops the run. */
bool dg_fire_events(dg_events *events, const dg_vehicle *vehicle, double time);

#endif
