/* With s the speed ratio, the pump absorbs k w^2 capacity(s) and the turbine gives that times
 * torque_ratio(s). Both depend on both speeds, so the whole 2 x 2 Jacobian is taken implicitly. */
#include "sdk/flow.h"
#include "sdk/housing.h"

/* A solve is repeated if the torques have left their tangent by more than this share. */
#define TORQUE_TOLERANCE 0.05

enum {
    PUMP,
    TURBINE
};
static const double DIFFERENCE[] = {1, -1};

typedef struct torque_converter {
    int input, output;
    const dg_element *element;
    dg_housing housing;
    double stall_rpm, stall_torque, torque_multiplication, coupling_band, inertia;
    const dg_array *capacity_table, *torque_ratio_table;
    double k;       /* N m / (rad/s)^2, for each unit of capacity_table */
    double stretch; /* of torque_ratio_table, above 1 */

    double lockup_torque;
    dg_flow in, out;
    double speed_ratio;
    /* The tangent to the torques on the two shafts: torque + slope (speed - estimate). */
    double estimate[2], torque[2], slope[2][2];
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(input, DG_PORT, DG_SHAFT, "The pump")},
    {DG_FIELD(output, DG_PORT, DG_SHAFT, "The turbine")},
    {DG_FIELD(lockup_torque, DG_INPUT, DG_REAL, "Capacity of a friction clutch across it"),
     .unit = "N*m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(stall_rpm, DG_PARAMETER, DG_REAL,
              "With the output held, the input speed at which it absorbs stall_torque"),
     .unit = "rpm", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(stall_torque, DG_PARAMETER, DG_REAL, "Absorbed at stall_rpm, with the output held"),
     .unit = "N*m", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(torque_multiplication, DG_PARAMETER, DG_REAL,
              "Output over input torque at stall; stretches torque_ratio_table to match"),
     .range = DG_AT_LEAST(1), .optional = true},
    {DG_FIELD(capacity_table, DG_PARAMETER, DG_TABLE,
              "Torque absorbed against speed ratio, relative to its value at 0"),
     .range = DG_AT_LEAST(0), .initial = "0 1; 0.4 0.96; 0.6 0.88; 0.8 0.72; 0.9 0.52; 1 0"},
    {DG_FIELD(torque_ratio_table, DG_PARAMETER, DG_TABLE,
              "Output over input torque against speed ratio"),
     .range = DG_AT_LEAST(0), .initial = "0 2; 0.8 1"},
    {DG_FIELD(coupling_band, DG_PARAMETER, DG_REAL,
              "Whatever the table says, capacity falls to 0 over this last part of the speed ratio"),
     .range = DG_BETWEEN(0.001, 1), .initial = "0.02"},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "Of the pump and its casing"),
     .unit = "kg*m^2", .range = DG_AT_LEAST(0)},
    DG_HOUSING_FIELDS,
    {DG_FIELD(speed_ratio, DG_OUTPUT, DG_REAL, "Output over input speed; 0 with the input at rest")},
    DG_TWO_PORT_FLOW(DG_PUBLISHED),
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED(estimate),
    DG_SAVED(torque),
    {0},
};

static const char *const ROW_NAMES[] = {"lockup 1 friction", NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *converter = self;
    const int shafts[] = {converter->input, converter->output};
    converter->element = dg_declare_element(declaration->layout, shafts, 2, 1);
    dg_housing_declare(&converter->housing, declaration, converter->input);
}

static void check(const void *self, dg_writer *fault)
{
    const self_type *converter = self;
    if (dg_curve_at(converter->capacity_table, 0, NULL) == 0)
        dg_write(fault, "capacity_table is 0 at a speed ratio of 0; expected more");
    else if (converter->torque_multiplication > 1 &&
             dg_curve_at(converter->torque_ratio_table, 0, NULL) <= 1)
        dg_write(fault, "torque_multiplication is above 1, but torque_ratio_table is not");
}

