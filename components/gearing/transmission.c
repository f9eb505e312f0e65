/* In gear, one clutch holds input = ratio * output. shift.c changes from one to the next, and
 * shift_schedule.c decides when. */
#include "gearing/shift.h"
#include "gearing/shift_schedule.h"
#include "sdk/flow.h"
#include "sdk/housing.h"
#include "sdk/prime_mover.h"

/* No gear is held past this share of full_upshift_rpm for fear of hunting. */
#define OVERSPEED 1.25
/* A gear is given up once it turns the input at this share of the most that it may be taken at. */
#define OVERRUN 1.1

enum {
    AUTOMATIC,
    SEMI_AUTOMATIC,
    MANUAL,
    MANUAL_AUTO_SHIFT
};
static const char *const MODES[] = {"automatic", "semi_automatic", "manual", "manual_auto_shift",
                                    NULL};

static const char *const SCHEDULES[] = {"adaptive", "fixed", NULL};

enum {
    LOSS,
    PAWL,
    OUTPUT_ROWS
};

typedef struct transmission {
    int input, output;
    const dg_element *clutch_element, *output_element;
    dg_housing housing;
    const dg_array *gear_ratios, *reverse_ratios;
    double mode, schedule, shift_time, synchronizer_time, shift_delay, efficiency, inertia,
        park_speed, max_input_rpm, reversal_rpm;
    double light_upshift_rpm, full_upshift_rpm, light_downshift_rpm, full_downshift_rpm;
    const dg_supply *supplies; /* the engines and motors that drive it */
    const dg_running_gear *running_gear;

    double gear_selection, min_gear_selection, park, throttle;
    dg_flow in, out;
    double gear, ratio, shifting, shift_progress, parked, upshift_rpm, downshift_rpm;
    bool rising; /* the last shift was to a higher gear */
    dg_shift shift;
    dg_shift_memory memory;
    double carrying; /* the ratio of the clutch that is in the solve */
    double wait;     /* until it may shift by itself again, s */
    double loss;     /* friction at the output, N m */
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(input, DG_PORT, DG_SHAFT, "From the engine or converter")},
    {DG_FIELD(output, DG_PORT, DG_SHAFT, "To the wheels")},
    {DG_FIELD(gear_selection, DG_INPUT, DG_INTEGER,
              "0 is neutral and negative is reverse; a box that shifts by itself uses gears up to this one")},
    {DG_FIELD(min_gear_selection, DG_INPUT, DG_INTEGER,
              "The lowest forward gear that it chooses by itself"), .range = DG_AT_LEAST(0)},
    {DG_FIELD(park, DG_INPUT, DG_BOOL, "Selects neutral, and locks the output once it is slow")},
    {DG_FIELD(throttle, DG_INPUT, DG_REAL, "Moves the shift points from light to full"),
     .range = DG_BETWEEN(0, 1)},
    {DG_FIELD(mode, DG_PARAMETER, DG_ENUM, "`automatic` and `manual_auto_shift` choose their gears; "
              "the two manual modes break the drive to shift"),
     .choices = MODES},
    {DG_FIELD(schedule, DG_PARAMETER, DG_ENUM, "`fixed` shifts by the shift points alone; `adaptive` "
              "also allows for wheelspin, and for a gear that could not carry the load"),
     .choices = SCHEDULES},
    {DG_FIELD(gear_ratios, DG_PARAMETER, DG_LIST, "Input over output speed, falling from first"),
     .range = DG_POSITIVE, .required = true},
    {DG_FIELD(reverse_ratios, DG_PARAMETER, DG_LIST, "Likewise, and positive; without any, reverse "
              "is neutral"), .range = DG_POSITIVE},
    {DG_FIELD(shift_time, DG_PARAMETER, DG_REAL, "How long a shift takes; in a manual box, its time in neutral"),
     .unit = "s", .range = DG_AT_LEAST(0), .initial = "0.5"},
    {DG_FIELD(synchronizer_time, DG_PARAMETER, DG_REAL, "How long a manual box then takes to match speeds"),
     .unit = "s", .range = DG_AT_LEAST(0), .initial = "0.1"},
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
    {DG_FIELD(max_input_rpm, DG_PARAMETER, DG_REAL, "Unless `manual`, it takes no gear that would turn "
              "the input faster; unset, its engine's top speed"),
     .unit = "rpm", .range = DG_POSITIVE, .optional = true},
    {DG_FIELD(reversal_rpm, DG_PARAMETER, DG_REAL, "Unless `manual`, it waits in neutral while a gear "
              "would turn the input backwards, against an engine, faster than this"),
     .unit = "rpm", .range = DG_POSITIVE, .initial = "1000"},
    DG_HOUSING_FIELDS,
    DG_TWO_PORT_FLOW(DG_PUBLISHED),
    {DG_FIELD(gear, DG_OUTPUT, DG_INTEGER, "Engaged, or being shifted to")},
    {DG_FIELD(ratio, DG_OUTPUT, DG_REAL, "Of that gear: negative in reverse, 0 in neutral")},
    {DG_FIELD(shifting, DG_OUTPUT, DG_BOOL, "Whether a shift is under way")},
    {DG_FIELD(shift_progress, DG_OUTPUT, DG_REAL, "From 0 to 1 through a shift, and 1 between them")},
    {DG_FIELD(parked, DG_OUTPUT, DG_BOOL, "Whether park has locked the output")},
    {DG_FIELD(upshift_rpm, DG_OUTPUT, DG_REAL, "The shift point at this throttle"), .unit = "rpm"},
    {DG_FIELD(downshift_rpm, DG_OUTPUT, DG_REAL, "The shift point at this throttle"), .unit = "rpm"},
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED(shift.active),
    DG_SAVED(shift.gap),
    DG_SAVED(shift.duration),
    DG_SAVED(shift.old_ratio),
    DG_SAVED(shift.elapsed),
    DG_SAVED(shift.first_slip),
    DG_SAVED(shift.offgoing_carries),
    DG_SAVED(shift.handed_over),
    DG_SAVED(memory.usual_throttle),
    DG_SAVED(memory.usual_torque),
    DG_SAVED(memory.trial),
    DG_SAVED(memory.foreseen_gear),
    DG_SAVED(memory.foreseen_torque),
    DG_SAVED(memory.foreseen_throttle),
    DG_SAVED(memory.failed_gear),
    DG_SAVED(memory.failed_torque),
    DG_SAVED(memory.failed_throttle),
    DG_SAVED(rising),
    DG_SAVED(wait),
    DG_SAVED(loss),
    {0},
};

