#include "sdk/housing.h"

typedef struct torque_source {
    int shaft;
    const dg_element *element;
    dg_housing housing;

    double torque;
    double speed, power;
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(shaft, DG_PORT, DG_SHAFT, "The shaft that it drives")},
    {DG_FIELD(torque, DG_INPUT, DG_REAL, "Positive drives forward"), .unit = "N*m"},
    DG_HOUSING_FIELDS,
    {DG_FIELD(speed, DG_OUTPUT, DG_REAL, "Of the shaft"), .unit = "rad/s"},
    {DG_FIELD(power, DG_OUTPUT, DG_REAL, "Given to it"), .unit = "W"},
};
/* clang-format on */

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *source = self;
    source->element = dg_declare_element(declaration->layout, &source->shaft, 1, 0);
    dg_housing_declare(&source->housing, declaration, source->shaft);
}

static void tune(void *self, dg_system *system)
{
    const self_type *source = self;
    dg_housing_tune(&source->housing, system, 0);
}

static void describe(void *self, const dg_step *step)
{
    const self_type *source = self;
    dg_add_force(step->system, source->element, 0, source->torque);
}

static void publish(void *self, const dg_system *system)
{
    self_type *source = self;
    source->speed = system->speeds[source->shaft];
    source->power = source->torque * source->speed;
}

const dg_component_type dg_torque_source_type = {
    .name = "torque_source",
    .doc = "Applies a given torque to a shaft, at any speed. It has no inertia.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(torque),
    .declare = declare,
    .tune = tune,
    .describe = describe,
    .publish = publish,
};