static void tune(void *self, dg_system *system)
{
    self_type *converter = self;
    const double stall = converter->stall_rpm * DG_RPM;
    const double gain = dg_curve_at(converter->torque_ratio_table, 0, NULL) - 1;
    converter->k =
        converter->stall_torque / (stall * stall * dg_curve_at(converter->capacity_table, 0, NULL));
    converter->stretch = isnan(converter->torque_multiplication) || gain <= 0
                             ? 1
                             : (converter->torque_multiplication - 1) / gain;
    dg_housing_tune(&converter->housing, system, converter->inertia);
}

static void reset(void *self)
{
    self_type *converter = self;
    converter->torque[PUMP] = converter->torque[TURBINE] = 0;
}

static bool start(void *self, dg_start *start)
{
    const self_type *converter = self;
    const double turbine = start->conditions.system->speeds[converter->output];
    if (start->stage == DG_ENGAGED && converter->lockup_torque > 0)
        dg_prescribe(&start->conditions, (const int[]){converter->input, converter->output},
                     DIFFERENCE, 2, 0);
    if (start->stage == DG_COUPLED && turbine > 0)
        dg_prescribe_speed(&start->conditions, converter->input, turbine);
    return true;
}

/* A function of the speed ratio s, and its derivative. */
typedef struct curve_point {
    double value, slope;
} curve_point;

static curve_point capacity_at(const self_type *converter, double s)
{
    double slope;
    const double listed = dg_curve_at(converter->capacity_table, s, &slope);
    const double fade = (1 - s) / converter->coupling_band;
    return fade < 1 ? (curve_point){listed * fade, slope * fade - listed / converter->coupling_band}
                    : (curve_point){listed, slope};
}

static curve_point torque_ratio_at(const self_type *converter, double s)
{
    curve_point ratio;
    ratio.value = dg_curve_at(converter->torque_ratio_table, s, &ratio.slope);
    if (ratio.value > 1)
        ratio = (curve_point){1 + (ratio.value - 1) * converter->stretch,
                              ratio.slope * converter->stretch};
    /* Never more power out than in. */
    return ratio.value * s > 1 ? (curve_point){1 / s, -1 / (s * s)} : ratio;
}

/* A plain fluid coupling; but a turbine that is forced backwards keeps the multiplication, in
 * proportion to the pump's speed. */
static curve_point overrun_ratio_at(const self_type *converter, double s)
{
    const double gain = s < 0 ? torque_ratio_at(converter, -1).value - 1 : 0;
    return (curve_point){1 - gain * s, -gain};
}

/* The faster side, at f, does the pumping. Each torque is k f |f| g(s), so its slopes are
 * k |f| (2 g - s g') against f, and k |f| g' against the slower speed. */
static void find_torques(const self_type *converter, double torque[2], double slope[2][2])
{
    const double *speed = converter->estimate;
    const bool driving = fabs(speed[PUMP]) >= fabs(speed[TURBINE]);
    const int fast = driving ? PUMP : TURBINE, slow = driving ? TURBINE : PUMP;
    const double s = speed[fast] != 0 ? speed[slow] / speed[fast] : 0;
    const double scale = converter->k * fabs(speed[fast]) * (driving ? 1 : -1);
    const curve_point c = capacity_at(converter, s);
    const curve_point r = driving ? torque_ratio_at(converter, s) : overrun_ratio_at(converter, s);
    const curve_point g[] = {
        [PUMP] = {-c.value, -c.slope},
        [TURBINE] = {c.value * r.value, c.slope * r.value + c.value * r.slope}};
    for (int i = 0; i < 2; i++) {
        torque[i] = scale * speed[fast] * g[i].value;
        slope[i][fast] = scale * (2 * g[i].value - s * g[i].slope);
        slope[i][slow] = scale * g[i].slope;
    }
}

