#include "sdk/flow.h"
#include "sdk/housing.h"
#include "sdk/tangent.h"

enum {
    FRICTION,
    LOCK_RATIO,
    CENTRIFUGAL
};
static const char *const KINDS[] = {"friction", "lock_ratio", "centrifugal", NULL};

enum {
    GRIP,
    CATCH,
    ROWS
};
static const double DIFFERENCE[] = {1, -1};

typedef struct clutch {
    int input, output;
    const dg_element *element;
    dg_housing housing;
    double kind, max_torque, wear, wear_energy, closing_rate, engage_rpm, full_rpm, inertia;

    double engagement;
    dg_flow in, out;
    double slip_speed, worn, heat;
    double sense;     /* -1 if its rows act against a backward slip, and else 1 */
    double capacity;  /* in this solve, N m */
    bool slipping;    /* forwards, so that a centrifugal clutch's grip acts back on its speed */
    dg_tangent shoes; /* less that grip, as a torque on the input */
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(input, DG_PORT, DG_SHAFT, "From the engine")},
    {DG_FIELD(output, DG_PORT, DG_SHAFT, "To the gearbox")},
    {DG_FIELD(engagement, DG_INPUT, DG_REAL, "0 is open and 1 is closed"),
     .range = DG_BETWEEN(0, 1), .initial = "1"},
    {DG_FIELD(kind, DG_PARAMETER, DG_ENUM, "`friction` passes up to engagement * max_torque; "
              "`lock_ratio` closes the slip at a rate, whatever the inertias; `centrifugal` grips "
              "with its input's speed"), .choices = KINDS},
    {DG_FIELD(max_torque, DG_PARAMETER, DG_REAL, "When new; only `lock_ratio` can do without"),
     .unit = "N*m", .range = DG_AT_LEAST(0), .optional = true},
    {DG_FIELD(wear, DG_PARAMETER, DG_REAL, "The share of max_torque that was lost before the start"),
     .range = DG_BETWEEN(0, 1)},
    {DG_FIELD(wear_energy, DG_PARAMETER, DG_REAL, "The heat that wears a new one out; unset, it lasts"),
     .unit = "J", .range = DG_POSITIVE, .optional = true},
    {DG_FIELD(closing_rate, DG_PARAMETER, DG_REAL,
              "`lock_ratio`: the slip decays at this * engagement / (1 - engagement)"),
     .unit = "1/s", .range = DG_POSITIVE, .initial = "5"},
    {DG_FIELD(engage_rpm, DG_PARAMETER, DG_REAL, "`centrifugal`: where it begins to grip"),
     .unit = "rpm", .range = DG_AT_LEAST(0), .initial = "1200"},
    {DG_FIELD(full_rpm, DG_PARAMETER, DG_REAL, "`centrifugal`: where it reaches max_torque"),
     .unit = "rpm", .range = DG_POSITIVE, .initial = "2200"},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "At the input"), .unit = "kg*m^2", .range = DG_AT_LEAST(0)},
    DG_HOUSING_FIELDS,
    DG_TWO_PORT_FLOW(DG_PUBLISHED),
    {DG_FIELD(slip_speed, DG_OUTPUT, DG_REAL, "Input less output speed"), .unit = "rad/s"},
    {DG_FIELD(worn, DG_OUTPUT, DG_REAL, "The share of max_torque that is lost by now")},
    {DG_FIELD(heat, DG_OUTPUT, DG_REAL, "Made by slipping, since the start"), .unit = "J"},
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED(capacity),
    DG_SAVED(slipping),
    DG_SAVED_PART(shoes, dg_tangent_saved),
    {0},
};

static const char *const ROW_NAMES[] = {"plates 1 grip", "plates 1 catch", NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *clutch = self;
    const int shafts[] = {clutch->input, clutch->output};
    clutch->element = dg_declare_element(declaration->layout, shafts, 2, ROWS);
    dg_housing_declare(&clutch->housing, declaration, clutch->input);
}

static void check(const void *self, dg_writer *fault)
{
    const self_type *clutch = self;
    if (clutch->kind != LOCK_RATIO && isnan(clutch->max_torque))
        dg_write(fault, "its kind is %s, which needs a max_torque", KINDS[(int)clutch->kind]);
    else
        dg_check_below(fault, "engage_rpm", clutch->engage_rpm, "full_rpm", clutch->full_rpm);
}

static void tune(void *self, dg_system *system)
{
    const self_type *clutch = self;
    dg_housing_tune(&clutch->housing, system, clutch->inertia);
}

static void reset(void *self)
{
    self_type *clutch = self;
    clutch->slipping = false;
    clutch->shoes = (dg_tangent){0};
    clutch->capacity = 0;
}

static double worn_share(const self_type *clutch)
{
    return dg_min(
        clutch->wear + (isnan(clutch->wear_energy) ? 0 : clutch->heat / clutch->wear_energy), 1);
}

