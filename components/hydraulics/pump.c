/* One row ties the flow to the shaft: flow = swept speed - leakage rise. Its force is the rise in
 * pressure, and nothing is divided by the stroke, which may pass through zero. */
#include "hydraulics/line.h"
#include "sdk/flow.h"
#include "sdk/housing.h"

/* No pump bears this, in Pa. It is passed for one step by a blow on oil that has no volume. */
#define BURSTING 1e9

enum {
    A,
    B
};
enum {
    SWEEP,
    LAG,
    ROWS
};

typedef struct pump {
    int shaft, through;
    const dg_element *element;
    dg_housing housing;
    double displacement, leakage, inertia;
    dg_flow out;
    double flow, pressure, loss;

    double stroke;
    dg_fluid_port ports[2];
    double swept;   /* in this step, L/rad */
    double lag;     /* the torque that a change of that holds back, N m */
    double overrun; /* for how many steps it has been past BURSTING */
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(shaft, DG_PORT, DG_SHAFT, "Turning forwards moves oil from a to b")},
    DG_FLUID_PORT(a, A, "The inlet, going forwards"),
    DG_FLUID_PORT(b, B, "The outlet"),
    {DG_FIELD(stroke, DG_INPUT, DG_REAL, "Share of its displacement; negative reverses the flow"),
     .range = DG_BETWEEN(-1, 1), .initial = "1"},
    {DG_FIELD(displacement, DG_PARAMETER, DG_REAL, "At full stroke, such as `50 cm^3/rev`"),
     .unit = "m^3/rad", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(leakage, DG_PARAMETER, DG_REAL, "Between its ports, such as `0.02 L/min/bar`"),
     .unit = "m^3/s/Pa", .range = DG_AT_LEAST(0)},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "Of its rotor"), .unit = "kg*m^2", .range = DG_AT_LEAST(0)},
    DG_HOUSING_FIELDS,
    DG_OUTPUT_FLOW(DG_DERIVED, "Of the shaft", "Given to the shaft: positive as a motor going forwards"),
    {DG_FIELD(flow, DG_OUTPUT, DG_REAL, "From a to b, less what leaks back"), .unit = "m^3/s", .derived = true},
    {DG_FIELD(pressure, DG_OUTPUT, DG_REAL, "At b, less that at a"), .unit = "Pa", .derived = true},
    {DG_FIELD(loss, DG_OUTPUT, DG_REAL, "To leakage, and to a change of stroke"), .unit = "W", .derived = true},
    DG_GAUGE(a, A),
    DG_GAUGE(b, B),
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED_PARTS(ports, dg_fluid_port_saved),
    DG_SAVED(swept),
    DG_SAVED(lag),
    DG_SAVED(overrun),
    {0},
};

static const char *const ROW_NAMES[] = {"pistons 1 sweep", "pistons 1 lag", DG_LINE_ROW(a),
                                        DG_LINE_ROW(b), NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *pump = self;
    dg_layout *layout = declaration->layout;
    pump->through = dg_declare_coordinate(layout);
    pump->element = dg_declare_element(layout, (const int[]){pump->shaft, pump->through}, 2, ROWS);
    for (int i = A; i <= B; i++) {
        pump->ports[i].intake = DG_TAKES_BY_TURNING;
        pump->ports[i].shares[0] = i == A ? 1 : -1;
        dg_port_declare(&pump->ports[i], layout, &pump->through, 1);
    }
    dg_housing_declare(&pump->housing, declaration, pump->shaft);
}

static void tune(void *self, dg_system *system)
{
    const self_type *pump = self;
    system->mobilities[pump->through] = DG_FLOW_MOBILITY;
    dg_housing_tune(&pump->housing, system, pump->inertia);
}

static double sweep_of(const self_type *pump)
{
    return pump->stroke * pump->displacement / DG_LITRE;
}

static void reset(void *self)
{
    self_type *pump = self;
    dg_ports_reset(pump->ports, 2);
    pump->swept = sweep_of(pump);
    pump->lag = pump->overrun = 0;
}

static const self_type *owner_of(const dg_fluid_port *port)
{
    const dg_fluid_port *first = port - (port->shares[0] > 0 ? A : B);
    return (const void *)((const char *)first - offsetof(self_type, ports));
}

