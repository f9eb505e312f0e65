#include "sdk/flow.h"
#include "sdk/housing.h"

enum {
    FRICTION,
    RETARDER
};
static const char *const KINDS[] = {"friction", "retarder", NULL};

typedef struct brake {
    int shaft;
    const dg_element *element;
    dg_housing housing;
    double kind, max_torque, max_power, full_rpm, inertia;
    dg_flow out;

    double engagement;
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(shaft, DG_PORT, DG_SHAFT, "The shaft that it slows")},
    {DG_FIELD(engagement, DG_INPUT, DG_REAL, "Share of its torque"), .range = DG_BETWEEN(0, 1)},
    {DG_FIELD(kind, DG_PARAMETER, DG_ENUM, "`friction` can hold a shaft; a `retarder` fades as it slows"),
     .choices = KINDS},
    {DG_FIELD(max_torque, DG_PARAMETER, DG_REAL, "At full engagement"),
     .unit = "N*m", .range = DG_AT_LEAST(0), .required = true},
    {DG_FIELD(max_power, DG_PARAMETER, DG_REAL, "The most that it can turn to heat; unset, no limit"),
     .unit = "W", .range = DG_POSITIVE, .optional = true},
    {DG_FIELD(full_rpm, DG_PARAMETER, DG_REAL, "`retarder`: below this, its torque is in proportion to speed"),
     .unit = "rpm", .range = DG_POSITIVE, .initial = "600"},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "Of its rotor"), .unit = "kg*m^2", .range = DG_AT_LEAST(0)},
    DG_HOUSING_FIELDS,
    DG_OUTPUT_FLOW(DG_DERIVED, "Of the shaft", "Absorbed: positive when it is driven forward"),
};
/* clang-format on */

static const char *const ROW_NAMES[] = {"pads 1 friction", NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *brake = self;
    brake->element = dg_declare_element(declaration->layout, &brake->shaft, 1, 1);
    dg_housing_declare(&brake->housing, declaration, brake->shaft);
}

static void tune(void *self, dg_system *system)
{
    const self_type *brake = self;
    dg_housing_tune(&brake->housing, system, brake->inertia);
}

static void describe(void *self, const dg_step *step)
{
    const self_type *brake = self;
    const double torque = brake->engagement * brake->max_torque;
    const double limit =
        dg_power_limited(torque, brake->max_power, step->system->speeds[brake->shaft]);
    dg_add_row(step->system, brake->element, 0, (const double[]){1},
               brake->kind == RETARDER ? dg_viscous(torque / (brake->full_rpm * DG_RPM), limit)
                                       : dg_friction(limit));
}

static void derive(void *self, const dg_system *system)
{
    self_type *brake = self;
    brake->out = dg_flow_of(system->speeds[brake->shaft], -dg_row_force(system, brake->element, 0));
}

const dg_component_type dg_brake_type = {
    .name = "brake",
    .doc = "Slows any shaft, as a friction brake or as a retarder.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(engagement),
    .row_names = ROW_NAMES,
    .declare = declare,
    .tune = tune,
    .describe = describe,
    .derive = derive,
};
