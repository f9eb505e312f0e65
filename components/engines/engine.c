/* The net torque is throttle * full - (1 - throttle) * braking. The first term is a smooth force.
 * The second is dry friction, so that it can stop the engine but never reverse it. The idle
 * governor, the limiter and the starter are one-sided rows. With a torque map, the first term is
 * whatever makes the net torque the map's. */
#include "engines/brochure.h"
#include "engines/maps.h"
#include "sdk/flow.h"
#include "sdk/housing.h"
#include "sdk/library.h"
#include "sdk/prime_mover.h"
#include "sdk/tangent.h"

/* The speed that the starter reaches, over the stall speed, when it works and when it fails. */
#define GOOD_CRANKING 1.25
#define FAILED_CRANKING 0.6
/* A starter of no given torque takes about this long, in seconds. */
#define USUAL_CRANKING_TIME 0.4

enum {
    FRICTION,
    GOVERNOR,
    LIMITER,
    STARTER,
    ROWS
};
enum {
    ACTIVE,
    PASSIVE
};
enum {
    CUT,
    TAPER
};
static const char *const IDLE_CONTROLS[] = {"active", "passive", NULL};
static const char *const LIMITER_MODES[] = {"cut", "taper", NULL};

typedef struct engine {
    int shaft;
    const dg_element *element;
    dg_housing housing;
    const dg_array *torque_table, *braking_torque_table;
    dg_engine_maps maps;
    dg_brochure brochure;
    double friction_torque, friction_linear, friction_quadratic;
    double torque_scale, braking_torque_scale, inertia, throttle_delay, specific_consumption;
    double idle_rpm, idle_control, limiter_rpm, limiter_mode, limiter_cut_time, limiter_band_rpm;
    double can_stall, stall_rpm, stalled_friction, starter_torque, starter_reliability;

    double running, throttle, starter;
    dg_flow out;
    double rpm, firing, limiting, fuel_rate, fuel_used;
    dg_prime_mover mover;
    double lagged_throttle;
    double open;     /* the throttle that acts in this step */
    double cut_for;  /* s */
    double cranking; /* the share of the stall speed that the starter will reach; 0 if it is off */
    uint64_t random;
    dg_tangent drive;
} self_type;

