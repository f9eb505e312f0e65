/* A spool valve has two flows: one in from p, and one out to t. The spool's side decides which of a
 * and b each passes. When it is shut they have no share in any line, so nothing creeps.
 *
 * A land's jet is its flow over the rated flow of its opening, and its drop is the rated drop times
 * the jet's square. That is taken along a tangent. */
#include "hydraulics/line.h"

/* Below this jet the flow is laminar, and the drop is in proportion to it. */
#define LAMINAR 0.05
/* A solve is repeated if a tangent missed the drop by this share, or this share of the rated. */
#define TOLERANCE 0.01
#define LEAST_MISS 1e-3
#define LEAST_OPENING 1e-9

enum {
    P,
    T,
    A,
    B,
    PORTS
};
enum {
    IN,
    OUT,
    LANDS
};
/* After the limit of each land. */
enum {
    LOAD_CHECK = LANDS,
    ROWS
};

typedef struct valve {
    int through[LANDS];
    const dg_element *element;
    double rated_flow, rated_flow_b, rated_drop, overlap, load_check, compensated;
    double flow_a, flow_b, loss;

    double spool;
    dg_fluid_port ports[PORTS];
    double jets[LANDS];  /* estimates */
    double rated[LANDS]; /* the flows of this step's openings at the rated drop, L/s; 0 if shut */
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    DG_FLUID_PORT(p, P, "The supply"),
    DG_FLUID_PORT(t, T, "The return"),
    DG_FLUID_PORT(a, A, "To one side of the load"),
    DG_FLUID_PORT(b, B, "To the other"),
    {DG_FIELD(spool, DG_INPUT, DG_REAL, "Positive joins p to a, and b to t; negative crosses them; 0 shuts all four"),
     .range = DG_BETWEEN(-1, 1)},
    {DG_FIELD(rated_flow, DG_PARAMETER, DG_REAL, "Through one land, wide open, at the rated drop"),
     .unit = "m^3/s", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(rated_flow_b, DG_PARAMETER, DG_REAL, "Of the lands at b, to suit a ram's smaller side; unset, the same"),
     .unit = "m^3/s", .range = DG_POSITIVE, .optional = true},
    {DG_FIELD(rated_drop, DG_PARAMETER, DG_REAL, "Across each land"),
     .unit = "Pa", .range = DG_POSITIVE, .initial = "5 bar"},
    {DG_FIELD(overlap, DG_PARAMETER, DG_REAL, "How far the spool moves before it opens"),
     .range = {DG_HAS_MIN | DG_HAS_MAX | DG_MAX_EXCLUDED, 0, 1}},
    {DG_FIELD(load_check, DG_PARAMETER, DG_BOOL, "Whether it stops a load from driving oil back into p")},
    {DG_FIELD(compensated, DG_PARAMETER, DG_BOOL,
              "Whether each land passes no more than its opening's rated flow, whatever the pressure")},
    {DG_FIELD(flow_a, DG_OUTPUT, DG_REAL, "Out of a, to the load"), .unit = "m^3/s", .derived = true},
    {DG_FIELD(flow_b, DG_OUTPUT, DG_REAL, "Out of b"), .unit = "m^3/s", .derived = true},
    {DG_FIELD(loss, DG_OUTPUT, DG_REAL, "To throttling"), .unit = "W", .derived = true},
    DG_GAUGE(p, P),
    DG_GAUGE(t, T),
    DG_GAUGE(a, A),
    DG_GAUGE(b, B),
};
/* clang-format on */

static const dg_saved SAVED[] = {DG_SAVED_PARTS(ports, dg_fluid_port_saved), DG_SAVED(jets), {0}};

static const char *const ROW_NAMES[] = {
    "in 1 limit",   "out 1 limit",  "in 1 check",   DG_LINE_ROW(p),
    DG_LINE_ROW(t), DG_LINE_ROW(a), DG_LINE_ROW(b), NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *valve = self;
    dg_layout *layout = declaration->layout;
    valve->through[IN] = dg_declare_coordinate(layout);
    valve->through[OUT] = dg_declare_coordinate(layout);
    valve->element = dg_declare_element(layout, valve->through, LANDS, ROWS);
    dg_port_declare(&valve->ports[P], layout, &valve->through[IN], 1);
    dg_port_declare(&valve->ports[T], layout, &valve->through[OUT], 1);
    dg_port_declare(&valve->ports[A], layout, valve->through, LANDS);
    dg_port_declare(&valve->ports[B], layout, valve->through, LANDS);
}

static void tune(void *self, dg_system *system)
{
    const self_type *valve = self;
    for (int i = IN; i < LANDS; i++)
        system->mobilities[valve->through[i]] = DG_FLOW_MOBILITY;
}

