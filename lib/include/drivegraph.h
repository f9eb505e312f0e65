/* drivegraph: modular vehicle dynamics.
 *
 *     graph file --load--> dg_model (immutable, shared) --create--> dg_vehicle (state)
 *
 * Axes follow ISO 8855 (x forward, y left, z up). Numbers are in the unit that their field
 * declares; everything else is SI.
 *
 * A call that can fail returns a dg_status and changes nothing unless it returns DG_OK. Its last
 * argument, `errors`, receives the causes and may be NULL.
 *
 * Structs that the caller fills begin with `size`: zero them and set it to their sizeof. Structs
 * that the library returns may gain members at the end, and live as long as their owner.
 *
 * Models and grounds may be shared between threads. A vehicle or an error list belongs to one
 * thread at a time. */
#ifndef DRIVEGRAPH_H
#define DRIVEGRAPH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define DG_API __attribute__((visibility("default")))
#else
#define DG_API
#endif

typedef struct dg_errors dg_errors;
typedef struct dg_context dg_context;
typedef struct dg_model dg_model;
typedef struct dg_group dg_group;
typedef struct dg_field dg_field;
typedef struct dg_ground dg_ground;
typedef struct dg_tire dg_tire;
typedef struct dg_vehicle dg_vehicle;
typedef struct dg_posture dg_posture;
typedef struct dg_scene dg_scene;

/* "MAJOR.MINOR.PATCH" of the library in use. */
DG_API const char *dg_version(void);

/* ---- Errors ---------------------------------------------------------------------------------- */

typedef enum dg_status {
    DG_OK = 0,
    DG_BAD_INPUT = 1, /* a file, a name or a value is wrong */
    DG_FAILED = 2,    /* the simulation cannot go on; the last good state stays */
    DG_MISUSE = 3,    /* a null or foreign handle, the wrong type, a call out of order */
    DG_NO_MEMORY = 4
} dg_status;

typedef struct dg_error {
    const char *file; /* NULL when no file is at fault */
    int line;         /* from 1; 0 when unknown */
    const char *message;
} dg_error;

/* A list that failing calls append to. NULL when memory runs out. */
DG_API dg_errors *dg_errors_create(void);
DG_API void dg_errors_destroy(dg_errors *errors);
DG_API void dg_errors_clear(dg_errors *errors);
/* NULL past the last. */
DG_API const dg_error *dg_errors_at(const dg_errors *errors, size_t index);
/* All of them, as lines "FILE:LINE: message". Valid until the list changes. */
DG_API const char *dg_errors_text(dg_errors *errors);

/* ---- Context: where files come from, and what scripts may use -------------------------------- */

/* Offers the file at `path`, or returns false to let the search go on. The library copies the
 * bytes before it calls again. */
typedef bool dg_read_fn(void *user, const char *path, const void **bytes, size_t *size);
/* Receives a line that the script component at `path` printed, on the vehicle's thread. */
typedef void dg_print_fn(void *user, const char *path, const char *line);

typedef struct dg_context_def {
    size_t size;
    const char *search_path;      /* folders separated by ':' [$DRIVEGRAPH_PATH] */
    const char *data_directory;   /* the shipped files [$DRIVEGRAPH_DATA, else as installed] */
    dg_read_fn *read;             /* asked before the disk [none] */
    dg_print_fn *print;           /* [output is dropped] */
    void *user;                   /* passed to both */
    uint32_t script_instructions; /* for one callback [10 million] */
    size_t script_memory;         /* bytes for one vehicle [8 MiB] */
} dg_context_def;

DG_API dg_status dg_context_create(const dg_context_def *def, dg_context **context,
                                   dg_errors *errors);
/* Destroy its models first. */
DG_API void dg_context_destroy(dg_context *context);

/* ---- Models, and what is in them ------------------------------------------------------------- */