#define BROCHURE_FIELD(member, its_unit, its_doc)                                              \
    {                                                                                          \
        .name = #member, .offset = offsetof(self_type, brochure.member), .role = DG_PARAMETER, \
        .doc = its_doc, .unit = its_unit, .range = DG_POSITIVE, .optional = true               \
    }

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(shaft, DG_PORT, DG_SHAFT, "The crankshaft")},
    {DG_FIELD(running, DG_INPUT, DG_BOOL, "Ignition; when off, only the braking torque acts"),
     .initial = "true"},
    {DG_FIELD(throttle, DG_INPUT, DG_REAL, "From closed to full"), .range = DG_BETWEEN(0, 1)},
    {DG_FIELD(starter, DG_INPUT, DG_BOOL, "Cranks it; each turn of the key is one attempt")},
    {DG_FIELD(torque_table, DG_PARAMETER, DG_TABLE,
              "Net torque at full throttle; or else give the brochure's points below"),
     .unit = "rpm, N*m", .optional = true},
    {DG_MEMBER(torque_map, maps.torque, DG_PARAMETER, DG_MAP,
               "Net torque against speed and throttle; it takes the place of the other curves"),
     .unit = "rpm, 1, N*m", .optional = true},
    BROCHURE_FIELD(idle_torque, "N*m", "Brochure: full torque at idle; unset, half the peak"),
    BROCHURE_FIELD(peak_torque, "N*m", "Brochure: the most torque"),
    BROCHURE_FIELD(peak_torque_rpm, "rpm", "Brochure: where that is"),
    BROCHURE_FIELD(peak_power, "W", "Brochure: the most power"),
    BROCHURE_FIELD(peak_power_rpm, "rpm", "Brochure: where that is"),
    BROCHURE_FIELD(max_rpm, "rpm", "Brochure: where the torque has fallen to nothing"),
    {DG_FIELD(braking_torque_table, DG_PARAMETER, DG_TABLE, "Friction at closed throttle"),
     .unit = "rpm, N*m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(friction_torque, DG_PARAMETER, DG_REAL, "Adds to that table: the a of a + b w + c w^2"),
     .unit = "N*m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(friction_linear, DG_PARAMETER, DG_REAL, "The b"),
     .unit = "N*m*s/rad", .range = DG_AT_LEAST(0)},
    {DG_FIELD(friction_quadratic, DG_PARAMETER, DG_REAL, "The c"),
     .unit = "N*m*s^2/rad^2", .range = DG_AT_LEAST(0)},
    {DG_FIELD(torque_scale, DG_PARAMETER, DG_REAL, "Multiplies the full torque"),
     .range = DG_AT_LEAST(0), .initial = "1"},
    {DG_FIELD(braking_torque_scale, DG_PARAMETER, DG_REAL, "Multiplies the braking torque"),
     .range = DG_AT_LEAST(0), .initial = "1"},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "Of the crankshaft and flywheel"),
     .unit = "kg*m^2", .range = DG_AT_LEAST(0), .required = true},
    {DG_FIELD(throttle_delay, DG_PARAMETER, DG_REAL, "Time constant with which it follows the throttle"),
     .unit = "s", .range = DG_AT_LEAST(0)},
    {DG_FIELD(idle_rpm, DG_PARAMETER, DG_REAL, "Its speed with no throttle and no load"),
     .unit = "rpm", .range = DG_AT_LEAST(0), .required = true},
    {DG_FIELD(idle_control, DG_PARAMETER, DG_ENUM, "`active` holds idle with up to full throttle; "
              "`passive` always gives the power that idling takes, and sags under load"),
     .choices = IDLE_CONTROLS},
    {DG_FIELD(limiter_rpm, DG_PARAMETER, DG_REAL, "It burns no fuel to go faster than this"),
     .unit = "rpm", .range = DG_POSITIVE, .optional = true},
    {DG_FIELD(limiter_mode, DG_PARAMETER, DG_ENUM,
              "`cut` bounces off the limit; `taper` closes the throttle on the way to it"),
     .choices = LIMITER_MODES},
    {DG_FIELD(limiter_cut_time, DG_PARAMETER, DG_REAL, "How long each cut lasts"),
     .unit = "s", .range = DG_AT_LEAST(0), .initial = "0.05"},
    {DG_FIELD(limiter_band_rpm, DG_PARAMETER, DG_REAL, "How far below the limit the taper begins"),
     .unit = "rpm", .range = DG_AT_LEAST(0), .initial = "200"},
    {DG_FIELD(can_stall, DG_PARAMETER, DG_BOOL, "Whether it stops firing below stall_rpm")},
    {DG_FIELD(stall_rpm, DG_PARAMETER, DG_REAL, "Unset, half of idle_rpm"),
     .unit = "rpm", .range = DG_POSITIVE, .optional = true},
    {DG_FIELD(stalled_friction, DG_PARAMETER, DG_REAL, "Added to the braking torque while it is not firing"),
     .unit = "N*m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(starter_torque, DG_PARAMETER, DG_REAL, "At the crankshaft; unset, enough for the engine alone"),
     .unit = "N*m", .range = DG_AT_LEAST(0), .optional = true},
    {DG_FIELD(starter_reliability, DG_PARAMETER, DG_REAL,
              "The chance that an attempt reaches stall_rpm, drawn from the scene's seed"),
     .range = DG_BETWEEN(0, 1), .initial = "1"},
    {DG_FIELD(specific_consumption, DG_PARAMETER, DG_REAL, "Fuel for the work of net and braking torque together"),
     .unit = "kg/J", .range = DG_AT_LEAST(0), .initial = "200 g/kWh"},
    {DG_MEMBER(fuel_map, maps.fuel, DG_PARAMETER, DG_MAP, "In its place: fuel rate against speed and net torque"),
     .unit = "rpm, N*m, kg/s", .range = DG_AT_LEAST(0), .optional = true},
    {DG_MEMBER(bsfc_map, maps.bsfc, DG_PARAMETER, DG_MAP, "Or else: fuel for net work, against the same"),
     .unit = "rpm, N*m, kg/J", .range = DG_BETWEEN(0, 0.01), .optional = true},
    DG_HOUSING_FIELDS,
    DG_OUTPUT_FLOW(DG_PUBLISHED, "Of the crankshaft", "Net, before its own inertia"),
    {DG_FIELD(rpm, DG_OUTPUT, DG_REAL, "Speed of the crankshaft"), .unit = "rpm"},
    {DG_FIELD(firing, DG_OUTPUT, DG_BOOL, "Whether the ignition is on and it has not stalled")},
    {DG_FIELD(limiting, DG_OUTPUT, DG_BOOL, "Whether the limiter is holding it back")},
    {DG_FIELD(fuel_rate, DG_OUTPUT, DG_REAL, "Fuel being burnt"), .unit = "kg/s"},
    {DG_FIELD(fuel_used, DG_OUTPUT, DG_REAL, "Since the start"), .unit = "kg"},
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED(lagged_throttle),
    DG_SAVED(open),
    DG_SAVED(cut_for),
    DG_SAVED(cranking),
    DG_SAVED(random),
    DG_SAVED_PART(drive, dg_tangent_saved),
    {0},
};

