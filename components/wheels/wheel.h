/* The wheel's struct, shared by its suspension (wheel.c) and its contact (contact.c). */
#ifndef DG_COMPONENTS_WHEEL_H
#define DG_COMPONENTS_WHEEL_H

#include "wheels/tread.h"

/* The coordinates of its main element: the body's six, then its own two. */
enum {
    DG_TRAVEL = 6,
    DG_SPIN,
    DG_WHEEL_COORDINATES
};
/* That element's rows. */
enum {
    DG_NORMAL,
    DG_ALONG,
    DG_ACROSS,
    DG_ROLLING_RESISTANCE,
    DG_CONTACT_ROWS
};

/* Where it meets the ground in this step. Vectors are in the body's axes, and points are measured
 * from the body's centre. */
typedef struct dg_contact {
    bool found;
    double depth; /* negative in the air */
    dg_vec point, normal, forward, left;
    dg_vec ground_velocity;
    double trail; /* how far behind `point` the side force acts */
} dg_contact;

typedef struct dg_wheel {
    int shaft, mount, rate, rotor;
    int element, stop_element, brake_element;

    double steering_angle, braking_torque, handbrake, suspension_force;
    dg_pose transform;
    double radius, width, mass, inertia, spin_damping, handbrake_torque;
    double suspension_stiffness, suspension_damping, suspension_preload, bump_travel, droop_travel;
    double tire_type, tire_stiffness, tire_damping, friction, rolling_resistance;
    double slip_stiffness, carcass_ratio, pneumatic_trail;

    double speed, torque, power, brake_power, load, fx, fy, mz, slip_ratio, slip_angle,
        steering_torque, travel, contact;
    double x, y, z;
    dg_pose pose, rest_transform;
    dg_vec contact_point, contact_normal;

    dg_pose placement;
    dg_axes rest_axes; /* of `rest_transform`; z is the line of travel and the steering axis */
    double angle;      /* of spin */
    dg_quat steer;
    dg_vec hub, axle; /* at the start of the step, measured as in dg_contact */
    dg_contact patch;
    dg_tread tire;
} dg_wheel;

void dg_contact_locate(dg_wheel *wheel, const dg_step *step, const dg_ground_query *ground);
void dg_contact_describe(dg_wheel *wheel, const dg_step *step);
bool dg_contact_review(dg_wheel *wheel, const dg_step *step);
void dg_contact_publish(dg_wheel *wheel, const dg_system *system);

/* Of the hub, in the body's axes. */
static inline dg_vec dg_hub_velocity(const dg_wheel *wheel, const dg_system *system)
{
    const double *body = dg_body_speeds(system, wheel->mount);
    return dg_add_scaled(dg_add(dg_load(body), dg_cross(dg_load(body + 3), wheel->hub)),
                         system->speeds[wheel->rate], wheel->rest_axes.z);
}

#endif
