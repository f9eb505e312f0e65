#include "sdk/flow.h"
#include "sdk/housing.h"

enum {
    PACK,
    DRAG,
    ROWS
};
static const double DIFFERENCE[] = {1, -1};

typedef struct torque_splitter {
    int input, output_a, output_b, mesh;
    const dg_element *element;
    dg_housing housing;
    double preload, viscosity, inertia;
    dg_flow in, out;
    double torque_a, torque_b, slip_speed;

    double lock_torque;
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(input, DG_PORT, DG_SHAFT, "From the gearbox")},
    {DG_FIELD(output_a, DG_PORT, DG_SHAFT, "Turns with the input")},
    {DG_FIELD(output_b, DG_PORT, DG_SHAFT, "Is driven through the coupling")},
    {DG_FIELD(lock_torque, DG_INPUT, DG_REAL, "Friction that a controller adds to the preload"),
     .unit = "N*m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(preload, DG_PARAMETER, DG_REAL, "What the coupling passes without slipping"),
     .unit = "N*m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(viscosity, DG_PARAMETER, DG_REAL, "It passes this * (a - b) more"),
     .unit = "N*m*s/rad", .range = DG_AT_LEAST(0)},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "At the input"), .unit = "kg*m^2", .range = DG_AT_LEAST(0)},
    DG_HOUSING_FIELDS,
    DG_THROUGH_FLOW(DG_DERIVED, "Of output_a", "Given to the two outputs together"),
    {DG_FIELD(torque_a, DG_OUTPUT, DG_REAL, "Given to output_a"), .unit = "N*m", .derived = true},
    {DG_FIELD(torque_b, DG_OUTPUT, DG_REAL, "Given to output_b"), .unit = "N*m", .derived = true},
    {DG_FIELD(slip_speed, DG_OUTPUT, DG_REAL, "Speed of output_a less that of output_b"), .unit = "rad/s",
     .derived = true},
};
/* clang-format on */

static const char *const ROW_NAMES[] = {"coupling 1 pack", "coupling 1 drag", NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *splitter = self;
    const int shafts[] = {splitter->input, splitter->output_a, splitter->output_b};
    splitter->mesh = dg_declare_mesh(declaration->layout, shafts, 2);
    splitter->element = dg_declare_element(declaration->layout, shafts + 1, 2, ROWS);
    dg_housing_declare(&splitter->housing, declaration, splitter->input);
}

static void tune(void *self, dg_system *system)
{
    const self_type *splitter = self;
    dg_set_mesh(system, splitter->mesh, (const double[]){-1, 1});
    dg_housing_tune(&splitter->housing, system, splitter->inertia);
}

static void describe(void *self, const dg_step *step)
{
    const self_type *splitter = self;
    const dg_element *element = splitter->element;
    dg_add_row(step->system, element, PACK, DIFFERENCE,
               dg_friction(splitter->preload + splitter->lock_torque));
    dg_add_row(step->system, element, DRAG, DIFFERENCE, dg_viscous(splitter->viscosity, INFINITY));
}

static void derive(void *self, const dg_system *system)
{
    self_type *splitter = self;
    splitter->in =
        dg_flow_of(system->speeds[splitter->input], dg_mesh_force(system, splitter->mesh));
    splitter->torque_b = 0 - dg_row_force(system, splitter->element, PACK) -
                         dg_row_force(system, splitter->element, DRAG);
    splitter->torque_a = splitter->in.torque - splitter->torque_b;
    splitter->slip_speed = splitter->in.speed - system->speeds[splitter->output_b];
    splitter->out = splitter->in;
    splitter->out.power -= splitter->torque_b * splitter->slip_speed;
}

const dg_component_type dg_torque_splitter_type = {
    .name = "torque_splitter",
    .doc = "Drives one output directly, and the other through a coupling that takes up torque as "
           "the first one slips.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(lock_torque),
    .passes_drive = true,
    .row_names = ROW_NAMES,
    .declare = declare,
    .tune = tune,
    .describe = describe,
    .derive = derive,
};