static const char *const ROW_NAMES[] = {"crank 1 friction", "crank 1 governor", "crank 1 limiter",
                                        "crank 1 starter", NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *engine = self;
    engine->mover.shaft = engine->shaft;
    engine->element = dg_declare_element(declaration->layout, &engine->shaft, 1, ROWS);
    dg_housing_declare(&engine->housing, declaration, engine->shaft);
}

static double stall_speed(const self_type *engine)
{
    return (isnan(engine->stall_rpm) ? engine->idle_rpm / 2 : engine->stall_rpm) * DG_RPM;
}

static void check(const void *self, dg_writer *fault)
{
    const self_type *engine = self;
    if (!dg_check_below(fault, "idle_rpm", engine->idle_rpm, "limiter_rpm", engine->limiter_rpm) ||
        !dg_check_below(fault, "stall_rpm", engine->stall_rpm, "idle_rpm", engine->idle_rpm) ||
        !dg_engine_maps_check(&engine->maps, fault) || engine->maps.torque->count)
        return;
    if (!engine->torque_table->count)
        dg_brochure_check(&engine->brochure, engine->idle_rpm, fault);
    else if (dg_brochure_is_used(&engine->brochure))
        dg_write(fault, "it has both a torque_table and brochure points such as peak_torque; set "
                        "one kind to none");
}

/* Where full torque, having risen above zero, first falls to it; NaN if it never does. It is the
 * last number of each row. */
static double governed_rpm(const self_type *engine)
{
    const bool is_map = engine->maps.torque->count;
    const dg_array *table = is_map ? engine->maps.torque : engine->torque_table;
    const size_t width = is_map ? dg_chart_width(table->numbers) : 2, last = width - 1;
    for (size_t i = (is_map ? 2 : 1) * width; i < table->count; i += width) {
        const double *to = table->numbers + i, *from = to - width;
        if (from[last] > 0 && to[last] <= 0)
            return dg_lerp(from[0], to[0], from[last] / (from[last] - to[last]));
    }
    return is_map ? NAN : engine->brochure.max_rpm;
}

static void tune(void *self, dg_system *system)
{
    self_type *engine = self;
    const double governed = governed_rpm(engine);
    engine->mover.top_speed = fmin(fmin(governed, engine->limiter_rpm), INFINITY) * DG_RPM;
    engine->mover.stall_speed = stall_speed(engine);
    dg_housing_tune(&engine->housing, system, engine->inertia);
}

static void reset(void *self)
{
    self_type *engine = self;
    engine->lagged_throttle = engine->throttle;
    engine->drive.torque = engine->cut_for = engine->cranking = engine->fuel_rate =
        engine->limiting = 0;
}

/* It starts at idle, unless the driveline would turn it faster. */
static bool start(void *self, dg_start *start)
{
    self_type *engine = self;
    const double idle = engine->idle_rpm * DG_RPM;
    engine->random = start->seed;
    if (start->stage == DG_IDLING && engine->running && start->first_guess &&
        start->first_guess[engine->shaft] < idle)
        dg_prescribe_speed(&start->conditions, engine->shaft, idle);
    return true;
}