static const char *const ROW_NAMES[] = {"clutch 1 friction", "output 1 loss", "output 1 pawl",
                                        NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *box = self;
    dg_layout *layout = declaration->layout;
    box->clutch_element = dg_declare_element(layout, (const int[]){box->input, box->output}, 2, 1);
    box->output_element = dg_declare_element(layout, &box->output, 1, OUTPUT_ROWS);
    dg_housing_declare(&box->housing, declaration, box->input);
}

void dg_transmission_add_supply(void *self, dg_supply *supply)
{
    self_type *box = self;
    supply->next = box->supplies;
    box->supplies = supply;
}

void dg_transmission_add_running_gear(void *self, dg_running_gear *gear)
{
    self_type *box = self;
    gear->next = box->running_gear;
    box->running_gear = gear;
}

static dg_prime_mover *mover_of(const self_type *box, const dg_supply *supply)
{
    return dg_partner_at(box, supply->mover);
}

/* Its speed over the input's; 0 behind another gearbox that is in neutral. */
static double gearing_of(const self_type *box, const dg_supply *supply)
{
    double gearing = 1;
    for (const dg_reduction *reduction = supply->reductions; reduction; reduction = reduction->next)
        gearing *= *(const double *)dg_partner_at(box, reduction->ratio);
    return gearing;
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
    else if (!falls(box->reverse_ratios))
        dg_write(fault, "expected each of reverse_ratios below the one before");
    else if (dg_check_below(fault, "light_downshift_rpm", box->light_downshift_rpm,
                            "light_upshift_rpm", box->light_upshift_rpm))
        dg_check_below(fault, "full_downshift_rpm", box->full_downshift_rpm, "full_upshift_rpm",
                       box->full_upshift_rpm);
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
    box->shift = (dg_shift){0};
    box->memory = (dg_shift_memory){.usual_throttle = box->throttle};
    box->rising = false;
    box->gear = box->ratio = box->parked = box->wait = box->loss = 0;
}

static void read_controls(self_type *box, double output_speed)
{
    box->upshift_rpm = dg_lerp(box->light_upshift_rpm, box->full_upshift_rpm, box->throttle);
    box->downshift_rpm = dg_lerp(box->light_downshift_rpm, box->full_downshift_rpm, box->throttle);
    box->parked = box->park && (box->parked || fabs(output_speed) < box->park_speed);
}

