/* A planetary automatic. In gear, one clutch holds input = ratio * output. In a shift, the slip
 * across the oncoming clutch is brought to zero evenly over shift_time. A slipping clutch can only
 * oppose its slip, so torque of one sign goes through the oncoming clutch and torque of the other
 * through the offgoing one: the drive is never broken, and a shift never adds energy. */
#include "gearing/shift_schedule.h"
#include "housing.h"

enum {
    AUTOMATIC,
    SEMI_AUTOMATIC
};
static const char *const MODES[] = {"automatic", "semi_automatic", NULL};

enum {
    LOSS,
    PAWL,
    OUTPUT_ROWS
};

typedef struct shift {
    bool active;
    bool offgoing_carries; /* else the oncoming clutch does */
    bool handed_over;      /* in this step */
    double old_ratio;      /* 0 from neutral */
    double first_slip;     /* across the oncoming clutch, rad/s */
    double progress;       /* at the end of this step */
} shift;

typedef struct transmission {
    int input, output, clutch_element, output_element;
    dg_housing housing;
    double gear_selection, min_gear_selection, park, throttle;
    const dg_array *gear_ratios, *reverse_ratios;
    double mode, shift_time, shift_delay, efficiency, inertia, park_speed;
    double light_upshift_rpm, full_upshift_rpm, light_downshift_rpm, full_downshift_rpm;
    double gear, ratio, shifting, parked, upshift_rpm, downshift_rpm;

    shift shift;
    double wait; /* until it may shift by itself again, s */
    double loss; /* friction at the output, N m */
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(input, DG_PORT, DG_SHAFT, "From the engine or converter")},
    {DG_FIELD(output, DG_PORT, DG_SHAFT, "To the wheels")},
    {DG_FIELD(gear_selection, DG_INPUT, DG_INTEGER,
              "0 is neutral and negative is reverse; an automatic uses gears up to this one")},
    {DG_FIELD(min_gear_selection, DG_INPUT, DG_INTEGER,
              "The lowest forward gear that an automatic uses"), .range = DG_AT_LEAST(0)},
    {DG_FIELD(park, DG_INPUT, DG_BOOL, "Selects neutral, and locks the output once it is slow")},
    {DG_FIELD(throttle, DG_INPUT, DG_REAL, "Moves the shift points from light to full"),
     .range = DG_BETWEEN(0, 1)},
    {DG_FIELD(mode, DG_PARAMETER, DG_ENUM, "`semi_automatic` takes the selected gear and keeps it"),
     .choices = MODES},
    {DG_FIELD(gear_ratios, DG_PARAMETER, DG_LIST, "Input over output speed, falling from first"),
     .range = DG_POSITIVE, .required = true},
    {DG_FIELD(reverse_ratios, DG_PARAMETER, DG_LIST, "Likewise, and positive; without any, reverse "
              "is neutral"), .range = DG_POSITIVE},
    {DG_FIELD(shift_time, DG_PARAMETER, DG_REAL, "How long a shift takes"),
     .unit = "s", .range = DG_AT_LEAST(0), .initial = "0.5"},
    {DG_FIELD(shift_delay, DG_PARAMETER, DG_REAL, "From one shift's end to the next by schedule"),
     .unit = "s", .range = DG_AT_LEAST(0), .initial = "1"},
    {DG_FIELD(light_upshift_rpm, DG_PARAMETER, DG_REAL, "Input speed to shift up at, throttle 0"),
     .unit = "rpm", .range = DG_POSITIVE, .initial = "2000"},
    {DG_FIELD(full_upshift_rpm, DG_PARAMETER, DG_REAL, "Input speed to shift up at, throttle 1"),
     .unit = "rpm", .range = DG_POSITIVE, .initial = "4000"},
    {DG_FIELD(light_downshift_rpm, DG_PARAMETER, DG_REAL, "Input speed to shift down at, throttle 0"),
     .unit = "rpm", .range = DG_AT_LEAST(0), .initial = "900"},
    {DG_FIELD(full_downshift_rpm, DG_PARAMETER, DG_REAL, "Input speed to shift down at, throttle 1"),
     .unit = "rpm", .range = DG_AT_LEAST(0), .initial = "1800"},
    {DG_FIELD(efficiency, DG_PARAMETER, DG_REAL, "Share of the power that passes, either way"),
     .range = DG_POSITIVE_UP_TO(1), .initial = "1"},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "At the input"),
     .unit = "kg*m^2", .range = DG_AT_LEAST(0), .initial = "0.05"},
    {DG_FIELD(park_speed, DG_PARAMETER, DG_REAL, "Output speed below which park can lock"),
     .unit = "rad/s", .range = DG_POSITIVE, .initial = "10"},
    DG_HOUSING_FIELDS,
    {DG_FIELD(gear, DG_OUTPUT, DG_INTEGER, "Engaged, or being shifted to")},
    {DG_FIELD(ratio, DG_OUTPUT, DG_REAL, "Of that gear: negative in reverse, 0 in neutral")},
    {DG_FIELD(shifting, DG_OUTPUT, DG_BOOL, "Whether a shift is under way")},
    {DG_FIELD(parked, DG_OUTPUT, DG_BOOL, "Whether park has locked the output")},
    {DG_FIELD(upshift_rpm, DG_OUTPUT, DG_REAL, "The shift point at this throttle"), .unit = "rpm"},
    {DG_FIELD(downshift_rpm, DG_OUTPUT, DG_REAL, "The shift point at this throttle"), .unit = "rpm"},
};
/* clang-format on */

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *box = self;
    dg_layout *layout = declaration->layout;
    box->clutch_element =
        dg_declare_element(layout, DG_ROWS_ONLY, (const int[]){box->input, box->output}, 2, 1);
    box->output_element = dg_declare_element(layout, DG_ROWS_ONLY, &box->output, 1, OUTPUT_ROWS);
    dg_housing_declare(&box->housing, declaration, box->input);
}