static bool fires_at(const self_type *engine, double speed)
{
    return engine->running && (!engine->can_stall || speed > stall_speed(engine));
}

static double full_torque(const self_type *engine, double speed, double *slope)
{
    const double torque =
        engine->torque_table->count
            ? dg_curve_at(engine->torque_table, speed / DG_RPM, slope)
            : dg_brochure_torque(&engine->brochure, engine->idle_rpm, speed / DG_RPM, slope);
    *slope *= engine->torque_scale / DG_RPM;
    return torque * engine->torque_scale;
}

static inline double friction_of(const self_type *engine, double speed)
{
    const double w = fabs(speed);
    return dg_curve_at(engine->braking_torque_table, w / DG_RPM, NULL) + engine->friction_torque +
           w * (engine->friction_linear + w * engine->friction_quadratic);
}

static double braking_torque(const self_type *engine, double speed)
{
    const double friction = friction_of(engine, speed);
    return engine->braking_torque_scale * (engine->maps.torque->count
                                               ? dg_mapped_braking(&engine->maps, speed, friction)
                                               : friction);
}

/* At full throttle; and what the present one gives of that, with its slope. */
typedef struct fuelling {
    double full, throttled, slope;
} fuelling;

static __attribute__((noinline)) fuelling mapped_fuelling(const self_type *engine, double speed)
{
    const double scale = engine->torque_scale, friction = friction_of(engine, speed);
    const double share = engine->firing && engine->cut_for <= 0 ? scale : 0;
    double slope;
    const double full = dg_mapped_drive(&engine->maps, speed, 1, friction, &slope);
    const double throttled = dg_mapped_drive(&engine->maps, speed, engine->open, friction, &slope);
    return (fuelling){scale * full, share * throttled, share * slope};
}

static inline fuelling fuelling_at(const self_type *engine, double speed)
{
    if (engine->maps.torque->count)
        return mapped_fuelling(engine, speed);
    double slope;
    const double full = full_torque(engine, speed, &slope);
    return (fuelling){full, engine->open * full, engine->open * slope};
}

/* All that the fuel gives, beyond undoing the throttle's share of the braking torque. */
static inline double drive_torque(const self_type *engine, double speed, fuelling *f)
{
    const double closed = 1 - engine->open;
    if (engine->idle_control == ACTIVE || !engine->firing || engine->cut_for > 0)
        return f->throttled;
    const double idle = engine->idle_rpm * DG_RPM, power = braking_torque(engine, idle) * idle;
    const double most = dg_max(f->full + braking_torque(engine, speed), 0);
    if (speed <= 0 || speed * most <= power)
        return f->throttled + closed * most;
    f->slope -= closed * power / (speed * speed);
    return f->throttled + closed * power / speed;
}

static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    (void)ground;
    self_type *engine = self;
    const double speed = step->system->speeds[engine->shaft];
    const double lag = engine->throttle_delay > 0 ? exp(-step->h / engine->throttle_delay) : 0;
    engine->lagged_throttle = dg_lerp(engine->throttle, engine->lagged_throttle, lag);
    engine->firing = fires_at(engine, speed);
    engine->open = engine->firing && engine->cut_for <= 0 ? engine->lagged_throttle : 0;
    if (!engine->starter)
        engine->cranking = 0;
    else if (engine->cranking == 0)
        engine->cranking = dg_random_share(&engine->random) < engine->starter_reliability
                               ? GOOD_CRANKING
                               : FAILED_CRANKING;
    dg_tangent_begin(&engine->drive, speed);
}

/* It can take back all that the throttle gives. A taper does so in proportion over its band. */
static dg_row_law limiter_law(const self_type *engine, double fuelled)
{
    const double band = engine->limiter_mode == TAPER ? engine->limiter_band_rpm * DG_RPM : 0;
    if (isnan(engine->limiter_rpm) || !(fuelled > 0))
        return dg_friction(0);
    return (dg_row_law){.min = -fuelled,
                        .target = engine->limiter_rpm * DG_RPM - band,
                        .compliance = band / fuelled};
}