typedef enum dg_role {
    DG_INPUT = 0,     /* may change each step; saturates */
    DG_PARAMETER = 1, /* may be retuned while running; refused when out of range */
    DG_CONSTANT = 2,  /* fixed once the vehicle has started */
    DG_OUTPUT = 3,
    DG_PORT = 4
} dg_role;

/* Each type, and the numbers that dg_get_numbers and dg_set_numbers exchange for it. */
typedef enum dg_type {
    DG_REAL = 0,      /* 1 */
    DG_INTEGER = 1,   /* 1, whole */
    DG_BOOL = 2,      /* 1: 0 or 1 */
    DG_ENUM = 3,      /* 1: an index into `choices` */
    DG_VECTOR = 4,    /* 3 */
    DG_TRANSFORM = 5, /* 7: position, then quaternion x y z w */
    DG_LIST = 6,      /* any number */
    DG_TABLE = 7,     /* x y, x y, ... */
    DG_STRING = 8,    /* text only */
    DG_SHAFT = 9,     /* a port: no value */
    DG_BODY = 10      /* a port: no value */
} dg_type;

typedef struct dg_field_info {
    const char *path; /* "engine.throttle" */
    const char *name; /* "throttle" */
    const char *label;
    const char *doc;
    const char *unit; /* "" for none; a table has two, as in "rpm, N*m" */
    dg_role role;
    dg_type type;
    double min, max; /* infinite where there is no limit; of a table, its second column's */
    bool min_excluded, max_excluded;
    bool required; /* has no default */
    bool optional; /* may be unset, which reads as NaN or "none" */
    bool wired;    /* a wire writes it, so nothing else may */
    bool array;    /* holds `length` values of its type, one after another */
    size_t length;
    const char *default_text;   /* as a graph file would spell it; NULL if there is none */
    const char *const *choices; /* of an enum, ending in NULL */
} dg_field_info;

/* A group of fields: a component, an interface or a component type. */
typedef struct dg_group_info {
    const char *path; /* "rear.wheel_l" */
    const char *type; /* "wheel", "script", "interface", ... */
    const char *label;
    const char *doc;
    const char *file; /* where it is defined; NULL for a type */
    int line;
} dg_group_info;

/* One wire or mechanical link, with patterns and interfaces resolved. */
typedef struct dg_connection {
    const char *container;
    const dg_field *from;
    const dg_field *to;
    bool delayed;
} dg_connection;

typedef struct dg_model_info {
    const char *name;
    const char *label;
    const char *doc;
} dg_model_info;

/* Reads and checks a graph, reporting every mistake. `context` may be NULL for the defaults. A
 * catalogue name will do for a file: "awd_8x8" and "vehicle.awd_8x8" mean "awd_8x8.xml". */
DG_API dg_status dg_model_load(const dg_context *context, const char *file, dg_model **model,
                               dg_errors *errors);
/* Destroy its vehicles first. */
DG_API void dg_model_destroy(dg_model *model);
DG_API const dg_model_info *dg_model_describe(const dg_model *model);

/* These enumerate, and return NULL past the last. Groups come sorted by path. */
DG_API const dg_group *dg_model_component(const dg_model *model, size_t index);
DG_API const dg_group *dg_model_interface(const dg_model *model, size_t index);
DG_API const dg_connection *dg_model_connection(const dg_model *model, size_t index);
/* The files that were read, the graph itself first. */
DG_API const char *dg_model_file(const dg_model *model, size_t index);
/* The component types that graphs may use. */
DG_API const dg_group *dg_context_type(const dg_context *context, size_t index);

DG_API const dg_group_info *dg_group_describe(const dg_group *group);
DG_API const dg_field *dg_group_field(const dg_group *group, size_t index);
DG_API const dg_field_info *dg_field_describe(const dg_field *field);
/* The component fields that a field stands for: itself, unless it belongs to an interface. Its
 * values times `scale` (may be NULL) are in the target's unit. */
DG_API const dg_field *dg_field_target(const dg_field *field, size_t index, double *scale);

