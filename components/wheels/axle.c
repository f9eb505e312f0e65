/* An axle has no mass or coordinate of its own. Its heave is the mean of two wheels' travels, and
 * its roll is their difference over the track. */
#include "wheels/axle.h"

#include "wheels/springs.h"

/* The coordinates of its element: the body's six, then the two travels. */
enum {
    LEFT = 6,
    RIGHT,
    N
};

typedef dg_axle self_type;

static const char *const KINDS[] = {[DG_INDEPENDENT] = "independent", [DG_SOLID] = "solid", NULL};

/* clang-format off */
static const dg_spec FIELDS[] = {
    {DG_MEMBER(left, ends[0], DG_PORT, DG_SUSPENSION, "The left wheel's `suspension`"),
     .required = true},
    {DG_MEMBER(right, ends[1], DG_PORT, DG_SUSPENSION, "The right wheel's, on the same body"),
     .required = true},
    {DG_FIELD(tandem, DG_PORT, DG_SUSPENSION, "To one end of a `tandem`, if it shares its load")},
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
    {DG_FIELD(roll, DG_OUTPUT, DG_REAL, "Left less right travel, over the track"),
     .unit = "rad", .derived = true},
    {DG_FIELD(anti_roll_torque, DG_OUTPUT, DG_REAL,
              "On the body, from anti_roll_stiffness and anti_roll_damping; positive lifts its left"),
     .unit = "N*m", .derived = true},
};
/* clang-format on */

/* The two wheels, and how they stand and move together. */
typedef struct pair {
    dg_wheel ends[2];
    double per_track; /* 0 for wheels that are not apart */
    double heave, roll, roll_rate;
    dg_vec across; /* along the axle, to the left */
} pair;

static inline pair pair_of(const dg_axle *axle, const dg_system *system)
{
    const dg_wheel left = dg_axle_end(axle, 0), right = dg_axle_end(axle, 1);
    const dg_vec y = DG_OWN_VEC(left, left);
    const double track = dg_dot(
        dg_sub(DG_OWN(left, rest_transform).position, DG_OWN(right, rest_transform).position), y);
    const double per_track = fabs(track) > 1e-6 ? 1 / track : 0;
    const double roll = (DG_OWN(left, travel) - DG_OWN(right, travel)) * per_track;
    const double *speeds = system->speeds;
    return (pair){
        {left, right},
        per_track,
        .heave = (DG_OWN(left, travel) + DG_OWN(right, travel)) / 2,
        .roll = roll,
        .roll_rate = (speeds[DG_OWN(left, rate)] - speeds[DG_OWN(right, rate)]) * per_track,
        .across = axle->kind == DG_SOLID ? dg_add_scaled(y, roll, DG_OWN_VEC(left, up)) : y};
}

static bool is_right_end(const dg_axle *axle, const dg_wheels *w, int lane)
{
    DG_ASSERT(w->suspension[lane] == -axle->ends[0] || w->suspension[lane] == -axle->ends[1]);
    return w->suspension[lane] == -axle->ends[1];
}

static void declare(void *self, const dg_declaration *declaration)
{
    dg_axle *axle = self;
    int coordinates[N];
    dg_body_coordinates(declaration->layout, DG_OWN(dg_axle_end(axle, 0), mount), coordinates);
    for (int end = 0; end < 2; end++) {
        const dg_wheel wheel = dg_axle_end(axle, end);
        coordinates[LEFT + end] = dg_declare_travel(wheel.batch, wheel.lane, declaration->layout);
    }
    axle->element = dg_declare_element(declaration->layout, coordinates, N, 0);
}

int dg_declare_opposite(dg_wheels *w, int lane, dg_layout *layout)
{
    const dg_axle *axle = dg_axle_of(w, lane);
    const dg_wheel other = dg_axle_end(axle, !is_right_end(axle, w, lane));
    return dg_declare_travel(other.batch, other.lane, layout);
}

/* A table counts by its mean slope. */
static double stiffness_of(dg_wheel wheel)
{
    const double *first = DG_OWN(wheel, spring_table)->numbers;
    const size_t count = DG_OWN(wheel, spring_table)->count;
    return count < 4 ? DG_OWN(wheel, suspension_stiffness)
                     : (first[count - 1] - first[1]) / (first[count - 2] - first[0]);
}