static dg_row_law starter_law(const self_type *engine, double friction)
{
    const double speed = engine->cranking * stall_speed(engine);
    const double enough = friction + engine->inertia * speed / USUAL_CRANKING_TIME;
    return (dg_row_law){.max = isnan(engine->starter_torque) ? enough : engine->starter_torque,
                        .target = speed};
}

static void describe(void *self, const dg_step *step)
{
    static const double one[] = {1};
    self_type *engine = self;
    const dg_element *element = engine->element;
    engine->open = engine->mover.interrupted ? 0 : engine->open;
    const double estimate = engine->drive.speed;
    fuelling f = fuelling_at(engine, estimate);
    const double drive = drive_torque(engine, estimate, &f);
    dg_tangent_describe(&engine->drive, drive, f.slope, step, element);

    const double braking = braking_torque(engine, estimate), closed = 1 - engine->open;
    const double friction = closed * braking + (engine->firing ? 0 : engine->stalled_friction);
    const double indicated = dg_max(f.full + braking, 0);
    double fuelled = engine->open * indicated, spare = closed * indicated;
    if (engine->maps.torque->count) {
        fuelled = f.throttled + engine->open * braking;
        spare = indicated - fuelled;
    }
    dg_add_row(step->system, element, FRICTION, one, dg_friction(friction));
    dg_add_row(step->system, element, LIMITER, one, limiter_law(engine, fuelled));
    if (engine->firing && engine->idle_control == ACTIVE)
        dg_add_row(step->system, element, GOVERNOR, one,
                   (dg_row_law){.max = spare, .target = engine->idle_rpm * DG_RPM});
    if (engine->cranking > 0)
        dg_add_row(step->system, element, STARTER, one, starter_law(engine, friction));
}

static bool review(void *self, const dg_step *step)
{
    self_type *engine = self;
    const double speed = step->system->solved[engine->shaft];
    fuelling f = fuelling_at(engine, speed);
    return dg_tangent_review(&engine->drive, speed, drive_torque(engine, speed, &f));
}

static void advance(void *self, const dg_step *step)
{
    self_type *engine = self;
    const dg_element *element = engine->element;
    const double speed = step->system->speeds[engine->shaft],
                 held_back = dg_row_force(step->system, element, LIMITER);
    const double braking = braking_torque(engine, speed);
    const double indicated = engine->drive.torque + engine->open * braking +
                             dg_row_force(step->system, element, GOVERNOR) + held_back;
    engine->fuel_rate = engine->specific_consumption * dg_max(indicated * speed, 0);
    if ((engine->maps.fuel->count || engine->maps.bsfc->count) && engine->firing &&
        engine->cut_for <= 0)
        engine->fuel_rate = dg_mapped_fuel(&engine->maps, speed, indicated - braking, braking);
    engine->fuel_used += step->h * engine->fuel_rate;
    engine->mover.interrupted = false;
    engine->limiting = held_back < 0 || engine->cut_for > 0;
    engine->cut_for = held_back < 0 && engine->limiter_mode == CUT ? engine->limiter_cut_time
                                                                   : engine->cut_for - step->h;
    engine->cut_for = engine->cut_for > step->h / 2 ? engine->cut_for : 0;
}

static void publish(void *self, const dg_system *system)
{
    self_type *engine = self;
    const double speed = system->speeds[engine->shaft];
    double torque = engine->drive.torque;
    for (int row = 0; row < ROWS; row++)
        torque += dg_row_force(system, engine->element, row);
    engine->out = dg_flow_of(speed, torque);
    engine->rpm = speed / DG_RPM;
    engine->firing = fires_at(engine, speed);
}

const dg_component_type dg_engine_type = {
    .name = "engine",
    .doc = "A combustion engine, given by a map, by tables or by a brochure's points. Above idle "
           "its torque is "
           "throttle * full - (1 - throttle) * braking. With the ignition on, it starts at idle.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(running),
    .saved = SAVED,
    .prime_mover = offsetof(self_type, mover),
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
