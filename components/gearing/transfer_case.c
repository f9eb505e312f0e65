/* A centre differential behind a two-speed gear. Its ratio and its split change as it runs, so it
 * is a rigid row and not a mesh. */
#include "sdk/flow.h"
#include "sdk/housing.h"

enum {
    INPUT,
    FRONT,
    REAR
};
enum {
    DRIVE,
    LOCK,
    LOSS,
    ROWS
};
static const double DIFFERENCE[] = {0, 1, -1};

typedef struct transfer_case {
    int input, front, rear;
    const dg_element *element;
    dg_housing housing;
    double high_ratio, low_ratio, split, range_speed, efficiency, inertia;

    double low_range, front_drive, lock_torque;
    dg_flow in, out;
    double torque_front, torque_rear, in_low_range;
    double loss; /* friction at the outputs' common speed, N m */
} self_type;

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_FIELD(input, DG_PORT, DG_SHAFT, "From the gearbox")},
    {DG_FIELD(front, DG_PORT, DG_SHAFT, "To the axle that can be disconnected")},
    {DG_FIELD(rear, DG_PORT, DG_SHAFT, "To the axle that is always driven")},
    {DG_FIELD(low_range, DG_INPUT, DG_BOOL, "Selects low_ratio; a change waits until it is slow")},
    {DG_FIELD(front_drive, DG_INPUT, DG_BOOL, "When off, the front is free and the rear gets all"),
     .initial = "true"},
    {DG_FIELD(lock_torque, DG_INPUT, DG_REAL, "Of the lock between front and rear, while both are driven"),
     .unit = "N*m", .range = DG_AT_LEAST(0)},
    {DG_FIELD(high_ratio, DG_PARAMETER, DG_REAL, "Input over output speed"),
     .range = DG_POSITIVE, .initial = "1"},
    {DG_FIELD(low_ratio, DG_PARAMETER, DG_REAL, "Likewise, in low range"),
     .range = DG_POSITIVE, .initial = "2.5"},
    {DG_FIELD(split, DG_PARAMETER, DG_REAL, "Share of the torque that goes to the front"),
     .range = DG_STRICTLY_BETWEEN(0, 1), .initial = "0.5"},
    {DG_FIELD(range_speed, DG_PARAMETER, DG_REAL, "Speed of the rear below which the range can change"),
     .unit = "rad/s", .range = DG_POSITIVE, .initial = "15"},
    {DG_FIELD(efficiency, DG_PARAMETER, DG_REAL, "Share of the power that passes, either way"),
     .range = DG_POSITIVE_UP_TO(1), .initial = "1"},
    {DG_FIELD(inertia, DG_PARAMETER, DG_REAL, "At the input"),
     .unit = "kg*m^2", .range = DG_POSITIVE, .initial = "0.02"},
    DG_HOUSING_FIELDS,
    DG_THROUGH_FLOW(DG_PUBLISHED, "The driven outputs' common speed", "Given to the two outputs together"),
    {DG_FIELD(torque_front, DG_OUTPUT, DG_REAL, "Given to the front"), .unit = "N*m"},
    {DG_FIELD(torque_rear, DG_OUTPUT, DG_REAL, "Given to the rear"), .unit = "N*m"},
    {DG_FIELD(in_low_range, DG_OUTPUT, DG_BOOL, "Whether low range is engaged")},
};
/* clang-format on */

static const dg_saved SAVED[] = {
    DG_SAVED(loss),
    {0},
};

static const char *const ROW_NAMES[] = {"case 1 drive", "case 1 lock", "case 1 loss", NULL};

static void declare(void *self, const dg_declaration *declaration)
{
    self_type *box = self;
    const int shafts[] = {box->input, box->front, box->rear};
    box->element = dg_declare_element(declaration->layout, shafts, 3, ROWS);
    dg_housing_declare(&box->housing, declaration, box->input);
}

static void check(const void *self, dg_writer *fault)
{
    const self_type *box = self;
    dg_check_below(fault, "high_ratio", box->high_ratio, "low_ratio", box->low_ratio);
}

static void tune(void *self, dg_system *system)
{
    const self_type *box = self;
    dg_housing_tune(&box->housing, system, box->inertia);
}

static void reset(void *self)
{
    self_type *box = self;
    box->in_low_range = box->low_range;
    box->loss = 0;
}

static double ratio_of(const self_type *box)
{
    return box->in_low_range ? box->low_ratio : box->high_ratio;
}

static double front_share(const self_type *box)
{
    return box->front_drive ? box->split : 0;
}

static void drive_jacobian(const self_type *box, double jacobian[3])
{
    jacobian[INPUT] = 1;
    jacobian[FRONT] = -ratio_of(box) * front_share(box);
    jacobian[REAR] = -ratio_of(box) * (1 - front_share(box));
}

static bool start(void *self, dg_start *start)
{
    const self_type *box = self;
    double jacobian[3];
    drive_jacobian(box, jacobian);
    if (start->stage == DG_GEARED)
        dg_prescribe(&start->conditions, (const int[]){box->input, box->front, box->rear}, jacobian,
                     3, 0);
    return true;
}

static void prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    (void)ground;
    self_type *box = self;
    if (fabs(step->system->speeds[box->rear]) < box->range_speed)
        box->in_low_range = box->low_range;
}

static void describe(void *self, const dg_step *step)
{
    const self_type *box = self;
    const dg_element *element = box->element;
    double jacobian[3];
    drive_jacobian(box, jacobian);
    dg_add_row(step->system, element, DRIVE, jacobian, dg_friction(INFINITY));
    dg_add_row(step->system, element, LOCK, DIFFERENCE,
               dg_friction(box->front_drive ? box->lock_torque : 0));
    dg_add_row(step->system, element, LOSS,
               (const double[]){0, front_share(box), 1 - front_share(box)}, dg_friction(box->loss));
}

static bool review(void *self, const dg_step *step)
{
    self_type *box = self;
    const double torque = -ratio_of(box) * dg_row_force(step->system, box->element, DRIVE);
    return dg_revise_loss(&box->loss, box->efficiency, torque, step->system->solved[box->input],
                          step->system, box->rear);
}

static void publish(void *self, const dg_system *system)
{
    self_type *box = self;
    const double drive = dg_row_force(system, box->element, DRIVE),
                 lock = dg_row_force(system, box->element, LOCK);
    const double torque = dg_row_force(system, box->element, LOSS) - ratio_of(box) * drive;
    box->torque_front = front_share(box) * torque + lock;
    box->torque_rear = torque - box->torque_front;
    box->in = dg_flow_of(system->speeds[box->input], -drive);
    box->out = (dg_flow){box->in.speed / ratio_of(box), box->torque_front + box->torque_rear,
                         box->torque_front * system->speeds[box->front] +
                             box->torque_rear * system->speeds[box->rear]};
}

const dg_component_type dg_transfer_case_type = {
    .name = "transfer_case",
    .doc = "Divides the drive between two axles, with a low range, a lock and a front-axle "
           "disconnect.",
    DG_FIELD_TABLE(FIELDS),
    DG_STATE_FROM(low_range),
    .saved = SAVED,
    .passes_drive = true,
    .row_names = ROW_NAMES,
    .declare = declare,
    .check = check,
    .tune = tune,
    .reset = reset,
    .start = start,
    .prepare = prepare,
    .describe = describe,
    .review = review,
    .publish = publish,
};
