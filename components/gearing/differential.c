#include "housing.h"

enum {
    OPEN,
    LOCKED
};
static const char *const KINDS[] = {"open", "locked", NULL};

/* The lock acts on the difference between the outputs' speeds. */
static const double DIFFERENCE[] = {1, -1};

typedef struct differential {
    int input, output_a, output_b, mesh, element;
    dg_housing housing;
    double kind, ratio, split, inertia, lock_torque;
    double slip_speed, transfer_torque;
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(input, DG_PORT, DG_SHAFT, "Turns at ratio * (split * a + (1 - split) * b)")},
    {DG_FIELD(output_a, DG_PORT, DG_SHAFT, "Gets the share `split` of the torque")},
    {DG_FIELD(output_b, DG_PORT, DG_SHAFT, "Gets the rest")},
    {DG_FIELD(lock_torque, DG_INPUT, DG_REAL,
              "The most that the lock takes from the faster output and gives to the slower"),
     .unit = "N*m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(kind, DG_PARAMETER, DG_ENUM, "`locked` never lets the outputs differ"),
     .choices = KINDS},
    {DG_FIELD(ratio, DG_PARAMETER, DG_REAL, "Input speed over the outputs' common speed"),
     .range = DG_POSITIVE, .initial = "1"},
    {DG_FIELD(split, DG_PARAMETER, DG_REAL, "Share of the torque that goes to output_a"),
     .range = DG_STRICTLY_BETWEEN(0, 1), .initial = "0.5"},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "At the input"),
     .unit = "kg*m^2", .range = DG_AT_LEAST(0)},
    DG_HOUSING_FIELDS,
    {DG_FIELD(slip_speed, DG_OUTPUT, DG_REAL, "Speed of output_a less that of output_b"),
     .unit = "rad/s"},
    {DG_FIELD(transfer_torque, DG_OUTPUT, DG_REAL, "What the lock moves from output_b to output_a"),
     .unit = "N*m"},
};
/* clang-format on */

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *diff = self;
    const int shafts[] = {diff->input, diff->output_a, diff->output_b};
    diff->mesh = dg_declare_mesh(declaration->layout, shafts, 3);
    diff->element = dg_declare_element(declaration->layout, DG_ROWS_ONLY, shafts + 1, 2, 1);
    dg_housing_declare(&diff->housing, declaration, diff->input);
}

static void tune(void *self, dg_system *system)
{
    const self_type *diff = self;
    dg_set_mesh(system, diff->mesh,
                (const double[]){-1, diff->ratio * diff->split, diff->ratio * (1 - diff->split)});
    dg_housing_tune(&diff->housing, system, diff->inertia);
}

static double lock_limit(const self_type *diff)
{
    return diff->kind == LOCKED ? INFINITY : diff->lock_torque;
}

static bool start(void *self, dg_start *start)
{
    const self_type *diff = self;
    if (start->stage == DG_ENGAGED && lock_limit(diff) > 0)
        dg_wish(&start->wishes, (const int[]){diff->output_a, diff->output_b}, DIFFERENCE, 2, 0);
    return true;
}

static void describe(void *self, const dg_step *step)
{
    const self_type *diff = self;
    dg_set_row(dg_element_at(step->system, diff->element), 0, DIFFERENCE,
               dg_friction(lock_limit(diff)));
}

static void publish(void *self, const dg_system *system)
{
    self_type *diff = self;
    diff->slip_speed = system->speeds[diff->output_a] - system->speeds[diff->output_b];
    diff->transfer_torque = dg_row_force(dg_element_at(system, diff->element), 0);
}

const dg_component_type dg_differential_type = {
    .name = "differential",
    .doc = "Divides torque between two outputs that may turn at different speeds, with a friction "
           "lock between them.",
    DG_FIELD_TABLE(FIELDS),
    .declare = declare,
    .tune = tune,
    .start = start,
    .describe = describe,
    .publish = publish,
};
