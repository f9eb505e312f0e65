/* A point mass that slides along a line of its body on a spring, and spins relative to that body.
 * Since the spin is relative, drive and brake torques react on the body by themselves. */
#include "wheels/wheel.h"

#include "flow.h"

#define N DG_WHEEL_COORDINATES
/* Ground is looked for this far beyond the step's motion, in radii; and while settling. */
#define MARGIN 0.1
#define SETTLING_MARGIN 4.0

typedef dg_wheel self_type;

enum {
    BUMP,
    DROOP,
    STOPS
};
static const char *const TIRE_TYPES[] = {
    [DG_COULOMB] = "coulomb", [DG_MAGIC_FORMULA] = "magic_formula", [DG_LUGRE] = "lugre", NULL};
static const char *const SIDES[] = {
    [DG_SIDE_BY_POSITION] = "auto", [DG_LEFT_SIDE] = "left", [DG_RIGHT_SIDE] = "right", NULL};

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(shaft, DG_PORT, DG_SHAFT, "Turns with the wheel; positive rolls forward")},
    {DG_FIELD(mount, DG_PORT, DG_BODY, "The body that it carries"), .required = true},
    {DG_FIELD(steering_angle, DG_INPUT, DG_REAL, "About the line of travel; positive turns left"),
     .unit = "rad"},
    {DG_FIELD(braking_torque, DG_INPUT, DG_REAL, "Dry friction between wheel and body"),
     .unit = "N*m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(handbrake, DG_INPUT, DG_REAL, "The lever: a share of handbrake_torque"),
     .range = DG_BETWEEN(0, 1)},
    {DG_FIELD(suspension_force, DG_INPUT, DG_REAL, "Added to the spring's, by a controller"),
     .unit = "N"},
    {DG_FIELD(transform, DG_PARAMETER, DG_TRANSFORM,
              "The hub in the body's frame at zero travel; it travels along this frame's z")},
    {DG_FIELD(radius, DG_PARAMETER, DG_REAL, "Unloaded; also the rolling radius"),
     .unit = "m", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(width, DG_PARAMETER, DG_REAL, "Of the tyre"),
     .unit = "m", .range = DG_POSITIVE, .initial = "0.25"},
    {DG_FIELD(mass, DG_PARAMETER, DG_REAL, "Unsprung"),
     .unit = "kg", .range = DG_AT_LEAST(0), .required = true},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "About its axle"),
     .unit = "kg*m^2", .range = DG_AT_LEAST(0), .required = true},
    {DG_FIELD(spin_damping, DG_PARAMETER, DG_REAL, "Viscous drag between wheel and body"),
     .unit = "N*m*s/rad", .range = DG_AT_LEAST(0)},
    {DG_FIELD(handbrake_torque, DG_PARAMETER, DG_REAL, "Adds to braking_torque, with the lever full on"),
     .unit = "N*m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(suspension_stiffness, DG_PARAMETER, DG_REAL, "At the wheel"),
     .unit = "N/m", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(suspension_damping, DG_PARAMETER, DG_REAL, "At the wheel"),
     .unit = "N*s/m", .range = DG_AT_LEAST(0), .required = true},
    {DG_FIELD(suspension_preload, DG_PARAMETER, DG_REAL, "The spring's force at zero travel"),
     .unit = "N"},
    {DG_FIELD(bump_travel, DG_PARAMETER, DG_REAL, "Up to a rigid stop; unset, there is none"),
     .unit = "m", .range = DG_AT_LEAST(0), .optional = true},
    {DG_FIELD(droop_travel, DG_PARAMETER, DG_REAL, "Down to a rigid stop; unset, there is none"),
     .unit = "m", .range = DG_AT_LEAST(0), .optional = true},
    {DG_FIELD(tire_type, DG_PARAMETER, DG_ENUM,
              "`coulomb` sticks or slides; the others have slip curves"),
     .choices = TIRE_TYPES, .initial = "magic_formula"},
    {DG_FIELD(tire_file, DG_CONSTANT, DG_STRING,
              "A .tir file for `magic_formula`; without one, the curve is generic"),
     .load = dg_load_tire_file},
    {DG_FIELD(tire_side, DG_PARAMETER, DG_ENUM,
              "For mirroring that file; `auto` goes by the hub's y"), .choices = SIDES},
    {DG_FIELD(tire_stiffness, DG_PARAMETER, DG_REAL, "Vertical"),
     .unit = "N/m", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(tire_damping, DG_PARAMETER, DG_REAL, "Vertical"),
     .unit = "N*s/m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(tire_travel, DG_PARAMETER, DG_REAL,
              "How far it flattens before the rim hits; unset, half the radius"),
     .unit = "m", .range = DG_POSITIVE, .optional = true},
    {DG_FIELD(friction, DG_PARAMETER, DG_REAL, "Multiplies the ground's friction"),
     .range = DG_AT_LEAST(0), .initial = "1"},
    {DG_FIELD(rolling_resistance, DG_PARAMETER, DG_REAL, "A torque of this * load * radius"),
     .range = DG_BETWEEN(0, 1)},
    {DG_FIELD(slip_stiffness, DG_PARAMETER, DG_REAL,
              "Force over load for each unit of slip ratio or radian of slip angle, at small slip"),
     .range = DG_POSITIVE, .initial = "15"},
    {DG_FIELD(carcass_ratio, DG_PARAMETER, DG_REAL,
              "The tyre's stiffness along the ground, over its vertical stiffness"),
     .range = DG_POSITIVE, .initial = "0.8"},
    {DG_FIELD(pneumatic_trail, DG_PARAMETER, DG_REAL,
              "How far behind the hub a small side force acts; it falls to 0 at the peak"),
     .unit = "m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(sliding_ratio, DG_PARAMETER, DG_REAL,
              "For `lugre`: friction in fast sliding, over that at rest"),
     .range = DG_POSITIVE_UP_TO(1), .initial = "0.8"},
    {DG_FIELD(stribeck_speed, DG_PARAMETER, DG_REAL,
              "For `lugre`: the sliding speed at which 63 % of that fall is done"),
     .unit = "m/s", .range = DG_POSITIVE, .initial = "6"},
    {DG_FIELD(viscous_friction, DG_PARAMETER, DG_REAL,
              "For `lugre`: force over load for each m/s of sliding"),
     .unit = "s/m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(speed, DG_OUTPUT, DG_REAL, "Of spin, relative to the body"), .unit = "rad/s"},
    {DG_FIELD(torque, DG_OUTPUT, DG_REAL, "From its shaft"), .unit = "N*m"},
    {DG_FIELD(power, DG_OUTPUT, DG_REAL, "That torque's power"), .unit = "W"},
    {DG_FIELD(brake_power, DG_OUTPUT, DG_REAL, "Turned to heat by its brakes"), .unit = "W"},
    {DG_FIELD(load, DG_OUTPUT, DG_REAL, "From the ground, along its normal"), .unit = "N"},
    {DG_FIELD(fx, DG_OUTPUT, DG_REAL, "From the ground, along the wheel"), .unit = "N"},
    {DG_FIELD(fy, DG_OUTPUT, DG_REAL, "From the ground, to the wheel's left"), .unit = "N"},
    {DG_FIELD(mz, DG_OUTPUT, DG_REAL, "Aligning moment, about the ground's normal"), .unit = "N*m"},
    {DG_FIELD(slip_ratio, DG_OUTPUT, DG_REAL,
              "Tread less ground speed, over the ground speed or 0.5 m/s if that is more")},
    {DG_FIELD(slip_angle, DG_OUTPUT, DG_REAL, "Positive when it moves to its left"), .unit = "rad"},
    {DG_FIELD(steering_torque, DG_OUTPUT, DG_REAL, "From the ground, about the steering axis"),
     .unit = "N*m"},
    {DG_FIELD(travel, DG_OUTPUT, DG_REAL, "Of the suspension; up is positive"), .unit = "m"},
    {DG_FIELD(contact, DG_OUTPUT, DG_BOOL, "Whether it carries load")},
    {DG_FIELD(sinkage, DG_OUTPUT, DG_REAL, "The depth of its rut in soft ground"), .unit = "m"},
    {DG_FIELD(x, DG_OUTPUT, DG_REAL, "The hub, in the world"), .unit = "m"},
    {DG_FIELD(y, DG_OUTPUT, DG_REAL, "The hub, in the world"), .unit = "m"},
    {DG_FIELD(z, DG_OUTPUT, DG_REAL, "The hub, in the world"), .unit = "m"},
    {DG_FIELD(pose, DG_OUTPUT, DG_TRANSFORM, "In the world, with steer and spin")},
    {DG_FIELD(rest_transform, DG_OUTPUT, DG_TRANSFORM,
              "`transform`, as the assemblies around it place it on the body")},
    {DG_FIELD(contact_point, DG_OUTPUT, DG_VECTOR, "Where the last step's forces acted, in the world"),
     .unit = "m"},
    {DG_FIELD(contact_normal, DG_OUTPUT, DG_VECTOR, "The ground's normal there")},
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED(angle),
    DG_SAVED(skipping),
    DG_SAVED_PARTS(contacts, dg_contact_saved),
    {0},
};

