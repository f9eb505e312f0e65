/* Scenes: a ground, a fleet, what is done to it, and what is logged. */
#ifndef DRIVEGRAPH_SCENE_H
#define DRIVEGRAPH_SCENE_H

#include "values.h"
#include "vehicle.h"

DG_BEGIN_API

/* Members other than `file` override what it says, and may be NULL. Text may carry a unit. */
typedef struct dg_scene_def {
    size_t size;
    const char *file; /* a scene, or a graph to run on level ground */
    const char *rate;
    const char *duration;
    const char *every; /* the time between rows of the log [one step] */
    const char *log;   /* paths or patterns, separated by commas */
    /* For every vehicle, or with a path of the form "ID/PATH", for one. A path without a dot is
     * a key of the scene or of its vehicles: "mu", "grade", "vx0". */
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
    size_t expectation_count; /* one for each number that `expect` is about */
} dg_scene_info;

/* One vehicle of a fleet. The scene owns it. */
typedef struct dg_entrant {
    const char *id;
    const dg_model *model;
    dg_vehicle *vehicle;
    const dg_placement *placement; /* where the scene starts it */
} dg_entrant;

/* One number of the log. A transform has six: x, y, z, roll, pitch and yaw. The field of a
 * world's own output can be described, but is of no model. */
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
/* The scene owns it, and steps it: read it, and leave its things in place. NULL if it has none. */
DG_API dg_world *dg_scene_world(const dg_scene *scene);
/* Whether it gives that world's object of this index a velocity or a spin, at any time. */
DG_API bool dg_scene_object_moves(const dg_scene *scene, size_t index);
/* These enumerate, and return NULL past the last. */
DG_API const dg_entrant *dg_scene_entrant(const dg_scene *scene, size_t index);
DG_API const dg_column *dg_scene_column(const dg_scene *scene, size_t index);

/* As dg_model_lint, for its vehicles with the values and inputs that it gives them. It leaves them
 * as they are. */
DG_API dg_status dg_scene_lint(dg_scene *scene, dg_errors *warnings, dg_errors *errors);

/* Start once, step until it has finished, then stop. After DG_FAILED it can only be stopped.
 * Starting is DG_BAD_INPUT if a world's things are inside each other, or a rope is too short. */
DG_API dg_status dg_scene_start(dg_scene *scene, dg_errors *errors);
DG_API dg_status dg_scene_step(dg_scene *scene, dg_errors *errors);
DG_API dg_status dg_scene_stop(dg_scene *scene, dg_errors *errors);
/* Does all three, and checks the scene's `expect`. It is DG_FAILED, with an error for each, if one
 * does not hold or could not be checked; and DG_BAD_INPUT if there is none. */
DG_API dg_status dg_scene_test(dg_scene *scene, dg_errors *errors);
/* Leaves a field of one entrant to the caller: its timeline and the driver no longer write it. With
 * a NULL field, that goes for all of them, and the entrant's events no longer fire. */
DG_API dg_status dg_scene_release(dg_scene *scene, size_t entrant, const dg_field *field);
/* The present value of each column; NaN where a field is unset. Valid until the next call. */
DG_API const double *dg_scene_row(dg_scene *scene);

DG_END_API

#endif
