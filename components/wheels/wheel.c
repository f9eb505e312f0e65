/* A point mass that slides along a line of its body on a spring, and spins relative to that body.
 * Since the spin is relative, drive and brake torques react on the body by themselves. */
#include "base/trig.h"
#include "wheels/axle.h"
#include "wheels/gang.h"
#include "wheels/wheel_fields.h"

/* Ground is looked for this far beyond the step's motion, in radii; and while settling. */
#define MARGIN 0.1
#define SETTLING_MARGIN 4.0

static const dg_saved SAVED[] = {
    DG_SAVED(angle),
    DG_SAVED(skipping),
    DG_SAVED(settled_by),
    DG_SAVED_PARTS(contacts, dg_contact_saved),
    {0},
};

static void join_gang(dg_wheel *wheel, dg_layout *layout, const int *coordinates, int count)
{
    dg_wheel *leader = dg_gang_with_room(layout, coordinates, count);
    for (int i = 0; !leader && i < DG_WHEEL_TOUCHES; i++)
        wheel->gangs[i] = dg_declare_gang(layout, i ? NULL : wheel);
    leader = leader ? leader : wheel;
    for (int i = 0; i < DG_WHEEL_TOUCHES; i++)
        dg_declare_ganged(layout, leader->gangs[i], coordinates, count);
    for (int lane = leader->lanes++; lane < 4; lane++)
        leader->mates[lane] = (int)((char *)wheel - (char *)leader);
}

static bool is_led(const void *self)
{
    return !((const dg_wheel *)self)->lanes;
}

static void declare(void *self, const dg_declaration *declaration)
{
    dg_wheel *wheel = self;
    dg_layout *layout = declaration->layout;
    int coordinates[DG_GANG_SIZE];
    dg_body_coordinates(layout, wheel->mount, coordinates);
    coordinates[DG_TRAVEL] = dg_declare_travel(wheel, layout);
    coordinates[DG_SPIN] = wheel->shaft;
    coordinates[DG_OPPOSITE] = wheel->opposite = dg_declare_opposite(wheel, layout);
    join_gang(wheel, layout, coordinates, DG_OPPOSITE + (wheel->opposite != 0));
    wheel->query = declaration->query;
    wheel->stop_element = dg_declare_element(layout, DG_ROWS_ONLY, &wheel->rate, 1, DG_STOPS);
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
    const double angle = wheel->road_wheel_angle = wheel->steering_angle + wheel->guide.steer;
    const double lean = wheel->guide.lean;
    wheel->steer = DG_IDENTITY.rotation;
    wheel->axle = wheel->rest_axes.y;
    if (angle == 0 && lean == 0)
        return;
    const dg_quad halves =
        (dg_quad){fabs(angle) < DG_PI ? angle : dg_unwrapped(angle, 0), lean} / 2;
    const dg_phasors p = dg_phasors_of(halves);
    const dg_quat q = wheel->steer = (dg_quat){p.cos[0] * p.sin[1], p.sin[0] * p.sin[1],
                                               p.sin[0] * p.cos[1], p.cos[0] * p.cos[1]};
    wheel->axle = dg_from_axes(&wheel->rest_axes, (dg_vec){2 * (q.x * q.y - q.z * q.w),
                                                           1 - 2 * (q.x * q.x + q.z * q.z),
                                                           2 * (q.y * q.z + q.x * q.w)});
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

static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    dg_suspensions_prepare(self, step);
    dg_wheels_touch(self, step, ground);
}

/* The curves come first: they are slow to find, and the processor can go on meanwhile. */
static void describe(void *self, const dg_step *step)
{
    dg_read_tires(self, step->system);
    dg_suspensions_describe(self, step);
    dg_contacts_describe(self, step);
}

static bool review(void *self, const dg_step *step)
{
    const bool overshot = dg_suspensions_review(self, step);
    return dg_contacts_review(self, step) || overshot;
}

const dg_component_type dg_wheel_type = {
    .name = "wheel",
    .doc = "A wheel with its suspension, steering, brake and tyre. The spring gives "
           "suspension_preload + suspension_stiffness * travel.",
    DG_FIELD_TABLE(FIELDS),
    .saved = SAVED,
    .touches = DG_WHEEL_TOUCHES,
    .declare = declare,
    .is_led = is_led,
    .check = check,
    .tune = tune,
    .reset = reset,
    .start = start,
    .probe = probe,
    .pace = dg_wheels_pace,
    .prepare = prepare,
    .describe = describe,
    .review = review,
    .advance = dg_wheels_advance,
    .publish = dg_wheels_publish,
};