/* Resolves a path. The handle serves every vehicle of the model. */
DG_API dg_status dg_model_find(const dg_model *model, const char *path, const dg_field **field,
                               dg_errors *errors);
/* Resolves a path or pattern. Stores up to `capacity` matches, and how many exist in `count`. */
DG_API dg_status dg_model_match(const dg_model *model, const char *pattern, const dg_field **fields,
                                size_t capacity, size_t *count, dg_errors *errors);

/* ---- Ground ---------------------------------------------------------------------------------- */

/* Soft ground, after Bekker and Wong. A plate of width b that has sunk by z meets the pressure
 * (kc / b + kphi) z^n. */
typedef struct dg_soil {
    size_t size;
    double kc, kphi, n;    /* N/m^(n+1), N/m^(n+2) */
    double cohesion;       /* Pa */
    double friction_angle; /* internal */
    double shear_modulus;  /* the shear displacement that raises 63 % of its strength, m */
    double depth;          /* down to firm ground; may be infinite */
} dg_soil;

/* "sand", "clay" or "snow"; NULL for any other name. */
DG_API const dg_soil *dg_soil_named(const char *name);

/* A place where the ground touches something, or is about to. In the world's frame. */
typedef struct dg_touch {
    double point[3];    /* on the ground */
    double normal[3];   /* unit, out of the ground */
    double depth;       /* of a box's surface below `point`, along the normal; negative if clear */
    double velocity[3]; /* of the ground */
    double friction;
    const dg_soil *soil; /* NULL where it is rigid */
} dg_touch;

typedef enum dg_probe {
    /* The ground's closest point to the hub; at a kerb or over a gap, the next closest place too.
     */
    DG_WHEEL_PROBE = 0,
    /* The deepest points of a body's box. Left unanswered, it passes through the ground. */
    DG_BOX_PROBE = 1,
    /* The first ground straight below `center`, for placing a vehicle. */
    DG_PLUMB_PROBE = 2
} dg_probe;

/* A question to the ground, and room for its answer. Leave a probe that is not known unanswered. */
typedef struct dg_ground_query {
    dg_probe probe;
    double center[3];
    double axes[3][3]; /* its own x, y and z; of a wheel: forward, the axle, and its travel */
    double extent[3];  /* from the centre along each; of a wheel: radius, width / 2, radius */
    double reach;      /* ground further than this from its surface may be left out */

    dg_touch *touches; /* `capacity` of them, zero on entry */
    size_t capacity;
    size_t count; /* how many are filled; zero on entry */
} dg_ground_query;

/* Answers all of a vehicle's queries at once: for each step or substep, and in placing. */
typedef void dg_ground_fn(void *user, dg_ground_query *const *queries, size_t count);
typedef double dg_height_fn(void *user, double x, double y);

typedef struct dg_ground_def {
    size_t size;
    const char *file; /* a scene, of which only the ground is read, or a terrain file */
    const char *road; /* or what would follow `road:` in a scene, as in "{iso_class: D, mu: 0.8}" */
} dg_ground_def;

typedef struct dg_ground_info {
    const char *kind; /* "plane", "heightmap", "mesh", ... */
    bool bounded;     /* it has data between `min` and `max` only */
    double min[3], max[3];
    double cell[2]; /* of a heightmap; otherwise 0 */
} dg_ground_info;

/* Any ground that a scene can have. */
DG_API dg_status dg_ground_load(const dg_context *context, const dg_ground_def *def,
                                dg_ground **ground, dg_errors *errors);
/* The plane z = x tan(grade) + y tan(bank). */
DG_API dg_status dg_ground_create_plane(double grade, double bank, double friction,
                                        dg_ground **ground, dg_errors *errors);
/* The surface z = height(x, y), whose narrowest bump or hollow is `detail` wide. */
DG_API dg_status dg_ground_create_surface(dg_height_fn *height, void *user, double detail,
                                          double friction, dg_ground **ground, dg_errors *errors);
/* The host's own collision world. */
DG_API dg_status dg_ground_create_custom(dg_ground_fn *answer, void *user, dg_ground **ground,
                                         dg_errors *errors);
