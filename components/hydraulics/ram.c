/* A joint that oil works. The piston's speed is a coordinate, which one row ties to the joint:
 * piston = arm * joint. That row's force is the thrust. A `ram` slides, and its arm is 1. A
 * `ram_hinge` turns, and its arm is the slope of the distance between two pins. */
#include "hydraulics/line.h"
#include "joints/fields.h"

/* What rigid rows take for a piston's mobility, in 1/kg. It has no mass of its own. */
#define PISTON_MOBILITY 1e-4
/* While a machine settles, what holds a ram in place is this much softer than its oil, which
 * therefore takes the load if it can. Like a rigid row, it gives way only as its force changes. */
#define SETTLING_GIVE (1000 * DG_RIGID_COMPLIANCE)

typedef struct ram {
    dg_joint_part joint;
    dg_fluid_port ports[2];
    int coordinate, piston; /* of the joint; of the system */
    const dg_element *element;
    double area_a, area_b;
    dg_vec foot, eye;
    double span[3]; /* the square of a hinge's ram is span . (1, cos, sin) of its angle */
    double thrust, extension;
    double arm; /* in this step */
} self_type;

/* clang-format off */
#define RAM_FIELDS \
    DG_FLUID_PORT(a, 0, "Oil into it extends the ram"), \
    DG_FLUID_PORT(b, 1, "Oil into it draws the ram in"), \
    {DG_FIELD(area_a, DG_PARAMETER, DG_REAL, "Of the piston"), \
     .unit = "m^2", .range = DG_AT_LEAST(0), .required = true}, \
    {DG_FIELD(area_b, DG_PARAMETER, DG_REAL, "Of the piston, less the rod; 0 for a ram that only pushes"), \
     .unit = "m^2", .range = DG_AT_LEAST(0), .required = true}, \
    {DG_FIELD(thrust, DG_OUTPUT, DG_REAL, "Of the oil on the piston"), .unit = "N"}, \
    DG_GAUGE(a, 0), \
    DG_GAUGE(b, 1)

static const dg_spec SLIDING_FIELDS[] = {DG_JOINT_FIELDS, DG_SLIDE_FIELDS, RAM_FIELDS};
static const dg_spec TURNING_FIELDS[] = {
    DG_JOINT_FIELDS,
    DG_TWIST_FIELDS("position", ""),
    RAM_FIELDS,
    {DG_FIELD(foot, DG_CONSTANT, DG_VECTOR, "Where the ram is pinned to the parent, in the frame of `anchor`"),
     .unit = "m", .required = true},
    {DG_FIELD(eye, DG_CONSTANT, DG_VECTOR, "Where it is pinned to the child"), .unit = "m", .required = true},
    {DG_FIELD(extension, DG_OUTPUT, DG_REAL, "Of the ram, from where the hinge is at zero"),
     .unit = "m", .derived = true},
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED_PART(joint, dg_joint_saved),
    DG_SAVED_PARTS(ports, dg_fluid_port_saved),
    DG_SAVED(joint.effort),
    {0},
};

static const char *const ROW_NAMES[] = {DG_JOINT_ROW_NAMES, "piston 1 rod", DG_LINE_ROW(a),
                                        DG_LINE_ROW(b), NULL};

static const dg_component_type *plain_type(const self_type *ram)
{
    return ram->coordinate == DG_SLIDE ? &dg_prismatic_type : &dg_hinge_type;
}

/* Of the joint's twelve numbers, takes those that matter: a twist has only the bodies' turning. */
#define EACH_SPEED(i, ram)                                                   \
    for (int i = (ram)->coordinate == DG_TWIST ? 3 : 0; i < DG_JOINT_SPEEDS; \
         i += (ram)->coordinate == DG_TWIST && i == 5 ? 4 : 1)

static void declare(self_type *ram, const dg_declaration *declaration, int coordinate)
{
    ram->coordinate = coordinate;
    ram->joint.is_ram = true;
    plain_type(ram)->declare(&ram->joint, declaration);
    int coordinates[1 + DG_JOINT_SPEEDS], count = 0;
    coordinates[count++] = ram->piston = dg_declare_coordinate(declaration->layout);
    EACH_SPEED(i, ram)
    coordinates[count++] = ram->joint.element->coordinates[i];
    ram->element = dg_declare_element(declaration->layout, coordinates, count, 1);
    for (int i = 0; i < 2; i++)
        dg_port_declare(&ram->ports[i], declaration->layout, &ram->piston, 1);
}

static void declare_ram(void *self, const dg_declaration *declaration)
{
    declare(self, declaration, DG_SLIDE);
}

static void declare_ram_hinge(void *self, const dg_declaration *declaration)
{
    declare(self, declaration, DG_TWIST);
}

static bool is_on_axis(const self_type *ram, dg_vec pin)
{
    const dg_vec axis = dg_normalized(ram->joint.axis);
    return dg_length(dg_cross(axis, dg_sub(pin, ram->joint.anchor))) < 1e-6;
}

static void check(const void *self, dg_writer *fault)
{
    const self_type *ram = self;
    plain_type(ram)->check(&ram->joint, fault);
    if (fault->length || ram->coordinate == DG_SLIDE)
        return;
    if (is_on_axis(ram, ram->foot) || is_on_axis(ram, ram->eye))
        dg_write(fault, "its %s is on its axis, so the ram cannot turn it",
                 is_on_axis(ram, ram->foot) ? "foot" : "eye");
    else if (dg_length(dg_sub(ram->foot, ram->eye)) < 1e-6)
        dg_write(fault, "its foot and its eye are in one place; expected the ram's length between");
}

