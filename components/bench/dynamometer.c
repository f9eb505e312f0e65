#include "sdk/component.h"

typedef struct dynamometer {
    int shaft, mount, rotor;
    const dg_element *element;
    double speed;
    double torque, power;
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(shaft, DG_PORT, DG_SHAFT, "The shaft that it holds")},
    {DG_FIELD(mount, DG_PORT, DG_BODY, "The body that takes its reaction torque"),
     .is_mount = true},
    {DG_FIELD(speed, DG_INPUT, DG_REAL, "Imposed, whatever torque it takes"), .unit = "rad/s"},
    {DG_FIELD(torque, DG_OUTPUT, DG_REAL, "Absorbed: positive when it is driven forward"),
     .unit = "N*m"},
    {DG_FIELD(power, DG_OUTPUT, DG_REAL, "Absorbed"), .unit = "W"},
};
/* clang-format on */

static const char *const ROW_NAMES[] = {"shaft 1 hold", NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *dyno = self;
    dyno->element = dg_declare_element(declaration->layout, &dyno->shaft, 1, 1);
    dyno->rotor = dg_declare_rotor(declaration->layout, dyno->shaft, DG_NO_BODY);
}

static void tune(void *self, dg_system *system)
{
    const self_type *dyno = self;
    dg_set_rotor(system, dyno->rotor, (dg_rotor){.imposed = true});
}

static bool start(void *self, dg_start *start)
{
    const self_type *dyno = self;
    return start->stage != DG_IMPOSED ||
           dg_prescribe_speed(&start->conditions, dyno->shaft, dyno->speed);
}

static void describe(void *self, const dg_step *step)
{
    const self_type *dyno = self;
    dg_add_row(step->system, dyno->element, 0, (const double[]){1},
               (dg_row_law){.min = -INFINITY, .max = INFINITY, .target = dyno->speed});
}

static void publish(void *self, const dg_system *system)
{
    self_type *dyno = self;
    dyno->torque = -dg_row_force(system, dyno->element, 0);
    dyno->power = dyno->torque * system->speeds[dyno->shaft];
}

const dg_component_type dg_dynamometer_type = {
    .name = "dynamometer",
    .doc = "Holds a shaft at a given speed, and measures the torque that this takes.",
    DG_FIELD_TABLE(FIELDS),
    .row_names = ROW_NAMES,
    .declare = declare,
    .tune = tune,
    .start = start,
    .describe = describe,
    .publish = publish,
};
