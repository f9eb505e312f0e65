/* The wheel's struct, shared by the component (wheel.c), its place (aim.c), its suspension
 * (suspension.c, guide.c and springs.c), its contacts with the ground (touch.c and contact.c), its
 * tyre models (tires.c and tmeasy.c), its sinking (soil.c) and its outputs (motion.c). */
#ifndef DG_COMPONENTS_WHEEL_H
#define DG_COMPONENTS_WHEEL_H

#include "physics/collision/probe.h"
#include "wheels/tread.h"

/* The coordinates of its contacts: the body's six, its own two, and on a solid axle the other
 * wheel's travel. */
enum {
    DG_TRAVEL = 6,
    DG_SPIN,
    DG_OPPOSITE
};
/* The rows of a contact. */
enum {
    DG_NORMAL,
    DG_ALONG,
    DG_ACROSS,
    DG_ROLLING_RESISTANCE,
    DG_RIM,
    DG_COMPACTION
};
enum {
    DG_BUMP,
    DG_DROOP,
    DG_STOPS
};
/* The rows of its batch: each contact's, the stops, and the brake. */
#define DG_CONTACT_ROWS 6
#define DG_STOP_ROWS (DG_WHEEL_TOUCHES * DG_CONTACT_ROWS)
#define DG_BRAKE_ROW (DG_STOP_ROWS + DG_STOPS)
#define DG_WHEEL_ROWS (DG_BRAKE_ROW + 1)
enum {
    DG_COULOMB,
    DG_MAGIC_FORMULA,
    DG_LUGRE,
    DG_TMEASY
};
enum {
    DG_ROLLING_ARM,
    DG_LOADED_ARM
};
enum {
    DG_SIDE_BY_POSITION,
    DG_LEFT_SIDE,
    DG_RIGHT_SIDE
};

/* How a tyre and soft ground share the depth of a contact. All zero on rigid ground. */
typedef struct dg_rut {
    double modulus; /* tells one soil from another */
    double sinkage;
    double load, stiffness; /* at that depth, and its slope */
    double resistance;      /* to rolling on, N */
    double cohesion;        /* over the whole patch, N */
    double friction;        /* internal */
    double shear_length;    /* of the patch, over the soil's shear modulus */
} dg_rut;

/* One place where it meets the ground in this step. Vectors are in the body's axes, and points are
 * measured from the body's centre. */
typedef struct dg_contact {
    bool found;
    double depth;              /* negative in the air */
    double excess;             /* more depth, that came from nowhere and is taken up slowly */
    double last_depth, last_h; /* before two contacts share it; the step that began there */
    double girth;  /* from the hub to the unloaded tyre's furthest point along the normal */
    double height; /* of that point, above the unloaded tyre's lowest */
    dg_vec point, normal, forward;
    dg_vec ground_velocity, world_normal;
    double lever; /* the rolling radius: the tread's speed over the spin */
    double arm;   /* the torque on the spin over the force along the tread */
    double friction;
    dg_rut rut;
    double climb; /* what is left of the rut that it came from, onto firmer ground */

    double trail;      /* how far behind `point` the side force acts */
    double moment;     /* about the normal, besides that */
    double compaction; /* the soil's force on the hub, N */
    dg_tread tread;
} dg_contact;

extern const dg_saved dg_contact_saved[];

/* How its suspension holds it in this step. Vectors are in the body's axes. */
typedef struct dg_guide {
    dg_vec line, tread_line; /* the hub's velocity and the tread's, for a unit rate of travel */
    dg_vec cross_line;       /* the tread's, for a unit rate of the other wheel on a solid axle */
    dg_vec swing;            /* what those two lose and gain for each metre above the tread */
    dg_vec shift;            /* of the hub, from its path */
    double steer, lean;      /* to the left, and about the forward axis */
} dg_guide;

