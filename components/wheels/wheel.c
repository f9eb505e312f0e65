/* A point mass that slides along a line of its body on a spring, and spins relative to that body.
 * Since the spin is relative, drive and brake torques react on the body by themselves. */
#include "wheels/wheel.h"

#include "flow.h"
#include "wheels/axle.h"
#include "wheels/tread_rows.h"
#include "wheels/wheel_fields.h"

#define N DG_WHEEL_COORDINATES
/* Ground is looked for this far beyond the step's motion, in radii; and while settling. */
#define MARGIN 0.1
#define SETTLING_MARGIN 4.0
/* The stops are left out while they are this far beyond twice the step's motion, in metres. */
#define STOP_MARGIN 0.02

enum {
    BUMP,
    DROOP,
    STOPS
};

static const dg_saved SAVED[] = {
    DG_SAVED(angle),
    DG_SAVED(skipping),
    DG_SAVED(settled_by),
    DG_SAVED_PARTS(contacts, dg_contact_saved),
    {0},
};

static void declare(void *self, const dg_declaration *declaration)
{
    dg_wheel *wheel = self;
    dg_layout *layout = declaration->layout;
    int coordinates[DG_CONTACT_COORDINATES];
    dg_body_coordinates(layout, wheel->mount, coordinates);
    coordinates[DG_TRAVEL] = dg_declare_travel(wheel, layout);
    coordinates[DG_SPIN] = wheel->shaft;
    coordinates[DG_OPPOSITE] = wheel->opposite = dg_declare_opposite(wheel, layout);
    const bool solid = wheel->opposite;
    for (int i = 0; i < DG_WHEEL_TOUCHES; i++)
        wheel->elements[i] = dg_declare_element(layout, i || solid ? DG_ROWS_ONLY : DG_FORCES,
                                                coordinates, N + solid, DG_CONTACT_ROWS);
    wheel->force_element =
        solid ? dg_declare_element(layout, DG_FORCES, coordinates, N, 0) : wheel->elements[0];
    wheel->stop_element = dg_declare_element(layout, DG_ROWS_ONLY, &wheel->rate, 1, STOPS);
    wheel->brake_element =
        dg_declare_element(layout, DG_ROWS_ONLY, (const int[]){wheel->shaft, wheel->rate}, 2, 1);
    wheel->rotor = dg_declare_rotor(layout, wheel->shaft, DG_NO_BODY);
    wheel->placement = declaration->placement;
    dg_keep_shaft(layout, wheel->shaft);
    layout->bodies.items[wheel->mount].has_wheels = true;
}

static void check(const void *self, dg_writer *fault)
{
    if (dg_check_springs(self, fault))
        dg_check_tmeasy(self, fault);
}

static void tune(void *self, dg_system *system)
{
    dg_wheel *wheel = self;
    wheel->rest_transform = dg_pose_times(wheel->placement, wheel->transform);
    wheel->rest_transform.rotation = dg_quat_normalized(wheel->rest_transform.rotation);
    wheel->rest_axes = dg_axes_of(wheel->rest_transform.rotation);
    system->rotors[wheel->rotor].inertia = wheel->inertia;
    dg_guide_tune(wheel);
}

static void reset(void *self)
{
    dg_wheel *wheel = self;
    wheel->travel = wheel->angle = wheel->torque = wheel->brake_power = wheel->skipping = 0;
    wheel->settled_by = 0;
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
    const double radius =
        wheel->radius - wheel->rolling_radius_loss * dg_flattening(wheel, contact);
    dg_wish_speed(&start->wishes, wheel->shaft,
                  dg_dot(velocity, forward) / radius - dg_dot(spin, wheel->axle));
    return true;
}

/* In the body's frame. */
static dg_vec hub_position(const dg_wheel *wheel)
{
    return dg_add_scaled(dg_add(wheel->rest_transform.position, wheel->guide.shift), wheel->travel,
                         wheel->path);
}

