/* The kinds of joint, which differ only in their freedoms. */
#include <string.h>

#include "joints/fields.h"

typedef dg_joint_part self_type;

/* clang-format off */
static const dg_spec HINGE_FIELDS[] = {DG_JOINT_FIELDS, DG_TWIST_FIELDS("position", "")};
static const dg_spec PRISMATIC_FIELDS[] = {DG_JOINT_FIELDS, DG_SLIDE_FIELDS};
static const dg_spec CYLINDRICAL_FIELDS[] = {DG_JOINT_FIELDS, DG_SLIDE_FIELDS, DG_TWIST_FIELDS("angle", "angle_")};
static const dg_spec FIXED_FIELDS[] = {
    {DG_FIELD(parent, DG_PORT, DG_BODY, "The body that holds the other"), .required = true},
    {DG_FIELD(child, DG_PORT, DG_BODY, "The body that is held"), .required = true},
    {DG_FIELD(anchor, DG_CONSTANT, DG_VECTOR, "Where its moment is measured, in the graph's frame"), .unit = "m"},
    {DG_FIELD(load, DG_OUTPUT, DG_REAL, "The size of the force between its bodies"), .unit = "N"},
    {DG_FIELD(moment, DG_OUTPUT, DG_REAL, "The size of their moment about its anchor"), .unit = "N*m"},
    {DG_FIELD(gap, DG_OUTPUT, DG_REAL, "How far it has come apart"), .unit = "m"},
};
static const dg_spec BALL_FIELDS[] = {
    DG_JOINT_FIELDS,
    DG_TWIST_FIELDS("position", ""),
    {DG_FIELD(max_swing, DG_PARAMETER, DG_REAL, "A rigid stop for `swing`; unset, there is none"),
     .unit = "rad", .range = DG_STRICTLY_BETWEEN(0, 3), .optional = true},
    {DG_FIELD(swing, DG_OUTPUT, DG_REAL, "The angle between the parent's axis and the child's"),
     .unit = "rad"},
    {DG_FIELD(rotation, DG_OUTPUT, DG_VECTOR, "Roll, pitch and yaw of the child, relative to the parent"),
     .unit = "rad"},
};
/* clang-format on */

static void declare(dg_joint_part *part, const dg_declaration *declaration, unsigned freedoms)
{
    part->joint.freedoms = freedoms;
    part->placement = declaration->in_graph;
    part->index = (int)declaration->layout->joints.count;
    part->scratch =
        dg_declare_scratch(declaration->layout, DG_JOINT_COORDINATES * sizeof(dg_joint_jacobian));
    part->element = dg_declare_joint(declaration->layout, part->parent, part->child, DG_JOINT_ROWS);
}

static void declare_fixed(void *self, const dg_declaration *declaration)
{
    declare(self, declaration, 0);
}

static void declare_hinge(void *self, const dg_declaration *declaration)
{
    declare(self, declaration, 1U << DG_TWIST);
}

static void declare_prismatic(void *self, const dg_declaration *declaration)
{
    declare(self, declaration, 1U << DG_SLIDE);
}

static void declare_cylindrical(void *self, const dg_declaration *declaration)
{
    declare(self, declaration, 1U << DG_SLIDE | 1U << DG_TWIST);
}

static void declare_ball(void *self, const dg_declaration *declaration)
{
    declare(self, declaration, 1U << DG_TWIST | 1U << DG_SWING_Y | 1U << DG_SWING_Z);
}

static void check(const void *self, dg_writer *fault)
{
    const dg_joint_part *part = self;
    const bool both = dg_freedom_of(part, DG_SLIDE) && dg_freedom_of(part, DG_TWIST);
    const dg_freedom *wrong = part->slide.min > part->slide.max ? &part->slide : &part->twist;
    const char *prefix = both && wrong == &part->twist ? "angle_" : "";
    if (part->joint.freedoms && dg_length(part->axis) == 0)
        dg_write(fault, "axis is 0 0 0; expected a direction");
    else if (wrong->min > wrong->max)
        dg_write(fault, "%smin is %g; expected at most %smax, %g", prefix, wrong->min, prefix,
                 wrong->max);
}

