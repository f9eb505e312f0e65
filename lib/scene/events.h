/* A scene's `events`. Each arms when the one before it has fired, and fires once. */
#ifndef DG_SCENE_EVENTS_H
#define DG_SCENE_EVENTS_H

#include "scene/comparison.h"

typedef struct dg_event {
    const dg_field *field; /* NULL for the time */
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
/* Before a step: notes where the armed one stands. */
void dg_watch_event(dg_events *events, const dg_vehicle *vehicle, double time);
/* After a step: fires those that are due. True if one of them stops the run. */
bool dg_fire_events(dg_events *events, const dg_vehicle *vehicle, double time);

#endif
