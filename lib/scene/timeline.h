/* Timelines: a field's values over time, played into its vehicle. */
#ifndef DG_SCENE_TIMELINE_H
#define DG_SCENE_TIMELINE_H

#include "fields/value.h"
#include "formats/yaml/reader.h"

/* Times that are closer than this are the same, in seconds. */
#define DG_SAME_TIME 1e-9

typedef struct dg_point {
    double time;
    dg_value value;
    double number; /* the value's first, at hand */
} dg_point;

typedef DG_LIST_OF(dg_point) dg_points;

/* Of one component's field. */
typedef struct dg_timeline {
    const dg_field *field;
    dg_points points; /* which other timelines may share */
    size_t reached;   /* how many points lie in the past */
    size_t stride;    /* how many points it last moved on by */
    bool ended;       /* its last value is written, or something else has taken over */
    bool overridden;  /* by a setting, from the start */
    uint64_t hash;    /* of its points, by which a snapshot knows it */
    const dg_yaml_item *source;
} dg_timeline;

typedef DG_LIST_OF(dg_timeline) dg_timelines;

/* False if the vehicle's memory has no room for a value. */
bool dg_play_timelines(const dg_timelines *timelines, dg_vehicle *vehicle, double time);
/* Of a component's field; NULL if it has none. */
dg_timeline *dg_timeline_of(const dg_timelines *timelines, const dg_field *field);

#endif
