/* On each side a beam rests on the two axles, and both axles' springs bear on its pivot. So they
 * move by the weighted mean of the two travels, and their force divides by the same weights. The
 * beam has no mass or coordinate of its own, and the dampers stay with their axles. */
#include "wheels/axle.h"

#include "wheels/springs.h"

enum {
    AXLES = 2,
    WHEELS = 4 /* left and right of the front axle, then of the rear */
};

typedef struct tandem {
    int axles[AXLES]; /* the distance to each */
    const dg_element *element;
    double split, stiffness, damping;
    double rock_left, rock_right;
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_MEMBER(front, axles[0], DG_PORT, DG_SUSPENSION, "One axle's `tandem`"), .required = true},
    {DG_MEMBER(rear, axles[1], DG_PORT, DG_SUSPENSION, "The other's"), .required = true},
    {DG_FIELD(split, DG_PARAMETER, DG_REAL, "Share of the springs' force that goes to the front axle"),
     .range = DG_STRICTLY_BETWEEN(0, 1), .initial = "0.5"},
    {DG_FIELD(stiffness, DG_PARAMETER, DG_REAL, "Against each side's rock; with none, the sharing is exact"),
     .unit = "N/m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(damping, DG_PARAMETER, DG_REAL, "Likewise; it adds to the wheels' own dampers"),
     .unit = "N*s/m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(rock_left, DG_OUTPUT, DG_REAL, "The front left wheel's travel less the rear's"),
     .unit = "m", .derived = true},
    {DG_FIELD(rock_right, DG_OUTPUT, DG_REAL, "Likewise"), .unit = "m", .derived = true},
};
/* clang-format on */

static const dg_axle *axle_of(const self_type *tandem, int wheel)
{
    return (const dg_axle *)(const void *)((const char *)tandem + tandem->axles[wheel / 2]);
}

static dg_wheel wheel_of(const self_type *tandem, int wheel)
{
    return dg_axle_end(axle_of(tandem, wheel), wheel % 2);
}

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *tandem = self;
    int travels[WHEELS];
    for (int i = 0; i < WHEELS; i++) {
        const dg_wheel wheel = wheel_of(tandem, i);
        travels[i] = dg_declare_travel(wheel.batch, wheel.lane, declaration->layout);
    }
    tandem->element = dg_declare_element(declaration->layout, travels, WHEELS, 0);
}

/* How far one side's springs move with each wheel's travel. */
static void find_weights(const self_type *tandem, int side, const dg_system *system,
                         double *weights)
{
    for (int first = 0; first < WHEELS; first += 2) {
        const double share = first ? 1 - tandem->split : tandem->split;
        const double own = dg_own_spring_share(axle_of(tandem, first), system);
        weights[first + side] = share * own;
        weights[first + !side] = share * (1 - own);
    }
}

static dg_stroke stroke_by(const self_type *tandem, const double *weights, const dg_step *step)
{
    dg_stroke sum = {0, 0, 0};
    for (int i = 0; i < WHEELS; i++) {
        const dg_wheel wheel = wheel_of(tandem, i);
        const dg_stroke own = dg_stroke_of(wheel.batch, wheel.lane, step);
        sum.travel += weights[i] * own.travel;
        sum.move += weights[i] * own.move;
        sum.surplus += weights[i] * own.surplus;
    }
    return sum;
}

static void resist(const self_type *tandem, const dg_system *system, const double *weights,
                   dg_resistance resistance)
{
    for (int i = 0; i < WHEELS; i++) {
        dg_add_force(system, tandem->element, i, -weights[i] * resistance.force);
        for (int j = 0; j < WHEELS; j++)
            dg_add_matrix(system, tandem->element, i, j,
                          weights[i] * weights[j] * resistance.inertia);
    }
}

static void describe_by(const self_type *tandem, const dg_step *step, dg_scheme scheme)
{
    for (int side = 0; side < 2; side++) {
        double weights[WHEELS], rocking[WHEELS] = {0};
        find_weights(tandem, side, step->system, weights);
        const dg_stroke stroke = stroke_by(tandem, weights, step);
        const dg_wheel front = wheel_of(tandem, side), rear = wheel_of(tandem, 2 + side);
        const dg_resistance a = dg_spring(front.batch, front.lane, &scheme, stroke);
        const dg_resistance b = dg_spring(rear.batch, rear.lane, &scheme, stroke);
        resist(tandem, step->system, weights,
               (dg_resistance){a.force + b.force, a.inertia + b.inertia});

        rocking[side] = 1;
        rocking[2 + side] = -1;
        const dg_stroke rock = stroke_by(tandem, rocking, step);
        const double k = tandem->stiffness, c = tandem->damping;
        resist(tandem, step->system, rocking,
               (dg_resistance){k * rock.travel + c * rock.move / step->h,
                               scheme.spring * k + scheme.damper * c});
    }
}

static void describe(void *self, const dg_step *step)
{
    describe_by(self, step, dg_stepping_scheme(step->h));
}

static void describe_settling(void *self, const dg_step *step)
{
    describe_by(self, step, dg_settling_scheme(step->h));
}

static bool review(void *self, const dg_step *step)
{
    const self_type *tandem = self;
    double weights[2][WHEELS];
    dg_stroke estimates[2];
    bool has_tables = false, repeat = false;
    for (int i = 0; i < WHEELS; i++)
        has_tables |= DG_OWN(wheel_of(tandem, i), spring_table)->count > 0;
    if (!has_tables)
        return false;
    for (int side = 0; side < 2; side++) {
        find_weights(tandem, side, step->system, weights[side]);
        estimates[side] = stroke_by(tandem, weights[side], step);
    }
    for (int i = 0; i < WHEELS; i++)
        dg_revise_stroke(wheel_of(tandem, i).batch, wheel_of(tandem, i).lane, step);
    for (int i = 0; i < WHEELS; i++)
        repeat |=
            dg_spring_was_off(wheel_of(tandem, i).batch, wheel_of(tandem, i).lane, estimates[i % 2],
                              stroke_by(tandem, weights[i % 2], step).surplus);
    return repeat;
}

static void derive(void *self, const dg_system *system)
{
    (void)system;
    self_type *tandem = self;
    tandem->rock_left = DG_OWN(wheel_of(tandem, 0), travel) - DG_OWN(wheel_of(tandem, 2), travel);
    tandem->rock_right = DG_OWN(wheel_of(tandem, 1), travel) - DG_OWN(wheel_of(tandem, 3), travel);
}

const dg_component_type dg_tandem_type = {
    .name = "tandem",
    .doc =
        "Shares the load between two axles, as a walking beam or an equaliser on each side does.",
    DG_FIELD_TABLE(FIELDS),
    .state_from = sizeof(self_type),
    .declare = declare,
    .describe = describe,
    .review = review,
    .derive = derive,
    .settling = &(const dg_settling){.describe = describe_settling},
};