static void declare(void *self, const dg_declaration *declaration)
{
    dg_wheel *wheel = self;
    dg_layout *layout = declaration->layout;
    int coordinates[N];
    dg_body_coordinates(layout, wheel->mount, coordinates);
    coordinates[DG_TRAVEL] = wheel->rate = dg_declare_coordinate(layout);
    coordinates[DG_SPIN] = wheel->shaft;
    for (int i = 0; i < DG_WHEEL_TOUCHES; i++)
        wheel->elements[i] = dg_declare_element(layout, i ? DG_ROWS_ONLY : DG_FORCES, coordinates,
                                                N, DG_CONTACT_ROWS);
    wheel->stop_element = dg_declare_element(layout, DG_ROWS_ONLY, &wheel->rate, 1, STOPS);
    wheel->brake_element = dg_declare_element(layout, DG_ROWS_ONLY, &wheel->shaft, 1, 1);
    wheel->rotor = dg_declare_rotor(layout, wheel->shaft, DG_NO_BODY);
    wheel->placement = declaration->placement;
    dg_keep_shaft(layout, wheel->shaft);
    layout->bodies.items[wheel->mount].has_wheels = true;
}

static void tune(void *self, dg_system *system)
{
    dg_wheel *wheel = self;
    wheel->rest_transform = dg_pose_times(wheel->placement, wheel->transform);
    wheel->rest_transform.rotation = dg_quat_normalized(wheel->rest_transform.rotation);
    wheel->rest_axes = dg_axes_of(wheel->rest_transform.rotation);
    system->rotors[wheel->rotor].inertia = wheel->inertia;
}

