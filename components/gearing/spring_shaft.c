/* A torsion spring, by the trapezoidal rule: the twist moves at the step's mean speed, and the
 * torque is the change of stored energy over the change of twist. That neither damps nor feeds its
 * ringing, at any step. With backlash, each flank is a row that can only push. */
#include "sdk/flow.h"
#include "sdk/housing.h"

/* The phase of its ringing that a substep may span, in radians. Its period is then 0.3 % long. */
#define PHASE 0.2
/* A solve is repeated if it was wrong about meeting a flank, by this share of the step's twist. */
#define TOLERANCE 1e-3
/* The square of the phase in a substep beyond which a change of slip is a blow, and not ringing. */
#define SUDDEN 0.25

enum {
    FLANKS = 2
};

typedef struct spring_shaft {
    int input, output, output_rotor;
    const dg_element *element;
    dg_housing housing;
    double stiffness, damping, backlash, inertia, initial_twist, shortest_substep;

    dg_flow in, out;
    double twist;
    double slip, next_slip; /* input less output speed: as the step begins, and as it may end */
    bool is_struck;         /* in this substep, which is then by backward Euler */
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(input, DG_PORT, DG_SHAFT, "One end")},
    {DG_FIELD(output, DG_PORT, DG_SHAFT, "The other")},
    {DG_FIELD(stiffness, DG_PARAMETER, DG_REAL, "Torque for each radian of twist beyond the backlash"),
     .unit = "N*m/rad", .range = DG_POSITIVE, .required = true},
    {DG_FIELD(damping, DG_PARAMETER, DG_REAL, "Viscous; it does not act within the backlash"),
     .unit = "N*m*s/rad", .range = DG_AT_LEAST(0)},
    {DG_FIELD(backlash, DG_PARAMETER, DG_REAL, "The whole free play: half of it to each side of no twist"),
     .unit = "rad", .range = DG_AT_LEAST(0)},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "Half at each end"),
     .unit = "kg*m^2", .range = DG_AT_LEAST(0)},
    {DG_FIELD(initial_twist, DG_CONSTANT, DG_REAL, "When the vehicle is placed"), .unit = "rad"},
    {DG_FIELD(shortest_substep, DG_PARAMETER, DG_REAL, "It divides a step to follow its ringing, down to this"),
     .unit = "s", .range = DG_POSITIVE, .initial = "5 ms"},
    DG_HOUSING_FIELDS,
    DG_TWO_PORT_FLOW(DG_PUBLISHED),
    {DG_FIELD(twist, DG_OUTPUT, DG_REAL, "The input's angle less the output's"), .unit = "rad"},
};
/* clang-format on */

static const char *const ROW_NAMES[] = {"flank 1 spring", "flank 2 spring", NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *shaft = self;
    const int ends[] = {shaft->input, shaft->output};
    shaft->element = dg_declare_element(declaration->layout, ends, 2, FLANKS);
    dg_housing_declare(&shaft->housing, declaration, shaft->input);
    shaft->output_rotor =
        dg_declare_rotor(declaration->layout, shaft->output, shaft->housing.mount);
}

static void tune(void *self, dg_system *system)
{
    const self_type *shaft = self;
    dg_housing_tune(&shaft->housing, system, shaft->inertia / 2);
    dg_set_rotor(system, shaft->output_rotor, system->rotors[shaft->housing.rotor]);
}

static void reset(void *self)
{
    self_type *shaft = self;
    shaft->twist = shaft->initial_twist;
}

static bool start(void *self, dg_start *start)
{
    const self_type *shaft = self;
    if (start->stage == DG_GEARED)
        dg_prescribe(&start->conditions, (const int[]){shaft->input, shaft->output},
                     (const double[]){1, -1}, 2, 0);
    return true;
}

static double mobility_of(const self_type *shaft, const dg_system *system)
{
    return system->mobilities[shaft->input] + system->mobilities[shaft->output];
}

static double pace(const void *self, const dg_step *step, const dg_ground_query *ground)
{
    (void)ground;
    const self_type *shaft = self;
    return dg_max(PHASE / sqrt(shaft->stiffness * mobility_of(shaft, step->system)),
                  shaft->shortest_substep);
}

/* Whether the step is too long to follow its ringing. */
static bool is_coarse(const self_type *shaft, const dg_step *step)
{
    return step->h * step->h * shaft->stiffness * mobility_of(shaft, step->system) > 1;
}

