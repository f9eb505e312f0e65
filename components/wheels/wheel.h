/* The wheel's struct, shared by its suspension (wheel.c), its contacts with the ground (touch.c and
 * contact.c), its tyre models (tires.c) and its sinking (soil.c). */
#ifndef DG_COMPONENTS_WHEEL_H
#define DG_COMPONENTS_WHEEL_H

#include "ground/probe.h"
#include "wheels/tread.h"

/* The coordinates of its elements: the body's six, then its own two. */
enum {
    DG_TRAVEL = 6,
    DG_SPIN,
    DG_WHEEL_COORDINATES
};
/* The rows of a contact. */
enum {
    DG_NORMAL,
    DG_ALONG,
    DG_ACROSS,
    DG_ROLLING_RESISTANCE,
    DG_RIM,
    DG_COMPACTION,
    DG_CONTACT_ROWS
};
enum {
    DG_COULOMB,
    DG_MAGIC_FORMULA,
    DG_LUGRE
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
    double depth; /* negative in the air */
    dg_vec point, normal, forward, left;
    dg_vec ground_velocity, world_normal;
    double lever; /* from the axle to the tread */
    double friction;
    dg_rut rut;
    double climb; /* what is left of the rut that it came from, onto firmer ground */

    double trail;  /* how far behind `point` the side force acts */
    double moment; /* about the normal, besides that */
    dg_tread tread;
} dg_contact;

extern const dg_saved dg_contact_saved[];

typedef struct dg_wheel {
    int shaft, mount, rate, rotor;
    int elements[DG_WHEEL_TOUCHES]; /* one for each contact; the first has its forces too */
    int stop_element, brake_element;

    double steering_angle, braking_torque, handbrake, suspension_force;
    dg_pose transform;
    double radius, width, mass, inertia, spin_damping, handbrake_torque;
    double suspension_stiffness, suspension_damping, suspension_preload, bump_travel, droop_travel;
    double tire_type, tire_side, tire_stiffness, tire_damping, tire_travel;
    const dg_array *tire_file;
    double friction, rolling_resistance, slip_stiffness, carcass_ratio, pneumatic_trail;
    double sliding_ratio, stribeck_speed, viscous_friction;

    double speed, torque, power, brake_power, load, fx, fy, mz, slip_ratio, slip_angle,
        steering_torque, travel, contact, sinkage;
    double x, y, z;
    dg_pose pose, rest_transform;
    dg_vec contact_point, contact_normal;

    dg_pose placement;
    dg_axes rest_axes; /* of `rest_transform`; z is the line of travel and the steering axis */
    double angle;      /* of spin */
    dg_quat steer;
    dg_vec hub, axle; /* at the start of the step, measured as in dg_contact */
    double skipping;  /* how much longer it counts as skipping over rough ground, s */
    dg_contact contacts[DG_WHEEL_TOUCHES];
} dg_wheel;

/* touch.c */

double dg_wheel_pace(const dg_wheel *wheel, const dg_step *step, const dg_ground_query *ground);
void dg_wheel_touch(dg_wheel *wheel, const dg_step *step, const dg_ground_query *ground);

/* contact.c */

void dg_contacts_describe(dg_wheel *wheel, const dg_step *step);
bool dg_contacts_review(dg_wheel *wheel, const dg_step *step);
void dg_contacts_publish(dg_wheel *wheel, const dg_system *system);

/* tires.c */

dg_load_fn dg_load_tire_file;
/* Sets the contact's slip curve, trail and moment from its estimates. */
void dg_read_tire(const dg_wheel *wheel, const dg_system *system, dg_contact *contact);

/* soil.c */

/* Sets the contact's rut from its depth. `soil` may be NULL. */
void dg_sink(const dg_wheel *wheel, const dg_step *step, const dg_soil *soil, dg_contact *contact);
/* `slip` is the slider's speed over the hub's. Soil is sheared by that speed over the greater of
 * the hub's and the tread's, which is `shear_per_slip` times as much. */
dg_slip_curve dg_soil_curve(const dg_contact *contact, double slip, double shear_per_slip);

static inline double dg_wheel_half_width(const dg_wheel *wheel)
{
    return dg_clamp(wheel->width / 2, 0.02 * wheel->radius, wheel->radius);
}

/* Of the hub, in the body's axes. */
static inline dg_vec dg_hub_velocity(const dg_wheel *wheel, const dg_system *system)
{
    const double *body = dg_body_speeds(system, wheel->mount);
    return dg_add_scaled(dg_add(dg_load(body), dg_cross(dg_load(body + 3), wheel->hub)),
                         system->speeds[wheel->rate], wheel->rest_axes.z);
}

/* The one that carries more, or in the air, the one that there is. */
static inline const dg_contact *dg_main_contact(const dg_wheel *wheel)
{
    const dg_contact *both = wheel->contacts;
    return &both[both[1].found && (!both[0].found || both[1].tread.load > both[0].tread.load)];
}

#endif