static void reset(void *self)
{
    self_type *valve = self;
    dg_ports_reset(valve->ports, PORTS);
    valve->jets[IN] = valve->jets[OUT] = 1;
}

static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    (void)ground;
    self_type *valve = self;
    const double opening = (fabs(valve->spool) - valve->overlap) / (1 - valve->overlap);
    const bool is_open = opening > LEAST_OPENING;
    const bool straight = is_open && valve->spool > 0, crossed = is_open && !straight;
    const double at_a = valve->rated_flow,
                 at_b = isnan(valve->rated_flow_b) ? at_a : valve->rated_flow_b;
    valve->ports[P].shares[0] = is_open;
    valve->ports[T].shares[0] = -is_open;
    valve->ports[A].shares[IN] = -straight;
    valve->ports[A].shares[OUT] = crossed;
    valve->ports[B].shares[IN] = -crossed;
    valve->ports[B].shares[OUT] = straight;
    for (int i = IN; i < LANDS; i++) {
        valve->rated[i] = is_open ? opening * (straight == (i == IN) ? at_a : at_b) / DG_LITRE : 0;
        if (is_open)
            continue;
        valve->jets[i] = 1;
        step->system->speeds[valve->through[i]] = 0;
    }
}

/* In rated drops. */
static double drop_at(double jet)
{
    return jet * dg_max(fabs(jet), LAMINAR);
}

static double jet_at(double drop)
{
    return drop / dg_max(sqrt(fabs(drop)), LAMINAR);
}

/* A tangent that is far out could drive the flow, so the last solve takes the chord from zero. */
static double slope_at(double jet, const dg_step *step)
{
    return fabs(jet) <= LAMINAR ? LAMINAR : (step->solves_left ? 2 : 1) * fabs(jet);
}

static void describe_land(const self_type *valve, const dg_step *step, int land)
{
    const double rated = valve->rated[land], jet = valve->jets[land];
    const double drop = valve->rated_drop / DG_KILOPASCAL, own[] = {land == IN, land == OUT};
    if (rated == 0) {
        dg_add_drop(step, valve->element, land, 0, 0, 0);
        return;
    }
    dg_add_drop(step, valve->element, land, drop * drop_at(jet), drop * slope_at(jet, step) / rated,
                jet * rated);
    if (valve->compensated)
        dg_add_row(step->system, valve->element, land, own,
                   (dg_row_law){.min = -INFINITY, .target = rated});
    if (valve->load_check && land == IN)
        dg_add_row(step->system, valve->element, LOAD_CHECK, own, (dg_row_law){.max = INFINITY});
}

static void describe(void *self, const dg_step *step)
{
    const self_type *valve = self;
    describe_land(valve, step, IN);
    describe_land(valve, step, OUT);
    dg_ports_describe(valve->ports, PORTS, step);
}

/* If the circuit sets the flow, the solved jet is right; if it sets the pressure, the solved drop
 * is. The next estimate lies between the two. */
static bool review(void *self, const dg_step *step)
{
    self_type *valve = self;
    bool repeat = false;
    for (int i = IN; i < LANDS && valve->rated[i] > 0; i++) {
        const double last = valve->jets[i];
        const double jet = step->system->solved[valve->through[i]] / valve->rated[i];
        const double drop = drop_at(last) + slope_at(last, step) * (jet - last);
        repeat |= fabs(drop - drop_at(jet)) > TOLERANCE * fabs(drop) + LEAST_MISS;
        valve->jets[i] = drop * jet > 0 ? copysign(sqrt(jet * jet_at(drop)), jet) : jet;
    }
    return repeat;
}

static void advance(void *self, const dg_step *step)
{
    self_type *valve = self;
    dg_ports_advance(valve->ports, PORTS, step);
}

static void derive(void *self, const dg_system *system)
{
    self_type *valve = self;
    valve->flow_a = 0 - dg_port_flow(&valve->ports[A], system);
    valve->flow_b = 0 - dg_port_flow(&valve->ports[B], system);
    valve->loss = dg_ports_power(valve->ports, PORTS, system);
}

static const dg_settling SETTLING = {
    .prepare = prepare, .describe = describe, .review = review, .advance = advance};

const dg_component_type dg_valve_type = {
    .name = "valve",
    .doc = "A proportional valve of four ways, whose centre is closed.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(spool),
    .saved = SAVED,
    .row_names = ROW_NAMES,
    .declare = declare,
    .tune = tune,
    .reset = reset,
    .prepare = prepare,
    .describe = describe,
    .review = review,
    .advance = advance,
    .derive = derive,
    .settling = &SETTLING,
};
