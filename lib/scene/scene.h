/* A scene as it is held in memory, and the parts of its reader. */
#ifndef DG_SCENE_SCENE_H
#define DG_SCENE_SCENE_H

#include "formats/yaml/reader.h"
#include "model/layer.h"
#include "vehicle/vehicle.h"

/* Times that are closer than this are the same, in seconds. */
#define DG_SAME_TIME 1e-9

typedef struct dg_point {
    double time;
    dg_value value;
    double number; /* the value's first, at hand */
} dg_point;

typedef DG_LIST_OF(dg_point) dg_points;

/* The timeline of one component's field. */
typedef struct dg_track {
    const dg_field *field;
    dg_points points; /* which other tracks may share */
    size_t reached;   /* how many points lie in the past */
    size_t stride;    /* how many points it last moved on by */
    bool ended;       /* its last value is written, or something else has taken over */
    bool overridden;  /* by a setting, from the start */
    uint64_t hash;    /* of its points, by which a snapshot knows it */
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

/* The controls that a driver works; NULL where the graph has none, or something else has it. */
enum {
    DG_THROTTLE,
    DG_BRAKE,
    DG_GEAR,
    DG_STEERING,
    DG_CONTROLS
};

/* The outputs of the chassis that it goes by. */
#define DG_SENSES 6
extern const char *const dg_sense_names[DG_SENSES];

/* The gearbox that it selects gears in, and what it needs to change them by hand. */
typedef struct dg_gear_lever {
    const dg_group *gearbox, *engine; /* NULL if there is none */
    const dg_field *mode;
    const dg_field *clutch; /* NULL if there is none, or something else has it */
} dg_gear_lever;

typedef struct dg_driver {
    const dg_field *controls[DG_CONTROLS], *senses[DG_SENSES];
    bool has_gears;
    dg_gear_lever lever;
    const dg_array *cycle; /* time and speed; NULL if it does not work the pedals */
    const dg_array *path;  /* x y, x y, ...; NULL if it does not steer */
    bool closed;           /* the path ends where it begins */

    int way;           /* 1 forward, -1 in reverse */
    double pedal_trim; /* the integral term */
    double felt_speed; /* lags the true one, which gives the derivative term */
    bool has_begun;
    double felt_input;                        /* the steering, as late as the vehicle follows it */
    double input_squared, input_by_curvature; /* running means, to fit that response */
    size_t leg;                               /* of the path: the one that it is on */
} dg_driver;

typedef struct dg_actor {
    dg_entrant entrant;
    dg_placement placement;
    DG_LIST_OF(dg_track) tracks;
    DG_LIST_OF(dg_event) events;
    size_t fired, applied;
    double excess; /* of the armed event's subject as this step began; 0 between steps */
    dg_driver driver, first_driver; /* as it is, and as it was at the start */
    dg_settings settings;           /* those that it was made with, the overrides last */
    size_t first_override;
    struct dg_terms *terms; /* that a snapshot compares; see terms.h */
} dg_actor;

typedef struct dg_log_column {
    dg_column column;
    size_t element;
    int part; /* of a vector or a transform */
} dg_log_column;

/* A terrain file, and the grid that was made of it. All zero for any other ground. */
typedef struct dg_heightmap {
    const char *path;
    dg_grid grid;
} dg_heightmap;

struct dg_scene {
    dg_pool pool;
    dg_scene_info info;
    dg_phase phase;
    bool failed;
    const dg_ground *ground;
    dg_heightmap heightmap;
    uint64_t step, last_step;
    double every, next_row;
    DG_LIST_OF(dg_actor) fleet;
    DG_LIST_OF(dg_vehicle *) vehicles; /* of the fleet */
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
    const char *terrain; /* the path of its file, if it has one */
    double gravity, seed;
    dg_settings keys;  /* those of the settings that name a key, and not a field */
    bool lost_vehicle; /* to a mistake, so paths into it cannot be checked */
} dg_scene_reader;

/* dg_value_limit, for a number that is usually well within the range. */
static inline double dg_within(const dg_field *field, double number)
{
    return number > field->info.min && number < field->info.max ? number
                                                                : dg_value_limit(field, 0, number);
}

/* To a real, an integer, a bool or an enum. Most steps change few of a scene's inputs. */
static inline void dg_write_number(dg_values *values, const dg_field *field, double number)
{
    DG_EACH (dg_target, target, field->targets)
        if (target->field->info.array ||
            *dg_numbers_at(values->block, target->field->offset) != number * target->scale) {
            dg_values_write(values, field, (dg_value){&number, 1});
            return;
        }
}

/* read.c */

/* Runs `job` in the reader's pool, and hands on the errors that it raised. */
dg_status dg_run_reader(dg_scene_reader *r, void (*job)(void *), void *argument, dg_errors *errors);
/* A scene's top level, with its version and its keys checked; or NULL. */
const dg_yaml *dg_read_root(dg_scene_reader *r, const dg_file *file);

/* road.c */

extern const char *const dg_road_keys[];
/* Fills in the reader's ground and seed. Either mapping may be NULL. */
void dg_read_road(dg_scene_reader *r, const dg_yaml *root, const dg_yaml *road);

/* road_start.c */

/* Sees that a vehicle starts on the terrain, if there is one. */
void dg_start_on_terrain(dg_scene_reader *r, const dg_yaml *entry, dg_actor *actor);

/* keys.c: each leaves `value` alone if the key is absent or wrong. */

/* Reports the keys of a mapping that are not in a list ending in NULL. */
void dg_check_keys(dg_scene_reader *r, const dg_yaml *mapping, const char *what,
                   const char *const *known);
/* The key's text, or NULL. */
const dg_yaml *dg_scalar_key(dg_scene_reader *r, const dg_yaml *mapping, const char *key);
/* `spec` gives the key's name, type, unit and range. */
bool dg_read_key(dg_scene_reader *r, const dg_yaml *mapping, dg_spec spec, double *value);
/* Two such values, as in [10, -5]. */
bool dg_read_pair(dg_scene_reader *r, const dg_yaml *mapping, dg_spec spec, double pair[2]);
bool dg_read_text(dg_scene_reader *r, const char *text, dg_where where, dg_spec spec,
                  double *value);

/* fleet.c */
void dg_read_fleet(dg_scene_reader *r, const dg_yaml *fleet);
void dg_add_lone_vehicle(dg_scene_reader *r, const char *graph);
dg_lookup dg_lookup_in(dg_scene_reader *r, const dg_actor *actor, dg_where where);
/* False and an error for a field that cannot be written while the vehicle runs. */
bool dg_check_adjustable(dg_scene_reader *r, const dg_field *field, dg_where where);

/* joints.c */
void dg_read_joints(dg_scene_reader *r, dg_actor *actor, const dg_yaml *joints);

/* timelines.c */
void dg_read_timelines(dg_scene_reader *r, dg_actor *actor, const dg_yaml *inputs);
/* Reads a constant, points or a file, in the unit and the range of `field`. */
bool dg_read_timeline(dg_scene_reader *r, const dg_field *field, const dg_yaml *node,
                      dg_points *points);

/* playback.c */
bool dg_play_timelines(dg_actor *actor, double time);
/* Of a component's field; NULL if it has no timeline. */
dg_track *dg_track_of(const dg_actor *actor, const dg_field *field);
/* Lets it find its place again, whatever the time. */
void dg_rewind_track(dg_track *track, bool ended);
/* Takes a component's field away from its timeline and from the driver. */
void dg_take_over(dg_actor *actor, const dg_field *field);

/* driver_keys.c, driver.c */
void dg_read_driver(dg_scene_reader *r, dg_actor *actor, const dg_yaml *node);
/* Selects the gear that the vehicle is to start in. */
void dg_seat_driver(dg_actor *actor);
void dg_drive(dg_actor *actor, double time, double h);
void dg_relieve_driver(dg_driver *driver, const dg_field *field);

/* events.c */
void dg_read_events(dg_scene_reader *r, dg_actor *actor, const dg_yaml *events);
/* Before a step: notes where the armed one stands. */
void dg_watch_event(dg_actor *actor, double time);
/* After a step: fires those that are due. True if one of them stops the run. */
bool dg_fire_events(dg_actor *actor, double time);
/* Before the next: writes what they set. False if there is no room for it. */
bool dg_apply_events(dg_actor *actor);

/* run.c */
/* Brings the time, the events and the log up to the number of steps. */
void dg_arrive(dg_scene *scene);

/* log.c */
void dg_read_log(dg_scene_reader *r, const dg_yaml *log);

#endif