static bool falls(const dg_array *ratios)
{
    for (size_t i = 1; i < ratios->count; i++)
        if (ratios->numbers[i] >= ratios->numbers[i - 1])
            return false;
    return true;
}

static void check(const void *self, dg_writer *fault)
{
    const self_type *box = self;
    if (!box->gear_ratios->count || !falls(box->gear_ratios))
        dg_write(fault, "expected one or more gear_ratios, each below the one before");
    else if (box->light_downshift_rpm >= box->light_upshift_rpm)
        dg_write(fault, "light_downshift_rpm is %g; expected it below light_upshift_rpm, %g",
                 box->light_downshift_rpm, box->light_upshift_rpm);
    else if (box->full_downshift_rpm >= box->full_upshift_rpm)
        dg_write(fault, "full_downshift_rpm is %g; expected it below full_upshift_rpm, %g",
                 box->full_downshift_rpm, box->full_upshift_rpm);
}

/* The nearest gear that it has. */
static int available(const self_type *box, double gear)
{
    return (int)dg_clamp(gear, -(double)box->reverse_ratios->count,
                         (double)box->gear_ratios->count);
}

static double ratio_of(const self_type *box, int gear)
{
    return gear > 0   ? box->gear_ratios->numbers[gear - 1]
           : gear < 0 ? -box->reverse_ratios->numbers[-gear - 1]
                      : 0;
}

static void tune(void *self, dg_system *system)
{
    self_type *box = self;
    box->gear = available(box, box->gear);
    box->ratio = ratio_of(box, (int)box->gear);
    dg_housing_tune(&box->housing, system, box->inertia);
}

static void reset(void *self)
{
    self_type *box = self;
    box->shift = (shift){0};
    box->gear = box->ratio = box->parked = box->wait = box->loss = 0;
}

static void read_controls(self_type *box, double output_speed)
{
    box->upshift_rpm = dg_lerp(box->light_upshift_rpm, box->full_upshift_rpm, box->throttle);
    box->downshift_rpm = dg_lerp(box->light_downshift_rpm, box->full_downshift_rpm, box->throttle);
    box->parked = box->park && (box->parked || fabs(output_speed) < box->park_speed);
}

/* The selector is obeyed at once; the schedule waits for shift_delay. */
static int wanted_gear(const self_type *box, int gear, double output_speed)
{
    const int selected = box->park ? 0 : available(box, box->gear_selection);
    if (selected <= 0 || box->mode == SEMI_AUTOMATIC)
        return selected;
    const dg_schedule schedule = {.ratios = box->gear_ratios,
                                  .lowest = (int)dg_clamp(box->min_gear_selection, 1, selected),
                                  .highest = selected,
                                  .up = box->upshift_rpm * DG_RPM,
                                  .down = box->downshift_rpm * DG_RPM};
    const bool allowed = gear >= schedule.lowest && gear <= schedule.highest;
    if (allowed && (box->shift.active || box->wait > 0))
        return gear;
    return dg_scheduled_gear(&schedule, gear > 0 ? gear : 0, output_speed);
}