static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    (void)ground;
    self_type *shaft = self;
    const double *speeds = step->system->speeds;
    shaft->slip = shaft->next_slip = speeds[shaft->input] - speeds[shaft->output];
}

static double move_of(const self_type *shaft, double h)
{
    return shaft->is_struck ? h * shaft->next_slip : h * (shaft->slip + shaft->next_slip) / 2;
}

/* A flank that is pressed by p0 and then p1 gives stiffness (max(p0, 0) + p1 + this) / 2. It is 0
 * unless they meet or part within the step. Without it they lose energy, as suits a coarse step. */
static double crossing_of(const self_type *shaft, const dg_step *step, double side)
{
    const double p0 = side * shaft->twist - shaft->backlash / 2;
    const double p1 = p0 + side * move_of(shaft, step->h);
    if (shaft->backlash == 0 || p0 * p1 >= 0 || is_coarse(shaft, step))
        return 0;
    return p1 * dg_min(p0, p1) / fabs(p1 - p0);
}

/* Its torque is at_rest + slope * slip1. Here p1 is where no slip1 would leave it. */
static dg_row_law flank_law(const self_type *shaft, const dg_step *step, double side)
{
    const bool has_play = shaft->backlash > 0;
    const double h = step->h, k = shaft->stiffness, c = shaft->damping;
    const double p0 = side * shaft->twist - shaft->backlash / 2,
                 p1 = p0 + side * h * shaft->slip / 2;
    const double pressed = has_play ? dg_max(p0, 0) : p0;
    const double at_rest =
        shaft->is_struck
            ? k * p0 + c * (p0 - pressed) / h
            : k * (pressed + p1 + crossing_of(shaft, step, side)) / 2 + c * (p1 - pressed) / h;
    const double slope = shaft->is_struck ? h * k + c : h * k / 4 + c / 2;
    return (dg_row_law){-INFINITY, has_play ? 0 : INFINITY, -at_rest / slope, 1 / slope};
}

static void describe(void *self, const dg_step *step)
{
    const self_type *shaft = self;
    for (int flank = 0; flank < (shaft->backlash > 0 ? FLANKS : 1); flank++) {
        const double side = flank ? -1 : 1;
        dg_add_row(step->system, shaft->element, flank, (const double[]){side, -side},
                   flank_law(shaft, step, side));
    }
}

/* A lock or a blow can stop the slip at once. Half a coarse step of the old slip would then wind
 * the spring up with energy that nothing gave it. */
static bool is_sudden(const self_type *shaft, const dg_step *step)
{
    const double wound = dg_max(fabs(shaft->twist) - shaft->backlash / 2, 0);
    return is_coarse(shaft, step) &&
           step->h * fabs(shaft->next_slip - shaft->slip) > SUDDEN * wound;
}

static bool review(void *self, const dg_step *step)
{
    self_type *shaft = self;
    const double *solved = step->system->solved;
    const double before = crossing_of(shaft, step, 1) - crossing_of(shaft, step, -1);
    shaft->next_slip = solved[shaft->input] - solved[shaft->output];
    if (!shaft->is_struck && step->solves_left && is_sudden(shaft, step))
        return shaft->is_struck = true;
    const double after = crossing_of(shaft, step, 1) - crossing_of(shaft, step, -1);
    return fabs(after - before) > TOLERANCE * fabs(move_of(shaft, step->h));
}

static void advance(void *self, const dg_step *step)
{
    self_type *shaft = self;
    shaft->twist += move_of(shaft, step->h);
    shaft->is_struck = false;
}

static void publish(void *self, const dg_system *system)
{
    self_type *shaft = self;
    const double torque =
        dg_row_force(system, shaft->element, 1) - dg_row_force(system, shaft->element, 0);
    shaft->in = dg_flow_of(system->speeds[shaft->input], torque);
    shaft->out = dg_flow_of(system->speeds[shaft->output], torque);
}

const dg_component_type dg_spring_shaft_type = {
    .name = "spring_shaft",
    .doc = "A shaft that twists under torque, with damping and backlash.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(in),
    .passes_drive = true,
    .row_names = ROW_NAMES,
    .declare = declare,
    .tune = tune,
    .reset = reset,
    .start = start,
    .pace = pace,
    .prepare = prepare,
    .describe = describe,
    .review = review,
    .advance = advance,
    .publish = publish,
};
