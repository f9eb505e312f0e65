/* An axle has no mass or coordinate of its own. Its heave is the mean of two wheels' travels, and
 * its roll is their difference over the track. */
#include "wheels/axle.h"

/* The coordinates of its element: the body's six, then the two travels. */
enum {
    LEFT = 6,
    RIGHT,
    N
};

typedef dg_axle self_type;

typedef struct terms {
    double force[N], matrix[N * N];
} terms;

static const char *const KINDS[] = {[DG_INDEPENDENT] = "independent", [DG_SOLID] = "solid", NULL};

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_MEMBER(left, ends[0], DG_PORT, DG_SUSPENSION, "The left wheel's `suspension`"),
     .required = true},
    {DG_MEMBER(right, ends[1], DG_PORT, DG_SUSPENSION, "The right wheel's, on the same body"),
     .required = true},
    {DG_FIELD(kind, DG_CONSTANT, DG_ENUM, "`independent` wheels lean with the body, and scrub in "
              "heave; those of a `solid` axle lean with the axle, and do not"), .choices = KINDS},
    {DG_FIELD(anti_roll_stiffness, DG_PARAMETER, DG_REAL,
              "Adds to the springs' roll stiffness; may be negative, while they outweigh it"),
     .unit = "N*m/rad"},
    {DG_FIELD(anti_roll_damping, DG_PARAMETER, DG_REAL, "Adds to the dampers' roll damping"),
     .unit = "N*m*s/rad", .range = DG_AT_LEAST(0)},
    {DG_FIELD(spring_spacing, DG_PARAMETER, DG_REAL,
              "Between its wheels' springs, as on a beam; unset, the track"),
     .unit = "m", .range = DG_POSITIVE, .optional = true},
    {DG_FIELD(damper_spacing, DG_PARAMETER, DG_REAL, "Likewise, between their dampers"),
     .unit = "m", .range = DG_POSITIVE, .optional = true},
    {DG_FIELD(roll_center_height, DG_PARAMETER, DG_REAL,
              "Above the ground: a side force there does not roll the body"), .unit = "m"},
    {DG_FIELD(roll_steer, DG_PARAMETER, DG_REAL, "Steers both wheels left by this times `roll`")},
    {DG_FIELD(heave_steer_table, DG_PARAMETER, DG_TABLE,
              "Steers both wheels left, against their mean travel, as a drag link does"),
     .unit = "m, rad", .optional = true},
    {DG_FIELD(roll_inertia, DG_PARAMETER, DG_REAL,
              "Of a `solid` axle with its wheels, about its middle; unset, that of the wheels' masses"),
     .unit = "kg*m^2", .range = DG_POSITIVE, .optional = true},
    {DG_FIELD(roll, DG_OUTPUT, DG_REAL, "Left less right travel, over the track"), .unit = "rad"},
    {DG_FIELD(anti_roll_torque, DG_OUTPUT, DG_REAL,
              "On the body, from anti_roll_stiffness and anti_roll_damping; positive lifts its left"),
     .unit = "N*m"},
};
/* clang-format on */

/* The two wheels, and how they stand and move together. */
typedef struct pair {
    const dg_wheel *left, *right;
    double per_track; /* 0 for wheels that are not apart */
    double heave, roll, roll_rate;
} pair;

static pair pair_of(const dg_axle *axle, const dg_system *system)
{
    const dg_wheel *left = dg_axle_end(axle, 0), *right = dg_axle_end(axle, 1);
    const double track = dg_dot(
        dg_sub(left->rest_transform.position, right->rest_transform.position), left->rest_axes.y);
    const double per_track = fabs(track) > 1e-6 ? 1 / track : 0;
    const double left_rate = system->speeds[left->rate], right_rate = system->speeds[right->rate];
    return (pair){left,
                  right,
                  per_track,
                  .heave = (left->travel + right->travel) / 2,
                  .roll = (left->travel - right->travel) * per_track,
                  .roll_rate = (left_rate - right_rate) * per_track};
}

static void declare(void *self, const dg_declaration *declaration)
{
    dg_axle *axle = self;
    int coordinates[N];
    dg_body_coordinates(declaration->layout, dg_axle_end(axle, 0)->mount, coordinates);
    for (int end = 0; end < 2; end++)
        coordinates[LEFT + end] =
            dg_declare_travel((void *)((char *)self + axle->ends[end]), declaration->layout);
    axle->element = dg_declare_element(declaration->layout, coordinates, N, 0);
}

