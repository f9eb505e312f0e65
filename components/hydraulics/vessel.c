/* What stores oil under pressure: a hose, by squeezing the oil, and an accumulator, by squeezing a
 * gas. The pressure is a function of `fill`, the share of its volume that it has taken in.
 *
 * It acts at fill + h (flow - steady) / volume, along a tangent. With no steady flow that is
 * backward Euler, which stills what is too quick for the step. With the last step's flow it is a
 * symplectic rule, which keeps the energy of a swing. So `steady` is the last flow, for as far as
 * that was like the one before. */
#include "hydraulics/line.h"

/* The gas law goes on along its tangent from this fill. */
#define FULL 0.999
/* The most of the gas that a steady flow may sweep in a step. */
#define STEADY_SWEEP 0.1
/* A solve is repeated if the tangent missed the gas's pressure by this share. */
#define TOLERANCE 0.005

typedef struct vessel {
    int intake;
    bool has_gas;
    const dg_element *element;
    double volume, bulk_modulus, precharge, exponent, initial_pressure;
    double pressure, oil, flow;

    dg_fluid_port ports[1];
    double fill;
    double earlier; /* the flow of the step before last, L/s */
    bool has_run;   /* since it was placed */

    double steady;                /* in this step, L/s */
    double estimate, level, rise; /* the tangent: a fill, and the pressure and its slope there */
} self_type;

/* clang-format off */
#define VESSEL_FIELDS(volume_doc, pressure_doc) \
    DG_FLUID_PORT(a, 0, "Its line"), \
    {DG_FIELD(volume, DG_PARAMETER, DG_REAL, volume_doc), .unit = "m^3", .range = DG_POSITIVE, .required = true}, \
    {DG_FIELD(initial_pressure, DG_CONSTANT, DG_REAL, "Unset, what holds the machine's weight, or else 0"), \
     .unit = "Pa", .range = DG_AT_LEAST(0), .optional = true}, \
    {DG_FIELD(pressure, DG_OUTPUT, DG_REAL, pressure_doc), .unit = "Pa", .derived = true}, \
    {DG_FIELD(oil, DG_OUTPUT, DG_REAL, "Beyond what it holds at no pressure"), .unit = "m^3", .derived = true}, \
    {DG_FIELD(flow, DG_OUTPUT, DG_REAL, "Into it"), .unit = "m^3/s", .derived = true}

static const dg_spec HOSE_FIELDS[] = {
    VESSEL_FIELDS("Of all the oil in the line", "Of that oil"),
    {DG_FIELD(bulk_modulus, DG_PARAMETER, DG_REAL, "Of the oil and the walls together"),
     .unit = "Pa", .range = DG_POSITIVE, .initial = "1.2 GPa"},
};

static const dg_spec ACCUMULATOR_FIELDS[] = {
    VESSEL_FIELDS("Of its gas, when it has no oil", "Of its gas"),
    {DG_FIELD(precharge, DG_PARAMETER, DG_REAL, "Of its gas, when it has no oil"),
     .unit = "Pa", .range = DG_AT_LEAST(0), .required = true},
    {DG_FIELD(exponent, DG_PARAMETER, DG_REAL, "Polytropic: 1 if the gas stays cool, 1.4 if it keeps its heat"),
     .range = DG_BETWEEN(1, 3), .initial = "1.4"},
    DG_GAUGE(a, 0),
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED_PARTS(ports, dg_fluid_port_saved),
    DG_SAVED(fill),
    DG_SAVED(earlier),
    DG_SAVED(has_run),
    {0},
};

static const char *const ROW_NAMES[] = {"oil 1 empty", DG_LINE_ROW(a), NULL};

/* In Pa, as is its slope. */
static double pressure_at(const self_type *vessel, double fill, double *rise)
{
    if (!vessel->has_gas)
        return (*rise = vessel->bulk_modulus) * fill;
    const double gas = 1 - dg_min(fill, FULL);
    const double absolute = (vessel->precharge + DG_ATMOSPHERE) * pow(gas, -vessel->exponent);
    *rise = vessel->exponent * absolute / gas;
    return absolute - DG_ATMOSPHERE + *rise * dg_max(fill - FULL, 0);
}

static double fill_at(const self_type *vessel, double pressure)
{
    if (!vessel->has_gas)
        return pressure / vessel->bulk_modulus;
    const double share = (vessel->precharge + DG_ATMOSPHERE) / (pressure + DG_ATMOSPHERE);
    return dg_clamp(1 - pow(share, 1 / vessel->exponent), 0, FULL);
}

static void declare_hose(void *self, const dg_declaration *declaration)
{
    self_type *vessel = self;
    vessel->intake = dg_declare_coordinate(declaration->layout);
    vessel->element = dg_declare_element(declaration->layout, &vessel->intake, 1, 1);
    vessel->ports->intake = vessel->has_gas ? DG_TAKES_FREELY : DG_TAKES_NONE;
    dg_port_declare(vessel->ports, declaration->layout, &vessel->intake, 1);
}

static void declare_accumulator(void *self, const dg_declaration *declaration)
{
    ((self_type *)self)->has_gas = true;
    declare_hose(self, declaration);
}

static void tune(void *self, dg_system *system)
{
    const self_type *vessel = self;
    system->mobilities[vessel->intake] = DG_FLOW_MOBILITY;
}

