/* A joint in the solve. Its rows hold where the step will end, and not the speeds with which it
 * begins: c + h (J v1 + curving) = 0. That is SHAKE, which neither drifts nor damps. */
#include "joints/joint.h"

/* A solve is repeated if it would leave the joint further apart than this, in metres or radians. */
#define TOLERANCE 2e-5
/* A step is divided if a body would turn further than this, in radians. */
#define MAX_TURN 0.1
/* The length over which a slide's side force is shared between turning and moving, in metres. */
#define SLIDE_LEVER 1.0
/* What closes a loop gives way by this much, in metres, for each m/s^2 on all the bodies. */
#define LOOP_GIVE 2e-6
/* A joint is never closed in less than this time, in seconds: rounding would become force. */
#define LEAST_HORIZON 2.5e-4
/* A stop this near is in the solve, in metres or radians. */
#define NEAR_STOP 0.02

const char *const dg_joint_row_names[] = {DG_JOINT_ROW_NAMES, NULL};

/* dg_barrier, or dg_settling_barrier. */
typedef dg_row_law barrier_fn(double gap, double h);

static int row_of(int coordinate, int row)
{
    return DG_JOINT_COORDINATES + (coordinate == DG_TWIST) * DG_FREEDOM_ROWS + row;
}

/* J v, for the system's `speeds` or its `solved`. */
static double rate_of(const dg_joint_part *part, const dg_system *system, int coordinate,
                      const double *speeds)
{
    const int *at = part->element->coordinates;
    const double *jacobian = dg_joint_jacobians_of(part, system)[coordinate];
    return dg_dot6(jacobian, speeds + at[0]) + dg_dot6(jacobian + 6, speeds + at[6]);
}

static double fastest_spin(const dg_joint_part *part, const dg_system *system, const double *speeds)
{
    const dg_body_shape *bodies = system->layout->bodies.items;
    return dg_max(dg_length(dg_load(speeds + bodies[part->parent].first + 3)),
                  dg_length(dg_load(speeds + bodies[part->child].first + 3)));
}

double dg_joint_pace(const void *self, const dg_step *step, const dg_ground_query *ground)
{
    (void)ground;
    return MAX_TURN / fastest_spin(self, step->system, step->system->speeds);
}

/* Measures it, and estimates the curving from a step at `speeds`. Returns how far that moves the
 * step's end. When a chain snaps taut the estimates diverge, so a wild one is dropped. */
static DG_WIDE double foresee(dg_joint_part *part, const dg_step *step, const double *speeds)
{
    const dg_system *system = step->system;
    const int *at = part->element->coordinates;
    double ahead[DG_JOINT_COORDINATES], shift = 0;
    const double alignment = dg_alignment(part, system);
    ahead[DG_TWIST] = part->joint.values[DG_TWIST] +
                      alignment * step->h * rate_of(part, step->system, DG_TWIST, speeds);
    dg_joint_foresee(&part->joint, &system->bodies[part->parent], &system->bodies[part->child],
                     (const double *[]){speeds + at[0], speeds + at[6]}, step->h, ahead);
    const double wildness = step->h * fastest_spin(part, system, speeds) / (2 * MAX_TURN);
    const double trust = dg_fade(wildness * wildness);
    DG_UNROLL
    for (int i = 0; i < DG_JOINT_COORDINATES; i++) {
        const double curving = trust * ((ahead[i] - part->joint.values[i]) / step->h -
                                        rate_of(part, step->system, i, speeds));
        if (!dg_is_freedom(&part->joint, i) || part->locked)
            shift = dg_max(shift, step->h * fabs(curving - part->curving[i]));
        part->curving[i] = curving;
    }
    part->curving[DG_TWIST] *= part->locked ? 1 : alignment;
    return shift;
}

/* `turned` is how far it is expected to have twisted since it was last measured. */
static void measure(dg_joint_part *part, const dg_system *system, double turned)
{
    const dg_vec origin = system->bodies[part->parent].position;
    part->joint.values[DG_TWIST] += turned;
    dg_joint_measure(&part->joint, dg_body_pose(&system->bodies[part->parent], origin),
                     dg_body_pose(&system->bodies[part->child], origin), part->joint.values);
}