int dg_declare_opposite(dg_wheel *wheel, dg_layout *layout)
{
    if (!wheel->suspension || dg_axle_of(wheel)->kind != DG_SOLID)
        return 0;
    const dg_axle *axle = dg_axle_of(wheel);
    const int distance = wheel->suspension + axle->ends[wheel == dg_axle_end(axle, 0)];
    return dg_declare_travel((void *)((char *)wheel + distance), layout);
}

/* A table counts by its mean slope. */
static double rate_of(const dg_wheel *wheel)
{
    const double *first = wheel->spring_table->numbers;
    const size_t count = wheel->spring_table->count;
    return count < 4 ? wheel->suspension_stiffness
                     : (first[count - 1] - first[1]) / (first[count - 2] - first[0]);
}

/* With heave free, two springs resist roll in series. The wheels may not have been tuned yet. */
static double roll_stiffness_of(const dg_axle *axle)
{
    const dg_wheel *left = dg_axle_end(axle, 0), *right = dg_axle_end(axle, 1);
    const dg_pose a = dg_pose_times(left->placement, left->transform);
    const dg_pose b = dg_pose_times(right->placement, right->transform);
    const double track =
        dg_dot(dg_sub(a.position, b.position), dg_axes_of(dg_quat_normalized(a.rotation)).y);
    const double spacing = isnan(axle->spring_spacing) ? track : axle->spring_spacing;
    return spacing * spacing / (1 / rate_of(left) + 1 / rate_of(right));
}

/* Springs that give nothing are still waiting for a wire. */
static void check(const void *self, dg_writer *fault)
{
    const dg_axle *axle = self;
    const double springs = axle->anti_roll_stiffness < 0 ? roll_stiffness_of(axle) : 0;
    if (dg_axle_end(self, 0)->mount != dg_axle_end(self, 1)->mount)
        dg_write(fault, "its wheels are on two bodies; expected them on one");
    else if (springs > 0 && springs + axle->anti_roll_stiffness <= 0)
        dg_write(fault,
                 "anti_roll_stiffness is %g N*m/rad, which outweighs its springs, so it would fall "
                 "over; expected more than %g",
                 axle->anti_roll_stiffness, -springs);
}

/* Along the axle, to the left. */
static dg_vec across_of(const dg_axle *axle, const pair *p)
{
    const dg_axes *axes = &p->left->rest_axes;
    return dg_add_scaled(axes->y, axle->kind == DG_SOLID ? p->roll : 0, axes->z);
}

/* How far the roll centre is above the hubs. */
static double pivot_height(const dg_axle *axle, const pair *p)
{
    return axle->roll_center_height - (dg_loaded_radius(p->left, dg_main_contact(p->left)) +
                                       dg_loaded_radius(p->right, dg_main_contact(p->right))) /
                                          2;
}

/* A tread moves outwards by height / (track / 2) for each metre that it rises. On a solid axle,
 * which swings about its roll centre, half of that comes from the other wheel's fall. */
void dg_axle_guide(const dg_axle *axle, const dg_wheel *wheel, const dg_system *system,
                   dg_guide *guide)
{
    const pair p = pair_of(axle, system);
    const dg_vec across = across_of(axle, &p);
    const double height = wheel == p.left ? axle->roll_center_height : -axle->roll_center_height;
    const dg_vec scrub = dg_scale(across, (axle->kind == DG_SOLID ? 1 : 2) * height * p.per_track);
    guide->steer += axle->roll_steer * p.roll;
    if (axle->heave_steer_table->count)
        guide->steer += dg_curve_at(axle->heave_steer_table, p.heave, NULL);
    guide->tread_line = dg_add(guide->tread_line, scrub);
    if (axle->kind == DG_INDEPENDENT) {
        guide->line = guide->tread_line;
        guide->shift = dg_scale(scrub, wheel->travel);
    } else {
        guide->lean += p.roll;
        guide->shift =
            dg_scale(dg_add(across, wheel->rest_axes.y), pivot_height(axle, &p) * p.roll / 2);
        guide->cross_line = dg_scale(scrub, -1);
        guide->swing = dg_scale(across, wheel == p.left ? p.per_track : -p.per_track);
    }
}