/* The output's torque, less what goes into the speed of the bodies. */
static double road_load(const self_type *box, const dg_system *system)
{
    double gaining = 0; /* W */
    for (size_t i = 0; i < system->layout->bodies.count; i++) {
        const dg_body *body = &system->bodies[i];
        gaining += body->mass * dg_dot(body->mean_velocity, body->acceleration);
    }
    return system->layout->bodies.count && box->out.speed != 0
               ? (box->out.power - gaining) / fabs(box->out.speed)
               : NAN;
}

static double traction(const self_type *box)
{
    dg_traction sum = {0, 0};
    for (const dg_running_gear *gear = box->running_gear; gear; gear = gear->next)
        gear->type->add_traction(dg_partner_at(box, gear->part), &sum);
    return sum.useful_power < sum.power ? sum.useful_power / sum.power : 1;
}

static dg_schedule schedule_for(const self_type *box, int selected, const dg_system *system)
{
    const int way = selected > 0 ? 1 : -1;
    return (dg_schedule){.ratios = way > 0 ? box->gear_ratios : box->reverse_ratios,
                         .lowest =
                             way > 0 ? (int)dg_clamp(box->min_gear_selection, 1, selected) : 1,
                         .highest = way * selected,
                         .up = box->upshift_rpm * DG_RPM,
                         .down = box->downshift_rpm * DG_RPM,
                         .overspeed = OVERSPEED * box->full_upshift_rpm * DG_RPM,
                         .fixed = box->schedule != 0,
                         .throttle = box->throttle,
                         .speed = way * system->speeds[box->output],
                         .torque = way * box->out.torque,
                         .traction = 1};
}

/* The most that the input may turn at; infinite if nothing says. */
static double top_speed(const self_type *box)
{
    if (!isnan(box->max_input_rpm))
        return box->max_input_rpm * DG_RPM;
    double top = INFINITY;
    for (const dg_supply *supply = box->supplies; supply; supply = supply->next)
        top = dg_min(top, mover_of(box, supply)->top_speed / fabs(gearing_of(box, supply)));
    return top;
}

/* A gear that is engaged is kept for as long as the engine withstands it, through a converter. */
static bool would_reverse_an_engine(const self_type *box, double input_speed, bool engaged,
                                    const double *speeds)
{
    for (const dg_supply *supply = box->supplies; supply; supply = supply->next) {
        const dg_prime_mover *mover = mover_of(box, supply);
        if (!isnan(mover->stall_speed) &&
            gearing_of(box, supply) * input_speed < -box->reversal_rpm * DG_RPM &&
            (!engaged || speeds[mover->shaft] <= mover->stall_speed))
            return true;
    }
    return false;
}

/* Of the gears that go one way, counted from 1: the lowest that does the engine no harm, or 0 if
 * it must wait in neutral. `own` is the one that is engaged. Where the engine states no top speed,
 * the shift points stand in, but cannot say when a gear must be given up. */
static int lowest_safe(const self_type *box, int way, int own, const double *speeds)
{
    const int count = way * available(box, way * (double)INFINITY);
    const double output_speed = speeds[box->output];
    if (would_reverse_an_engine(box, ratio_of(box, way) * output_speed, own, speeds))
        return 0;
    const double top = top_speed(box);
    const bool guessed = isinf(top) && box->supplies && box->mode != SEMI_AUTOMATIC;
    const double taken = guessed ? OVERSPEED * box->full_upshift_rpm * DG_RPM : top;
    for (int gear = 1; gear <= count; gear++) {
        const bool kept = (own && gear >= own) || gear == count;
        if (fabs(ratio_of(box, way * gear) * output_speed) <= (kept ? OVERRUN * top : taken))
            return gear;
    }
    return own ? count : 0;
}

/* The selector is obeyed as soon as that is safe; the schedule waits for shift_delay. */
static int choose_gear(self_type *box, int gear, const dg_system *system, double h)
{
    const int selected = box->park ? 0 : available(box, box->gear_selection);
    if (selected == 0 || box->mode == MANUAL)
        return selected;
    const int way = selected > 0 ? 1 : -1, own = way * gear > 0 ? way * gear : 0;
    const int safe = lowest_safe(box, way, own, system->speeds);
    const int highest = (int)dg_max(way * selected, safe);
    if (!safe || box->mode == SEMI_AUTOMATIC)
        return safe ? way * highest : 0;
    dg_schedule schedule = schedule_for(box, way * highest, system);
    schedule.lowest = (int)dg_max(schedule.lowest, safe);
    dg_schedule_observe(&schedule, &box->memory, box->shifting ? 0 : own, h);
    const bool allowed = own >= schedule.lowest && own <= schedule.highest;
    if (allowed && (box->shift.active || box->wait > 0))
        return gear;
    if (!own || ratio_of(box, gear) * system->speeds[box->output] > schedule.up) {
        schedule.traction = traction(box);
        schedule.load = road_load(box, system);
    }
    return way * dg_scheduled_gear(&schedule, &box->memory, own);
}

