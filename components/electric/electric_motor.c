#include "electric/circuit.h"
#include "sdk/flow.h"
#include "sdk/housing.h"
#include "sdk/tangent.h"

/* Driving torque fades out over this last share of max_rpm. */
#define FADE 0.05
/* At rest it asks its battery for the power of this speed, so that it gets some. In rad/s. */
#define STARTING_SPEED 1.0
/* A solve is repeated if it passed its battery's allowance by this share. */
#define OVERDRAFT 1e-3
/* Maps have zeros along their edges. */
#define LEAST_EFFICIENCY 0.01
#define BISECTIONS 24

typedef struct electric_motor {
    int shaft;
    const dg_element *element;
    dg_housing housing;
    double max_torque, max_power, max_rpm, efficiency, inertia;
    const dg_array *efficiency_map;

    double throttle, regeneration, drive_limit, regeneration_limit;
    dg_flow out;
    double rpm, electric_power;
    dg_prime_mover mover;
    dg_tangent drive;
    dg_terminal terminal;
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(shaft, DG_PORT, DG_SHAFT, "The rotor")},
    {DG_FIELD(throttle, DG_INPUT, DG_REAL, "Share of the torque that it has; against its motion, it regenerates"),
     .range = DG_BETWEEN(-1, 1)},
    {DG_FIELD(regeneration, DG_INPUT, DG_REAL, "Brakes with this share of it, and never reverses"),
     .range = DG_BETWEEN(0, 1)},
    {DG_FIELD(drive_limit, DG_INPUT, DG_REAL, "Scales torque that takes power"),
     .range = DG_BETWEEN(0, 1), .initial = "1"},
    {DG_FIELD(regeneration_limit, DG_INPUT, DG_REAL, "Scales torque that gives power back"),
     .range = DG_BETWEEN(0, 1), .initial = "1"},
    {DG_FIELD(max_torque, DG_PARAMETER, DG_REAL, "Up to the speed at which it gives max_power"),
     .unit = "N*m", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(max_power, DG_PARAMETER, DG_REAL, "At the shaft"),
     .unit = "W", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(max_rpm, DG_PARAMETER, DG_REAL, "Its drive fades to nothing over the last 5 % of this"),
     .unit = "rpm", .range = DG_POSITIVE, .optional = true},
    {DG_FIELD(efficiency, DG_PARAMETER, DG_REAL, "Between electric and shaft power, either way"),
     .range = DG_POSITIVE_UP_TO(1), .initial = "1"},
    {DG_FIELD(efficiency_map, DG_PARAMETER, DG_MAP,
              "In its place, against speed and torque; any negative torques are for regeneration"),
     .unit = "rpm, N*m, 1", .range = DG_BETWEEN(0, 1), .optional = true},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "Of the rotor"),
     .unit = "kg*m^2", .range = DG_AT_LEAST(0), .required = true},
    DG_HOUSING_FIELDS,
    DG_OUTPUT_FLOW(DG_PUBLISHED, "Of the rotor", "Before its own inertia"),
    {DG_FIELD(rpm, DG_OUTPUT, DG_REAL, "Speed of the rotor"), .unit = "rpm"},
    {DG_FIELD(electric_power, DG_OUTPUT, DG_REAL, "Drawn; negative when it regenerates. Wire it to a battery's power"), .unit = "W"},
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED_PART(drive, dg_tangent_saved),
    {0},
};

static const char *const ROW_NAMES[] = {"shaft 1 braking", NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *motor = self;
    motor->mover = (dg_prime_mover){.shaft = motor->shaft, .stall_speed = NAN};
    motor->element = dg_declare_element(declaration->layout, &motor->shaft, 1, 1);
    dg_housing_declare(&motor->housing, declaration, motor->shaft);
    motor->terminal = (dg_terminal){.share = {1, 1}, .allowed = {INFINITY, INFINITY}};
}

static void tune(void *self, dg_system *system)
{
    self_type *motor = self;
    motor->mover.top_speed = isnan(motor->max_rpm) ? INFINITY : motor->max_rpm * DG_RPM;
    dg_housing_tune(&motor->housing, system, motor->inertia);
}

static void reset(void *self)
{
    self_type *motor = self;
    motor->drive.torque = 0;
}

static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    (void)ground;
    self_type *motor = self;
    dg_tangent_begin(&motor->drive, step->system->speeds[motor->shaft]);
}

static double throttle_of(const self_type *motor)
{
    return motor->mover.interrupted ? 0 : motor->throttle;
}

/* The torque that it has, as far as its limit and its battery's charge go. */
static double share_of(const self_type *motor, dg_way way)
{
    return dg_min(way == DG_DRAWN ? motor->drive_limit : motor->regeneration_limit,
                  motor->terminal.share[way]);
}

/* Electric over shaft power. */
static double conversion(const self_type *motor, dg_way way, double torque, double speed)
{
    const dg_array *map = motor->efficiency_map;
    double efficiency = motor->efficiency;
    if (map->count) {
        const double sign = way == DG_RETURNED && map->numbers[1] < 0 ? -1 : 1;
        efficiency = dg_max(dg_chart_at(map, fabs(speed) / DG_RPM, sign * fabs(torque), NULL),
                            LEAST_EFFICIENCY);
    }
    return way == DG_DRAWN ? 1 / efficiency : efficiency;
}

static dg_way way_at(const self_type *motor, double speed)
{
    return throttle_of(motor) * speed < 0 ? DG_RETURNED : DG_DRAWN;
}