typedef struct dg_wheel {
    int shaft, mount, rate, rotor;
    int suspension;      /* the distance to its axle's struct; 0 without one */
    int opposite;        /* on a solid axle, the other wheel's `rate`; else 0 */
    int query;           /* its place among the vehicle's */
    int leader;          /* the distance to it */
    int lanes, mates[4]; /* if it leads a gang: how many, and the distance to each */
    int batch;           /* then */

    double steering_angle, braking_torque, handbrake, suspension_force;
    dg_pose transform;
    double radius, width, mass, inertia, spin_damping, handbrake_torque;
    double suspension_stiffness, suspension_damping, suspension_preload, bump_travel, droop_travel;
    const dg_array *spring_table, *damper_table, *bump_steer_table;
    double toe, camber, bump_steer, anti_squat_angle, anti_dive_angle;
    double rolling_radius_loss, torque_arm;
    double tire_type, tire_side, tire_stiffness, tire_damping, tire_travel;
    const dg_array *tire_file;
    double friction, rolling_resistance, slip_stiffness, carcass_ratio, pneumatic_trail;
    double sliding_ratio, stribeck_speed, viscous_friction;
    const dg_array *tmeasy_x, *tmeasy_y;
    double tmeasy_load, tmeasy_rest_friction, tmeasy_trail, tmeasy_trail_slip;

    double speed, torque, power, brake_power, load, fx, fy, mz, slip_ratio, slip_angle,
        steering_torque, travel, contact, sinkage, road_wheel_angle;
    double x, y, z;
    dg_pose pose, rest_transform;
    dg_vec contact_point, contact_normal;

    dg_pose placement;
    dg_axes rest_axes;   /* of `rest_transform`; z is the steering axis */
    dg_vec path;         /* of the hub, for a unit of travel */
    double caliper_turn; /* the brake's spin for a unit of travel, rad/m */
    bool is_guided;      /* or else `guide` never changes */
    dg_guide guide;
    /* Its last move in settling, m. Within a step, how much further than h v0 it is likely to go.
     */
    double settled_by;
    double angle; /* of spin */
    dg_quat steer;
    dg_vec hub, axle;    /* at the start of the step, measured as in dg_contact */
    bool near_stop;      /* if it leads: any of its gang is, in this step */
    double skipping;     /* how much longer it counts as skipping over rough ground, s */
    double tuned_radius; /* 0 until it has been tuned */
    dg_contact contacts[DG_WHEEL_TOUCHES];
} dg_wheel;

/* A force that resists a motion, and what the way in which it is taken adds to the matrix. */
typedef struct dg_resistance {
    double force, inertia;
} dg_resistance;

/* Where a spring is; its move in a step at v0; and `settled_by`. */
typedef struct dg_stroke {
    double travel, move, surplus;
} dg_stroke;

/* guide.c */

void dg_guide_tune(dg_wheel *wheel);
dg_guide dg_guide_of(const dg_wheel *wheel, const dg_system *system);

/* springs.c */

dg_resistance dg_tabled_spring(const dg_wheel *wheel, const dg_step *step, dg_stroke stroke);
/* Whether the solve has moved it so unlike its estimate that its force was wrong. */
bool dg_spring_was_off(const dg_wheel *wheel, dg_stroke estimate, double surplus);
dg_resistance dg_tabled_damper(const dg_wheel *wheel, const dg_step *step, double rate);
bool dg_check_springs(const dg_wheel *wheel, dg_writer *fault);

/* tires.c */

dg_load_fn dg_load_tire_file;

/* tmeasy.c */

/* Sets the curve, and the trail for rolling forward. */
void dg_read_tmeasy(const dg_wheel *wheel, dg_contact *contact);
bool dg_check_tmeasy(const dg_wheel *wheel, dg_writer *fault);

/* soil.c */

/* Sets the contact's rut from its depth. `soil` is NULL as it comes out onto rigid ground. */
void dg_sink(const dg_wheel *wheel, const dg_step *step, const dg_soil *soil, dg_contact *contact);
/* The slope, along the wheel, that the normal row takes for the way out of a rut. */
double dg_ramp_of(const dg_contact *contact, double h);
/* After a step on that way. */
void dg_climb(dg_contact *contact, double h);
/* `slip` is the slider's speed over the hub's. Soil is sheared by that speed over the greater of
 * the hub's and the tread's, which is `shear_per_slip` times as much. */