void dg_joint_prepare(void *self, const dg_step *step, const dg_ground_query *ground)
{
    (void)ground;
    dg_joint_part *part = self;
    const dg_body *bodies = step->system->bodies;
    part->has_passed = false;
    dg_joint_jacobians(&part->joint, &bodies[part->parent], &bodies[part->child],
                       dg_joint_jacobians_of(part, step->system));
    foresee(part, step, step->system->speeds);
}

/* `law` is for the coordinate's own mean speed. */
static inline void add_row(const dg_joint_part *part, const dg_step *step, int row, int coordinate,
                           dg_row_law law)
{
    law.target -= part->curving[coordinate];
    dg_add_row(step->system, part->element, row,
               dg_joint_jacobians_of(part, step->system)[coordinate], law);
}

/* A loop is usually held more than once over. Rigid rows would turn the least disagreement into a
 * stress that grows without end, so those that may be redundant are springs, by backward Euler. */
static double give_of(const dg_joint_part *part, const dg_system *system, int coordinate)
{
    const dg_joint_shape *shape = &system->layout->joints.items[part->index];
    if (!shape->loop || (shape->in_tree && !dg_is_freedom(&part->joint, coordinate)))
        return 0;
    double inertia = 0;
    for (const dg_body *b = system->bodies; b < system->bodies + system->layout->bodies.count; b++)
        inertia += coordinate < DG_TWIST ? b->mass
                                         : b->inertia[0][0] + b->inertia[1][1] + b->inertia[2][2];
    return LOOP_GIVE / inertia;
}

/* A long step leaves the speeds on the chord of the joint's path, and the joint up to TOLERANCE
 * apart. Mending both within a much shorter step would take a force without bound, so that step
 * mends only its share of them, over a horizon. */
static inline void hold(const dg_joint_part *part, const dg_step *step, int c, double place)
{
    const double least = dg_max(part->horizon, LEAST_HORIZON);
    const double horizon = step->whole >= least ? step->h : least, share = step->h / horizon;
    const double speed = (place - part->joint.values[c]) / horizon;
    dg_row_law law = dg_friction(INFINITY);
    law.compliance = share * give_of(part, step->system, c) / horizon;
    law.target = dg_clamp(speed, -DG_RECOVERY_SPEED, DG_RECOVERY_SPEED);
    if (share < 1)
        law.target =
            dg_lerp(rate_of(part, step->system, c, step->system->speeds) - part->curving[c],
                    law.target, share);
    add_row(part, step, c, c, law);
}

/* Whether a freedom is within `reach` of a stop, after moving by `shift`. */
static bool is_at_stop(const dg_joint_part *part, int c, double shift, double reach)
{
    const dg_freedom *f = dg_freedom_of(part, c);
    const double place = part->joint.values[c] + shift;
    return place - reach < f->min || place + reach > f->max;
}

/* Stops are left out while they are far off, unless a solve has passed one or there is no other. */
static bool needs_stops(const dg_joint_part *part, const dg_step *step, int c)
{
    const double reach = NEAR_STOP + 2 * step->h * fabs(dg_freedom_of(part, c)->speed);
    return part->has_passed || !step->solves_left || is_at_stop(part, c, 0, reach);
}

static void add_stops(const dg_joint_part *part, const dg_step *step, int c, barrier_fn *barrier)
{
    const dg_freedom *f = dg_freedom_of(part, c);
    if (!isnan(f->min))
        add_row(part, step, row_of(c, DG_LOW_STOP), c,
                barrier(part->joint.values[c] - f->min, step->h));
    if (isnan(f->max))
        return;
    double back[DG_JOINT_SPEEDS];
    for (int i = 0; i < DG_JOINT_SPEEDS; i++)
        back[i] = -dg_joint_jacobians_of(part, step->system)[c][i];
    dg_row_law law = barrier(f->max - part->joint.values[c], step->h);
    law.target += part->curving[c];
    dg_add_row(step->system, part->element, row_of(c, DG_HIGH_STOP), back, law);
}