/* What the throttle asks for, without its sign. */
static double wanted_torque(const self_type *motor, double speed, double *slope)
{
    const dg_way way = way_at(motor, speed);
    const double most = dg_power_limited(motor->max_torque, motor->max_power, speed);
    const double share = fabs(throttle_of(motor)) * share_of(motor, way);
    *slope = 0;
    if (way == DG_RETURNED)
        return share * most;

    const double band = FADE * motor->max_rpm * DG_RPM;
    const double fade = isnan(band) ? 1 : dg_clamp(1 / FADE - fabs(speed) / band, 0, 1);
    if (most < motor->max_torque)
        *slope -= share * fade * most / fabs(speed);
    if (fade > 0 && fade < 1)
        *slope -= share * most / band;
    return share * fade * most;
}

/* Regeneration gets the torque that the throttle is not already using against the motion. */
static double wanted_braking(const self_type *motor, double speed)
{
    const double spare = way_at(motor, speed) == DG_RETURNED ? 1 - fabs(motor->throttle) : 1;
    return dg_min(motor->regeneration, spare) * share_of(motor, DG_RETURNED) *
           dg_power_limited(motor->max_torque, motor->max_power, speed);
}

/* As much of a torque as its battery allows. By a map, less torque has another efficiency. */
static double supplied(const self_type *motor, dg_way way, double torque, double speed)
{
    const double power = motor->terminal.allowed[way] / conversion(motor, way, torque, speed);
    if (!motor->efficiency_map->count || torque * fabs(speed) <= power)
        return power > 0 ? dg_power_limited(torque, power, speed) : 0;
    double enough = 0;
    for (int i = 0; i < BISECTIONS; i++) {
        const double trial = enough + (torque /= 2);
        if (trial * fabs(speed) * conversion(motor, way, trial, speed) <=
            motor->terminal.allowed[way])
            enough = trial;
    }
    return enough;
}

static double drive_torque(const self_type *motor, double speed, double *slope)
{
    const dg_way way = way_at(motor, speed);
    const double wanted = wanted_torque(motor, speed, slope);
    const double torque = supplied(motor, way, wanted, speed);
    if (torque < wanted)
        *slope = way == DG_DRAWN && torque > 0 ? -torque / fabs(speed) : 0;
    return motor->throttle < 0 ? -torque : torque;
}

dg_terminal *dg_motor_terminal(void *self)
{
    return &((self_type *)self)->terminal;
}

void dg_motor_ask(void *self, const dg_system *system)
{
    self_type *motor = self;
    const double speed = system->speeds[motor->shaft];
    double slope, torque[DG_WAYS] = {[DG_RETURNED] = wanted_braking(motor, speed)};
    torque[way_at(motor, speed)] += wanted_torque(motor, speed, &slope);
    const double speeds[DG_WAYS] = {
        [DG_DRAWN] = dg_max(fabs(speed), STARTING_SPEED), [DG_RETURNED] = fabs(speed)};
    for (dg_way way = 0; way < DG_WAYS; way++)
        motor->terminal.wanted[way] =
            torque[way] * speeds[way] * conversion(motor, way, torque[way], speeds[way]);
}

static void describe(void *self, const dg_step *step)
{
    self_type *motor = self;
    const dg_element *element = motor->element;
    double slope;
    const double estimate = motor->drive.speed, torque = drive_torque(motor, estimate, &slope);
    dg_tangent_describe(&motor->drive, torque, slope, step, element);

    const double against = way_at(motor, estimate) == DG_RETURNED ? fabs(torque) : 0;
    const double braking =
        supplied(motor, DG_RETURNED, against + wanted_braking(motor, estimate), estimate);
    dg_add_row(step->system, element, 0, (const double[]){1}, dg_friction(braking - against));
}

static double torque_of(const self_type *motor, const dg_system *system)
{
    return motor->drive.torque + dg_row_force(system, motor->element, 0);
}

static double electric_power_of(const self_type *motor, double torque, double speed)
{
    const double power = torque * speed;
    return power * conversion(motor, power > 0 ? DG_DRAWN : DG_RETURNED, torque, speed);
}

static bool review(void *self, const dg_step *step)
{
    self_type *motor = self;
    const double speed = step->system->solved[motor->shaft];
    double slope;
    const bool missed = dg_tangent_review(&motor->drive, speed, drive_torque(motor, speed, &slope));
    const double power = electric_power_of(motor, torque_of(motor, step->system), speed);
    return missed || fabs(power) > (1 + OVERDRAFT) *
                                       motor->terminal.allowed[power > 0 ? DG_DRAWN : DG_RETURNED];
}

static void advance(void *self, const dg_step *step)
{
    (void)step;
    self_type *motor = self;
    motor->mover.interrupted = false;
}

double dg_motor_drew(const void *self, const dg_system *system)
{
    const self_type *motor = self;
    return electric_power_of(motor, torque_of(motor, system), system->speeds[motor->shaft]);
}

double dg_motor_reported(const void *self)
{
    return ((const self_type *)self)->electric_power;
}

static void publish(void *self, const dg_system *system)
{
    self_type *motor = self;
    motor->out = dg_flow_of(system->speeds[motor->shaft], torque_of(motor, system));
    motor->rpm = motor->out.speed / DG_RPM;
    motor->electric_power = electric_power_of(motor, motor->out.torque, motor->out.speed);
}

const dg_component_type dg_electric_motor_type = {
    .name = "electric_motor",
    .doc = "Gives constant torque and then constant power, in either direction, and regenerates.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(throttle),
    .saved = SAVED,
    .prime_mover = offsetof(self_type, mover),
    .row_names = ROW_NAMES,
    .declare = declare,
    .tune = tune,
    .reset = reset,
    .prepare = prepare,
    .describe = describe,
    .review = review,
    .advance = advance,
    .publish = publish,
};