dg_slip_curve dg_soil_curve(const dg_contact *contact, double slip, double shear_per_slip);

/* The coordinate of its travel, for whichever of it and its axle is declared first. */
static inline int dg_declare_travel(dg_wheel *wheel, dg_layout *layout)
{
    if (!wheel->rate)
        wheel->rate = dg_declare_coordinate(layout);
    return wheel->rate;
}

/* A spring acts at x0 + h (v1 - v0) / 4, the mean of three successive positions: stable at any
 * stiffness, and with no damping of its own. */
static inline double dg_spring_inertia(const dg_step *step, double stiffness)
{
    return step->h * step->h * (step->settling ? stiffness : stiffness / 4);
}

/* A damper acts at v1. */
static inline double dg_damper_inertia(const dg_step *step, double damping)
{
    return step->settling ? 0 : step->h * damping;
}

static inline dg_stroke dg_stroke_of(const dg_wheel *wheel, const dg_step *step)
{
    return (dg_stroke){wheel->travel, step->h * step->system->speeds[wheel->rate],
                       wheel->settled_by};
}

/* By the latest solve. */
static inline double dg_surplus_of(const dg_wheel *wheel, const dg_step *step)
{
    return step->h * (step->system->solved[wheel->rate] - step->system->speeds[wheel->rate]);
}

static inline dg_resistance dg_spring(const dg_wheel *wheel, const dg_step *step, dg_stroke stroke)
{
    const double k = wheel->suspension_stiffness;
    if (wheel->spring_table->count)
        return dg_tabled_spring(wheel, step, stroke);
    return (dg_resistance){wheel->suspension_preload + k * stroke.travel,
                           dg_spring_inertia(step, k)};
}

static inline dg_resistance dg_damper(const dg_wheel *wheel, const dg_step *step, double rate)
{
    const double c = wheel->suspension_damping;
    if (wheel->damper_table->count)
        return dg_tabled_damper(wheel, step, rate);
    return (dg_resistance){c * rate, dg_damper_inertia(step, c)};
}

static inline bool dg_is_on_right(const dg_wheel *wheel)
{
    return wheel->tire_side == DG_SIDE_BY_POSITION ? wheel->rest_transform.position.y < 0
                                                   : wheel->tire_side == DG_RIGHT_SIDE;
}

static inline double dg_flattening(const dg_wheel *wheel, const dg_contact *contact)
{
    return dg_clamp(contact->depth - contact->rut.sinkage, 0, wheel->radius / 2);
}

static inline double dg_loaded_radius(const dg_wheel *wheel, const dg_contact *contact)
{
    return wheel->radius - dg_flattening(wheel, contact);
}

/* From the ground and along it, in the body's axes. */
static inline dg_vec dg_traction(const dg_contact *contact)
{
    const dg_planar force = contact->tread.force;
    return dg_add_scaled(dg_scale(contact->forward, force.x), force.y,
                         dg_cross(contact->normal, contact->forward));
}

#define DG_THINNEST 0.02 /* a half width, in radii */

static inline double dg_wheel_half_width(const dg_wheel *wheel)
{
    return dg_clamp(wheel->width / 2, DG_THINNEST * wheel->radius, wheel->radius);
}

/* Of the hub, in the body's axes. */
static inline dg_vec dg_hub_velocity(const dg_wheel *wheel, const dg_system *system)
{
    const double *body = dg_body_speeds(system, wheel->mount);
    return dg_add_scaled(dg_add(dg_load(body), dg_cross(dg_load(body + 3), wheel->hub)),
                         system->speeds[wheel->rate], wheel->guide.line);
}

/* The one that carries more, or in the air, the one that there is. */
static inline const dg_contact *dg_main_contact(const dg_wheel *wheel)
{
    const dg_contact *both = wheel->contacts;
    return &both[both[1].found && (!both[0].found || both[1].tread.load > both[0].tread.load)];
}

#endif