DG_API void dg_ground_destroy(dg_ground *ground);

DG_API const dg_ground_info *dg_ground_describe(const dg_ground *ground);
/* What was done to its data, such as filling gaps. NULL past the last. */
DG_API const dg_error *dg_ground_note(const dg_ground *ground, size_t index);
/* The first ground below (x, y, z); with an infinite z, the topmost. `found` says if there is any.
 */
DG_API dg_status dg_ground_sample(const dg_ground *ground, double x, double y, double z,
                                  dg_touch *touch, bool *found, dg_errors *errors);

/* ---- A tyre file, by itself ------------------------------------------------------------------ */

/* Reads a Magic Formula .tir file: PAC2002, 5.2 or 6.1. */
DG_API dg_status dg_tire_load(const dg_context *context, const char *file, dg_tire **tire,
                              dg_errors *errors);
DG_API void dg_tire_destroy(dg_tire *tire);
/* What was assumed where the file is silent. NULL past the last. */
DG_API const dg_error *dg_tire_note(const dg_tire *tire, size_t index);
/* FNOMIN times LFZO, in N. */
DG_API double dg_tire_nominal_load(const dg_tire *tire);
/* Stores Fx, Fy and Mz in steady state at its nominal speed, in SI units and the file's own signs.
 */
DG_API dg_status dg_tire_forces(const dg_tire *tire, double load, double slip_ratio,
                                double slip_angle, double camber, double forces[3],
                                dg_errors *errors);

/* ---- Vehicles -------------------------------------------------------------------------------- */

typedef struct dg_placement {
    size_t size;
    double x, y, z; /* the chassis's centre of mass */
    double yaw;
    double speed;   /* forward; wheels, shafts, gear and engine start to match */
    bool has_z;     /* settle on the ground below z, not the topmost; if unsettled, start at z */
    bool unsettled; /* at zero travel and not in equilibrium */
    double roll, pitch; /* if unsettled */
} dg_placement;

typedef struct dg_statistics {
    double time;
    uint64_t steps;
    uint64_t substeps;       /* more than the steps only where the ground called for it */
    uint64_t factorizations; /* of the system's matrix; one a step at best */
    uint64_t unconverged;    /* solves that ended at their limit of passes */
    uint64_t saturations;    /* values that arrived out of range and were limited */
    const dg_field *last_saturated;
    size_t memory; /* bytes in use, Lua's included */
} dg_statistics;

/* A vehicle with the graph's values, on level ground of friction 1, not yet started. */
DG_API dg_status dg_vehicle_create(const dg_model *model, dg_vehicle **vehicle, dg_errors *errors);
DG_API void dg_vehicle_destroy(dg_vehicle *vehicle);

/* The ground must outlive its use. NULL restores the default. */
DG_API dg_status dg_vehicle_set_ground(dg_vehicle *vehicle, const dg_ground *ground);
/* In m/s^2, downwards [9.81]. */
DG_API dg_status dg_vehicle_set_gravity(dg_vehicle *vehicle, double gravity);
/* For all that is random, from the next start on [0]. */
DG_API dg_status dg_vehicle_set_seed(dg_vehicle *vehicle, uint64_t seed);

/* Checks that the present values make sense together, as starting would, but runs nothing. */
DG_API dg_status dg_vehicle_check(dg_vehicle *vehicle, dg_errors *errors);
/* Runs on_simulation_start and paused_update, then places the vehicle (NULL: at rest at the
 * origin). Outputs then hold the state at time 0. */
DG_API dg_status dg_vehicle_start(dg_vehicle *vehicle, const dg_placement *placement,
                                  dg_errors *errors);
