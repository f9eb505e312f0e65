#include "bodies/box.h"

#define AIR_DENSITY 1.225 /* kg/m^3 */

typedef struct chassis {
    int body;
    double mass, drag_area;
    dg_vec inertia, center_of_mass, position, body_attachment_point;
    dg_box box;

    dg_pose pose, attachment_pose;
    double x, y, z, roll, pitch, yaw;
    double vx, vy, vz, ax, ay, az, speed, roll_rate, pitch_rate, yaw_rate;
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(body, DG_PORT, DG_BODY, "Connects to the mount of what it carries")},
    {DG_FIELD(mass, DG_PARAMETER, DG_REAL, "Without wheels and other mounted parts"),
     .unit = "kg", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(inertia, DG_PARAMETER, DG_VECTOR, "Ixx Iyy Izz about the centre of mass"),
     .unit = "kg*m^2", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(center_of_mass, DG_PARAMETER, DG_VECTOR, "In its own frame"), .unit = "m"},
    {DG_FIELD(position, DG_CONSTANT, DG_VECTOR,
              "Its frame in the graph's; what it carries is placed in its own frame"), .unit = "m"},
    {DG_MEMBER(size, box.size, DG_PARAMETER, DG_VECTOR, "Of a box that touches the ground"),
     .unit = "m", .range = DG_POSITIVE, .optional = true},
    {DG_MEMBER(size_center, box.center, DG_PARAMETER, DG_VECTOR,
               "The middle of that box, in its own frame"), .unit = "m"},
    {DG_MEMBER(box_friction, box.friction, DG_PARAMETER, DG_REAL,
               "Of that box; multiplies the ground's friction"),
     .range = DG_AT_LEAST(0), .initial = "1"},
    {DG_FIELD(drag_area, DG_PARAMETER, DG_REAL,
              "Drag coefficient times frontal area, in air of 1.225 kg/m^3"),
     .unit = "m^2", .range = DG_AT_LEAST(0)},
    {DG_FIELD(body_attachment_point, DG_PARAMETER, DG_VECTOR,
              "Where a host hangs its mesh, in its own frame"), .unit = "m"},
    {DG_FIELD(pose, DG_OUTPUT, DG_TRANSFORM, "Its frame, in the world")},
    {DG_FIELD(attachment_pose, DG_OUTPUT, DG_TRANSFORM, "The attachment point, in the world")},
    {DG_FIELD(x, DG_OUTPUT, DG_REAL, "Centre of mass, in the world"), .unit = "m"},
    {DG_FIELD(y, DG_OUTPUT, DG_REAL, "Centre of mass, in the world"), .unit = "m"},
    {DG_FIELD(z, DG_OUTPUT, DG_REAL, "Centre of mass, in the world"), .unit = "m"},
    {DG_FIELD(roll, DG_OUTPUT, DG_REAL, "Positive lifts the left side"), .unit = "rad"},
    {DG_FIELD(pitch, DG_OUTPUT, DG_REAL, "Positive lowers the nose"), .unit = "rad"},
    {DG_FIELD(yaw, DG_OUTPUT, DG_REAL, "Positive turns left; it does not wrap"), .unit = "rad"},
    {DG_FIELD(vx, DG_OUTPUT, DG_REAL, "Velocity, forward"), .unit = "m/s"},
    {DG_FIELD(vy, DG_OUTPUT, DG_REAL, "Velocity, to its left"), .unit = "m/s"},
    {DG_FIELD(vz, DG_OUTPUT, DG_REAL, "Velocity, along its own z"), .unit = "m/s"},
    {DG_FIELD(ax, DG_OUTPUT, DG_REAL, "Acceleration, forward; 0 at rest"), .unit = "m/s^2"},
    {DG_FIELD(ay, DG_OUTPUT, DG_REAL, "Acceleration, to its left"), .unit = "m/s^2"},
    {DG_FIELD(az, DG_OUTPUT, DG_REAL, "Acceleration, along its own z"), .unit = "m/s^2"},
    {DG_FIELD(speed, DG_OUTPUT, DG_REAL, "Magnitude of the velocity"), .unit = "m/s"},
    {DG_FIELD(roll_rate, DG_OUTPUT, DG_REAL, "About its own x"), .unit = "rad/s"},
    {DG_FIELD(pitch_rate, DG_OUTPUT, DG_REAL, "About its own y"), .unit = "rad/s"},
    {DG_FIELD(yaw_rate, DG_OUTPUT, DG_REAL, "About its own z"), .unit = "rad/s"},
    {DG_MEMBER(box_load, box.load, DG_OUTPUT, DG_REAL, "From the ground on its box, along the normals"),
     .unit = "N"},
};
/* clang-format on */

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *chassis = self;
    dg_box_declare(&chassis->box, chassis->body, declaration->layout);
}