/* With heave free, two springs resist roll in series. The wheels may not have been tuned yet. */
static double roll_stiffness_of(const dg_axle *axle)
{
    const dg_wheel left = dg_axle_end(axle, 0), right = dg_axle_end(axle, 1);
    const dg_pose a = dg_pose_times(DG_OWN(left, placements), DG_OWN(left, transform));
    const dg_pose b = dg_pose_times(DG_OWN(right, placements), DG_OWN(right, transform));
    const double track =
        dg_dot(dg_sub(a.position, b.position), dg_axes_of(dg_quat_normalized(a.rotation)).y);
    const double spacing = isnan(axle->spring_spacing) ? track : axle->spring_spacing;
    return spacing * spacing / (1 / stiffness_of(left) + 1 / stiffness_of(right));
}

/* An assembly that waits for its body has declared nothing. Springs that give nothing are still
 * waiting for a wire. */
static void check(const void *self, dg_writer *fault)
{
    const dg_axle *axle = self;
    if (!axle->ends[0] || !axle->ends[1] || !dg_axle_end(axle, 0).batch->placements)
        return;
    const double springs = axle->anti_roll_stiffness < 0 ? roll_stiffness_of(axle) : 0;
    if (DG_OWN(dg_axle_end(axle, 0), mount) != DG_OWN(dg_axle_end(axle, 1), mount))
        dg_write(fault, "its wheels are on two bodies; expected them on one");
    else if (axle->tandem && axle->anti_roll_stiffness < 0)
        dg_write(fault, "anti_roll_stiffness is negative, and in a tandem no spring of its own "
                        "outweighs that; use spring_spacing instead");
    else if (springs > 0 && springs + axle->anti_roll_stiffness <= 0)
        dg_write(fault,
                 "anti_roll_stiffness is %g N*m/rad, which outweighs its springs, so it would fall "
                 "over; expected more than %g",
                 axle->anti_roll_stiffness, -springs);
}

/* ---- How it guides its wheels ---- */

/* How far the roll centre is above the hubs. */
static double pivot_height(const dg_axle *axle, const pair *p)
{
    return axle->roll_center_height -
           (dg_loaded_radius(p->ends[0]) + dg_loaded_radius(p->ends[1])) / 2;
}

/* A tread moves outwards by height / (track / 2) for each metre that it rises. On a solid axle,
 * which swings about its roll centre, half of that comes from the other wheel's fall. */
static dg_vec scrub_of(const dg_axle *axle, const pair *p, bool is_right)
{
    const double height = is_right ? -axle->roll_center_height : axle->roll_center_height;
    return dg_scale(p->across, (axle->kind == DG_SOLID ? 1 : 2) * height * p->per_track);
}

static dg_vec shift_of(const dg_axle *axle, const pair *p, bool is_right)
{
    const dg_wheel wheel = p->ends[is_right];
    if (axle->kind == DG_INDEPENDENT)
        return dg_scale(scrub_of(axle, p, is_right), DG_OWN(wheel, travel));
    return dg_scale(dg_add(p->across, DG_OWN_VEC(wheel, left)),
                    pivot_height(axle, p) * p->roll / 2);
}

void dg_axles_shift(const dg_wheels *w, const dg_system *system, dg_vec4 *shift)
{
    DG_EACH_LANE (i, w->on_axles) {
        const dg_axle *axle = dg_axle_of(w, i);
        const pair p = pair_of(axle, system);
        dg_set_lane(shift, i, shift_of(axle, &p, is_right_end(axle, w, i)));
    }
}

void dg_axles_guide(const dg_wheels *w, const dg_system *system, dg_guides *guides)
{
    guides->cross_line = guides->swing = guides->shift = dg_splat_vec(DG_ZERO);
    DG_EACH_LANE (i, w->on_axles) {
        const dg_axle *axle = dg_axle_of(w, i);
        const pair p = pair_of(axle, system);
        const bool is_right = is_right_end(axle, w, i);
        const dg_vec scrub = scrub_of(axle, &p, is_right);
        const dg_vec tread_line = dg_add(dg_lane(&w->path, i), scrub);
        guides->steer[i] += axle->roll_steer * p.roll;
        if (axle->heave_steer_table->count)
            guides->steer[i] += dg_curve_at(axle->heave_steer_table, p.heave, NULL);
        dg_set_lane(&guides->tread_line, i, tread_line);
        dg_set_lane(&guides->shift, i, shift_of(axle, &p, is_right));
        if (axle->kind == DG_INDEPENDENT) {
            dg_set_lane(&guides->line, i, tread_line);
            continue;
        }
        guides->lean[i] += p.roll;
        dg_set_lane(&guides->cross_line, i, dg_scale(scrub, -1));
        dg_set_lane(&guides->swing, i, dg_scale(p.across, is_right ? -p.per_track : p.per_track));
    }
}