/* Shoes press with the square of the speed, less their springs. */
static double capacity_at(const self_type *clutch, double speed, double *slope)
{
    const double most =
        isnan(clutch->max_torque) ? INFINITY : clutch->max_torque * (1 - worn_share(clutch));
    *slope = 0;
    if (clutch->engagement == 0)
        return 0;
    if (clutch->kind != CENTRIFUGAL)
        return clutch->kind == FRICTION ? clutch->engagement * most : most;
    const double low = clutch->engage_rpm * DG_RPM, high = clutch->full_rpm * DG_RPM;
    const double span = high * high - low * low, share = (speed * speed - low * low) / span;
    if (share > 0 && share < 1)
        *slope = clutch->engagement * most * 2 * speed / span;
    return clutch->engagement * most * dg_clamp(share, 0, 1);
}

static bool start(void *self, dg_start *start)
{
    const self_type *clutch = self;
    double slope;
    if (start->stage == DG_ENGAGED &&
        capacity_at(clutch, start->conditions.system->speeds[clutch->output], &slope) > 0)
        dg_prescribe(&start->conditions, (const int[]){clutch->input, clutch->output}, DIFFERENCE,
                     2, 0);
    return true;
}

static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    (void)ground;
    self_type *clutch = self;
    dg_tangent_begin(&clutch->shoes, step->system->speeds[clutch->input]);
}

/* One row keeps the slip under an exponential, and one stops it at zero. Both only take energy. */
static void describe_lock_ratio(const self_type *clutch, const dg_step *step,
                                const dg_element *element)
{
    const double slip = step->system->speeds[clutch->input] - step->system->speeds[clutch->output];
    const double e = clutch->engagement;
    const double left = e < 1 ? fabs(slip) * exp(-clutch->closing_rate * e / (1 - e) * step->h) : 0;
    const double closing[] = {clutch->sense, -clutch->sense};
    dg_add_row(step->system, element, GRIP, closing,
               (dg_row_law){.min = -clutch->capacity, .target = left});
    dg_add_row(step->system, element, CATCH, closing, (dg_row_law){.max = clutch->capacity});
}

/* While the shoes slip, the change of their grip with speed is a smooth force beside the row. */
static void describe_shoes(self_type *clutch, const dg_step *step, const dg_element *element,
                           double slope)
{
    const double start = step->system->speeds[clutch->input];
    const double extra =
        dg_tangent_fit(&clutch->shoes, -clutch->capacity, -slope, start) + clutch->capacity;
    for (int i = 0; i < 2; i++) {
        dg_add_force(step->system, element, i, DIFFERENCE[i] * extra);
        dg_add_matrix(step->system, element, i, 0, -DIFFERENCE[i] * step->h * clutch->shoes.slope);
    }
}

static void describe(void *self, const dg_step *step)
{
    self_type *clutch = self;
    const dg_element *element = clutch->element;
    double slope;
    clutch->capacity = capacity_at(clutch, clutch->shoes.speed, &slope);
    const double *speeds = step->system->speeds;
    clutch->sense =
        clutch->kind == LOCK_RATIO && speeds[clutch->input] < speeds[clutch->output] ? -1 : 1;
    if (clutch->kind == LOCK_RATIO)
        describe_lock_ratio(clutch, step, element);
    else
        dg_add_row(step->system, element, GRIP, DIFFERENCE, dg_friction(clutch->capacity));
    if (clutch->slipping)
        describe_shoes(clutch, step, element, slope);
    else
        clutch->shoes = (dg_tangent){.speed = clutch->shoes.speed, .torque = -clutch->capacity};
}

static bool review(void *self, const dg_step *step)
{
    self_type *clutch = self;
    const double *solved = step->system->solved;
    const bool was_slipping = clutch->slipping;
    if (clutch->kind != CENTRIFUGAL) {
        clutch->slipping = false;
        return was_slipping;
    }
    double slope;
    const bool missed = dg_tangent_review(&clutch->shoes, solved[clutch->input],
                                          -capacity_at(clutch, solved[clutch->input], &slope));
    clutch->slipping = solved[clutch->input] - solved[clutch->output] > 1e-6;
    return clutch->slipping ? missed : was_slipping;
}

static double passed_torque(const self_type *clutch, const dg_system *system)
{
    const double extra = clutch->kind == CENTRIFUGAL ? clutch->shoes.torque + clutch->capacity : 0;
    const double held =
        dg_row_force(system, clutch->element, GRIP) + dg_row_force(system, clutch->element, CATCH);
    return 0 - clutch->sense * held - extra;
}

static void advance(void *self, const dg_step *step)
{
    self_type *clutch = self;
    const double slip = step->system->speeds[clutch->input] - step->system->speeds[clutch->output];
    clutch->heat +=
        step->h * fabs(passed_torque(clutch, step->system) * (slip + clutch->slip_speed) / 2);
}

static void publish(void *self, const dg_system *system)
{
    self_type *clutch = self;
    const double torque = passed_torque(clutch, system);
    clutch->in = dg_flow_of(system->speeds[clutch->input], torque);
    clutch->out = dg_flow_of(system->speeds[clutch->output], torque);
    clutch->slip_speed = clutch->in.speed - clutch->out.speed;
    clutch->worn = worn_share(clutch);
}

const dg_component_type dg_clutch_type = {
    .name = "clutch",
    .doc = "Joins two shafts by friction, which holds them exactly until it slips. A worn one "
           "slips sooner.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(engagement),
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
    .advance = advance,
    .publish = publish,
};