/* Where pumps have a line to themselves, they begin by moving as much out of it as into it. */
static void balance(const dg_fluid_port *port, dg_conditions *conditions)
{
    int shafts[DG_MAX_LINE_PORTS], count = 0;
    double sweeps[DG_MAX_LINE_PORTS];
    const dg_fluid_port *each = port;
    do {
        if (each->intake == DG_TAKES_FREELY)
            return;
        if (each->intake == DG_TAKES_BY_TURNING) {
            shafts[count] = owner_of(each)->shaft;
            sweeps[count++] = each->shares[0] * sweep_of(owner_of(each));
        }
    } while ((each = dg_next_port(each)) != port);
    if (count > 1)
        dg_prescribe(conditions, shafts, sweeps, count, 0);
}

static bool start(void *self, dg_start *start)
{
    const self_type *pump = self;
    for (int i = A; start->stage == DG_COUPLED && i <= B; i++)
        balance(&pump->ports[i], &start->conditions);
    return true;
}

/* A cavity at its inlet leaves its cylinders part empty, so it moves only the oil that comes. They
 * are quite empty once the cavity is what they sweep in a turn and a step.
 *
 * Stored oil leads the speeds by half a step, and that half was moved at the last stroke. A new one
 * that favours the shaft would gain h speed (change of torque) / 2, so friction takes that back. */
static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    (void)ground;
    self_type *pump = self;
    const double speed = step->system->speeds[pump->shaft], last = pump->swept;
    const double sweep = sweep_of(pump), flow = sweep * speed;
    const double room = 2 * DG_PI * pump->displacement / DG_LITRE + step->h * fabs(flow);
    const double cavity = flow == 0 ? 0 : pump->ports[flow > 0 ? A : B].cavity;
    pump->swept = sweep * dg_max(1 - cavity / room, 0);
    const double change = (pump->swept - last) * dg_row_force(step->system, pump->element, SWEEP);
    pump->lag = change * speed > 0 ? fabs(change) / 2 : 0;
}

static void describe(void *self, const dg_step *step)
{
    const self_type *pump = self;
    dg_row_law law = dg_friction(INFINITY);
    law.compliance = dg_is_settling(step) ? 0 : pump->leakage * DG_KILOPASCAL / DG_LITRE;
    dg_add_matrix(step->system, pump->element, 1, 1, DG_INERTANCE);
    dg_add_row(step->system, pump->element, SWEEP, (const double[]){pump->swept, -1}, law);
    dg_add_row(step->system, pump->element, LAG, (const double[]){1, 0}, dg_friction(pump->lag));
    dg_ports_describe(pump->ports, 2, step);
}

static void advance(void *self, const dg_step *step)
{
    self_type *pump = self;
    dg_ports_advance(pump->ports, 2, step);
    const bool bursts = dg_max(pump->ports[A].pressure, pump->ports[B].pressure) > BURSTING;
    pump->overrun = bursts && !dg_is_settling(step) ? pump->overrun + 1 : 0;
}

static const char *fault(const void *self)
{
    const self_type *pump = self;
    return pump->overrun > 1 ? "its pressure has passed 10,000 bar, as its oil has nowhere to go; "
                               "give its line a <relief_valve>"
                             : "";
}

static void derive(void *self, const dg_system *system)
{
    self_type *pump = self;
    const double speed = system->speeds[pump->shaft];
    const double lag = dg_row_force(system, pump->element, LAG);
    pump->pressure = pump->ports[B].pressure - pump->ports[A].pressure;
    pump->out = dg_flow_of(speed, pump->swept * dg_row_force(system, pump->element, SWEEP) + lag);
    pump->flow = pump->swept * DG_LITRE * speed - pump->leakage * pump->pressure;
    pump->loss = pump->leakage * pump->pressure * pump->pressure - lag * speed;
}

static const dg_settling SETTLING = {.describe = describe, .advance = advance};

const dg_component_type dg_pump_type = {
    .name = "pump",
    .doc = "A hydraulic pump of variable stroke. Driven by oil, it is a motor.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(stroke),
    .saved = SAVED,
    .row_names = ROW_NAMES,
    .declare = declare,
    .tune = tune,
    .reset = reset,
    .start = start,
    .prepare = prepare,
    .describe = describe,
    .advance = advance,
    .fault = fault,
    .derive = derive,
    .settling = &SETTLING,
};