/* It steers, and leans on that. */
static void aim(dg_wheel *wheel, const dg_system *system)
{
    if (wheel->is_guided)
        wheel->guide = dg_guide_of(wheel, system);
    wheel->road_wheel_angle = wheel->steering_angle + wheel->guide.steer;
    const double angle = wheel->road_wheel_angle;
    const dg_phasor half = angle == 0 ? (dg_phasor){0, 1} : dg_phasor_of(angle / 2);
    const double s = half.sin, c = half.cos;
    dg_vec axle = {-2 * s * c, 1 - 2 * s * s, 0};
    wheel->steer = (dg_quat){0, 0, s, c};
    if (wheel->guide.lean != 0) {
        const dg_phasor lean = dg_phasor_of(wheel->guide.lean / 2);
        wheel->steer = dg_quat_times(wheel->steer, (dg_quat){lean.sin, 0, 0, lean.cos});
        axle = dg_rotate(wheel->steer, (dg_vec){0, 1, 0});
    }
    wheel->axle = dg_from_axes(&wheel->rest_axes, axle);
}

static DG_WIDE bool probe(void *self, const dg_step *step, dg_ground_query *query)
{
    dg_wheel *wheel = self;
    const dg_body *body = &step->system->bodies[wheel->mount];
    aim(wheel, step->system);
    wheel->hub = dg_sub(hub_position(wheel), body->center);

    dg_axes axes = {.y = dg_from_axes(&body->axes, wheel->axle),
                    .z = dg_from_axes(&body->axes, wheel->rest_axes.z)};
    axes.x = dg_cross(axes.y, axes.z);
    if (wheel->guide.lean != 0) {
        axes.x = dg_normalized(axes.x);
        axes.z = dg_cross(axes.x, axes.y);
    }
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

static bool passes_stop(const dg_wheel *wheel, double rise, double fall)
{
    return wheel->travel + rise > wheel->bump_travel || fall - wheel->travel > wheel->droop_travel;
}

static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    dg_wheel *wheel = self;
    const double reach = STOP_MARGIN + 2 * step->h * fabs(step->system->speeds[wheel->rate]);
    wheel->near_stop = step->settling || passes_stop(wheel, reach, reach);
    dg_wheel_touch(wheel, step, ground);
}

/* The hub moves at J v = velocity + w x r + rate e, and adds mass J' J. Its spin adds
 * inertia (spin + w . axle)^2 / 2 to the energy, of which the rotor has the first term. */
static void describe_inertia(const dg_wheel *wheel, double *matrix)
{
    const dg_vec e = wheel->guide.line, r = wheel->hub, lever = dg_cross(r, e);
    const double arm[] = {r.x, r.y, r.z}, axle[] = {wheel->axle.x, wheel->axle.y, wheel->axle.z};
    const double line[] = {e.x, e.y, e.z, lever.x, lever.y, lever.z};
    const double cross[3][3] = {{0, -r.z, r.y}, {r.z, 0, -r.x}, {-r.y, r.x, 0}};
    const double m = wheel->mass, squared = dg_dot(r, r);
    DG_UNROLL
    for (int i = 0; i < 3; i++) {
        DG_UNROLL
        for (int j = 0; j < 3; j++) {
            matrix[(i + 3) * N + j] = matrix[j * N + i + 3] = m * cross[i][j];
            matrix[(i + 3) * N + j + 3] = wheel->inertia * axle[i] * axle[j] - m * arm[i] * arm[j];
        }
        matrix[i * N + i] = m;
        matrix[(i + 3) * N + i + 3] += m * squared;
        matrix[(i + 3) * N + DG_SPIN] = matrix[DG_SPIN * N + i + 3] = wheel->inertia * axle[i];
    }
    DG_UNROLL
    for (int i = 0; i < 6; i++)
        matrix[i * N + DG_TRAVEL] = matrix[DG_TRAVEL * N + i] = m * line[i];
    matrix[DG_TRAVEL * N + DG_TRAVEL] = m * dg_dot(e, e);
}

/* Weight, Coriolis and centrifugal forces. The moment of the last, and the gyroscopic torque, go
 * through the body's angular momentum, where they cannot add energy. */
