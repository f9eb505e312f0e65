/* Component types of the host's own, which graphs use like any other.
 *
 * A component has no memory but its fields, so it keeps its state in outputs. That is how a failed
 * step is undone, and how snapshots carry it. Callbacks name a field by its index in `fields`.
 *
 * Its *speeds* are, in the order of its ports: one for a shaft, in rad/s; and six for a body, the
 * velocity and angular velocity of the component's frame in its own axes. That frame is the body's,
 * as any assemblies around the component have placed it. A body port that is not connected stands
 * still. An argument `along` has a weight for each speed. It picks out their weighted sum s, and a
 * force F along it acts on each of them as its weight times F, so that the power is F s. */
#ifndef DRIVEGRAPH_COMPONENT_H
#define DRIVEGRAPH_COMPONENT_H

#include "model.h"

DG_BEGIN_API

/* One component of one vehicle, for the length of a callback. */
typedef struct dg_component dg_component;

typedef struct dg_field_def {
    const char *name;
    dg_role role;
    dg_type type; /* not a string; of an output, nor a list, a table or a map */
    const char *doc;
    const char *unit;           /* as in dg_field_info [none] */
    const char *default_text;   /* as a graph file would spell it [zero] */
    const char *min, *max;      /* likewise [no limit] */
    const char *const *choices; /* of an enum, ending in NULL */
    const char *label;          /* [from its name] */
    bool min_excluded, max_excluded;
    bool required; /* a graph must give it a value, or connect it if it is a body port */
} dg_field_def;

/* Callbacks may be NULL. They run on the vehicle's thread, and must not call on that vehicle. */
typedef struct dg_type_def {
    size_t size;
    const char *name; /* with a hyphen, as in "acme-retarder", which no built-in type will have */
    const char *doc;
    const dg_field_def *fields;
    size_t field_count;
    size_t field_size; /* sizeof(dg_field_def) */
    size_t hold_count; /* see dg_component_hold */
    void *user;        /* passed to every callback */

    /* Whenever parameters may have changed: checks them together, and adds inertia and mass. It
     * can neither write fields nor read ports. */
    void (*tune)(dg_component *self, void *user);
    /* When the vehicle is started or placed: sets its state. It cannot read ports. */
    void (*reset)(dg_component *self, void *user);
    /* Adds its forces and holds for a step or substep of `dt`, once or more for each. With any
     * holds, it is also called on placing, after `publish`: shafts start as rigid ones ask. */
    void (*describe)(dg_component *self, double dt, void *user);
    /* Advances its state, once for each, when the speeds are those at the end. */
    void (*advance)(dg_component *self, double dt, void *user);
    /* Writes the outputs that follow from state and speeds: after that, and after placing. */
    void (*publish)(dg_component *self, void *user);
} dg_type_def;

/* For the models that are loaded from then on. All is copied but `user`. No other thread may be
 * using the context. */
DG_API dg_status dg_context_add_type(dg_context *context, const dg_type_def *def,
                                     dg_errors *errors);

/* ---- Within callbacks. A call that is wrong or out of place acts as dg_component_fail. ------- */

/* Refuses its parameters, in `tune`; otherwise fails the step. The first message is kept. */
DG_API void dg_component_fail(dg_component *self, const char *message);

/* A single number, or a shaft's speed. */
DG_API double dg_component_get(dg_component *self, size_t field);
/* Any value, or a port's speeds. Stores up to `capacity` numbers, and returns how many exist. */
DG_API size_t dg_component_get_numbers(dg_component *self, size_t field, double *numbers,
                                       size_t capacity);
/* A table at x. `slope` may be NULL. */
DG_API double dg_component_look_up(dg_component *self, size_t field, double x, double *slope);
/* A map at x and y. `slopes`, along each of those, may be NULL. */
DG_API double dg_component_look_up_map(dg_component *self, size_t field, double x, double y,
                                       double slopes[2]);
/* Its frame on a body port, in the world: a position, then a quaternion x y z w. */
DG_API void dg_component_get_pose(dg_component *self, size_t port, double pose[7]);
/* These write outputs, limited to their ranges. */
DG_API void dg_component_set(dg_component *self, size_t field, double value);
DG_API void dg_component_set_numbers(dg_component *self, size_t field, const double *numbers,
                                     size_t count);

/* In `tune`: to a shaft port, and at a point of its frame (NULL: the origin) to a body port. The
 * chassis carries the mass of one that is not connected. */
DG_API void dg_component_add_inertia(dg_component *self, size_t port, double inertia);
DG_API void dg_component_add_mass(dg_component *self, size_t port, double mass, const double at[3]);

/* In `describe`: adds F = force - damping (s1 - s0), from s0 now to s1 at the end of the step.
 * Giving -dF/ds as the damping, and k dt for a spring, keeps a stiff force stable. */
DG_API void dg_component_add_force(dg_component *self, const double *along, double force,
                                   double damping);
/* In `describe`: holds s1 at `target`, with whatever force from `min` to `max` it takes: exact dry
 * friction, a ratchet or a rigid link. `hold` is below the type's hold_count; min <= 0 <= max, and
 * either may be infinite. */
DG_API void dg_component_hold(dg_component *self, size_t hold, const double *along, double target,
                              double min, double max);
/* In `advance` and `publish`: the force that it took. */
DG_API double dg_component_held(dg_component *self, size_t hold);

DG_END_API

#endif
