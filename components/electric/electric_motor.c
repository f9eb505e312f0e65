#include "flow.h"
#include "housing.h"
#include "tangent.h"

/* Driving torque fades out over this last share of max_rpm. */
#define FADE 0.05

typedef struct electric_motor {
    int shaft, element;
    dg_housing housing;
    double throttle, regeneration, drive_limit, regeneration_limit;
    double max_torque, max_power, max_rpm, efficiency, inertia;
    dg_flow out;
    double rpm, electric_power;

    dg_tangent drive;
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(shaft, DG_PORT, DG_SHAFT, "The rotor")},
    {DG_FIELD(throttle, DG_INPUT, DG_REAL, "Share of the torque that it has; against its motion, it regenerates"),
     .range = DG_BETWEEN(-1, 1)},
    {DG_FIELD(regeneration, DG_INPUT, DG_REAL, "Brakes with this share of it, and never reverses"),
     .range = DG_BETWEEN(0, 1)},
    {DG_FIELD(drive_limit, DG_INPUT, DG_REAL, "Scales torque that takes power; wire it from a battery"),
     .range = DG_BETWEEN(0, 1), .initial = "1"},
    {DG_FIELD(regeneration_limit, DG_INPUT, DG_REAL, "Scales torque that gives power back; likewise"),
     .range = DG_BETWEEN(0, 1), .initial = "1"},
    {DG_FIELD(max_torque, DG_PARAMETER, DG_REAL, "Up to the speed at which it gives max_power"),
     .unit = "N*m", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(max_power, DG_PARAMETER, DG_REAL, "At the shaft"),
     .unit = "W", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(max_rpm, DG_PARAMETER, DG_REAL, "Its drive fades to nothing over the last 5 % of this"),
     .unit = "rpm", .range = DG_POSITIVE, .optional = true},
    {DG_FIELD(efficiency, DG_PARAMETER, DG_REAL, "Between electric and shaft power, either way"),
     .range = DG_POSITIVE_UP_TO(1), .initial = "1"},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "Of the rotor"),
     .unit = "kg*m^2", .range = DG_AT_LEAST(0), .required = true},
    DG_HOUSING_FIELDS,
    DG_OUTPUT_FLOW("Of the rotor", "Before its own inertia"),
    {DG_FIELD(rpm, DG_OUTPUT, DG_REAL, "Speed of the rotor"), .unit = "rpm"},
    {DG_FIELD(electric_power, DG_OUTPUT, DG_REAL, "Drawn; negative when it regenerates"), .unit = "W"},
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED_PART(drive, dg_tangent_saved),
    {0},
};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *motor = self;
    motor->element = dg_declare_element(declaration->layout, DG_FORCES, &motor->shaft, 1, 1);
    dg_housing_declare(&motor->housing, declaration, motor->shaft);
}

static void tune(void *self, dg_system *system)
{
    const self_type *motor = self;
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

static double drive_torque(const self_type *motor, double speed, double *slope)
{
    const double most = dg_power_limited(motor->max_torque, motor->max_power, speed);
    *slope = 0;
    if (motor->throttle * speed < 0)
        return motor->throttle * motor->regeneration_limit * most;

    const double band = FADE * motor->max_rpm * DG_RPM;
    const double fade = isnan(band) ? 1 : dg_clamp(1 / FADE - fabs(speed) / band, 0, 1);
    const double share = motor->throttle * motor->drive_limit;
    if (most < motor->max_torque)
        *slope -= fabs(share) * fade * most / fabs(speed);
    if (fade > 0 && fade < 1)
        *slope -= fabs(share) * most / band;
    return share * fade * most;
}

/* Regeneration gets the torque that the throttle is not already using against the motion. */
static void describe(void *self, const dg_step *step)
{
    self_type *motor = self;
    dg_element *element = dg_element_at(step->system, motor->element);
    double slope;
    const double estimate = motor->drive.speed, torque = drive_torque(motor, estimate, &slope);
    element->force[0] =
        dg_tangent_fit(&motor->drive, torque, slope, step->system->speeds[motor->shaft]);
    element->matrix[0] = -step->h * motor->drive.slope;

    const double spare = motor->throttle * estimate < 0 ? 1 - fabs(motor->throttle) : 1;
    const double share = dg_min(motor->regeneration, spare) * motor->regeneration_limit;
    dg_set_row(
        element, 0, (const double[]){1},
        dg_friction(share * dg_power_limited(motor->max_torque, motor->max_power, estimate)));
}

static bool review(void *self, const dg_step *step)
{
    self_type *motor = self;
    const double speed = step->system->solved[motor->shaft];
    double slope;
    return dg_tangent_review(&motor->drive, speed, drive_torque(motor, speed, &slope));
}

static void publish(void *self, const dg_system *system)
{
    self_type *motor = self;
    const double braking = dg_row_force(dg_element_at(system, motor->element), 0);
    motor->out = dg_flow_of(system->speeds[motor->shaft], motor->drive.torque + braking);
    motor->rpm = motor->out.speed / DG_RPM;
    motor->electric_power =
        motor->out.power * (motor->out.power > 0 ? 1 / motor->efficiency : motor->efficiency);
}

const dg_component_type dg_electric_motor_type = {
    .name = "electric_motor",
    .doc = "Gives constant torque and then constant power, in either direction, and regenerates.",
    DG_FIELD_TABLE(FIELDS),
    .saved = SAVED,
    .declare = declare,
    .tune = tune,
    .reset = reset,
    .prepare = prepare,
    .describe = describe,
    .review = review,
    .publish = publish,
};