/* ---- Its forces ---- */

/* Adds a force that resists the motion `left` * left travel + `right` * right travel. */
static void resist(const dg_axle *axle, const dg_system *system, double left, double right,
                   dg_resistance resistance)
{
    const double share[] = {left, right};
    DG_UNROLL
    for (int i = 0; i < 2; i++) {
        dg_add_force(system, axle->element, LEFT + i, -share[i] * resistance.force);
        dg_add_matrix(system, axle->element, LEFT + i, LEFT, share[i] * left * resistance.inertia);
        dg_add_matrix(system, axle->element, LEFT + i, RIGHT,
                      share[i] * right * resistance.inertia);
    }
}

/* Of a spring's or a damper's motion, the share that comes from the wheel on its own side. */
static double own_share(double spacing, const pair *p)
{
    return isnan(spacing) ? 1 : (1 + spacing * fabs(p->per_track)) / 2;
}

double dg_own_spring_share(const dg_axle *axle, const dg_system *system)
{
    const pair p = pair_of(axle, system);
    return own_share(axle->spring_spacing, &p);
}

/* Of a spring that takes the share `s` of its motion from the right wheel. */
static dg_stroke stroke_at(const pair *p, double s, const dg_step *step)
{
    const dg_stroke left = dg_stroke_of(p->ends[0].batch, p->ends[0].lane, step);
    const dg_stroke right = dg_stroke_of(p->ends[1].batch, p->ends[1].lane, step);
    return (dg_stroke){dg_lerp(left.travel, right.travel, s), dg_lerp(left.move, right.move, s),
                       dg_lerp(left.surplus, right.surplus, s)};
}

static double anti_roll_torque(const dg_axle *axle, const pair *p)
{
    return axle->anti_roll_stiffness * p->roll + axle->anti_roll_damping * p->roll_rate;
}

static void describe_springs(const dg_axle *axle, const pair *p, const dg_step *step,
                             const dg_scheme *scheme)
{
    const double spring = own_share(axle->spring_spacing, p);
    const double damper = own_share(axle->damper_spacing, p);
    const double left = step->system->speeds[DG_OWN(p->ends[0], rate)];
    const double right = step->system->speeds[DG_OWN(p->ends[1], rate)];
    for (int end = 0; end < 2; end++) {
        const dg_wheel wheel = p->ends[end];
        const double s = end ? spring : 1 - spring, d = end ? damper : 1 - damper;
        if (!axle->tandem)
            resist(axle, step->system, 1 - s, s,
                   dg_spring(wheel.batch, wheel.lane, scheme, stroke_at(p, s, step)));
        resist(axle, step->system, 1 - d, d,
               dg_damper(wheel.batch, wheel.lane, scheme, dg_lerp(left, right, d)));
    }
    resist(
        axle, step->system, p->per_track, -p->per_track,
        (dg_resistance){anti_roll_torque(axle, p), scheme->spring * axle->anti_roll_stiffness +
                                                       scheme->damper * axle->anti_roll_damping});
}

/* matrix += weight (a b' + b a'), for a `b` that is zero before `from`. */
static void add_products(const dg_axle *axle, const dg_system *system, double weight,
                         const double *a, const double *b, int from)
{
    for (int j = from; j < N; j++)
        for (int i = 0; i < N; i++) {
            dg_add_matrix(system, axle->element, i, j, weight * a[i] * b[j]);
            dg_add_matrix(system, axle->element, j, i, weight * a[i] * b[j]);
        }
}

typedef struct hub {
    double mass;
    dg_vec place, line;
} hub;

static hub hub_of(dg_wheel wheel, const dg_system *system)
{
    const dg_stance *s = dg_stance_of(wheel.batch, system);
    return (hub){DG_OWN(wheel, mass), dg_lane(&s->hub, wheel.lane),
                 dg_lane(&s->guides.line, wheel.lane)};
}

/* What a hub's swing adds to its Coriolis and centripetal forces, and what all the forces on it do
 * to the swing. Without them, a beam that tramps would gain energy. */
