#include "sdk/flow.h"
#include "sdk/housing.h"

typedef struct shaft {
    int shaft;
    dg_housing housing;
    double inertia, initial_speed;

    dg_flow out;
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(shaft, DG_PORT, DG_SHAFT, "The shaft itself")},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "About its axis"),
     .unit = "kg*m^2", .range = DG_AT_LEAST(0)},
    {DG_FIELD(initial_speed, DG_CONSTANT, DG_REAL,
              "Unset, it is what wheels and engaged gears imply, or else 0"),
     .unit = "rad/s", .optional = true},
    DG_HOUSING_FIELDS,
    DG_OUTPUT_FLOW(DG_PUBLISHED, "Relative to its mount", "What speeds its inertia up"),
};
/* clang-format on */

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *shaft = self;
    dg_housing_declare(&shaft->housing, declaration, shaft->shaft);
}

static void tune(void *self, dg_system *system)
{
    const self_type *shaft = self;
    dg_housing_tune(&shaft->housing, system, shaft->inertia);
}

static bool start(void *self, dg_start *start)
{
    const self_type *shaft = self;
    return start->stage != DG_IMPOSED || isnan(shaft->initial_speed) ||
           dg_prescribe_speed(&start->conditions, shaft->shaft, shaft->initial_speed);
}

static void reset(void *self)
{
    self_type *shaft = self;
    shaft->out.torque = 0;
}

static void advance(void *self, const dg_step *step)
{
    self_type *shaft = self;
    shaft->out.torque =
        shaft->inertia * (step->system->speeds[shaft->shaft] - shaft->out.speed) / step->h;
}

static void publish(void *self, const dg_system *system)
{
    self_type *shaft = self;
    shaft->out = dg_flow_of(system->speeds[shaft->shaft], shaft->out.torque);
}

const dg_component_type dg_shaft_type = {
    .name = "shaft",
    .doc = "A rigid shaft or flywheel.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(out),
    .declare = declare,
    .tune = tune,
    .reset = reset,
    .start = start,
    .advance = advance,
    .publish = publish,
};
