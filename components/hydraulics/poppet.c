/* Relief and check valves, which differ only in how strong their spring is. The seat is a row that
 * holds the flow at zero, against any pressure backwards and up to the spring's forwards. */
#include "hydraulics/line.h"

typedef struct poppet {
    int through;
    const dg_element *element;
    double pressure, resistance;
    double flow, loss;

    dg_fluid_port ports[2];
} self_type;

/* clang-format off */
#define POPPET_FIELDS(is_required) \
    DG_FLUID_PORT(a, 0, "The inlet"), \
    DG_FLUID_PORT(b, 1, "The outlet"), \
    {DG_FIELD(pressure, DG_PARAMETER, DG_REAL, "It opens when a is this far above b"), \
     .unit = "Pa", .range = DG_AT_LEAST(0), .required = (is_required)}, \
    {DG_FIELD(resistance, DG_PARAMETER, DG_REAL, "The further drop with flow, such as `0.1 bar/(L/min)`"), \
     .unit = "Pa*s/m^3", .range = DG_AT_LEAST(0)}, \
    {DG_FIELD(flow, DG_OUTPUT, DG_REAL, "From a to b"), .unit = "m^3/s", .derived = true}, \
    {DG_FIELD(loss, DG_OUTPUT, DG_REAL, "To throttling"), .unit = "W", .derived = true}, \
    DG_GAUGE(a, 0), \
    DG_GAUGE(b, 1)
/* clang-format on */

static const dg_spec RELIEF_FIELDS[] = {POPPET_FIELDS(true)};
static const dg_spec CHECK_FIELDS[] = {POPPET_FIELDS(false)};

static const dg_saved SAVED[] = {DG_SAVED_PARTS(ports, dg_fluid_port_saved), {0}};

static const char *const ROW_NAMES[] = {"poppet 1 seat", DG_LINE_ROW(a), DG_LINE_ROW(b), NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *valve = self;
    valve->through = dg_declare_coordinate(declaration->layout);
    valve->element = dg_declare_element(declaration->layout, &valve->through, 1, 1);
    for (int i = 0; i < 2; i++) {
        valve->ports[i].intake = DG_TAKES_NONE;
        valve->ports[i].shares[0] = i ? -1 : 1;
        dg_port_declare(&valve->ports[i], declaration->layout, &valve->through, 1);
    }
}

static void tune(void *self, dg_system *system)
{
    const self_type *valve = self;
    system->mobilities[valve->through] = DG_FLOW_MOBILITY;
}

static void reset(void *self)
{
    self_type *valve = self;
    dg_ports_reset(valve->ports, 2);
}

static void describe(void *self, const dg_step *step)
{
    const self_type *valve = self;
    dg_add_drop(step, valve->element, 0, 0, valve->resistance * DG_LITRE / DG_KILOPASCAL, 0);
    dg_add_row(step->system, valve->element, 0, (const double[]){1},
               (dg_row_law){.min = -valve->pressure / DG_KILOPASCAL, .max = INFINITY});
    dg_ports_describe(valve->ports, 2, step);
}

static void advance(void *self, const dg_step *step)
{
    self_type *valve = self;
    dg_ports_advance(valve->ports, 2, step);
}

static void derive(void *self, const dg_system *system)
{
    self_type *valve = self;
    const bool is_open = dg_row_is_saturated(system, valve->element, 0);
    valve->flow = is_open ? dg_port_flow(valve->ports, system) : 0;
    valve->loss = is_open ? dg_ports_power(valve->ports, 2, system) : 0;
}

static const dg_settling SETTLING = {.describe = describe, .advance = advance};

#define POPPET_TYPE(its_name, its_fields, its_doc)                                                \
    {                                                                                             \
        .name = #its_name, .doc = its_doc, DG_FIELD_TABLE(its_fields), DG_STATE_FROM(ports),      \
        .saved = SAVED, .row_names = ROW_NAMES, .declare = declare, .tune = tune, .reset = reset, \
        .describe = describe, .advance = advance, .derive = derive, .settling = &SETTLING         \
    }

const dg_component_type dg_relief_valve_type =
    POPPET_TYPE(relief_valve, RELIEF_FIELDS,
                "Passes from a to b whatever oil would raise a further above b than its pressure.");
const dg_component_type dg_check_valve_type =
    POPPET_TYPE(check_valve, CHECK_FIELDS, "Passes oil from a to b, and never back.");
