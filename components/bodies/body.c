/* The chassis, and other rigid bodies. */
#include "bodies/body.h"

#include "bodies/box.h"
#include "bodies/pace.h"

#define AIR_DENSITY 1.225 /* kg/m^3 */

typedef struct rigid_body {
    int body;
    double mass, drag_area;
    dg_vec inertia, products_of_inertia, center_of_mass, position, body_attachment_point;
    dg_pose placement, pose, attachment_pose;
    double x, y, z, roll, pitch, yaw, ax, ay, az, speed;
    dg_box box;

    double vx, vy, vz, roll_rate, pitch_rate, yaw_rate;
    double last_h;
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(body, DG_PORT, DG_BODY, "Connects to the mount of what it carries, and to joints")},
    {DG_FIELD(mass, DG_PARAMETER, DG_REAL, "Without wheels and other mounted parts"),
     .unit = "kg", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(inertia, DG_PARAMETER, DG_VECTOR, "Ixx Iyy Izz about the centre of mass"),
     .unit = "kg*m^2", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(products_of_inertia, DG_PARAMETER, DG_VECTOR,
              "Ixy Ixz Iyz, as they stand in that tensor: Ixz is minus the sum of m x z"),
     .unit = "kg*m^2"},
    {DG_FIELD(center_of_mass, DG_PARAMETER, DG_VECTOR, "In its own frame"), .unit = "m"},
    {DG_FIELD(position, DG_CONSTANT, DG_VECTOR,
              "Its frame in the graph's; what it carries is placed in its own frame"), .unit = "m"},
    {DG_MEMBER(size, box.given_size, DG_PARAMETER, DG_VECTOR, 
               "Of a box that touches the ground; unset, it touches only when rolled over"),
     .unit = "m", .range = DG_POSITIVE, .optional = true},
    {DG_MEMBER(size_center, box.given_center, DG_PARAMETER, DG_VECTOR,
               "The middle of that box, in its own frame"), .unit = "m"},
    {DG_MEMBER(box_friction, box.friction, DG_PARAMETER, DG_REAL,
               "Of that box; multiplies the ground's friction"),
     .range = DG_AT_LEAST(0), .initial = "1"},
    {DG_FIELD(drag_area, DG_PARAMETER, DG_REAL,
              "Drag coefficient times frontal area, in air of 1.225 kg/m^3"),
     .unit = "m^2", .range = DG_AT_LEAST(0)},
    {DG_FIELD(body_attachment_point, DG_PARAMETER, DG_VECTOR,
              "Where a host hangs its mesh, in its own frame"), .unit = "m"},
    {DG_FIELD(pose, DG_OUTPUT, DG_TRANSFORM, "Its frame, in the world"),
     .derived = true},
    {DG_FIELD(attachment_pose, DG_OUTPUT, DG_TRANSFORM, "The attachment point, in the world"),
     .derived = true},
    {DG_FIELD(x, DG_OUTPUT, DG_REAL, "Centre of mass, in the world"), .unit = "m",
     .derived = true},
    {DG_FIELD(y, DG_OUTPUT, DG_REAL, "Centre of mass, in the world"), .unit = "m",
     .derived = true},
    {DG_FIELD(z, DG_OUTPUT, DG_REAL, "Centre of mass, in the world"), .unit = "m",
     .derived = true},
    {DG_FIELD(roll, DG_OUTPUT, DG_REAL, "Positive lifts the left side"), .unit = "rad",
     .derived = true},
    {DG_FIELD(pitch, DG_OUTPUT, DG_REAL, "Positive lowers the nose"), .unit = "rad",
     .derived = true},
    {DG_FIELD(yaw, DG_OUTPUT, DG_REAL, "Positive turns left; it does not wrap"), .unit = "rad",
     .derived = true},
    {DG_FIELD(vx, DG_OUTPUT, DG_REAL, "Velocity, forward"), .unit = "m/s"},
    {DG_FIELD(vy, DG_OUTPUT, DG_REAL, "Velocity, to its left"), .unit = "m/s"},
    {DG_FIELD(vz, DG_OUTPUT, DG_REAL, "Velocity, along its own z"), .unit = "m/s"},
    {DG_FIELD(ax, DG_OUTPUT, DG_REAL, "Acceleration, forward; 0 at rest"), .unit = "m/s^2",
     .derived = true},
    {DG_FIELD(ay, DG_OUTPUT, DG_REAL, "Acceleration, to its left"), .unit = "m/s^2",
     .derived = true},
    {DG_FIELD(az, DG_OUTPUT, DG_REAL, "Acceleration, along its own z"), .unit = "m/s^2",
     .derived = true},
    {DG_FIELD(speed, DG_OUTPUT, DG_REAL, "Magnitude of the velocity"), .unit = "m/s",
     .derived = true},
    {DG_FIELD(roll_rate, DG_OUTPUT, DG_REAL, "About its own x"), .unit = "rad/s"},
    {DG_FIELD(pitch_rate, DG_OUTPUT, DG_REAL, "About its own y"), .unit = "rad/s"},
    {DG_FIELD(yaw_rate, DG_OUTPUT, DG_REAL, "About its own z"), .unit = "rad/s"},
    {DG_MEMBER(box_load, box.feet.load, DG_OUTPUT, DG_REAL, "From the ground on its box, along the normals"),
     .unit = "N"},
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED(last_h),
    DG_SAVED_AS(box.touching, box.feet.touching),
    DG_SAVED_BATCHES_AS(box.contacts, box.feet.contacts, dg_foot_contacts_saved),
    {0},
};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *part = self;
    part->placement = declaration->in_graph;
    dg_feet_declare(&part->box.feet, part->body, declaration->layout);
}

