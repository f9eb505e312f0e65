/* An open differential is a mesh. Every other kind adds a torque between its outputs: friction
 * whose limit may follow the torque that passes, or a viscous drag. */
#include "sdk/flow.h"
#include "sdk/housing.h"

enum {
    OPEN,
    LOCKED,
    VISCOUS,
    CLUTCH_PACK,
    TORSEN
};
static const char *const KINDS[] = {"open", "locked", "viscous", "clutch_pack", "torsen", NULL};

enum {
    LOCK,
    DRAG,
    LOSS,
    ROWS
};
static const double DIFFERENCE[] = {1, -1};

typedef struct differential {
    int input, output_a, output_b, mesh;
    const dg_element *element;
    dg_housing housing;
    double kind, ratio, split, inertia, efficiency;
    const struct {
        size_t count;
        double viscosity, preload, power_ramp, coast_ramp, pack_friction, bias_ratio;
    } * details;
    dg_flow in, out;
    double torque_a, torque_b, slip_speed, transfer_torque;

    double lock_torque;
    double loss;    /* friction at the outputs' common speed, N m */
    double bias[2]; /* what its kind can move towards a, and towards b, N m */
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(input, DG_PORT, DG_SHAFT, "Turns at ratio * (split * a + (1 - split) * b)")},
    {DG_FIELD(output_a, DG_PORT, DG_SHAFT, "Gets the share `split` of the torque")},
    {DG_FIELD(output_b, DG_PORT, DG_SHAFT, "Gets the rest")},
    {DG_FIELD(lock_torque, DG_INPUT, DG_REAL,
              "The most that the lock takes from the faster output and gives to the slower"),
     .unit = "N*m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(kind, DG_PARAMETER, DG_ENUM, "What resists a difference in speed, besides the lock"),
     .choices = KINDS},
    {DG_FIELD(ratio, DG_PARAMETER, DG_REAL, "Input speed over the outputs' common speed"),
     .range = DG_POSITIVE, .initial = "1"},
    {DG_FIELD(split, DG_PARAMETER, DG_REAL, "Share of the torque that goes to output_a"),
     .range = DG_STRICTLY_BETWEEN(0, 1), .initial = "0.5"},
    {DG_FIELD(efficiency, DG_PARAMETER, DG_REAL, "Share of the power that passes, either way"),
     .range = DG_POSITIVE_UP_TO(1), .initial = "1"},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "At the input"),
     .unit = "kg*m^2", .range = DG_AT_LEAST(0)},
    {DG_DETAIL(viscosity, details, viscosity, DG_REAL, "`viscous` moves this * (a - b) to the slower output"),
     .unit = "N*m*s/rad", .range = DG_AT_LEAST(0)},
    {DG_DETAIL(preload, details, preload, DG_REAL, "`clutch_pack`: what it can move with no torque passing"),
     .unit = "N*m", .range = DG_AT_LEAST(0)},
    {DG_DETAIL(power_ramp, details, power_ramp, DG_REAL, "`clutch_pack`: under forward torque T, it can "
              "move T * pack_friction / (2 tan(this)) more"),
     .unit = "rad", .range = DG_POSITIVE_UP_TO(DG_PI / 2), .initial = "45 deg"},
    {DG_DETAIL(coast_ramp, details, coast_ramp, DG_REAL, "`clutch_pack`: likewise, under backward torque"),
     .unit = "rad", .range = DG_POSITIVE_UP_TO(DG_PI / 2), .initial = "70 deg"},
    {DG_DETAIL(pack_friction, details, pack_friction, DG_REAL, "`clutch_pack`: its locking share with a 45 deg ramp"),
     .range = DG_AT_LEAST(0), .initial = "0.4"},
    {DG_DETAIL(bias_ratio, details, bias_ratio, DG_REAL,
              "`torsen` lets one output carry up to this times the other's torque"),
     .range = DG_AT_LEAST(1), .initial = "3"},
    DG_HOUSING_FIELDS,
    DG_THROUGH_FLOW(DG_DERIVED, "The outputs' common speed", "Given to the two outputs together"),
    {DG_FIELD(torque_a, DG_OUTPUT, DG_REAL, "Given to output_a"), .unit = "N*m", .derived = true},
    {DG_FIELD(torque_b, DG_OUTPUT, DG_REAL, "Given to output_b"), .unit = "N*m", .derived = true},
    {DG_FIELD(slip_speed, DG_OUTPUT, DG_REAL, "Speed of output_a less that of output_b"),
     .unit = "rad/s", .derived = true},
    {DG_FIELD(transfer_torque, DG_OUTPUT, DG_REAL, "Moved from output_b to output_a"), .unit = "N*m",
     .derived = true},
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED(loss),
    DG_SAVED(bias),
    {0},
};

static const char *const ROW_NAMES[] = {"case 1 lock", "case 1 drag", "case 1 loss", NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *diff = self;
    const int shafts[] = {diff->input, diff->output_a, diff->output_b};
    diff->mesh = dg_declare_mesh(declaration->layout, shafts, 3);
    diff->element = dg_declare_element(declaration->layout, shafts + 1, 2, ROWS);
    dg_housing_declare(&diff->housing, declaration, diff->input);
}

