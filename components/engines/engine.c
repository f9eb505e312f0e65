/* The net torque is throttle * full - (1 - throttle) * braking. The first term is a smooth force.
 * The second is dry friction, so that it can stop the engine but never reverse it. The idle
 * governor is a one-sided row that may use whatever throttle is left. */
#include "housing.h"

/* A solve is repeated if the torque curve has left its tangent by more than this share. */
#define TORQUE_TOLERANCE 0.02

enum {
    FRICTION,
    GOVERNOR,
    ROWS
};

typedef struct engine {
    int shaft, element;
    dg_housing housing;
    double running, throttle;
    const dg_array *torque_table, *braking_torque_table;
    double torque_scale, braking_torque_scale, inertia, idle_rpm;
    double rpm, torque, power, firing;

    /* The tangent to the first term: drive + slope (speed - estimate). */
    double estimate, drive, slope;
    double chord; /* the slope between the last two estimates, in a repeated solve */
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(shaft, DG_PORT, DG_SHAFT, "The crankshaft")},
    {DG_FIELD(running, DG_INPUT, DG_BOOL, "Ignition; when off, only the braking torque acts"),
     .initial = "true"},
    {DG_FIELD(throttle, DG_INPUT, DG_REAL, "From closed to full"), .range = DG_BETWEEN(0, 1)},
    {DG_FIELD(torque_table, DG_PARAMETER, DG_TABLE, "Net torque at full throttle"),
     .unit = "rpm, N*m", .required = true},
    {DG_FIELD(braking_torque_table, DG_PARAMETER, DG_TABLE, "Friction at closed throttle"),
     .unit = "rpm, N*m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(torque_scale, DG_PARAMETER, DG_REAL, "Multiplies torque_table"),
     .range = DG_AT_LEAST(0), .initial = "1"},
    {DG_FIELD(braking_torque_scale, DG_PARAMETER, DG_REAL, "Multiplies braking_torque_table"),
     .range = DG_AT_LEAST(0), .initial = "1"},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "Of the crankshaft and flywheel"),
     .unit = "kg*m^2", .range = DG_AT_LEAST(0), .required = true},
    {DG_FIELD(idle_rpm, DG_PARAMETER, DG_REAL, "Held under load, with up to full throttle"),
     .unit = "rpm", .range = DG_AT_LEAST(0), .required = true},
    DG_HOUSING_FIELDS,
    {DG_FIELD(rpm, DG_OUTPUT, DG_REAL, "Speed of the crankshaft"), .unit = "rpm"},
    {DG_FIELD(torque, DG_OUTPUT, DG_REAL, "Net, before its own inertia"), .unit = "N*m"},
    {DG_FIELD(power, DG_OUTPUT, DG_REAL, "Net torque times speed"), .unit = "W"},
    {DG_FIELD(firing, DG_OUTPUT, DG_BOOL, "Whether it burns fuel")},
};
/* clang-format on */

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *engine = self;
    engine->element = dg_declare_element(declaration->layout, DG_FORCES, &engine->shaft, 1, ROWS);
    dg_housing_declare(&engine->housing, declaration, engine->shaft);
}

static void tune(void *self, dg_system *system)
{
    const self_type *engine = self;
    dg_housing_tune(&engine->housing, system, engine->inertia);
}

static void reset(void *self)
{
    self_type *engine = self;
    engine->drive = engine->slope = 0;
}

/* It starts at idle, unless the driveline would turn it faster. */
static bool start(void *self, dg_start *start)
{
    const self_type *engine = self;
    const double idle = engine->idle_rpm * DG_RPM;
    if (start->stage == DG_IDLING && engine->running && start->rehearsed &&
        start->rehearsed[engine->shaft] < idle)
        dg_wish_speed(&start->wishes, engine->shaft, idle);
    return true;
}

static double open_throttle(const self_type *engine)
{
    return engine->running ? engine->throttle : 0;
}

static double full_torque(const self_type *engine, double speed, double *slope)
{
    const double torque = dg_table_at(engine->torque_table, speed / DG_RPM, slope);
    *slope *= engine->torque_scale / DG_RPM;
    return torque * engine->torque_scale;
}

static double braking_torque(const self_type *engine, double speed)
{
    return engine->braking_torque_scale *
           dg_table_at(engine->braking_torque_table, fabs(speed) / DG_RPM, NULL);
}

static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    (void)ground;
    self_type *engine = self;
    engine->estimate = step->system->speeds[engine->shaft];
    engine->chord = 0;
}

/* Only a falling torque is taken implicitly: a rising one would subtract from the inertia. After a
 * solve that leapt over a steep fall, such as the governor's, the chord leads back into it. */
static void describe(void *self, const dg_step *step)
{
    self_type *engine = self;
    dg_element *element = dg_element_at(step->system, engine->element);
    const double throttle = open_throttle(engine), speed = step->system->speeds[engine->shaft];
    double slope;
    const double full = full_torque(engine, engine->estimate, &slope);
    const double braking = braking_torque(engine, engine->estimate);

    engine->drive = throttle * full;
    engine->slope = dg_min(throttle * slope, engine->chord);
    element->force[0] = engine->drive + engine->slope * (speed - engine->estimate);
    element->matrix[0] = -step->h * engine->slope;
    dg_set_row(element, FRICTION, (const double[]){1}, dg_friction((1 - throttle) * braking));
    if (engine->running)
        dg_set_row(element, GOVERNOR, (const double[]){1},
                   (dg_row_law){.max = (1 - throttle) * dg_max(full + braking, 0),
                                .target = engine->idle_rpm * DG_RPM});
}

static bool review(void *self, const dg_step *step)
{
    self_type *engine = self;
    const double speed = step->system->solved[engine->shaft];
    double slope;
    const double actual = open_throttle(engine) * full_torque(engine, speed, &slope);
    const double leap = speed - engine->estimate;
    engine->chord = leap != 0 ? dg_min((actual - engine->drive) / leap, 0) : 0;
    engine->drive += engine->slope * leap;
    engine->estimate = speed;
    return fabs(engine->drive - actual) > TORQUE_TOLERANCE * fabs(actual) + 0.1;
}

static void publish(void *self, const dg_system *system)
{
    self_type *engine = self;
    const dg_element *element = dg_element_at(system, engine->element);
    const double speed = system->speeds[engine->shaft];
    engine->rpm = speed / DG_RPM;
    engine->torque =
        engine->drive + dg_row_force(element, FRICTION) + dg_row_force(element, GOVERNOR);
    engine->power = engine->torque * speed;
    engine->firing = engine->running;
}

const dg_component_type dg_engine_type = {
    .name = "engine",
    .doc = "A combustion engine given by tables. Above idle its torque is throttle * full - "
           "(1 - throttle) * braking. It starts at idle and cannot stall; end torque_table at "
           "zero to govern its speed.",
    DG_FIELD_TABLE(FIELDS),
    .declare = declare,
    .tune = tune,
    .reset = reset,
    .start = start,
    .prepare = prepare,
    .describe = describe,
    .review = review,
    .publish = publish,
};