static void reset(void *self)
{
    dg_wheel *wheel = self;
    wheel->travel = wheel->angle = wheel->torque = wheel->brake_power = wheel->skipping = 0;
    for (int i = 0; i < DG_WHEEL_TOUCHES; i++)
        wheel->contacts[i] = (dg_contact){.tread = DG_IDLE_TREAD};
}

/* It rolls without slip, if there is ground to roll on. */
static bool start(void *self, dg_start *start)
{
    dg_wheel *wheel = self;
    if (start->stage != DG_ROLLING)
        return true;
    const dg_contact *contact = dg_main_contact(wheel);
    const dg_vec forward =
        contact->found ? contact->forward : dg_cross(wheel->axle, wheel->rest_axes.z);
    const dg_vec velocity =
        dg_sub(dg_hub_velocity(wheel, start->wishes.system), contact->ground_velocity);
    const dg_vec spin = dg_load(dg_body_speeds(start->wishes.system, wheel->mount) + 3);
    dg_wish_speed(&start->wishes, wheel->shaft,
                  dg_dot(velocity, forward) / wheel->radius - dg_dot(spin, wheel->axle));
    return true;
}

/* In the body's frame. */
static dg_vec hub_position(const dg_wheel *wheel)
{
    return dg_add_scaled(wheel->rest_transform.position, wheel->travel, wheel->rest_axes.z);
}

static bool probe(void *self, const dg_step *step, dg_ground_query *query)
{
    dg_wheel *wheel = self;
    const dg_body *body = &step->system->bodies[wheel->mount];
    const double s = sin(wheel->steering_angle / 2), c = cos(wheel->steering_angle / 2);
    wheel->steer = (dg_quat){0, 0, s, c};
    wheel->axle = dg_from_axes(&wheel->rest_axes, (dg_vec){-2 * s * c, 1 - 2 * s * s, 0});
    wheel->hub = dg_sub(hub_position(wheel), body->center);

    dg_axes axes = {.y = dg_from_axes(&body->axes, wheel->axle),
                    .z = dg_from_axes(&body->axes, wheel->rest_axes.z)};
    axes.x = dg_cross(axes.y, axes.z);
    query->probe = DG_WHEEL_PROBE;
    dg_aim_probe(query, dg_body_point(body, hub_position(wheel)), &axes,
                 (dg_vec){wheel->radius, dg_wheel_half_width(wheel), wheel->radius});
    query->reach = (step->settling ? SETTLING_MARGIN : MARGIN) * wheel->radius +
                   step->h * dg_length(dg_hub_velocity(wheel, step->system));
    return true;
}

