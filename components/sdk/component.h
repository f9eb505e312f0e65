/* What a component type provides: one table of fields, and a few callbacks.
 *
 * An instance is one struct of the type's own, which holds its fields and its state. In it, every
 * number (bools and enums too) is a double, a vector is a dg_vec, a transform is a dg_pose, a list
 * or a table points to a dg_array, and a port is an int: its shaft, or its body or DG_NO_BODY.
 *
 * The struct has two parts. First come its ports, its parameters, what `tune` works out from those
 * alone, and its derived outputs. From DG_STATE_FROM on comes all that a step may change: inputs,
 * other outputs and state. A step copies only that part, to go back to if it fails.
 *
 * To add a type, write one file like gearing/gear.c and name it in registry.c. This is all that the
 * library knows of any type. It follows the solver from release to release, so a host's type is
 * bound to it at run time, from the stable form in drivegraph/component.h. */
#ifndef DG_COMPONENTS_SDK_COMPONENT_H
#define DG_COMPONENTS_SDK_COMPONENT_H

#include "fields/field.h"
#include "physics/collision/convex.h"
#include "physics/ground/ruts.h"
#include "physics/solver/batch.h"
#include "physics/solver/body.h"
#include "physics/solver/coupling.h"
#include "physics/solver/mesh.h"
#include "physics/solver/start.h"
#include "physics/solver/tuning.h"
#include "sdk/lanes.h"
#include "sdk/saved.h"

/* Begins a dg_spec for a member of the struct that the file calls `self_type`. */
#define DG_FIELD(member, role, type, doc) DG_MEMBER(member, member, role, type, doc)
/* The same, where the field and the member differ in name. */
#define DG_MEMBER(its_name, member, its_role, its_type, its_doc)                                  \
    .name = #its_name, .offset = offsetof(self_type, member), .role = its_role, .type = its_type, \
    .doc = its_doc
/* A detail is a parameter of plain numbers that few vehicles tune. It is a member of a struct that
 * `pointer` leads to, which begins with a size_t as a dg_array does. Vehicles share the model's
 * until they write to it, and so pay only for the pointer. */
#define DG_DETAIL(its_name, pointer, member, its_type, its_doc)             \
    DG_MEMBER(its_name, pointer, DG_PARAMETER, its_type, its_doc),          \
        .detail = offsetof(__typeof__(*((self_type *)0)->pointer), member), \
        .details_size = sizeof *((self_type *)0)->pointer

/* In Hz. Mechanics never steps slower than the first, nor a chassis's scripts than the second. */
#define DG_LOWEST_EXACT_RATE 30.0
#define DG_LOWEST_RATE 10.0

typedef struct dg_touch_rows {
    const dg_touch *touch;
    dg_rows rows;
} dg_touch_rows;

/* The rows that push against a vehicle's touches. Several may share one, but there are no more than
 * this many times as many as it has room for touches. */
#define DG_RANGES_A_TOUCH 2
typedef struct dg_contact_rows {
    const dg_touch *touches;
    dg_touch_rows *items;
    size_t count;
    double mass; /* of all that may press on the vehicle, and its own */
} dg_contact_rows;

typedef struct dg_step {
    dg_system *system;
    double h;
    double whole;            /* the step of which h is a substep, or all */
    int solves_left;         /* that reviews may still ask for, after this one */
    const dg_ground *ground; /* that a probe may ask by itself, in place of a query; or NULL */
    dg_rutting *rutting;     /* the ruts that it reads and presses; or NULL */
    dg_contact_rows *contact_rows; /* NULL if all that it touches is immovable */
} dg_step;

/* In `prepare`, for each touch of its answer that it uses. If that is on a body, the body gets the
 * opposite of what those rows give the vehicle's own, and they follow it as it yields. */
static inline void dg_stand_on(const dg_step *step, const dg_touch *touch, dg_rows rows)
{
    if (step->contact_rows)
        step->contact_rows->items[step->contact_rows->count++] = (dg_touch_rows){touch, rows};
}

/* Settling's steps are part of no whole step. */
static inline bool dg_is_settling(const dg_step *step)
{
    return step->whole == 0;
}

/* The order in which initial speeds are prescribed. */
typedef enum dg_stage {
    DG_IMPOSED, /* stated outright; two that disagree are an error */
    DG_ROLLING,
    DG_GEARED, /* by ratios that do not depend on speed */
    DG_ENGAGED,
    DG_IDLING,
    DG_COUPLED,
    DG_STAGES
} dg_stage;

