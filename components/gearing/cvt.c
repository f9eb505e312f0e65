/* Its ratio changes as it runs, so it is a row and not a mesh.
 *
 * Holding input = r1 * output at the end of a step would make each change of ratio a small impact.
 * Instead the torque passes at the step's mean ratio r, and the row holds
 *
 *     input1 - r output1 = (r1 - r) output0
 *
 * That is minus the row's speed at the start, so over the step it does no work. */
#include "sdk/flow.h"
#include "sdk/housing.h"

/* A change within one step of more than this share of the ratio is an impact. */
#define JUMP 0.2

enum {
    DRIVE,
    LOSS,
    ROWS
};

typedef struct cvt {
    int input, output, output_rotor;
    const dg_element *element;
    dg_housing housing;
    double min_ratio, max_ratio, ratio_rate, max_torque, efficiency, inertia;

    double ratio;
    dg_flow in, out;
    double actual_ratio, slip_speed;
    double loss; /* friction at the output, N m */
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(input, DG_PORT, DG_SHAFT, "Turns at actual_ratio times the output's speed")},
    {DG_FIELD(output, DG_PORT, DG_SHAFT, "Gets actual_ratio times the input's torque, less losses")},
    {DG_FIELD(ratio, DG_INPUT, DG_REAL, "Input speed over output speed, as it is asked for; unset, it starts as max_ratio"),
     .optional = true},
    {DG_FIELD(min_ratio, DG_PARAMETER, DG_REAL, "The least that it takes"),
     .range = DG_POSITIVE, .required = true},
    {DG_FIELD(max_ratio, DG_PARAMETER, DG_REAL, "The most"), .range = DG_POSITIVE, .required = true},
    {DG_FIELD(ratio_rate, DG_PARAMETER, DG_REAL, "The fastest that the ratio changes; unset, at once"),
     .unit = "1/s", .range = DG_POSITIVE, .optional = true},
    {DG_FIELD(max_torque, DG_PARAMETER, DG_REAL, "At the input, above which it slips; unset, it never does"),
     .unit = "N*m", .range = DG_AT_LEAST(0), .optional = true},
    {DG_FIELD(efficiency, DG_PARAMETER, DG_REAL, "Share of the power that passes, either way"),
     .range = DG_POSITIVE_UP_TO(1), .initial = "1"},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "Half at the input, and half at the output"),
     .unit = "kg*m^2", .range = DG_AT_LEAST(0)},
    DG_HOUSING_FIELDS,
    DG_TWO_PORT_FLOW(DG_PUBLISHED),
    {DG_FIELD(actual_ratio, DG_OUTPUT, DG_REAL, "The ratio that it has reached")},
    {DG_FIELD(slip_speed, DG_OUTPUT, DG_REAL, "Input speed less actual_ratio times the output's"),
     .unit = "rad/s"},
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED(loss),
    {0},
};

static const char *const ROW_NAMES[] = {"variator 1 drive", "variator 1 loss", NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *cvt = self;
    cvt->element =
        dg_declare_element(declaration->layout, (const int[]){cvt->input, cvt->output}, 2, ROWS);
    dg_housing_declare(&cvt->housing, declaration, cvt->input);
    cvt->output_rotor = dg_declare_rotor(declaration->layout, cvt->output, cvt->housing.mount);
}

static void check(const void *self, dg_writer *fault)
{
    const self_type *cvt = self;
    if (cvt->min_ratio > cvt->max_ratio)
        dg_write(fault, "min_ratio is %g; expected at most max_ratio, %g", cvt->min_ratio,
                 cvt->max_ratio);
}

static void tune(void *self, dg_system *system)
{
    const self_type *cvt = self;
    dg_housing_tune(&cvt->housing, system, cvt->inertia / 2);
    dg_set_rotor(system, cvt->output_rotor, system->rotors[cvt->housing.rotor]);
}

static double wanted_ratio(const self_type *cvt)
{
    return fmax(fmin(cvt->ratio, cvt->max_ratio), cvt->min_ratio);
}

static void reset(void *self)
{
    self_type *cvt = self;
    cvt->ratio = isnan(cvt->ratio) ? cvt->max_ratio : cvt->ratio;
    cvt->actual_ratio = wanted_ratio(cvt);
    cvt->loss = 0;
}

static bool start(void *self, dg_start *start)
{
    const self_type *cvt = self;
    if (start->stage == DG_GEARED)
        dg_prescribe(&start->conditions, (const int[]){cvt->input, cvt->output},
                     (const double[]){1, -cvt->actual_ratio}, 2, 0);
    return true;
}

static double next_ratio(const self_type *cvt, double h)
{
    const double reach = h * cvt->ratio_rate;
    return fmax(fmin(wanted_ratio(cvt), cvt->actual_ratio + reach), cvt->actual_ratio - reach);
}

static void describe(void *self, const dg_step *step)
{
    const self_type *cvt = self;
    const double next = next_ratio(cvt, step->h), change = next - cvt->actual_ratio;
    const double lag = fabs(change) <= JUMP * dg_min(next, cvt->actual_ratio) ? change / 2 : 0;
    dg_row_law drive = dg_friction(fmin(cvt->max_torque, INFINITY));
    drive.target = lag * step->system->speeds[cvt->output];
    dg_add_row(step->system, cvt->element, DRIVE, (const double[]){1, lag - next}, drive);
    dg_add_row(step->system, cvt->element, LOSS, (const double[]){0, 1}, dg_friction(cvt->loss));
}

static bool review(void *self, const dg_step *step)
{
    self_type *cvt = self;
    const double torque =
        -next_ratio(cvt, step->h) * dg_row_force(step->system, cvt->element, DRIVE);
    return dg_revise_loss(&cvt->loss, cvt->efficiency, torque, step->system->solved[cvt->output],
                          step->system, cvt->output);
}

static void advance(void *self, const dg_step *step)
{
    self_type *cvt = self;
    cvt->actual_ratio = next_ratio(cvt, step->h);
}

static void publish(void *self, const dg_system *system)
{
    self_type *cvt = self;
    const double loss = dg_row_force(system, cvt->element, LOSS);
    cvt->in = dg_flow_of(system->speeds[cvt->input], 0 - dg_row_force(system, cvt->element, DRIVE));
    cvt->out = dg_flow_of(system->speeds[cvt->output], cvt->actual_ratio * cvt->in.torque + loss);
    cvt->slip_speed = cvt->in.speed - cvt->actual_ratio * cvt->out.speed;
}

const dg_component_type dg_cvt_type = {
    .name = "cvt",
    .doc = "A ratio that varies without steps, as a belt's, a toroid's or a swash plate's does.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(ratio),
    .saved = SAVED,
    .passes_drive = true,
    .row_names = ROW_NAMES,
    .declare = declare,
    .check = check,
    .tune = tune,
    .reset = reset,
    .start = start,
    .describe = describe,
    .review = review,
    .advance = advance,
    .publish = publish,
};