/* It asks for no ground, but has to take part in settling. */
static bool probe(void *self, const dg_step *step, dg_ground_query *query)
{
    (void)self, (void)step, (void)query;
    return false;
}

/* Adds a force that resists the motion `left` * left travel + `right` * right travel. */
static void resist(terms *element, double left, double right, dg_resistance resistance)
{
    const double share[] = {left, right};
    for (int i = 0; i < 2; i++) {
        element->force[LEFT + i] -= share[i] * resistance.force;
        for (int j = 0; j < 2; j++)
            element->matrix[(LEFT + i) * N + LEFT + j] += share[i] * share[j] * resistance.inertia;
    }
}

/* Of a spring's or a damper's motion, the share that comes from the wheel on its own side. */
static double own_share(double spacing, const pair *p)
{
    return isnan(spacing) ? 1 : (1 + spacing * fabs(p->per_track)) / 2;
}

/* Of a spring that takes the share `s` of its motion from the right wheel. */
static dg_stroke between(dg_stroke left, dg_stroke right, double s)
{
    return (dg_stroke){dg_lerp(left.travel, right.travel, s), dg_lerp(left.move, right.move, s),
                       dg_lerp(left.surplus, right.surplus, s)};
}

static void describe_springs(const dg_axle *axle, const pair *p, const dg_step *step,
                             terms *element)
{
    const double spring = own_share(axle->spring_spacing, p);
    const double damper = own_share(axle->damper_spacing, p);
    const double left = step->system->speeds[p->left->rate];
    const double right = step->system->speeds[p->right->rate];
    for (int end = 0; end < 2; end++) {
        const dg_wheel *wheel = dg_axle_end(axle, end);
        const double s = end ? spring : 1 - spring, d = end ? damper : 1 - damper;
        const dg_stroke stroke =
            between(dg_stroke_of(p->left, step), dg_stroke_of(p->right, step), s);
        resist(element, 1 - s, s, dg_spring(wheel, step, stroke));
        resist(element, 1 - d, d, dg_damper(wheel, step, dg_lerp(left, right, d)));
    }
}

static double anti_roll_torque(const dg_axle *axle, const pair *p)
{
    return axle->anti_roll_stiffness * p->roll + axle->anti_roll_damping * p->roll_rate;
}

/* matrix += weight (a b' + b a') */
static void add_products(double *matrix, double weight, const double *a, const double *b)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            matrix[i * N + j] += weight * (a[i] * b[j] + b[i] * a[j]);
}

/* What a hub's swing adds to its Coriolis and centripetal forces, and what all the forces on it do
 * to the swing. Without them, a beam that tramps would gain energy. */
static void describe_swinging_hub(const dg_axle *axle, const pair *p, int end,
                                  const dg_system *system, terms *element)
{
    const dg_wheel *wheel = dg_axle_end(axle, end);
    const dg_vec across = across_of(axle, p), line = wheel->guide.line;
    const dg_vec spin = dg_load(dg_body_speeds(system, wheel->mount) + 3);
    const double height = pivot_height(axle, p), speed = height * p->roll_rate;
    const dg_vec added = dg_add_scaled(dg_scale(dg_cross(spin, across), 2 * speed),
                                       speed * p->roll_rate, wheel->rest_axes.z);
    const dg_vec force = dg_scale(added, -wheel->mass);
    dg_store(element->force, dg_add(dg_load(element->force), force));
    dg_store(element->force + 3, dg_add(dg_load(element->force + 3), dg_cross(wheel->hub, force)));
    element->force[LEFT + end] += dg_dot(force, line);

    const dg_vec moving =
        dg_add_scaled(dg_cross(spin, wheel->hub), 2 * system->speeds[wheel->rate], line);
    const dg_vec gravity = dg_into_axes(&system->bodies[wheel->mount].axes, system->gravity);
    const dg_vec pull = dg_sub(gravity, dg_add(dg_cross(spin, moving), added));
    const double along = wheel->mass * dg_dot(pull, across) * height * p->per_track;
    element->force[LEFT] += along;
    element->force[RIGHT] -= along;
}

/* Each hub also moves sideways, at `swing` v. With `own` v for its sideways speed without that, the
 * energy gains mass (own v + swing v / 2) swing v. */