typedef struct dg_start {
    dg_conditions conditions;
    dg_stage stage;
    /* All stages run twice. The second time, this has the speeds from the first. */
    const double *first_guess;
    uint64_t seed; /* the component's own */
} dg_start;

/* How a component was placed by the assemblies around it. */
typedef struct dg_declaration {
    dg_layout *layout;
    dg_pose placement;     /* in the frame of the body that it is mounted on */
    dg_pose in_graph;      /* in the outermost graph's frame */
    const dg_pose *bodies; /* how each body was, likewise */
} dg_declaration;

/* The callbacks of a step, which dg_component_type explains. */
typedef bool dg_probe_fn(void *self, const dg_step *step, dg_ground_query *query);
typedef double dg_pace_fn(const void *self, const dg_step *step, const dg_ground_query *ground);
typedef void dg_prepare_fn(void *self, const dg_step *step, const dg_ground_query *ground);
typedef void dg_describe_fn(void *self, const dg_step *step);
typedef bool dg_review_fn(void *self, const dg_step *step);
typedef void dg_advance_fn(void *self, const dg_step *step);
typedef void dg_publish_fn(void *self, const dg_system *system);

/* What a component does in place of the callbacks of the same names, in each of the long steps that
 * find a vehicle's equilibrium. Any may be NULL. */
typedef struct dg_settling {
    dg_probe_fn *probe;
    dg_prepare_fn *prepare;
    dg_describe_fn *describe;
    dg_review_fn *review;
    dg_advance_fn *advance;
} dg_settling;

/* The power into running gear in the last step, and the part of it that was not wheelspin. */
typedef struct dg_traction {
    double power, useful_power;
} dg_traction;

/* A shape that is fixed to a body, in that body's frame. */
typedef struct dg_solid {
    dg_convex shape;
    int body;
    double friction;
    bool is_stand_in; /* the box that a body without a `size` has for rolling over onto */
} dg_solid;

/* Every callback may be NULL. They are listed in the order in which they are first called. */
typedef struct dg_component_type {
    const char *name;
    const char *doc;
    size_t size, state_from;
    const dg_spec *fields;
    size_t field_count;
    const dg_saved *saved; /* its state besides its fields, for state files; may be NULL */
    bool is_body;          /* its `body` port is a body, which other ports join */
    bool is_batched;       /* see lanes.h */
    bool is_joint;         /* its struct is a dg_joint_part */
    bool passes_drive;     /* from its `input` to its other shafts, at its `ratio` or else at 1 */
    bool is_unversioned;   /* its fields may change at any time, so snapshots record their forms */
    size_t prime_mover;    /* of an engine or a motor: where its dg_prime_mover is; else 0 */
    /* Of all its rows, for state files, in the order in which it declares them, and ending in NULL.
     * Release 1.0 numbered them, so a new one goes last. */
    const char *const *row_names;
    bool is_dependent; /* its `check` or `tune` reads other components' parameters */
    size_t touches;    /* the most that each of its queries has room for */

    /* Once for the model, on a zeroed struct: for a type that is made at run time. */
    void (*create)(void *self, const struct dg_component_type *type);
    /* Once for the model: how many queries its probe fills, one after another, if not one. */
    size_t (*probe_count)(const void *self);
    /* Once for the model: declares its coordinates, elements and meshes. */
    void (*declare)(void *self, const dg_declaration *declaration);
    /* Whenever its parameters change: writes what is wrong with them together, if anything is. */
    void (*check)(const void *self, dg_writer *fault);
    /* Then: gives its masses and ratios. */
    void (*tune)(void *self, dg_system *system);
    /* When the vehicle is placed: forgets its state. */
    void (*reset)(void *self);
    /* Then, for each stage. False if an imposed speed cannot be met. */
    bool (*start)(void *self, dg_start *start);

    /* Once a step, in this order, for all components in turn: */
    /* Asks where the ground is, with all of a query but its touches; or returns false. */
    dg_probe_fn *probe;
    /* The longest step that suits it, on that ground. A longer one is taken in substeps. */
    dg_pace_fn *pace;
    /* Decides what the step is to do. `ground` is the answer to its probe, or NULL. */
    dg_prepare_fn *prepare;
    /* Describes its forces, from its estimate of how the step will end. */
    dg_describe_fn *describe;
    /* Corrects that estimate from the solve. True if it was so far off as to need another. */
    dg_review_fn *review;
    /* Advances its state, once the system has. */
    dg_advance_fn *advance;
    /* Writes its outputs, but for the derived ones. Also called when the vehicle is placed. */
    dg_publish_fn *publish;
    /* Why the step must fail; empty if it need not. */
    const char *(*fault)(const void *self);

    /* Writes its derived outputs, when one of them is read. There may be no workspace, and inputs
     * may have been written since the step: it uses its state, its parameters and the system's. */
    void (*derive)(void *self, const dg_system *system);
    /* Of running gear, when a gearbox is about to shift up. It uses its state alone. */
    void (*add_traction)(const void *self, dg_traction *sum);
    /* Its shape, as last tuned. False if it has none. */
    bool (*solid)(const void *self, dg_solid *solid);
    /* Of running gear: grows a box in its body's frame over all that its probes may soon touch. */
    void (*bound)(const void *self, dg_bounds *bounds);
    const dg_settling *settling; /* NULL if it takes no part */
} dg_component_type;