/* Torques in proportion to the slip: less accurate, but it cannot overshoot. */
static void take_secant(self_type *converter)
{
    const double slip = converter->estimate[PUMP] - converter->estimate[TURBINE];
    for (int i = 0; i < 2; i++) {
        converter->slope[i][PUMP] = slip != 0 ? converter->torque[i] / slip : 0;
        converter->slope[i][TURBINE] = -converter->slope[i][PUMP];
    }
}

/* Keeps inertia - h slope invertible for any inertias: no positive diagonal or negative
 * determinant; and where a clutch may make the two sides one, no positive sum. */
static void make_stable(double slope[2][2], bool may_lock)
{
    slope[0][0] = dg_min(slope[0][0], 0);
    slope[1][1] = dg_min(slope[1][1], 0);
    if (slope[0][1] * slope[1][0] > slope[0][0] * slope[1][1])
        slope[0][1] = slope[0][0] * slope[1][1] / slope[1][0];
    if (may_lock)
        slope[1][0] = dg_min(slope[1][0], -(slope[0][0] + slope[0][1] + slope[1][1]));
}

static double on_tangent(const self_type *converter, int side, const double *speeds)
{
    return converter->torque[side] +
           converter->slope[side][PUMP] * (speeds[converter->input] - converter->estimate[PUMP]) +
           converter->slope[side][TURBINE] *
               (speeds[converter->output] - converter->estimate[TURBINE]);
}

static void estimate_from(self_type *converter, const double *speeds)
{
    converter->estimate[PUMP] = speeds[converter->input];
    converter->estimate[TURBINE] = speeds[converter->output];
}

static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    (void)ground;
    estimate_from(self, step->system->speeds);
}

static void describe(void *self, const dg_step *step)
{
    self_type *converter = self;
    find_torques(converter, converter->torque, converter->slope);
    if (step->solves_left == 0)
        take_secant(converter);
    make_stable(converter->slope, converter->lockup_torque > 0);

    const dg_element *element = converter->element;
    for (int i = 0; i < 2; i++) {
        dg_add_force(step->system, element, i, on_tangent(converter, i, step->system->speeds));
        for (int j = 0; j < 2; j++)
            dg_add_matrix(step->system, element, i, j, -step->h * converter->slope[i][j]);
    }
    dg_add_row(step->system, element, 0, DIFFERENCE, dg_friction(converter->lockup_torque));
}

static bool review(void *self, const dg_step *step)
{
    self_type *converter = self;
    const double *solved = step->system->solved;
    for (int i = 0; i < 2; i++)
        converter->torque[i] = on_tangent(converter, i, solved);
    estimate_from(converter, solved);

    double actual[2], slope[2][2];
    find_torques(converter, actual, slope);
    const double miss = fabs(actual[PUMP] - converter->torque[PUMP]) +
                        fabs(actual[TURBINE] - converter->torque[TURBINE]);
    return miss > TORQUE_TOLERANCE * fabs(actual[TURBINE]) + 1e-3 * converter->stall_torque;
}

static void publish(void *self, const dg_system *system)
{
    self_type *converter = self;
    const double pump = system->speeds[converter->input];
    const double lockup = dg_row_force(system, converter->element, 0);
    converter->speed_ratio = fabs(pump) > 1e-6 ? system->speeds[converter->output] / pump : 0;
    converter->in = dg_flow_of(pump, -converter->torque[PUMP] - lockup);
    converter->out =
        dg_flow_of(system->speeds[converter->output], converter->torque[TURBINE] - lockup);
}

const dg_component_type dg_torque_converter_type = {
    .name = "torque_converter",
    .doc = "A fluid coupling that multiplies torque while it slips. With the output held, the "
           "input absorbs stall_torque * (rpm / stall_rpm)^2.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(lockup_torque),
    .saved = SAVED,
    .passes_drive = true,
    .row_names = ROW_NAMES,
    .declare = declare,
    .check = check,
    .tune = tune,
    .reset = reset,
    .start = start,
    .prepare = prepare,
    .describe = describe,
    .review = review,
    .publish = publish,
};