/* The force is stiffness (rest - position) - slope v1. */
static void add_spring(const dg_joint_part *part, const dg_step *step, int c, double position,
                       double slope)
{
    const dg_freedom *f = dg_freedom_of(part, c);
    dg_row_law law = dg_viscous(slope, INFINITY);
    law.target = law.compliance * f->stiffness * (f->rest - position);
    add_row(part, step, row_of(c, DG_SPRING), c, law);
}

/* Like the suspension's, the spring acts at x0 + h (v1 - v0) / 4 and the damper at v1. */
static void describe_freedom(const dg_joint_part *part, const dg_step *step, int c)
{
    const dg_freedom *f = dg_freedom_of(part, c);
    if (needs_stops(part, step, c))
        add_stops(part, step, c, dg_barrier);
    add_row(part, step, row_of(c, DG_MOTOR), c,
            (dg_row_law){-f->motor_limit, f->motor_limit, .target = f->motor_speed});
    if (dg_alignment(part, step->system) < 1) {
        dg_joint_jacobian jacobian;
        memcpy(jacobian, dg_joint_jacobians_of(part, step->system)[c], sizeof jacobian);
        const dg_row_law law = dg_fading_spring(part, step, jacobian);
        dg_add_row(step->system, part->element, row_of(c, DG_SPRING), jacobian, law);
        return;
    }
    add_spring(part, step, c, part->joint.values[c] - step->h * f->speed / 4,
               step->h * f->stiffness / 4 + f->damping);
}

/* In the swing's own measure, 2 tan(angle / 2). Near the middle it has no direction to stop. */
static void add_cone(const dg_joint_part *part, const dg_step *step, barrier_fn *barrier)
{
    const double *swing = &part->joint.values[DG_SWING_Y];
    const double size = dg_hypot(swing[0], swing[1]);
    if (isnan(part->max_swing) || size < 1e-6)
        return;
    double jacobian[DG_JOINT_SPEEDS] = {0};
    dg_row_law law = barrier(2 * tan(part->max_swing / 2) - size, step->h);
    for (int k = 0; k < 2; k++) {
        for (int i = 0; i < DG_JOINT_SPEEDS; i++)
            jacobian[i] -=
                swing[k] / size * dg_joint_jacobians_of(part, step->system)[DG_SWING_Y + k][i];
        law.target += swing[k] / size * part->curving[DG_SWING_Y + k];
    }
    dg_add_row(step->system, part->element, DG_JOINT_ROWS - 1, jacobian, law);
}

/* On the child, along one coordinate, from all the rows of the last solve. */
static inline double force_along(const dg_joint_part *part, const dg_system *system, int c)
{
    const double held = dg_row_force(system, part->element, c);
    if (c != DG_SLIDE && c != DG_TWIST)
        return held;
    double forces[DG_FREEDOM_ROWS];
    for (int row = 0; row < DG_FREEDOM_ROWS; row++)
        forces[row] = dg_row_force(system, part->element, row_of(c, row));
    return held + forces[DG_LOW_STOP] - forces[DG_HIGH_STOP] + forces[DG_MOTOR] +
           forces[DG_SPRING] + (dg_is_freedom(&part->joint, c) ? part->effort : 0);
}

/* Of the three coordinates from `first` on. */
static inline double resultant(const dg_joint_part *part, const dg_system *system, int first)
{
    return dg_length((dg_vec){force_along(part, system, first),
                              force_along(part, system, first + 1),
                              force_along(part, system, first + 2)});
}

/* A force F at an arm r pulls a body into line like a spring of r F, which the rows do not know. */
static void stiffen_bodies(const dg_joint_part *part, dg_system *system)
{
    const double force = resultant(part, system, DG_SLIDE),
                 torque = resultant(part, system, DG_TWIST);
    const double sliding =
        dg_is_freedom(&part->joint, DG_SLIDE)
            ? dg_hypot(force_along(part, system, DG_SIDE_Y), force_along(part, system, DG_SIDE_Z))
            : 0;
    for (int i = 0; i < 2; i++) {
        dg_body *body = &system->bodies[i ? part->child : part->parent];
        const double arm = dg_length(dg_sub(part->joint.frames[i].position, body->center)) +
                           (i ? 0 : fabs(part->joint.values[DG_SLIDE]));
        body->turning_stiffness += arm * force + torque + sliding * SLIDE_LEVER;
        body->moving_stiffness += sliding / SLIDE_LEVER;
    }
}