#define DG_FIELD_TABLE(table) \
    .size = sizeof(self_type), .fields = (table), .field_count = DG_COUNT(table)

#define DG_STATE_FROM(member) .state_from = offsetof(self_type, member)

/* For `check`: false, and the fault, unless one field is below another or either is unset. */
static inline bool dg_check_below(dg_writer *fault, const char *name, double value,
                                  const char *other, double limit)
{
    if (value >= limit)
        dg_write(fault, "%s is %g; expected it below %s, %g", name, value, other, limit);
    return !(value >= limit);
}

/* Something that has gone past a rigid stop comes back in no less than this time, in seconds, and
 * no faster than this, in m/s: so the speed that it is left with does not grow with the rate. */
#define DG_RECOVERY_TIME (1.0 / 60)
#define DG_RECOVERY_SPEED 0.5

/* A rigid stop, for a row whose speed opens the gap: it may close within the step, and no more. */
static inline dg_row_law dg_barrier(double gap, double h)
{
    const double recovery = dg_min(-gap / dg_max(h, DG_RECOVERY_TIME), DG_RECOVERY_SPEED);
    return (dg_row_law){.max = INFINITY, .target = gap < 0 ? recovery : -gap / h};
}

/* A body that is wedged cannot come back out of all that it is in, and rigid rows would try with
 * any force. So a contact gives its recovery up at a blow of this speed, in m/s, to the body or to
 * all that it may carry. */
#define DG_WEDGING_SPEED 5.0

/* A force does work at the mean of its speeds before and after the step. So a contact that opens no
 * faster than it was `closing` makes no energy. The depth that is left decays in this time, s. */
#define DG_SLOW_RECOVERY_TIME 0.25

static inline dg_row_law dg_contact_barrier(double gap, double closing, const dg_step *step,
                                            double mass)
{
    dg_row_law law = dg_barrier(gap, step->h);
    if (gap < 0) {
        law.target = dg_min(dg_max(closing, -gap / DG_SLOW_RECOVERY_TIME), law.target);
        law.compliance =
            law.target * step->h /
            ((step->contact_rows ? step->contact_rows->mass : mass) * DG_WEDGING_SPEED);
    }
    return law;
}

DG_INLINE dg_laws dg_barriers(dg_quad gap, double h)
{
    const dg_quad target =
        -gap / dg_pick(gap < 0, dg_splat(dg_max(h, DG_RECOVERY_TIME)), dg_splat(h));
    return (dg_laws){.max = dg_splat(INFINITY), .target = dg_at_most(target, DG_RECOVERY_SPEED)};
}

/* For rims, which may be wedged as a contact may. */
DG_INLINE dg_laws dg_rim_barriers(dg_quad gap, const dg_step *step, double mass)
{
    dg_laws laws = dg_barriers(gap, step->h);
    mass = step->contact_rows ? step->contact_rows->mass : mass;
    laws.compliance = dg_at_least(laws.target, 0) * (step->h / (mass * DG_WEDGING_SPEED));
    return laws;
}

/* For settling, in which what has gone past comes back at once. */
static inline dg_row_law dg_settling_barrier(double gap, double h)
{
    return (dg_row_law){.max = INFINITY, .target = -gap / h};
}

DG_INLINE dg_laws dg_settling_barriers(dg_quad gap, double h)
{
    return (dg_laws){.max = dg_splat(INFINITY), .target = -gap / h};
}

/* The built-in types, sorted by name and ending in NULL. */
extern const dg_component_type *const dg_component_types[];
extern const dg_component_type dg_chassis_type;

#endif