/* The shortest rotation that takes x to `axis`. */
static dg_quat turn_to(dg_vec axis)
{
    return axis.x > -1 + 1e-12 ? dg_quat_normalized((dg_quat){0, -axis.z, axis.y, 1 + axis.x})
                               : (dg_quat){0, 0, 1, 0};
}

dg_joint dg_joint_of(const dg_joint_part *part, dg_pose parent, dg_pose child)
{
    const dg_pose frame = dg_pose_times(
        part->placement,
        (dg_pose){part->anchor,
                  turn_to(part->joint.freedoms ? dg_normalized(part->axis) : (dg_vec){1, 0, 0})});
    dg_joint joint = part->joint;
    joint.frames[0] = dg_pose_between(parent, frame);
    joint.frames[1] = dg_pose_between(child, frame);
    return joint;
}

const dg_saved dg_joint_saved[] = {
    DG_SAVED(joint.values), DG_SAVED(held),    DG_SAVED(posed),
    DG_SAVED(curving),      DG_SAVED(horizon), {0},
};

static void tune(void *self, dg_system *system)
{
    dg_joint_part *part = self;
    part->joint =
        dg_joint_of(part, system->bodies[part->parent].home, system->bodies[part->child].home);
}

void dg_joint_set(dg_joint_part *part, const double *values)
{
    memmove(part->joint.values, values, sizeof part->joint.values);
    memcpy(part->held, part->joint.values, sizeof part->held);
    part->slide.speed = part->twist.speed = 0;
    part->slide.position = part->joint.values[DG_SLIDE];
    part->twist.position = part->joint.values[DG_TWIST];
}

static void reset(void *self)
{
    dg_joint_part *part = self;
    dg_joint_set(part, part->joint.values);
    part->slide.force = part->twist.force = part->load = part->moment = part->horizon = 0;
}

static void publish(void *self, const dg_system *system)
{
    dg_joint_part *part = self;
    const double *values = part->joint.values;
    part->slide.position = values[DG_SLIDE];
    part->twist.position = values[DG_TWIST];
    part->gap = dg_length((dg_vec){dg_is_freedom(&part->joint, DG_SLIDE) ? 0 : values[DG_SLIDE],
                                   values[DG_SIDE_Y], values[DG_SIDE_Z]});
    if (!dg_is_freedom(&part->joint, DG_SWING_Y))
        return;
    const dg_axes turned =
        dg_axes_of(dg_quat_times(dg_quat_inverse(system->bodies[part->parent].rotation),
                                 system->bodies[part->child].rotation));
    part->rotation = dg_angles_of(&turned);
    part->swing = dg_swing_angle(values);
}

#define JOINT_TYPE(its_name, its_fields, its_doc)                                               \
    {                                                                                           \
        .name = #its_name, .doc = its_doc, DG_FIELD_TABLE(its_fields), .saved = dg_joint_saved, \
        .is_joint = true, .declare = declare_##its_name, .check = check, .tune = tune,          \
        .reset = reset, .pace = dg_joint_pace, .prepare = dg_joint_prepare,                     \
        .describe = dg_joint_describe, .review = dg_joint_review, .advance = dg_joint_advance,  \
        .publish = publish, .row_names = dg_joint_row_names, .settling = &dg_joint_settling     \
    }

const dg_component_type dg_fixed_type = JOINT_TYPE(
    fixed, FIXED_FIELDS, "A joint that holds two bodies together, and measures what that takes.");
const dg_component_type dg_hinge_type = JOINT_TYPE(
    hinge, HINGE_FIELDS, "A joint that turns about its axis. Its position counts whole turns.");
const dg_component_type dg_prismatic_type =
    JOINT_TYPE(prismatic, PRISMATIC_FIELDS, "A joint that slides along its axis.");
const dg_component_type dg_cylindrical_type = JOINT_TYPE(
    cylindrical, CYLINDRICAL_FIELDS, "A joint that slides along its axis and turns about it.");
const dg_component_type dg_ball_type =
    JOINT_TYPE(ball, BALL_FIELDS,
               "A joint that turns every way about its anchor. Its position is the twist about its "
               "axis, and its motor, spring, min and max act on that.");