static void tune(void *self, dg_system *system)
{
    const self_type *chassis = self;
    system->bodies[chassis->body].own_center = chassis->center_of_mass;
    dg_add_mass(system, chassis->body, chassis->mass, chassis->center_of_mass, chassis->inertia);
}

static void reset(void *self)
{
    dg_box_reset(&((self_type *)self)->box);
}

static bool probe(void *self, const dg_step *step, dg_ground_query *query)
{
    return dg_box_probe(&((self_type *)self)->box, step, query);
}

static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    dg_box_prepare(&((self_type *)self)->box, step, ground);
}

/* Drag is -c v with c = rho CdA |v0| / 2, taken at the end of the step. */
static void describe(void *self, const dg_step *step)
{
    const self_type *chassis = self;
    const double *velocity = dg_body_speeds(step->system, chassis->body);
    const double damping = AIR_DENSITY / 2 * chassis->drag_area * dg_length(dg_load(velocity));
    dg_element *element = dg_body_forces(step->system, chassis->body);
    for (int i = 0; i < 3; i++) {
        element->force[i] -= damping * velocity[i];
        element->matrix[i * 6 + i] += step->h * damping;
    }
    dg_box_describe(&chassis->box, step);
}

static bool review(void *self, const dg_step *step)
{
    return dg_box_review(&((self_type *)self)->box, step);
}

static void publish_pose(self_type *chassis, const dg_body *body)
{
    const dg_vec center = dg_body_point(body, chassis->center_of_mass);
    const dg_vec angles = dg_angles_of(&body->axes);
    chassis->pose = (dg_pose){dg_body_point(body, DG_ZERO), body->rotation};
    chassis->attachment_pose =
        (dg_pose){dg_body_point(body, chassis->body_attachment_point), body->rotation};
    chassis->x = center.x;
    chassis->y = center.y;
    chassis->z = center.z;
    chassis->roll = angles.x;
    chassis->pitch = angles.y;
    chassis->yaw = dg_unwrapped(angles.z, body->yaw);
}

/* The system follows the centre of the chassis and its load together; outputs are of its own. */
static void publish(void *self, const dg_system *system)
{
    self_type *chassis = self;
    const dg_body *body = &system->bodies[chassis->body];
    publish_pose(chassis, body);

    const dg_vec spin = dg_load(dg_body_speeds(system, chassis->body) + 3);
    const dg_vec arm = dg_sub(chassis->center_of_mass, body->center), swing = dg_cross(spin, arm);
    const dg_vec velocity = dg_add(body->mean_velocity, swing);
    const dg_vec acceleration =
        dg_add(body->acceleration,
               dg_add(dg_cross(body->angular_acceleration, arm), dg_cross(spin, swing)));
    chassis->vx = velocity.x;
    chassis->vy = velocity.y;
    chassis->vz = velocity.z;
    chassis->speed = dg_length(velocity);
    chassis->ax = acceleration.x;
    chassis->ay = acceleration.y;
    chassis->az = acceleration.z;
    chassis->roll_rate = spin.x;
    chassis->pitch_rate = spin.y;
    chassis->yaw_rate = spin.z;
}

const dg_component_type dg_chassis_type = {
    .name = "chassis",
    .doc = "The vehicle's rigid body, with six degrees of freedom and air drag. A graph has one, "
           "or none if it is a test bench.",
    DG_FIELD_TABLE(FIELDS),
    .is_body = true,
    .touches = DG_BOX_TOUCHES,
    .declare = declare,
    .tune = tune,
    .reset = reset,
    .probe = probe,
    .prepare = prepare,
    .describe = describe,
    .review = review,
    .publish = publish,
};