static void reset(void *self)
{
    self_type *vessel = self;
    dg_ports_reset(vessel->ports, 1);
    vessel->fill = isnan(vessel->initial_pressure) ? 0 : fill_at(vessel, vessel->initial_pressure);
    vessel->earlier = 0;
    vessel->has_run = false;
}

static void aim(self_type *vessel, double fill)
{
    vessel->estimate = fill;
    vessel->level = pressure_at(vessel, fill, &vessel->rise);
}

/* steady = last (1 - (1 - earlier / last)^2), while that has the sign of `last`. */
static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    (void)ground;
    self_type *vessel = self;
    const double last = step->system->speeds[vessel->intake], earlier = vessel->earlier;
    const double most =
        STEADY_SWEEP * dg_max(1 - vessel->fill, 0) * vessel->volume / DG_LITRE / step->h;
    const bool is_alike = earlier * last > 0 && fabs(earlier) < 2 * fabs(last);
    vessel->steady = is_alike ? dg_clamp(earlier * (2 - earlier / last), -most, most) : 0;
    vessel->earlier = last;
    vessel->ports->shares[0] = 1;
    aim(vessel, vessel->fill);
}

/* The fill that a unit of flow adds in the step. */
static double gain_of(const self_type *vessel, const dg_step *step)
{
    return step->h * DG_LITRE / vessel->volume;
}

static void describe(void *self, const dg_step *step)
{
    const self_type *vessel = self;
    const double gain = gain_of(vessel, step);
    dg_add_drop(step, vessel->element, 0, vessel->level / DG_KILOPASCAL,
                gain * vessel->rise / DG_KILOPASCAL,
                vessel->steady + (vessel->estimate - vessel->fill) / gain);
    if (vessel->has_gas)
        dg_add_row(step->system, vessel->element, 0, (const double[]){1},
                   (dg_row_law){.max = INFINITY, .target = -vessel->fill / gain});
    dg_ports_describe(vessel->ports, 1, step);
}

/* A tangent may lead past where the gas has any room, so an estimate takes at most 3/4 of it. */
static bool review(void *self, const dg_step *step)
{
    self_type *vessel = self;
    if (!vessel->has_gas)
        return false;
    const double flow = step->system->solved[vessel->intake];
    const double fill = vessel->fill + gain_of(vessel, step) * (flow - vessel->steady);
    const double acted = vessel->level + vessel->rise * (fill - vessel->estimate);
    const double furthest = dg_lerp(vessel->estimate, 1, 0.75);
    aim(vessel, dg_min(fill, furthest));
    return fill > furthest ||
           fabs(vessel->level - acted) > TOLERANCE * (vessel->level + DG_ATMOSPHERE);
}

/* An empty accumulator's seat gives way by a trace, which is not oil. */
static void advance(void *self, const dg_step *step)
{
    self_type *vessel = self;
    vessel->fill += gain_of(vessel, step) * step->system->speeds[vessel->intake];
    if (vessel->has_gas && (vessel->fill < 0 || dg_row_force(step->system, vessel->element, 0) > 0))
        vessel->fill = 0;
    vessel->has_run = true;
    dg_ports_advance(vessel->ports, 1, step);
}

static void derive(void *self, const dg_system *system)
{
    self_type *vessel = self;
    double rise;
    vessel->pressure = pressure_at(vessel, vessel->fill, &rise);
    vessel->oil = vessel->fill * vessel->volume;
    vessel->flow = dg_port_flow(vessel->ports, system);
}

/* While the machine settles it is shut off, so that rams stay where they are put. */
static void shut(void *self, const dg_step *step, const dg_ground_query *ground)
{
    (void)step, (void)ground;
    self_type *vessel = self;
    vessel->ports->shares[0] = vessel->earlier = 0;
}

static void describe_shut(void *self, const dg_step *step)
{
    const self_type *vessel = self;
    dg_add_drop(step, vessel->element, 0, 0, 0, 0);
    dg_ports_describe(vessel->ports, 1, step);
}

/* It is filled to the pressure that holds them there. A charge that it was given is kept. */
static void take_pressure(void *self, const dg_step *step)
{
    self_type *vessel = self;
    dg_ports_advance(vessel->ports, 1, step);
    if (vessel->has_run ? !vessel->has_gas : isnan(vessel->initial_pressure))
        vessel->fill = fill_at(vessel, vessel->ports->pressure);
}

static const dg_settling SETTLING = {
    .prepare = shut, .describe = describe_shut, .advance = take_pressure};

#define VESSEL_TYPE(its_name, its_fields, its_doc)                                           \
    {                                                                                        \
        .name = #its_name, .doc = its_doc, DG_FIELD_TABLE(its_fields), DG_STATE_FROM(ports), \
        .saved = SAVED, .row_names = ROW_NAMES, .declare = declare_##its_name, .tune = tune, \
        .reset = reset, .prepare = prepare, .describe = describe, .review = review,          \
        .advance = advance, .derive = derive, .settling = &SETTLING                          \
    }

const dg_component_type dg_hose_type = VESSEL_TYPE(
    hose, HOSE_FIELDS, "Gives a line a volume, whose oil is a spring. Without one, it is rigid.");
const dg_component_type dg_accumulator_type = VESSEL_TYPE(
    accumulator, ACCUMULATOR_FIELDS, "Stores oil against a gas, above that gas's precharge.");