/* Advances by `dt` seconds, which may differ on every call. Starts the vehicle if need be. */
DG_API dg_status dg_vehicle_step(dg_vehicle *vehicle, double dt, dg_errors *errors);
/* Runs on_simulation_stop. Fields stay readable; only a reset lets it run again. */
DG_API dg_status dg_vehicle_stop(dg_vehicle *vehicle, dg_errors *errors);
/* Back to before the start, keeping the inputs, parameters and constants that were written. */
DG_API dg_status dg_vehicle_reset(dg_vehicle *vehicle);
/* Moves a running vehicle, in the posture that it has. Its clock and scripts go on. */
DG_API dg_status dg_vehicle_place(dg_vehicle *vehicle, const dg_placement *placement,
                                  dg_errors *errors);
/* Adds a force at a point (NULL: the centre of mass) and a torque to the chassis, for the next
 * step. All are in the world's frame, and any may be NULL. */
DG_API dg_status dg_vehicle_push(dg_vehicle *vehicle, const double force[3], const double point[3],
                                 const double torque[3], dg_errors *errors);
DG_API const dg_statistics *dg_vehicle_statistics(dg_vehicle *vehicle);

/* ---- Values. Writes read back at once, and take effect together at the next step. ------------ */

/* For a real, an integer, a bool or an enum. */
DG_API dg_status dg_get(const dg_vehicle *vehicle, const dg_field *field, double *value);
DG_API dg_status dg_set(dg_vehicle *vehicle, const dg_field *field, double value,
                        dg_errors *errors);

/* For any type but a string. Stores up to `capacity` numbers, and how many exist in `count`
 * (may be NULL). */
DG_API dg_status dg_get_numbers(const dg_vehicle *vehicle, const dg_field *field, double *numbers,
                                size_t capacity, size_t *count);
DG_API dg_status dg_set_numbers(dg_vehicle *vehicle, const dg_field *field, const double *numbers,
                                size_t count, dg_errors *errors);

/* For any type, spelled as in a graph file. Like snprintf, it stores what fits, terminated, and
 * the whole length in `length` (may be NULL). */
DG_API dg_status dg_get_text(const dg_vehicle *vehicle, const dg_field *field, char *text,
                             size_t capacity, size_t *length);
/* Text may carry a unit, and is refused when out of range. */
DG_API dg_status dg_set_text(dg_vehicle *vehicle, const dg_field *field, const char *text,
                             dg_errors *errors);

/* One line of a tuning. */
typedef struct dg_setting {
    const char *path; /* or a pattern */
    const char *value;
    const char *file; /* where it was written, for messages and relative names; may be NULL */
    int line;
} dg_setting;

/* Applies settings as one layer, all or none: a literal path beats a pattern, and any other
 * disagreement is an error. */
DG_API dg_status dg_vehicle_apply(dg_vehicle *vehicle, const dg_setting *settings, size_t count,
                                  dg_errors *errors);
/* Applies a YAML mapping of paths to values in the same way. */
DG_API dg_status dg_vehicle_load_tuning(dg_vehicle *vehicle, const char *file, dg_errors *errors);

/* ---- Postures: jointed bodies, posed without simulating -------------------------------------- */

typedef struct dg_joint_target {
    const char *joint; /* its path */
    int coordinate;    /* 0 for its position; 1 for a cylindrical joint's angle */
    double value;      /* m or rad; an angle counts whole turns */
} dg_joint_target;

typedef struct dg_posture_def {
    size_t size;
    const char *reference; /* the body that stays put [the chassis] */
    const dg_joint_target *targets;
    size_t target_count;
    uint32_t extra_iterations; /* beyond a thousand */
    bool respect_ground;       /* keeps wheels and boxes out of it; the vehicle must have started */
} dg_posture_def;

typedef struct dg_posture_info {
    double max_violation; /* of a joint, a range or a target, in m or rad */
} dg_posture_info;

typedef struct dg_body_place {
    const char *body; /* its path */
    double pose[7];   /* in the world; for a vehicle that has not started, in the graph's frame */
} dg_body_place;

enum dg_posture_flag {
    DG_KEEP_VELOCITIES = 1, /* all go on as one with the reference, and nothing settles */
    DG_DO_NOT_SETTLE = 2    /* the bodies stay exactly as computed, though their weight has moved */
};