static double pace(const void *self, const dg_step *step, const dg_ground_query *ground)
{
    return dg_wheel_pace(self, step, ground);
}

static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    dg_wheel_touch(self, step, ground);
}

/* The hub moves at J v = velocity + w x r + rate e, and adds mass J' J. Its spin adds
 * inertia (spin + w . axle)^2 / 2 to the energy, of which the rotor has the first term. */
static void describe_inertia(const dg_wheel *wheel, double *matrix)
{
    const dg_vec e = wheel->rest_axes.z, r = wheel->hub, lever = dg_cross(r, e);
    const double arm[] = {r.x, r.y, r.z}, axle[] = {wheel->axle.x, wheel->axle.y, wheel->axle.z};
    const double line[] = {e.x, e.y, e.z, lever.x, lever.y, lever.z};
    const double cross[3][3] = {{0, -r.z, r.y}, {r.z, 0, -r.x}, {-r.y, r.x, 0}};
    const double m = wheel->mass, squared = dg_dot(r, r);
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            matrix[(i + 3) * N + j] = matrix[j * N + i + 3] = m * cross[i][j];
            matrix[(i + 3) * N + j + 3] = wheel->inertia * axle[i] * axle[j] - m * arm[i] * arm[j];
        }
        matrix[i * N + i] = m;
        matrix[(i + 3) * N + i + 3] += m * squared;
        matrix[(i + 3) * N + DG_SPIN] = matrix[DG_SPIN * N + i + 3] = wheel->inertia * axle[i];
    }
    for (int i = 0; i < 6; i++)
        matrix[i * N + DG_TRAVEL] = matrix[DG_TRAVEL * N + i] = m * line[i];
    matrix[DG_TRAVEL * N + DG_TRAVEL] = m;
}

/* Weight, Coriolis and centrifugal forces. The moment of the last, and the gyroscopic torque, go
 * through the body's angular momentum, where they cannot add energy. */
static void describe_weight(const dg_wheel *wheel, dg_system *system, double *force)
{
    dg_body *body = &system->bodies[wheel->mount];
    const dg_vec e = wheel->rest_axes.z, spin = dg_load(dg_body_speeds(system, wheel->mount) + 3);
    const dg_vec swing = dg_cross(spin, wheel->hub);
    const dg_vec pull = dg_scale(dg_add_scaled(dg_into_axes(&body->axes, system->gravity),
                                               -2 * system->speeds[wheel->rate], dg_cross(spin, e)),
                                 wheel->mass);
    const dg_vec total = dg_add_scaled(pull, -wheel->mass, dg_cross(spin, swing));
    dg_store(force, total);
    dg_store(force + 3, dg_cross(wheel->hub, pull));
    force[DG_TRAVEL] = dg_dot(total, e);

    const double turning = system->speeds[wheel->shaft] + dg_dot(spin, wheel->axle);
    body->momentum = dg_add_scaled(body->momentum, wheel->mass, dg_cross(wheel->hub, swing));
    body->momentum = dg_add_scaled(body->momentum, wheel->inertia * turning, wheel->axle);
}

/* The spring acts at x0 + h (v1 - v0) / 4, the mean of three successive positions: stable at any
 * stiffness, and with no damping of its own. Dampers act at v1. */
static void describe_suspension(const dg_wheel *wheel, const dg_step *step, dg_element *element)
{
    const double h = step->h, k = wheel->suspension_stiffness, c = wheel->suspension_damping;
    const double *speeds = step->system->speeds;
    element->force[DG_TRAVEL] -= wheel->suspension_preload + wheel->suspension_force +
                                 k * wheel->travel + c * speeds[wheel->rate];
    element->matrix[DG_TRAVEL * N + DG_TRAVEL] += step->settling ? h * h * k : h * (c + h * k / 4);
    element->force[DG_SPIN] = -wheel->spin_damping * speeds[wheel->shaft];
    element->matrix[DG_SPIN * N + DG_SPIN] = h * wheel->spin_damping;
}