static bool start(void *self, dg_start *start)
{
    self_type *box = self;
    if (start->stage != DG_ENGAGED)
        return true;
    const double output_speed = start->conditions.system->speeds[box->output];
    read_controls(box, output_speed);
    box->gear = choose_gear(box, 0, start->conditions.system, 0);
    box->ratio = ratio_of(box, (int)box->gear);
    if (box->parked)
        dg_prescribe_speed(&start->conditions, box->output, 0);
    if (box->gear != 0)
        dg_prescribe(&start->conditions, (const int[]){box->input, box->output},
                     (const double[]){1, -box->ratio}, 2, 0);
    return true;
}

static void begin_shift(self_type *box, int gear)
{
    const bool manual = box->mode == MANUAL || box->mode == MANUAL_AUTO_SHIFT;
    box->shift = manual ? (dg_shift){.gap = box->gear != 0 ? box->shift_time : 0,
                                     .duration = box->synchronizer_time}
                        : (dg_shift){.duration = box->shift_time, .old_ratio = box->ratio};
    box->shift.active = gear != 0;
    box->rising = fabs(ratio_of(box, gear)) < fabs(box->ratio);
    box->gear = gear;
    box->ratio = ratio_of(box, gear);
    box->wait = box->shift_delay;
}

/* A box that breaks the drive by itself also lifts off, except to bring the input up to a lower
 * gear's speed. */
static void interrupt_movers(const self_type *box, double slip)
{
    const bool lifts =
        box->mode == MANUAL_AUTO_SHIFT && box->shift.active && (box->rising || slip > 0);
    for (const dg_supply *supply = box->supplies; supply; supply = supply->next)
        mover_of(box, supply)->interrupted |= lifts;
}

static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    (void)ground;
    self_type *box = self;
    const double *speeds = step->system->speeds;
    read_controls(box, speeds[box->output]);
    const int gear = choose_gear(box, (int)box->gear, step->system, step->h);
    if (gear != box->gear)
        begin_shift(box, gear);
    const double slip = speeds[box->input] - box->ratio * speeds[box->output];
    if (box->shift.active)
        dg_shift_advance(&box->shift, step->h, slip);
    else
        box->wait = dg_max(box->wait - step->h, 0);
    interrupt_movers(box, slip);
}

static void describe(void *self, const dg_step *step)
{
    static const double one[] = {1};
    self_type *box = self;
    const dg_system *system = step->system;
    box->carrying = box->ratio;
    const dg_row_law law =
        box->shift.active ? dg_shift_law(&box->shift, system->speeds[box->output], &box->carrying)
                          : dg_friction(box->gear != 0 ? INFINITY : 0);
    dg_add_row(system, box->clutch_element, 0, (const double[]){1, -box->carrying}, law);
    dg_add_row(system, box->output_element, LOSS, one, dg_friction(box->loss));
    dg_add_row(system, box->output_element, PAWL, one, dg_friction(box->parked ? INFINITY : 0));
}

static bool review(void *self, const dg_step *step)
{
    self_type *box = self;
    const dg_system *system = step->system;
    const double torque = -box->carrying * dg_row_force(system, box->clutch_element, 0);
    const bool loss_moved = dg_revise_loss(&box->loss, box->efficiency, torque,
                                           system->solved[box->output], system, box->output);
    return dg_shift_review(&box->shift, dg_row_is_saturated(system, box->clutch_element, 0)) ||
           loss_moved;
}

static void publish(void *self, const dg_system *system)
{
    self_type *box = self;
    const double taken = -dg_row_force(system, box->clutch_element, 0);
    const double held = dg_row_force(system, box->output_element, LOSS) +
                        dg_row_force(system, box->output_element, PAWL);
    box->in = dg_flow_of(system->speeds[box->input], taken);
    box->out = dg_flow_of(system->speeds[box->output], box->carrying * taken + held);
    box->shifting = box->shift.active;
    box->shift_progress =
        box->shift.active ? box->shift.elapsed / (box->shift.gap + box->shift.duration) : 1;
}

const dg_component_type dg_transmission_type = {
    .name = "transmission",
    .doc = "A gearbox, automatic or manual. An automatic hands torque from one clutch to the next "
           "without a gap, at speeds that rise with the throttle. It starts in the gear that suits "
           "the selection and the speed.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(gear_selection),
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
