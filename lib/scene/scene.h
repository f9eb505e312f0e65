/* A scene as it is held in memory, and the parts of its reader. */
#ifndef DG_SCENE_SCENE_H
#define DG_SCENE_SCENE_H

#include "graph/layer.h"
#include "sim/vehicle.h"
#include "yaml/reader.h"

/* Times that are closer than this are the same, in seconds. */
#define DG_SAME_TIME 1e-9

typedef struct dg_point {
    double time;
    dg_value value;
} dg_point;

typedef DG_LIST_OF(dg_point) dg_points;

/* The timeline of one component's field. */
typedef struct dg_track {
    const dg_field *field;
    dg_points points;
    size_t reached; /* how many points lie in the past */
    bool ended;     /* its last value is written, or something else has taken over */
    const dg_yaml_item *source;
} dg_track;

typedef enum dg_comparison {
    DG_AT_OR_ABOVE,
    DG_AT_OR_BELOW,
    DG_EQUAL,
    DG_UNEQUAL,
    DG_ABOVE,
    DG_BELOW
} dg_comparison;

typedef struct dg_event {
    const dg_field *field; /* NULL for the time */
    dg_comparison comparison;
    double threshold;
    dg_layer changes;
    bool stops;
} dg_event;

typedef struct dg_actor {
    dg_entrant entrant;
    dg_placement placement;
    DG_LIST_OF(dg_track) tracks;
    DG_LIST_OF(dg_event) events;
    size_t fired, applied;
} dg_actor;

typedef struct dg_log_column {
    dg_column column;
    size_t element;
    int part; /* of a vector or a transform */
} dg_log_column;

struct dg_scene {
    dg_pool pool;
    dg_scene_info info;
    dg_phase phase;
    uint64_t step, last_step;
    double every, next_row;
    DG_LIST_OF(dg_actor) fleet;
    DG_LIST_OF(dg_log_column) columns;
    double *row;
};

typedef struct dg_scene_reader {
    dg_scene *scene;
    const dg_context *context;
    dg_scene_def def;
    dg_reader reader;
    dg_pool *pool;
    dg_errors *errors;
    dg_map models; /* by file */
    dg_ground *ground;
    double gravity, seed;
    bool lost_vehicle; /* to a mistake, so paths into it cannot be checked */
} dg_scene_reader;

/* keys.c: each leaves `value` alone if the key is absent or wrong. */

/* Reports the keys of a mapping that are not in a list ending in NULL. */
void dg_check_keys(dg_scene_reader *r, const dg_yaml *mapping, const char *what,
                   const char *const *known);
/* The key's text, or NULL. */
const dg_yaml *dg_scalar_key(dg_scene_reader *r, const dg_yaml *mapping, const char *key);
/* `spec` gives the key's name, type, unit and range. */
bool dg_read_key(dg_scene_reader *r, const dg_yaml *mapping, dg_spec spec, double *value);
bool dg_read_text(dg_scene_reader *r, const char *text, dg_where where, dg_spec spec,
                  double *value);

/* fleet.c */
void dg_read_fleet(dg_scene_reader *r, const dg_yaml *fleet);
void dg_add_lone_vehicle(dg_scene_reader *r, const char *graph);
dg_lookup dg_lookup_in(dg_scene_reader *r, const dg_actor *actor, dg_where where);
/* False and an error for a field that cannot be written while the vehicle runs. */
bool dg_check_adjustable(dg_scene_reader *r, const dg_field *field, dg_where where);

/* timelines.c */
void dg_read_timelines(dg_scene_reader *r, dg_actor *actor, const dg_yaml *inputs);
bool dg_play_timelines(dg_actor *actor, double time);
void dg_end_timeline(dg_actor *actor, const dg_field *field);

/* events.c */
void dg_read_events(dg_scene_reader *r, dg_actor *actor, const dg_yaml *events);
/* After a step: fires those that are due. True if one of them stops the run. */
bool dg_fire_events(dg_actor *actor, double time);
/* Before the next: writes what they set. False if there is no room for it. */
bool dg_apply_events(dg_actor *actor);

/* log.c */
void dg_read_log(dg_scene_reader *r, const dg_yaml *log);

#endif