static bool start(void *self, dg_start *start)
{
    self_type *box = self;
    if (start->stage != DG_ENGAGED)
        return true;
    const double output_speed = start->wishes.system->speeds[box->output];
    read_controls(box, output_speed);
    box->gear = wanted_gear(box, 0, output_speed);
    box->ratio = ratio_of(box, (int)box->gear);
    if (box->parked)
        dg_wish_speed(&start->wishes, box->output, 0);
    if (box->gear != 0)
        dg_wish(&start->wishes, (const int[]){box->input, box->output},
                (const double[]){1, -box->ratio}, 2, 0);
    return true;
}

static void begin_shift(self_type *box, int gear, const double *speeds)
{
    box->shift = (shift){.active = gear != 0, .old_ratio = box->ratio};
    box->gear = gear;
    box->ratio = ratio_of(box, gear);
    box->shift.first_slip = speeds[box->input] - box->ratio * speeds[box->output];
    box->wait = box->shift_delay;
}

static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    (void)ground;
    self_type *box = self;
    const double *speeds = step->system->speeds;
    read_controls(box, speeds[box->output]);
    const int gear = wanted_gear(box, (int)box->gear, speeds[box->output]);
    if (gear != box->gear)
        begin_shift(box, gear, speeds);

    if (box->shift.active) {
        box->shift.handed_over = false;
        box->shift.progress += step->h / dg_max(box->shift_time, step->h);
        box->shift.active = box->shift.progress < 1 - 1e-9;
    } else {
        box->wait = dg_max(box->wait - step->h, 0);
    }
}

/* Torque on the input of one sign only. */
static dg_row_law one_way(double sign, double target)
{
    return (dg_row_law){
        .min = sign < 0 ? -INFINITY : 0, .max = sign < 0 ? 0 : INFINITY, .target = target};
}

static void describe_shift(const self_type *box, dg_element *clutch, double output_speed)
{
    const shift *s = &box->shift;
    const double sign = s->first_slip < 0 ? -1 : 1, slip = s->first_slip * (1 - s->progress);
    const double old_slip = slip + (box->ratio - s->old_ratio) * output_speed;
    if (!s->offgoing_carries)
        dg_set_row(clutch, 0, (const double[]){1, -box->ratio}, one_way(-sign, slip));
    else if (s->old_ratio != 0 && sign * old_slip < 0)
        dg_set_row(clutch, 0, (const double[]){1, -s->old_ratio}, one_way(sign, old_slip));
    else /* nothing holds the input back, until the oncoming clutch stops slipping */
        dg_set_row(clutch, 0, (const double[]){1, -box->ratio}, one_way(sign, 0));
}

static void describe(void *self, const dg_step *step)
{
    const self_type *box = self;
    dg_element *clutch = dg_element_at(step->system, box->clutch_element);
    dg_element *output = dg_element_at(step->system, box->output_element);
    if (box->shift.active)
        describe_shift(box, clutch, step->system->speeds[box->output]);
    else if (box->gear != 0)
        dg_set_row(clutch, 0, (const double[]){1, -box->ratio}, dg_friction(INFINITY));
    dg_set_row(output, LOSS, (const double[]){1}, dg_friction(box->loss));
    dg_set_row(output, PAWL, (const double[]){1}, dg_friction(box->parked ? INFINITY : 0));
}

/* A clutch that carries nothing was the wrong one of the two. */
static bool hand_over(self_type *box, const dg_element *clutch)
{
    if (!box->shift.active || box->shift.handed_over || !dg_row_is_saturated(clutch, 0))
        return false;
    box->shift.offgoing_carries = !box->shift.offgoing_carries;
    box->shift.handed_over = true;
    return true;
}

static bool review(void *self, const dg_step *step)
{
    self_type *box = self;
    const dg_element *clutch = dg_element_at(step->system, box->clutch_element);
    const double torque = clutch->jacobians[1] * dg_row_force(clutch, 0);
    const bool loss_moved = dg_revise_loss(
        &box->loss, dg_mesh_loss(box->efficiency, torque, step->system->solved[box->output]));
    return hand_over(box, clutch) || loss_moved;
}

static void publish(void *self, const dg_system *system)
{
    (void)system;
    self_type *box = self;
    box->shifting = box->shift.active;
}

const dg_component_type dg_transmission_type = {
    .name = "transmission",
    .doc = "An automatic gearbox that hands torque from one clutch to the next without a gap, and "
           "shifts at speeds that rise with the throttle. It starts in the gear that suits the "
           "selection and the speed.",
    DG_FIELD_TABLE(FIELDS),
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
