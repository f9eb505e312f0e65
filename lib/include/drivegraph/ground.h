/* Ground. */
#ifndef DRIVEGRAPH_GROUND_H
#define DRIVEGRAPH_GROUND_H

#include "errors.h"

DG_BEGIN_API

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
    double velocity[3]; /* of the ground at that point, at present */
    double friction;
    const dg_soil *soil; /* NULL where it is rigid */
} dg_touch;

/* A rigid body of the host's, as it is when the step begins. In the world's frame. */
typedef struct dg_host_body {
    size_t size;
    uint64_t tag;     /* the host's name for it: touches with one tag are on one body */
    double center[3]; /* of mass; of a body that only turns, a point of its axis */
    double velocity[3], angular_velocity[3];

    /* If all of these are zero, no force moves it. */
    double inverse_mass;
    double inverse_inertia[3][3]; /* about `center`; it may be singular, as on a hinge */
    bool is_locked[3];            /* no force moves it along the world's x, y, z */

    /* Of a body that forces move: what all but the vehicles will give it in the step, such as its
     * weight, its springs and what it rests on. Their effect in the last step will do. */
    double acceleration[3], angular_acceleration[3];
} dg_host_body;

/* What a vehicle's latest step did to one of the host's bodies. In the world's axes. */
typedef struct dg_reaction {
    uint64_t tag;
    double impulse[3];         /* N s, at its `center` */
    double angular_impulse[3]; /* N m s */
} dg_reaction;

typedef enum dg_probe {
    /* The ground's closest point to the hub; at a kerb or a gap, the next closest place too. */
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

    /* How far a box moves in the step, along its own axes. It is stretched to cover that. */
    double travel[3];
    const struct dg_convex *shape; /* the library's own */

    const dg_vehicle *vehicle; /* that asks; NULL for dg_ground_sample */
    size_t body;               /* of that, as dg_vehicle_get_body counts them */
    double dt;                 /* of the whole step, in a substep too; 0 outside a step */
    /* What each touch is on, if the host wants it solved or its reaction read; NULL on entry. It
     * gives the touch its velocity, and must stay as it is until the step returns. */
    const dg_host_body *bodies[8];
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

/* A rectangle of the map that is of one material. Its bounds may be infinite. */
typedef struct dg_ground_area {
    size_t size;
    double x[2], y[2];
    double friction;
    const dg_soil *soil; /* NULL where it is rigid */
} dg_ground_area;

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

/* Enumerates one for each tag that it touched or came near to; none if the step failed. NULL past
 * the last. They last until the next step. */
DG_API const dg_reaction *dg_vehicle_reaction(const dg_vehicle *vehicle, size_t index);

DG_API const dg_ground_info *dg_ground_describe(const dg_ground *ground);
/* What was done to its data, such as filling gaps. NULL past the last. */
DG_API const dg_error *dg_ground_note(const dg_ground *ground, size_t index);
/* The first ground below (x, y, z), if any is `found`; with an infinite z, the topmost. */
DG_API dg_status dg_ground_sample(const dg_ground *ground, double x, double y, double z,
                                  dg_touch *touch, bool *found, dg_errors *errors);

/* These enumerate, for drawing it, and return false past the last. A custom ground has neither. */

/* The first area covers everything, and each lies on those before it. */
DG_API bool dg_ground_get_area(const dg_ground *ground, size_t index, dg_ground_area *area);
/* Only a mesh, a step and a trench are made of triangles; sample any other ground. */
DG_API bool dg_ground_get_triangle(const dg_ground *ground, size_t index, double corners[3][3]);

/* A straight piece of a rut in soil. Where pieces overlap, the deepest counts. */
typedef struct dg_rut {
    size_t size;
    double from[3], to[3]; /* its centre line, on the surface as it was before any rut */
    double width;
    double depth; /* below that surface */
} dg_rut;

/* Pieces are numbered as they are made, and never change. A store holds those from `first` up to,
 * but not including, `end`. Neither ever falls, even in a reset or a restore: to draw ruts, drop
 * the pieces below `first`, and add those from the last `end` on. */
typedef struct dg_rut_range {
    uint64_t first, end;
} dg_rut_range;

/* The ruts that a vehicle runs in: its own, or its world's. Joining or leaving a world changes the
 * store, and so the numbers. */
DG_API dg_status dg_vehicle_get_ruts(const dg_vehicle *vehicle, dg_rut_range *range);
/* False outside that range. */
DG_API bool dg_vehicle_get_rut(const dg_vehicle *vehicle, uint64_t number, dg_rut *rut);

DG_END_API

#endif
