#include "sdk/flow.h"
#include "sdk/housing.h"

typedef struct gear {
    int input, output, mesh;
    const dg_element *element;
    dg_housing housing;
    double ratio, efficiency, inertia;
    dg_flow in, out;

    double loss; /* friction at the output, N m */
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(input, DG_PORT, DG_SHAFT, "Turns at ratio times the output's speed")},
    {DG_FIELD(output, DG_PORT, DG_SHAFT, "Gets ratio times the input's torque, less losses")},
    {DG_FIELD(ratio, DG_PARAMETER, DG_REAL, "Input speed over output speed; negative reverses"),
     .required = true},
    {DG_FIELD(efficiency, DG_PARAMETER, DG_REAL, "Share of the power that passes, either way"),
     .range = DG_POSITIVE_UP_TO(1), .initial = "1"},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "At the input"),
     .unit = "kg*m^2", .range = DG_AT_LEAST(0)},
    DG_HOUSING_FIELDS,
    DG_TWO_PORT_FLOW(DG_DERIVED),
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED(loss),
    {0},
};

static const char *const ROW_NAMES[] = {"output 1 loss", NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *gear = self;
    gear->mesh = dg_declare_mesh(declaration->layout, (const int[]){gear->input, gear->output}, 2);
    gear->element = dg_declare_element(declaration->layout, &gear->output, 1, 1);
    dg_housing_declare(&gear->housing, declaration, gear->input);
}

static void check(const void *self, dg_writer *fault)
{
    const self_type *gear = self;
    if (gear->ratio == 0)
        dg_write(fault, "ratio is 0; expected any other number");
}

static void tune(void *self, dg_system *system)
{
    const self_type *gear = self;
    dg_set_mesh(system, gear->mesh, (const double[]){-1, gear->ratio});
    dg_housing_tune(&gear->housing, system, gear->inertia);
}

static void reset(void *self)
{
    self_type *gear = self;
    gear->loss = 0;
}

static void describe(void *self, const dg_step *step)
{
    const self_type *gear = self;
    dg_add_row(step->system, gear->element, 0, (const double[]){1}, dg_friction(gear->loss));
}

static bool review(void *self, const dg_step *step)
{
    self_type *gear = self;
    const double torque = gear->ratio * dg_mesh_force(step->system, gear->mesh);
    return dg_revise_loss(&gear->loss, gear->efficiency, torque, step->system->solved[gear->output],
                          step->system, gear->output);
}

static void derive(void *self, const dg_system *system)
{
    self_type *gear = self;
    const double loss = dg_row_force(system, gear->element, 0);
    gear->in = dg_flow_of(system->speeds[gear->input], dg_mesh_force(system, gear->mesh));
    gear->out = dg_flow_of(system->speeds[gear->output], gear->ratio * gear->in.torque + loss);
}

const dg_component_type dg_gear_type = {
    .name = "gear",
    .doc = "A fixed, rigid ratio between two shafts.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(loss),
    .saved = SAVED,
    .passes_drive = true,
    .row_names = ROW_NAMES,
    .declare = declare,
    .check = check,
    .tune = tune,
    .reset = reset,
    .describe = describe,
    .review = review,
    .derive = derive,
};