static void tune(void *self, dg_system *system)
{
    self_type *ram = self;
    plain_type(ram)->tune(&ram->joint, system);
    system->mobilities[ram->piston] = PISTON_MOBILITY;
    const dg_vec axis = dg_normalized(ram->joint.axis), foot = dg_sub(ram->foot, ram->joint.anchor),
                 eye = dg_sub(ram->eye, ram->joint.anchor);
    const double along = dg_dot(foot, axis) * dg_dot(eye, axis);
    ram->span[0] = dg_dot(foot, foot) + dg_dot(eye, eye) - 2 * along;
    ram->span[1] = -2 * (dg_dot(foot, eye) - along);
    ram->span[2] = -2 * dg_dot(foot, dg_cross(axis, eye));
}

static void reset(void *self)
{
    self_type *ram = self;
    plain_type(ram)->reset(&ram->joint);
    dg_ports_reset(ram->ports, 2);
    ram->joint.effort = 0;
}

/* Of a hinge's ram. Its slope is the arm. */
static double length_at(const self_type *ram, double angle, double *arm)
{
    const double c = cos(angle), s = sin(angle);
    const double length = sqrt(dg_max(ram->span[0] + ram->span[1] * c + ram->span[2] * s, 1e-12));
    *arm = (ram->span[2] * c - ram->span[1] * s) / (2 * length);
    return length;
}

/* The arm is that of the middle of the step, so that the oil moved is what the piston sweeps. */
static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    self_type *ram = self;
    const dg_joint_part *part = &ram->joint;
    dg_joint_prepare(&ram->joint, step, ground);
    ram->ports[0].shares[0] = ram->area_a / DG_LITRE;
    ram->ports[1].shares[0] = -ram->area_b / DG_LITRE;
    ram->arm = 1;
    if (ram->coordinate == DG_TWIST)
        length_at(ram, part->joint.values[DG_TWIST] + step->h * part->twist.speed / 2, &ram->arm);
}

/* The joint moves at `lead` more than the piston makes it. */
static void describe_piston(const self_type *ram, const dg_step *step, double lead)
{
    const double *own = dg_joint_jacobians_of(&ram->joint, step->system)[ram->coordinate];
    double jacobian[1 + DG_JOINT_SPEEDS], *next = jacobian;
    *next++ = -1;
    EACH_SPEED(i, ram)
    *next++ = ram->arm * own[i];
    dg_row_law law = dg_friction(INFINITY);
    law.target = ram->arm * (lead - ram->joint.curving[ram->coordinate]);
    dg_add_row(step->system, ram->element, 0, jacobian, law);
    dg_ports_describe(ram->ports, 2, step);
}

static void describe(void *self, const dg_step *step)
{
    dg_joint_describe(self, step);
    describe_piston(self, step, 0);
}

static bool review(void *self, const dg_step *step)
{
    self_type *ram = self;
    ram->joint.effort = ram->arm * dg_row_force(step->system, ram->element, 0);
    return dg_joint_review(self, step);
}

static void advance(void *self, const dg_step *step)
{
    self_type *ram = self;
    (dg_is_settling(step) ? dg_joint_settling.advance : dg_joint_advance)(self, step);
    dg_ports_advance(ram->ports, 2, step);
}

static void publish(void *self, const dg_system *system)
{
    self_type *ram = self;
    plain_type(ram)->publish(self, system);
    ram->thrust = ram->area_a * ram->ports[0].pressure - ram->area_b * ram->ports[1].pressure;
}

static void derive(void *self, const dg_system *system)
{
    (void)system;
    self_type *ram = self;
    double arm;
    if (ram->coordinate == DG_TWIST)
        ram->extension =
            length_at(ram, ram->joint.twist.position, &arm) - sqrt(ram->span[0] + ram->span[1]);
}

static void describe_settling(void *self, const dg_step *step)
{
    const self_type *ram = self;
    const dg_joint_part *part = &ram->joint;
    const int c = ram->coordinate;
    const double *jacobian = dg_joint_jacobians_of(part, step->system)[c];
    const double closing = (part->held[c] - part->joint.values[c]) / step->h;
    dg_joint_settling.describe(self, step);
    describe_piston(ram, step, closing);
    if (part->locked || part->settles >> c & 1)
        return;
    dg_row_law law = {-INFINITY, INFINITY, .target = closing - part->curving[c]};
    for (int i = 0; i < DG_JOINT_SPEEDS; i++)
        law.compliance += SETTLING_GIVE * step->h * jacobian[i] * jacobian[i] *
                          step->system->mobilities[part->element->coordinates[i]];
    law.target += law.compliance * dg_row_force(step->system, part->element, c);
    dg_add_row(step->system, part->element, c, jacobian, law);
}

static const dg_settling SETTLING = {
    .prepare = prepare, .describe = describe_settling, .review = review, .advance = advance};

#define RAM_TYPE(its_name, its_fields, its_doc)                                                  \
    {                                                                                            \
        .name = #its_name, .doc = its_doc, DG_FIELD_TABLE(its_fields), .saved = SAVED,           \
        .is_joint = true, .row_names = ROW_NAMES, .declare = declare_##its_name, .check = check, \
        .tune = tune, .reset = reset, .pace = dg_joint_pace, .prepare = prepare,                 \
        .describe = describe, .review = review, .advance = advance, .publish = publish,          \
        .derive = derive, .settling = &SETTLING                                                  \
    }

const dg_component_type dg_ram_type =
    RAM_TYPE(ram, SLIDING_FIELDS, "A prismatic joint that oil works.");
const dg_component_type dg_ram_hinge_type =
    RAM_TYPE(ram_hinge, TURNING_FIELDS,
             "A hinge with a weightless ram across it, which saves two bodies and three joints.");