static void describe_swing(const dg_axle *axle, const pair *p, const dg_system *system,
                           terms *element)
{
    const dg_vec across = across_of(axle, p);
    const double left = p->left->mass, right = p->right->mass, mass = left + right;
    const double lever = pivot_height(axle, p) * p->per_track;
    const double swing[N] = {[LEFT] = lever, [RIGHT] = -lever};
    double own[N] = {[LEFT] = mass * lever / 2 + left * dg_dot(p->left->guide.line, across),
                     [RIGHT] = right * dg_dot(p->right->guide.line, across) - mass * lever / 2};
    const dg_vec moment = dg_add_scaled(dg_scale(p->left->hub, left), right, p->right->hub);
    dg_store(own, dg_scale(across, mass));
    dg_store(own + 3, dg_cross(moment, across));
    add_products(element->matrix, 1, own, swing);
    for (int end = 0; end < 2; end++)
        describe_swinging_hub(axle, p, end, system, element);
    if (!isnan(axle->roll_inertia) && p->per_track != 0) {
        double rolling[N] = {[LEFT] = p->per_track, [RIGHT] = -p->per_track};
        const double of_wheels = mass / (4 * p->per_track * p->per_track);
        dg_store(rolling + 3, p->left->rest_axes.x);
        add_products(element->matrix, (axle->roll_inertia - of_wheels) / 2, rolling, rolling);
    }
}

/* While it settles, the rows leave out what each tread's force does to the other travel. */
static void describe_jacking(const dg_axle *axle, terms *element)
{
    for (int end = 0; end < 2; end++) {
        const dg_wheel *wheel = dg_axle_end(axle, end);
        const dg_guide *guide = &wheel->guide;
        for (const dg_contact *c = wheel->contacts; c < wheel->contacts + DG_WHEEL_TOUCHES; c++)
            element->force[RIGHT - end] +=
                dg_dot(dg_traction(c), dg_add_scaled(guide->cross_line, c->height, guide->swing));
    }
}

static void describe(void *self, const dg_step *step)
{
    const dg_axle *axle = self;
    const pair p = pair_of(axle, step->system);
    terms sum = {{0}, {0}}, *element = &sum;
    describe_springs(axle, &p, step, element);
    resist(element, p.per_track, -p.per_track,
           (dg_resistance){anti_roll_torque(axle, &p),
                           dg_spring_inertia(step, axle->anti_roll_stiffness) +
                               dg_damper_inertia(step, axle->anti_roll_damping)});
    if (axle->kind == DG_SOLID)
        describe_swing(axle, &p, step->system, element);
    if (step->settling)
        describe_jacking(axle, element);
    for (int i = axle->kind == DG_SOLID ? 0 : LEFT; i < N; i++) {
        dg_add_force(step->system, axle->element, i, sum.force[i]);
        for (int j = axle->kind == DG_SOLID ? 0 : LEFT; j < N; j++)
            dg_add_matrix(step->system, axle->element, i, j, sum.matrix[i * N + j]);
    }
}

static bool review(void *self, const dg_step *step)
{
    const dg_axle *axle = self;
    dg_wheel *left = (void *)((char *)self + axle->ends[0]);
    dg_wheel *right = (void *)((char *)self + axle->ends[1]);
    if (step->settling || !(left->spring_table->count || right->spring_table->count))
        return false;
    const pair p = pair_of(axle, step->system);
    const double own = own_share(axle->spring_spacing, &p);
    const dg_stroke a = dg_stroke_of(left, step), b = dg_stroke_of(right, step);
    left->settled_by = dg_surplus_of(left, step);
    right->settled_by = dg_surplus_of(right, step);
    return dg_spring_was_off(left, between(b, a, own),
                             dg_lerp(right->settled_by, left->settled_by, own)) ||
           dg_spring_was_off(right, between(a, b, own),
                             dg_lerp(left->settled_by, right->settled_by, own));
}

static void publish(void *self, const dg_system *system)
{
    dg_axle *axle = self;
    const pair p = pair_of(axle, system);
    axle->roll = p.roll;
    axle->anti_roll_torque = anti_roll_torque(axle, &p);
}

const dg_component_type dg_axle_type = {
    .name = "axle",
    .doc = "Joins the suspensions of two wheels: anti-roll, a roll centre, roll steer, and springs "
           "that stand inboard. With its defaults it changes nothing.",
    DG_FIELD_TABLE(FIELDS),
    .is_dependent = true,
    .declare = declare,
    .check = check,
    .probe = probe,
    .describe = describe,
    .review = review,
    .publish = publish,
};