void dg_joint_describe(void *self, const dg_step *step)
{
    const dg_joint_part *part = self;
    stiffen_bodies(part, step->system);
    for (int c = 0; c < DG_JOINT_COORDINATES; c++) {
        if (!dg_is_freedom(&part->joint, c))
            hold(part, step, c, 0);
        else if (part->locked)
            hold(part, step, c, part->held[c]);
        else if (dg_freedom_of(part, c))
            describe_freedom(part, step, c);
        else if (c == DG_SWING_Y)
            add_cone(part, step, dg_barrier);
    }
}

bool dg_joint_review(void *self, const dg_step *step)
{
    dg_joint_part *part = self;
    const double *solved = step->system->solved;
    bool repeat = foresee(part, step, solved) > TOLERANCE;
    for (int c = DG_SLIDE; c <= DG_TWIST && !dg_is_settling(step); c += DG_TWIST) {
        if (!dg_freedom_of(part, c) || part->locked || needs_stops(part, step, c))
            continue;
        const double shift = step->h * (rate_of(part, step->system, c, solved) + part->curving[c]);
        if (is_at_stop(part, c, shift, 0))
            repeat = part->has_passed = true;
    }
    return repeat;
}

/* Those of its coordinates that are `free`, as bits, take their lock along. */
static void move_on(dg_joint_part *part, const dg_step *step, unsigned free)
{
    const dg_system *system = step->system;
    measure(part, system,
            dg_alignment(part, system) * step->h * rate_of(part, system, DG_TWIST, system->speeds));
    part->slide.force = force_along(part, system, DG_SLIDE);
    part->twist.force = force_along(part, system, DG_TWIST);
    part->load = resultant(part, system, DG_SLIDE);
    part->moment = part->joint.freedoms ? 0 : resultant(part, system, DG_TWIST);
    for (int c = 0; c < DG_JOINT_COORDINATES; c++)
        if (!part->locked && free >> c & 1)
            part->held[c] = part->joint.values[c];
}

void dg_joint_advance(void *self, const dg_step *step)
{
    dg_joint_part *part = self;
    const double slide = part->joint.values[DG_SLIDE], twist = part->joint.values[DG_TWIST];
    move_on(part, step, ~0U);
    part->slide.speed = (part->joint.values[DG_SLIDE] - slide) / step->h;
    part->twist.speed = (part->joint.values[DG_TWIST] - twist) / step->h;
    dg_unwind(part, step->system);
    part->horizon = dg_max(step->h / 2, part->horizon - step->h / 4);
}

/* It closes at once, its motors hold, and its springs are fully implicit. */
static void describe_settling(void *self, const dg_step *step)
{
    const dg_joint_part *part = self;
    stiffen_bodies(part, step->system);
    for (int c = 0; c < DG_JOINT_COORDINATES; c++) {
        const dg_freedom *f = dg_freedom_of(part, c);
        const bool is_free = dg_is_freedom(&part->joint, c);
        if (!is_free || part->locked || !(part->settles >> c & 1)) {
            const double error = (is_free ? part->held[c] : 0) - part->joint.values[c];
            add_row(part, step, c, c,
                    (dg_row_law){-INFINITY, INFINITY, error / step->h,
                                 give_of(part, step->system, c) / step->h});
        } else if (f) {
            add_stops(part, step, c, dg_settling_barrier);
            add_row(part, step, row_of(c, DG_MOTOR), c, dg_friction(f->motor_limit));
            add_spring(part, step, c, part->joint.values[c], step->h * f->stiffness);
        } else if (c == DG_SWING_Y) {
            add_cone(part, step, dg_settling_barrier);
        }
    }
}

static void advance_settling(void *self, const dg_step *step)
{
    dg_joint_part *part = self;
    move_on(part, step, part->settles);
    part->slide.speed = part->twist.speed = part->horizon = 0;
}

const dg_settling dg_joint_settling = {.prepare = dg_joint_prepare,
                                       .describe = describe_settling,
                                       .review = dg_joint_review,
                                       .advance = advance_settling};