dg_pose dg_home_of(const void *self)
{
    const self_type *part = self;
    return (dg_pose){dg_pose_apply(part->placement, part->position), part->placement.rotation};
}

/* The tensor must be positive definite: so must its leading minors be positive. */
static void check(const void *self, dg_writer *fault)
{
    const self_type *part = self;
    const dg_vec d = part->inertia, p = part->products_of_inertia;
    const dg_vec x = {d.x, p.x, p.y}, y = {p.x, d.y, p.z}, z = {p.y, p.z, d.z};
    if (dg_length(p) > 0 && !(dg_cross(x, y).z > 0 && dg_dot(dg_cross(x, y), z) > 0))
        dg_write(fault, "products_of_inertia are too large for its inertia: about some axis it "
                        "would have none");
}

static void tune(void *self, dg_system *system)
{
    self_type *part = self;
    dg_box_tune(&part->box, system, part->mass, part->center_of_mass, part->inertia);
    system->bodies[part->body].home = dg_home_of(part);
    dg_set_mass(
        system, system->layout->bodies.items[part->body].mass,
        (dg_mass){part->mass, part->center_of_mass, part->inertia, part->products_of_inertia});
}

static void reset(void *self)
{
    self_type *part = self;
    part->last_h = 0;
    dg_feet_reset(&part->box.feet);
}

static bool probe(void *self, const dg_step *step, dg_ground_query *query)
{
    return dg_box_probe(&((self_type *)self)->box, step, query);
}

static double pace(const void *self, const dg_step *step, const dg_ground_query *ground)
{
    const self_type *part = self;
    return ground->count ? dg_tumbling_pace(step->system, part->body, ground,
                                            dg_length(part->box.size) / 2, DG_ZERO)
                         : INFINITY;
}

/* The solver foresees a step from the last one's acceleration. A blow in a much shorter step is no
 * guide to it, and counts only for the change of speed that it made. */
static void temper_acceleration(dg_body *body, double last_h, double h)
{
    if (h <= 2 * last_h)
        return;
    body->acceleration = dg_scale(body->acceleration, 2 * last_h / h);
    body->angular_acceleration = dg_scale(body->angular_acceleration, 2 * last_h / h);
}

static void prepare_box(void *self, const dg_step *step, const dg_ground_query *ground)
{
    dg_box_prepare(&((self_type *)self)->box, step, ground);
}

static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    self_type *part = self;
    temper_acceleration(&step->system->bodies[part->body], part->last_h, step->h);
    part->last_h = step->h;
    prepare_box(self, step, ground);
}