static void describe_stop(dg_element *element, int row, double sign, double gap,
                          const dg_step *step)
{
    if (!isnan(gap))
        dg_set_row(element, row, &sign, dg_barrier(gap, step));
}

static void describe(void *self, const dg_step *step)
{
    dg_wheel *wheel = self;
    dg_element *element = dg_element_at(step->system, wheel->elements[0]);
    dg_element *stops = dg_element_at(step->system, wheel->stop_element);
    describe_inertia(wheel, element->matrix);
    describe_weight(wheel, step->system, element->force);
    describe_suspension(wheel, step, element);
    describe_stop(stops, BUMP, -1, wheel->bump_travel - wheel->travel, step);
    describe_stop(stops, DROOP, 1, wheel->droop_travel + wheel->travel, step);
    if (!step->settling)
        dg_set_row(dg_element_at(step->system, wheel->brake_element), 0, (const double[]){1},
                   dg_friction(wheel->braking_torque + wheel->handbrake * wheel->handbrake_torque));
    dg_contacts_describe(wheel, step);
}

static bool review(void *self, const dg_step *step)
{
    return dg_contacts_review(self, step);
}

/* The shaft gives whatever the brakes, the ground and the wheel's inertia do not account for. */
static void balance_torques(dg_wheel *wheel, const dg_step *step)
{
    const dg_system *system = step->system;
    const double speed = system->speeds[wheel->shaft];
    const double brake = dg_row_force(dg_element_at(system, wheel->brake_element), 0);
    const double gain = (speed - wheel->speed) / step->h +
                        dg_dot(system->bodies[wheel->mount].angular_acceleration, wheel->axle);
    wheel->torque = wheel->inertia * gain + wheel->spin_damping * speed - brake;
    for (int i = 0; i < DG_WHEEL_TOUCHES; i++)
        if (wheel->contacts[i].found)
            wheel->torque -= dg_rows_on(dg_element_at(system, wheel->elements[i]), DG_SPIN);
    wheel->brake_power = fabs(brake * speed);

    dg_body *body = &system->bodies[wheel->mount];
    body->wheel_power += fabs(wheel->torque * speed);
    body->rolling_power +=
        fabs(wheel->torque * dg_main_contact(wheel)->tread.speed) / wheel->radius;
}

static void advance(void *self, const dg_step *step)
{
    dg_wheel *wheel = self;
    if (!step->settling)
        balance_torques(wheel, step);
    wheel->travel += step->h * step->system->speeds[wheel->rate];
    wheel->angle += step->h * step->system->speeds[wheel->shaft];
    wheel->angle -= 4 * DG_PI * rint(wheel->angle / (4 * DG_PI)); /* the quaternion's period */
    for (int i = 0; i < DG_WHEEL_TOUCHES; i++)
        if (wheel->contacts[i].found)
            dg_tread_advance(&wheel->contacts[i].tread, step->h);
}

static void publish(void *self, const dg_system *system)
{
    dg_wheel *wheel = self;
    const dg_body *body = &system->bodies[wheel->mount];
    const dg_vec hub = dg_body_point(body, hub_position(wheel));
    const dg_quat spun = {0, sin(wheel->angle / 2), 0, cos(wheel->angle / 2)};
    const dg_quat mounted = dg_quat_times(body->rotation, wheel->rest_transform.rotation);
    wheel->pose = (dg_pose){hub, dg_quat_times(mounted, dg_quat_times(wheel->steer, spun))};
    wheel->x = hub.x;
    wheel->y = hub.y;
    wheel->z = hub.z;
    wheel->speed = system->speeds[wheel->shaft];
    wheel->power = wheel->torque * wheel->speed;
    dg_contacts_publish(wheel, system);
}

const dg_component_type dg_wheel_type = {
    .name = "wheel",
    .doc = "A wheel with its suspension, steering, brake and tyre. The spring gives "
           "suspension_preload + suspension_stiffness * travel.",
    DG_FIELD_TABLE(FIELDS),
    .saved = SAVED,
    .touches = DG_WHEEL_TOUCHES,
    .declare = declare,
    .tune = tune,
    .reset = reset,
    .start = start,
    .probe = probe,
    .pace = pace,
    .prepare = prepare,
    .describe = describe,
    .review = review,
    .advance = advance,
    .publish = publish,
};