/* Reads "waist" or "spindle.angle", and a value that may carry a unit. */
DG_API dg_status dg_joint_target_parse(const dg_model *model, const dg_setting *setting,
                                       dg_joint_target *target, dg_errors *errors);
/* Moves a copy of the vehicle's joints to the targets, and the others as little as they can.
 * DG_FAILED for a target that is out of range, out of reach or in conflict. */
DG_API dg_status dg_posture_compute(const dg_vehicle *vehicle, const dg_posture_def *def,
                                    dg_posture **posture, dg_errors *errors);
/* Destroy it before its model. */
DG_API void dg_posture_destroy(dg_posture *posture);
DG_API const dg_posture_info *dg_posture_describe(const dg_posture *posture);
/* These enumerate, and return NULL past the last. */
DG_API const dg_body_place *dg_posture_body(const dg_posture *posture, size_t index);
DG_API const dg_joint_target *dg_posture_coordinate(const dg_posture *posture, size_t index);
/* Puts a vehicle of the same model into it, at rest and settled on its wheels; locks and motors
 * hold it there. A vehicle that has not started will start in it. */
DG_API dg_status dg_posture_apply(const dg_posture *posture, dg_vehicle *vehicle, unsigned flags,
                                  dg_errors *errors);

/* ---- Scenes: a ground, a fleet, what is done to it, and what is logged ----------------------- */

/* Members other than `file` override what it says, and may be NULL. Text may carry a unit. */
typedef struct dg_scene_def {
    size_t size;
    const char *file; /* a scene, or a graph to run on level ground */
    const char *rate;
    const char *duration;
    const char *every; /* the time between rows of the log [one step] */
    const char *log;   /* paths or patterns, separated by commas */
    /* For every vehicle, or with a path of the form "ID/PATH", for one. */
    const dg_setting *settings;
    size_t setting_count;
} dg_scene_def;

typedef struct dg_scene_info {
    const char *label;
    bool is_graph; /* the file was a graph */
    double rate, duration;
    double time;
    bool row_due;  /* the log has a row for this time */
    bool finished; /* by its duration or by an event */
    size_t vehicle_count, column_count;
} dg_scene_info;

/* One vehicle of a fleet. The scene owns it. */
typedef struct dg_entrant {
    const char *id;
    const dg_model *model;
    dg_vehicle *vehicle;
} dg_entrant;

/* One number of the log. A transform has six: x, y, z, roll, pitch and yaw. */
typedef struct dg_column {
    const char *name;
    const char *unit;
    const dg_field *field;
    size_t entrant;
} dg_column;

/* Reads and checks a scene and everything that it names, reporting every mistake. */
DG_API dg_status dg_scene_load(const dg_context *context, const dg_scene_def *def, dg_scene **scene,
                               dg_errors *errors);
DG_API void dg_scene_destroy(dg_scene *scene);
/* Kept up to date as the scene runs. */
DG_API const dg_scene_info *dg_scene_describe(const dg_scene *scene);
/* The scene owns it. */
DG_API const dg_ground *dg_scene_ground(const dg_scene *scene);
/* These enumerate, and return NULL past the last. */
DG_API const dg_entrant *dg_scene_entrant(const dg_scene *scene, size_t index);
DG_API const dg_column *dg_scene_column(const dg_scene *scene, size_t index);

/* Start once, step until it has finished, then stop. After DG_FAILED it can only be stopped. */
DG_API dg_status dg_scene_start(dg_scene *scene, dg_errors *errors);
DG_API dg_status dg_scene_step(dg_scene *scene, dg_errors *errors);
DG_API dg_status dg_scene_stop(dg_scene *scene, dg_errors *errors);
/* The present value of each column; NaN where a field is unset. Valid until the next call. */
DG_API const double *dg_scene_row(dg_scene *scene);

#ifdef __cplusplus
}
#endif

#endif