static void describe_weight(const dg_wheel *wheel, dg_system *system, double *force)
{
    dg_body *body = &system->bodies[wheel->mount];
    const dg_vec e = wheel->guide.line, spin = dg_load(dg_body_speeds(system, wheel->mount) + 3);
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

/* If it is on an axle, the axle has its spring and damper. */
static void describe_suspension(const dg_wheel *wheel, const dg_step *step, dg_element *element)
{
    const double h = step->h, *speeds = step->system->speeds;
    element->force[DG_TRAVEL] -= wheel->suspension_force;
    if (!wheel->suspension) {
        const dg_resistance spring = dg_spring(wheel, step, wheel->travel, dg_stroke(wheel, step));
        const dg_resistance damper = dg_damper(wheel, step, speeds[wheel->rate]);
        element->force[DG_TRAVEL] -= spring.force + damper.force;
        element->matrix[DG_TRAVEL * N + DG_TRAVEL] += spring.inertia + damper.inertia;
    }
    step->system->mobilities[wheel->rate] =
        1 / (wheel->mass + dg_spring_inertia(step, wheel->suspension_stiffness));
    element->force[DG_SPIN] = -wheel->spin_damping * speeds[wheel->shaft];
    element->matrix[DG_SPIN * N + DG_SPIN] = h * wheel->spin_damping;
}

static void describe_stop(dg_element *element, int row, double sign, double gap,
                          const dg_step *step)
{
    if (!isnan(gap))
        dg_set_row(element, row, &sign, dg_barrier(gap, step));
}

static DG_WIDE void describe(void *self, const dg_step *step)
{
    dg_wheel *wheel = self;
    dg_element *element = dg_element_at(step->system, wheel->force_element);
    for (int i = 0; i < DG_WHEEL_TOUCHES; i++)
        if (wheel->contacts[i].found)
            dg_read_tire(wheel, step->system, &wheel->contacts[i]);
    describe_inertia(wheel, element->matrix);
    describe_weight(wheel, step->system, element->force);
    describe_suspension(wheel, step, element);
    if (wheel->near_stop || step->solves_left == 0) {
        dg_element *stops = dg_element_at(step->system, wheel->stop_element);
        describe_stop(stops, BUMP, -1, wheel->bump_travel - wheel->travel, step);
        describe_stop(stops, DROOP, 1, wheel->droop_travel + wheel->travel, step);
    }
    const double braking = wheel->braking_torque + wheel->handbrake * wheel->handbrake_torque;
    if (braking > 0 && !step->settling)
        dg_set_row(dg_element_at(step->system, wheel->brake_element), 0,
                   (const double[]){1, -wheel->caliper_turn}, dg_friction(braking));
    dg_contacts_describe(wheel, step);
}

static bool review(void *self, const dg_step *step)
{
    dg_wheel *wheel = self;
    const double move = step->h * step->system->solved[wheel->rate];
    const bool overshot = !wheel->near_stop && passes_stop(wheel, move, -move);
    wheel->near_stop |= overshot;
    return dg_contacts_review(wheel, step) || overshot;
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
    wheel->brake_power = fabs(brake * (speed - wheel->caliper_turn * system->speeds[wheel->rate]));

    dg_body *body = &system->bodies[wheel->mount];
    body->wheel_power += fabs(wheel->torque * speed);
    body->rolling_power +=
        fabs(wheel->torque * dg_main_contact(wheel)->tread.speed) / wheel->radius;
}

static DG_WIDE void advance(void *self, const dg_step *step)
{
    dg_wheel *wheel = self;
    if (!step->settling)
        balance_torques(wheel, step);
    wheel->settled_by = step->settling ? step->h * step->system->speeds[wheel->rate] : 0;
    wheel->travel += step->h * step->system->speeds[wheel->rate];
    wheel->angle += step->h * step->system->speeds[wheel->shaft];
    if (fabs(wheel->angle) > 2 * DG_PI)
        wheel->angle -= 4 * DG_PI * rint(wheel->angle / (4 * DG_PI)); /* the quaternion's period */
    for (int i = 0; i < DG_WHEEL_TOUCHES; i++)
        if (wheel->contacts[i].found)
            dg_tread_advance(&wheel->contacts[i].tread, step->h);
}

static DG_WIDE void publish(void *self, const dg_system *system)
{
    dg_wheel *wheel = self;
    const dg_body *body = &system->bodies[wheel->mount];
    if (wheel->suspension)
        wheel->guide.shift = dg_guide_of(wheel, system).shift;
    const dg_vec hub = dg_body_point(body, hub_position(wheel));
    const dg_phasor half = dg_phasor_of(wheel->angle / 2);
    const dg_quat s = wheel->steer,
                  spun = {s.x * half.cos - s.z * half.sin, s.y * half.cos + s.w * half.sin,
                          s.z * half.cos + s.x * half.sin, s.w * half.cos - s.y * half.sin};
    const dg_quat mounted = dg_quat_times(body->rotation, wheel->rest_transform.rotation);
    wheel->pose = (dg_pose){hub, dg_quat_times(mounted, spun)};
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
    .check = check,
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
