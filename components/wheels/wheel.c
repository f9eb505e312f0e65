/* A point mass that slides along a line of its body on a spring, and spins relative to that body.
 * Since the spin is relative, drive and brake torques react on the body by themselves. */
#include "wheels/axle.h"
#include "wheels/gang.h"
#include "wheels/wheel_fields.h"

static const dg_saved SAVED[] = {
    DG_SAVED(angle),
    DG_SAVED(skipping),
    DG_SAVED(settled_by),
    DG_SAVED(tuned_radius),
    DG_SAVED_PARTS(contacts, dg_contact_saved),
    {0},
};

#define CONTACT_ROWS(n)                                                       \
    "contact " #n " normal", "contact " #n " along", "contact " #n " across", \
        "contact " #n " rolling", "contact " #n " rim", "contact " #n " compaction"
static const char *const ROW_NAMES[] = {CONTACT_ROWS(1), CONTACT_ROWS(2),    "stop 1 bump",
                                        "stop 1 droop",  "brake 1 friction", NULL};

static void join_gang(dg_wheel *wheel, dg_layout *layout, const int *coordinates, int count)
{
    dg_wheel *leader = dg_batch_with_room(layout, wheel->mount, count);
    if (!leader) {
        wheel->batch = dg_declare_batch(layout, wheel->mount, count, DG_WHEEL_ROWS);
        layout->batches.items[wheel->batch].leader = leader = wheel;
    }
    wheel->leader = (int)((char *)leader - (char *)wheel);
    dg_declare_lane(layout, leader->batch, coordinates + DG_TRAVEL);
    for (int lane = leader->lanes++; lane < 4; lane++)
        leader->mates[lane] = (int)((char *)wheel - (char *)leader);
}

static int leader_of(const void *self)
{
    return ((const dg_wheel *)self)->leader;
}

static void declare(void *self, const dg_declaration *declaration)
{
    dg_wheel *wheel = self;
    dg_layout *layout = declaration->layout;
    int coordinates[DG_BATCH_SIZE];
    dg_body_coordinates(layout, wheel->mount, coordinates);
    coordinates[DG_TRAVEL] = dg_declare_travel(wheel, layout);
    coordinates[DG_SPIN] = wheel->shaft;
    coordinates[DG_OPPOSITE] = wheel->opposite = dg_declare_opposite(wheel, layout);
    join_gang(wheel, layout, coordinates, DG_OPPOSITE + (wheel->opposite != 0));
    wheel->query = declaration->query;
    wheel->rotor = dg_declare_rotor(layout, wheel->shaft, DG_NO_BODY);
    wheel->placement = declaration->placement;
    layout->bodies.items[wheel->mount].has_running_gear = true;
}

static void check(const void *self, dg_writer *fault)
{
    if (dg_check_springs(self, fault))
        dg_check_tmeasy(self, fault);
}

/* A tread that a new radius or place puts into the ground would be a spring loaded from nothing. */
static void reshape(dg_wheel *wheel, dg_pose place)
{
    const double growth = (wheel->radius - wheel->tuned_radius) +
                          (wheel->rest_transform.position.z - place.position.z);
    for (dg_contact *c = wheel->contacts; c < wheel->contacts + DG_WHEEL_TOUCHES; c++)
        if (wheel->tuned_radius > 0 && c->found)
            c->excess = dg_max(c->excess + growth, 0);
    wheel->tuned_radius = wheel->radius;
    wheel->rest_transform = place;
}

static void tune(void *self, dg_system *system)
{
    dg_wheel *wheel = self;
    reshape(wheel, dg_pose_times(wheel->placement, wheel->transform));
    wheel->rest_transform.rotation = dg_quat_normalized(wheel->rest_transform.rotation);
    wheel->rest_axes = dg_axes_of(wheel->rest_transform.rotation);
    dg_set_rotor(system, wheel->rotor,
                 (dg_rotor){.inertia = wheel->inertia, .axis = wheel->rest_axes.y});
    dg_guide_tune(wheel);
}

static void reset(void *self)
{
    dg_wheel *wheel = self;
    wheel->travel = wheel->angle = wheel->torque = wheel->brake_power = wheel->skipping = 0;
    wheel->settled_by = wheel->tuned_radius = 0;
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
        dg_sub(dg_hub_velocity(wheel, start->conditions.system), contact->ground_velocity);
    const dg_vec spin = dg_load(dg_body_speeds(start->conditions.system, wheel->mount) + 3);
    const double radius =
        wheel->radius - wheel->rolling_radius_loss * dg_flattening(wheel, contact);
    dg_prescribe_speed(&start->conditions, wheel->shaft,
                       dg_dot(velocity, forward) / radius - dg_dot(spin, wheel->axle));
    return true;
}

/* One that is led has been aimed by its leader. */
static bool probe(void *self, const dg_step *step, dg_ground_query *query)
{
    if (!leader_of(self))
        dg_wheels_aim(self, step, query);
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
    .row_names = ROW_NAMES,
    .declare = declare,
    .leader = leader_of,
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