static void describe_swinging_hub(const pair *p, int end, double height, const dg_system *system,
                                  double *forces)
{
    const dg_wheel wheel = p->ends[end];
    const hub at = hub_of(wheel, system);
    const dg_vec spin = dg_load(dg_body_speeds(system, DG_OWN(wheel, mount)) + 3);
    const double speed = height * p->roll_rate;
    const dg_vec added = dg_add_scaled(dg_scale(dg_cross(spin, p->across), 2 * speed),
                                       speed * p->roll_rate, DG_OWN_VEC(wheel, up));
    const dg_vec force = dg_scale(added, -at.mass);
    dg_store(forces, dg_add(dg_load(forces), force));
    dg_store(forces + 3, dg_add(dg_load(forces + 3), dg_cross(at.place, force)));
    forces[LEFT + end] += dg_dot(force, at.line);

    const dg_vec moving =
        dg_add_scaled(dg_cross(spin, at.place), 2 * system->speeds[DG_OWN(wheel, rate)], at.line);
    const dg_vec gravity =
        dg_into_axes(&system->bodies[DG_OWN(wheel, mount)].axes, system->gravity);
    const dg_vec pull = dg_sub(gravity, dg_add(dg_cross(spin, moving), added));
    const double along = at.mass * dg_dot(pull, p->across) * height * p->per_track;
    forces[LEFT] += along;
    forces[RIGHT] -= along;
}

/* Each hub also moves by `across` times `swing` v. With `own` v for across . its velocity without
 * that, the energy gains mass (own v + |across|^2 swing v / 2) swing v. */
static void describe_swing(const dg_axle *axle, const pair *p, const dg_system *system)
{
    const hub left = hub_of(p->ends[0], system), right = hub_of(p->ends[1], system);
    const double mass = left.mass + right.mass, height = pivot_height(axle, p);
    const double lever = height * p->per_track, half = mass * lever * (1 + p->roll * p->roll) / 2;
    const double swing[N] = {[LEFT] = lever, [RIGHT] = -lever};
    double own[N] = {[LEFT] = half + left.mass * dg_dot(left.line, p->across),
                     [RIGHT] = right.mass * dg_dot(right.line, p->across) - half};
    const dg_vec moment = dg_add_scaled(dg_scale(left.place, left.mass), right.mass, right.place);
    dg_store(own, dg_scale(p->across, mass));
    dg_store(own + 3, dg_cross(moment, p->across));
    add_products(axle, system, 1, own, swing, LEFT);
    double forces[N] = {0};
    for (int end = 0; end < 2; end++)
        describe_swinging_hub(p, end, height, system, forces);
    for (int i = 0; i < N; i++)
        dg_add_force(system, axle->element, i, forces[i]);
    if (!isnan(axle->roll_inertia) && p->per_track != 0) {
        double rolling[N] = {[LEFT] = p->per_track, [RIGHT] = -p->per_track};
        const double of_wheels = mass / (4 * p->per_track * p->per_track);
        dg_store(rolling + 3, dg_cross(DG_OWN_VEC(p->ends[0], left), DG_OWN_VEC(p->ends[0], up)));
        add_products(axle, system, (axle->roll_inertia - of_wheels) / 2, rolling, rolling, 3);
    }
}

static void describe_by(const dg_axle *axle, const dg_step *step, dg_scheme scheme)
{
    const pair p = pair_of(axle, step->system);
    describe_springs(axle, &p, step, &scheme);
    if (axle->kind == DG_SOLID)
        describe_swing(axle, &p, step->system);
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
    const dg_axle *axle = self;
    const dg_wheel left = dg_axle_end(axle, 0), right = dg_axle_end(axle, 1);
    if (axle->tandem || (!DG_OWN(left, spring_table)->count && !DG_OWN(right, spring_table)->count))
        return false;
    const pair p = pair_of(axle, step->system);
    const double own = own_share(axle->spring_spacing, &p);
    const dg_stroke on_left = stroke_at(&p, 1 - own, step), on_right = stroke_at(&p, own, step);
    const double a = dg_revise_stroke(left.batch, left.lane, step);
    const double b = dg_revise_stroke(right.batch, right.lane, step);
    return dg_spring_was_off(left.batch, left.lane, on_left, dg_lerp(b, a, own)) ||
           dg_spring_was_off(right.batch, right.lane, on_right, dg_lerp(a, b, own));
}

static void derive(void *self, const dg_system *system)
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
    .state_from = sizeof(dg_axle),
    .declare = declare,
    .check = check,
    .describe = describe,
    .review = review,
    .derive = derive,
    .settling = &(const dg_settling){.describe = describe_settling},
};