/* Drag is -c v with c = rho CdA |v0| / 2, taken at the end of the step. */
static void describe(void *self, const dg_step *step)
{
    self_type *part = self;
    const double *velocity = dg_body_speeds(step->system, part->body);
    const double damping = AIR_DENSITY / 2 * part->drag_area * dg_length(dg_load(velocity));
    const dg_element *element = step->system->layout->bodies.items[part->body].element;
    for (int i = 0; i < 3; i++) {
        dg_add_force(step->system, element, i, -damping * velocity[i]);
        dg_add_matrix(step->system, element, i, i, step->h * damping);
    }
    dg_feet_describe(&part->box.feet, step);
}

static bool review(void *self, const dg_step *step)
{
    return dg_feet_review(&((self_type *)self)->box.feet, step);
}

static bool probe_settling(void *self, const dg_step *step, dg_ground_query *query)
{
    return dg_box_probe_settling(&((self_type *)self)->box, step, query);
}

static void describe_settling(void *self, const dg_step *step)
{
    dg_feet_describe_settling(&((self_type *)self)->box.feet, step);
}

static bool review_settling(void *self, const dg_step *step)
{
    dg_feet_review_settling(&((self_type *)self)->box.feet, step);
    return false;
}

static const dg_settling SETTLING = {.probe = probe_settling,
                                     .prepare = prepare_box,
                                     .describe = describe_settling,
                                     .review = review_settling};

/* The system follows the centre of the body and its load together; outputs are of its own. These
 * are the ones that controllers read. */
static void publish(void *self, const dg_system *system)
{
    self_type *part = self;
    const dg_body *body = &system->bodies[part->body];
    const dg_vec spin = dg_load(dg_body_speeds(system, part->body) + 3);
    const dg_vec velocity =
        dg_add(body->mean_velocity, dg_cross(spin, dg_sub(body->own_center, body->center)));
    part->vx = velocity.x;
    part->vy = velocity.y;
    part->vz = velocity.z;
    part->roll_rate = spin.x;
    part->pitch_rate = spin.y;
    part->yaw_rate = spin.z;
}

static void derive(void *self, const dg_system *system)
{
    self_type *part = self;
    const dg_body *body = &system->bodies[part->body];
    const dg_vec center = dg_body_point(body, body->own_center), angles = dg_angles_of(&body->axes);
    part->pose = (dg_pose){dg_body_point(body, DG_ZERO), body->rotation};
    part->attachment_pose =
        (dg_pose){dg_body_point(body, part->body_attachment_point), body->rotation};
    part->x = center.x;
    part->y = center.y;
    part->z = center.z;
    part->roll = angles.x;
    part->pitch = angles.y;
    part->yaw = dg_unwrapped(angles.z, body->yaw);

    const dg_vec spin = dg_load(dg_body_speeds(system, part->body) + 3);
    const dg_vec arm = dg_sub(body->own_center, body->center);
    const dg_vec acceleration =
        dg_add(body->acceleration, dg_add(dg_cross(body->angular_acceleration, arm),
                                          dg_cross(spin, dg_cross(spin, arm))));
    part->ax = acceleration.x;
    part->ay = acceleration.y;
    part->az = acceleration.z;
    part->speed = dg_length((dg_vec){part->vx, part->vy, part->vz});
}

static bool solid(const void *self, dg_solid *solid)
{
    const dg_box *box = &((const self_type *)self)->box;
    const dg_convex shape = dg_convex_of(DG_BOX_SHAPE, box->size, (dg_pose){box->center, {.w = 1}});
    *solid = (dg_solid){shape, box->feet.body, box->friction, box->carrier != DG_NO_BODY};
    return !isnan(box->size.x);
}

#define BODY_TYPE(its_name, its_doc)                                                               \
    {                                                                                              \
        .name = its_name, .doc = its_doc, DG_FIELD_TABLE(FIELDS), .saved = SAVED, .is_body = true, \
        DG_STATE_FROM(box.feet.load), .touches = DG_BOX_TOUCHES, .declare = declare,               \
        .check = check, .tune = tune, .reset = reset, .probe = probe, .pace = pace,                \
        .prepare = prepare, .describe = describe, .review = review, .publish = publish,            \
        .derive = derive, .row_names = dg_foot_row_names, .solid = solid, .settling = &SETTLING    \
    }

const dg_component_type dg_chassis_type =
    BODY_TYPE("chassis", "The vehicle's main rigid body, which a scene places. A graph has one, or "
                         "none if it is a test bench.");
const dg_component_type dg_body_type =
    BODY_TYPE("body", "Another rigid body, which hangs from the chassis by joints.");