static void tune(void *self, dg_system *system)
{
    const self_type *diff = self;
    dg_set_mesh(system, diff->mesh,
                (const double[]){-1, diff->ratio * diff->split, diff->ratio * (1 - diff->split)});
    dg_housing_tune(&diff->housing, system, diff->inertia);
}

static void reset(void *self)
{
    self_type *diff = self;
    diff->loss = diff->bias[0] = diff->bias[1] = 0;
}

static double lock_limit(const self_type *diff)
{
    return diff->kind == LOCKED
               ? INFINITY
               : diff->lock_torque + (diff->kind == CLUTCH_PACK ? diff->details->preload : 0);
}

static bool start(void *self, dg_start *start)
{
    const self_type *diff = self;
    if (start->stage == DG_ENGAGED && lock_limit(diff) > 0)
        dg_prescribe(&start->conditions, (const int[]){diff->output_a, diff->output_b}, DIFFERENCE,
                     2, 0);
    return true;
}

static bool has_bias(const self_type *diff)
{
    return diff->kind == CLUTCH_PACK || diff->kind == TORSEN || diff->bias[0] + diff->bias[1] > 0;
}

/* Most of the time most of them are just a mesh. Nothing that is summed here is negative. */
static bool is_open(const self_type *diff)
{
    return diff->kind + diff->lock_torque + diff->loss + diff->bias[0] + diff->bias[1] <= OPEN;
}

static void describe(void *self, const dg_step *step)
{
    const self_type *diff = self;
    if (is_open(diff))
        return;
    const double lock = lock_limit(diff);
    dg_add_row(step->system, diff->element, LOCK, DIFFERENCE,
               (dg_row_law){.min = -lock - diff->bias[1], .max = lock + diff->bias[0]});
    if (diff->kind == VISCOUS)
        dg_add_row(step->system, diff->element, DRAG, DIFFERENCE,
                   dg_viscous(diff->details->viscosity, INFINITY));
    dg_add_row(step->system, diff->element, LOSS, (const double[]){diff->split, 1 - diff->split},
               dg_friction(diff->loss));
}

/* A Torsen may move torque until one side has bias_ratio / (1 + bias_ratio) of it. Moving it
 * towards a side means less of it there when the torque is negative. */
static double bias_towards(const self_type *diff, int side, double torque)
{
    if (diff->kind == CLUTCH_PACK)
        return fabs(torque) * diff->details->pack_friction /
               (2 * tan(torque >= 0 ? diff->details->power_ramp : diff->details->coast_ramp));
    const double share = (side == 0) == (torque >= 0) ? diff->split : 1 - diff->split;
    return diff->kind == TORSEN
               ? fabs(torque) *
                     dg_max(diff->details->bias_ratio / (1 + diff->details->bias_ratio) - share, 0)
               : 0;
}

static __attribute__((noinline)) bool revise(self_type *diff, const dg_step *step)
{
    const dg_element *element = diff->element;
    const double torque = diff->ratio * dg_mesh_force(step->system, diff->mesh),
                 net = torque + dg_row_force(step->system, element, LOSS);
    bool repeat = dg_revise_loss(&diff->loss, diff->efficiency, torque,
                                 step->system->solved[diff->input], step->system, diff->output_a);
    if (!has_bias(diff))
        return repeat;
    for (int side = 0; side < 2; side++) {
        const double bias = bias_towards(diff, side, net);
        const bool matters =
            dg_row_is_saturated(step->system, element, LOCK) ||
            dg_row_force(step->system, element, LOCK) == 0 ||
            fabs(dg_row_force(step->system, element, LOCK)) > lock_limit(diff) + bias;
        repeat |= dg_revise(&diff->bias[side], bias, bias) && matters;
    }
    return repeat;
}

static bool review(void *self, const dg_step *step)
{
    self_type *diff = self;
    return (!is_open(diff) || diff->efficiency < 1) && revise(diff, step);
}

static void derive(void *self, const dg_system *system)
{
    self_type *diff = self;
    diff->in = dg_flow_of(system->speeds[diff->input], dg_mesh_force(system, diff->mesh));
    const double a = system->speeds[diff->output_a], b = system->speeds[diff->output_b];
    const double torque = diff->ratio * diff->in.torque + dg_row_force(system, diff->element, LOSS);
    diff->transfer_torque =
        dg_row_force(system, diff->element, LOCK) + dg_row_force(system, diff->element, DRAG);
    diff->torque_a = diff->split * torque + diff->transfer_torque;
    diff->torque_b = torque - diff->torque_a;
    diff->slip_speed = a - b;
    diff->out =
        (dg_flow){diff->in.speed / diff->ratio, torque, diff->torque_a * a + diff->torque_b * b};
}

const dg_component_type dg_differential_type = {
    .name = "differential",
    .doc = "Divides torque between two outputs that may turn at different speeds, with a friction "
           "lock between them.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(lock_torque),
    .saved = SAVED,
    .passes_drive = true,
    .row_names = ROW_NAMES,
    .declare = declare,
    .tune = tune,
    .reset = reset,
    .start = start,
    .describe = describe,
    .review = review,
    .derive = derive,
};
