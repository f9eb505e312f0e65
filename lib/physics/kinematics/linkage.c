#include "physics/kinematics/linkage.h"

#include <string.h>

/* The weights of the least-squares problem, beside 1 for a constraint. Each is so far below the one
 * before that they act as an order of precedence. */
#define REACH_WEIGHT 1e-2
#define STAY_WEIGHT 1e-7

/* In metres or radians: */
#define NUDGE 1e-6 /* for the Jacobian */
#define STRIDE 0.3 /* the most that a target advances at a time */
#define LEAST_STRIDE 1e-7
#define LEAP 0.8     /* a joint that moves further in one stride may have changed its branch */
#define ROUGHLY 2e-3 /* the last correction of a stride on the way */
#define EXACTLY 1e-8 /* and of the one that arrives */
#define MAX_CORRECTIONS 10

typedef struct solver {
    dg_linkage *linkage;
    size_t count; /* of measures */
    size_t unknown_count, *unknowns;
    bool *in_play;
    double *trial, *aims;
    double *nudged;   /* the measures, with each unknown nudged in turn */
    double *triangle; /* R of the QR factorization, with the right-hand side as one more column */
    double *row;
} solver;

dg_pose dg_pose_below(const dg_joint_shape *shape, const dg_joint *joint, const double *values,
                      int body, dg_pose above)
{
    const dg_pose pose = dg_joint_pose(joint, values);
    return dg_pose_times(above, shape->child == body ? pose : dg_pose_inverse(pose));
}

/* Joints are measured with the first body at the origin, where map coordinates cost no digits. */
static void measure_joints(const dg_linkage *l, double *values)
{
    const dg_layout *layout = l->layout;
    l->poses[0] = DG_IDENTITY;
    for (size_t i = 1; i < layout->descent.count; i++) {
        const int body = layout->descent.items[i];
        const ptrdiff_t j = layout->bodies.items[body].joint;
        const dg_joint_shape *shape = &layout->joints.items[j];
        l->poses[body] = dg_pose_below(shape, &l->joints[j], values + j * DG_JOINT_MEASURES, body,
                                       l->poses[shape->parent + shape->child - body]);
    }
    for (size_t j = 0; j < layout->joints.count; j++, values += DG_JOINT_MEASURES) {
        const dg_joint_shape *shape = &layout->joints.items[j];
        if (!shape->in_tree)
            dg_joint_measure(&l->joints[j], l->poses[shape->parent], l->poses[shape->child],
                             values);
        values[DG_SWING] = dg_is_freedom(&l->joints[j], DG_SWING_Y) ? dg_swing_angle(values) : 0;
    }
}

bool dg_linkage_measure(const dg_linkage *linkage, double *values)
{
    measure_joints(linkage, values);
    const dg_pose reference = linkage->poses[linkage->reference];
    for (size_t i = 0; i < linkage->layout->bodies.count; i++)
        linkage->poses[i] =
            dg_pose_times(linkage->reference_pose, dg_pose_between(reference, linkage->poses[i]));
    linkage->poses[linkage->reference] = linkage->reference_pose;
    return !linkage->extra_count ||
           linkage->measure_extra(linkage->user, linkage->poses,
                                  values + dg_measure_count(linkage) - linkage->extra_count);
}

static bool measure(const solver *s, double *values)
{
    if (s->linkage->extra_count)
        return dg_linkage_measure(s->linkage, values);
    measure_joints(s->linkage, values);
    return true;
}

/* Rotates `row` into the triangle, after Givens. */
static void add_row(const solver *s)
{
    const size_t n = s->unknown_count;
    for (size_t i = 0; i < n; i++) {
        double *upper = s->triangle + i * (n + 1), *row = s->row;
        if (row[i] == 0)
            continue;
        const double length = dg_hypot(upper[i], row[i]);
        const double cosine = upper[i] / length, sine = row[i] / length;
        for (size_t k = i; k <= n; k++) {
            const double rotated = cosine * upper[k] + sine * row[k];
            row[k] = cosine * row[k] - sine * upper[k];
            upper[k] = rotated;
        }
    }
}

static void add_demand(const solver *s, size_t m)
{
    static const double weights[] = {
        [DG_ANYTHING] = 0, [DG_STAY] = STAY_WEIGHT, [DG_HOLD] = 1, [DG_REACH] = REACH_WEIGHT};
    const dg_demand *demand = &s->linkage->demands[m];
    const double weight = demand->stop ? 1 : weights[demand->kind];
    if (weight == 0)
        return;
    const double aim = demand->stop > 0 ? demand->max : demand->stop < 0 ? demand->min : s->aims[m];
    for (size_t i = 0; i < s->unknown_count; i++)
        s->row[i] = weight / NUDGE * (s->nudged[i * s->count + m] - s->trial[m]);
    s->row[s->unknown_count] = weight * (aim - s->trial[m]);
    add_row(s);
}

/* One step of Gauss and Newton's. Returns its size, which is not finite if it failed. */
static double correct(const solver *s)
{
    const size_t n = s->unknown_count;
    for (size_t i = 0; i < n; i++) {
        double *nudged = memcpy(s->nudged + i * s->count, s->trial, s->count * sizeof(double));
        nudged[s->unknowns[i]] += NUDGE;
        if (!measure(s, nudged))
            return NAN;
    }
    memset(s->triangle, 0, n * (n + 1) * sizeof(double));
    for (size_t m = 0; m < s->count; m++)
        if (s->in_play[m])
            add_demand(s, m);
    double size = 0;
    for (size_t i = n; i-- > 0;) {
        const double *upper = s->triangle + i * (n + 1);
        double sum = upper[n];
        for (size_t k = i + 1; k < n; k++)
            sum -= upper[k] * s->row[k];
        s->row[i] = sum / upper[i];
        s->trial[s->unknowns[i]] += s->row[i];
        size = dg_max(size, fabs(s->row[i]));
    }
    return size < LEAP && measure(s, s->trial) ? size : NAN;
}

/* Holds what is furthest out of its range at the end of it, which often brings the rest back in.
 * False if nothing is out. */
static bool meet_stop(const solver *s)
{
    dg_demand *worst = NULL;
    double furthest = EXACTLY;
    int side = 0;
    for (size_t m = 0; m < s->count; m++) {
        dg_demand *demand = &s->linkage->demands[m];
        const double above = s->trial[m] - demand->max, below = demand->min - s->trial[m];
        if (!s->in_play[m] || demand->stop || demand->kind >= DG_HOLD ||
            dg_max(above, below) <= furthest)
            continue;
        worst = demand;
        furthest = dg_max(above, below);
        side = above > below ? 1 : -1;
    }
    if (worst)
        worst->stop = side;
    return worst;
}

/* The furthest that a demand of one kind is from its value. */
static double misfit(const solver *s, const double *values, dg_demand_kind kind)
{
    double worst = 0;
    for (size_t m = 0; m < s->count; m++) {
        const dg_demand *demand = &s->linkage->demands[m];
        if (s->in_play[m] && demand->kind == kind)
            worst = dg_max(worst, fabs(demand->value - values[m]));
        if (s->in_play[m] && kind == DG_HOLD && demand->stop)
            worst = dg_max(worst, dg_max(values[m] - demand->max, demand->min - values[m]));
    }
    return worst;
}

/* Tries to go `share` of the way to the targets. */
static bool try_stride(const solver *s, double share)
{
    dg_linkage *l = s->linkage;
    for (size_t m = 0; m < s->count; m++) {
        dg_demand *demand = &l->demands[m];
        s->trial[m] = l->values[m];
        s->aims[m] =
            demand->kind == DG_REACH ? dg_lerp(l->values[m], demand->value, share) : demand->value;
        demand->stop = 0;
    }
    for (int left = MAX_CORRECTIONS; left > 0 && l->iterations-- > 0;) {
        const double size = correct(s);
        if (isnan(size))
            return false;
        if (!meet_stop(s))
            left = size < (share < 1 ? ROUGHLY : EXACTLY) ? 0 : left - 1;
    }
    for (size_t i = 0; i < s->unknown_count; i++)
        if (fabs(s->trial[s->unknowns[i]] - l->values[s->unknowns[i]]) > LEAP)
            return false;
    return misfit(s, s->trial, DG_HOLD) < (share < 1 ? ROUGHLY * ROUGHLY * 10 : DG_POSE_TOLERANCE);
}

/* A stride that fails, or gains next to nothing, is tried again at half the length. */
static bool approach(const solver *s)
{
    dg_linkage *l = s->linkage;
    for (double stride = STRIDE; stride > LEAST_STRIDE && l->iterations > 0;) {
        const double left = misfit(s, l->values, DG_REACH), length = dg_min(stride, left);
        const bool closed = try_stride(s, left > stride ? stride / left : 1);
        const double missing = misfit(s, s->trial, DG_REACH);
        const bool arrived = closed && left <= stride && missing < DG_POSE_TOLERANCE;
        const bool gained = closed && left - missing > 0.05 * length;
        if (arrived || gained)
            memcpy(l->values, s->trial, s->count * sizeof(double));
        if (arrived)
            return true;
        stride = gained ? dg_min(1.5 * stride, STRIDE) : length / 2;
    }
    return false;
}

/* Picks the measures of one loop, or with 0 all of them. False if nothing is asked of those. */
static bool choose(solver *s, int loop)
{
    const dg_linkage *l = s->linkage;
    s->unknown_count = 0;
    for (size_t m = 0; m < s->count; m++) {
        const size_t j = m / DG_JOINT_MEASURES;
        const dg_joint_shape *shape =
            j < l->layout->joints.count ? &l->layout->joints.items[j] : NULL;
        const bool moves = shape && dg_is_freedom(&l->joints[j], (int)(m % DG_JOINT_MEASURES));
        s->in_play[m] = !loop || (shape && shape->loop == loop);
        if (s->in_play[m] && moves && shape->in_tree)
            s->unknowns[s->unknown_count++] = m;
    }
    return misfit(s, l->values, DG_REACH) > 0 || misfit(s, l->values, DG_HOLD) > EXACTLY;
}

static solver make_solver(dg_linkage *linkage, dg_pool *pool)
{
    const size_t count = dg_measure_count(linkage);
    size_t most = 0;
    for (size_t j = 0; j < linkage->layout->joints.count; j++)
        most += (size_t)__builtin_popcount(linkage->joints[j].freedoms);
    return (solver){.linkage = linkage,
                    .count = count,
                    .unknowns = DG_NEW(pool, size_t, most),
                    .in_play = DG_NEW(pool, bool, count),
                    .trial = DG_NEW(pool, double, count),
                    .aims = DG_NEW(pool, double, count),
                    .nudged = DG_NEW(pool, double, most *count),
                    .triangle = DG_NEW(pool, double, most *(most + 1)),
                    .row = DG_NEW(pool, double, most + 1)};
}

/* Only the ground ties one loop to another, or to a joint that is on none. */
bool dg_linkage_solve(dg_linkage *linkage, dg_pool *scratch)
{
    const dg_layout *layout = linkage->layout;
    solver s = make_solver(linkage, scratch);
    bool met = true;
    if (linkage->extra_count) {
        met = !choose(&s, linkage->loop = 0) || approach(&s);
    } else {
        for (size_t m = 0; m < s.count; m++)
            if (linkage->demands[m].kind == DG_REACH &&
                !layout->joints.items[m / DG_JOINT_MEASURES].loop)
                linkage->values[m] = linkage->demands[m].value;
        for (int loop = 1; met && loop <= layout->loop_count; loop++)
            met = !choose(&s, linkage->loop = loop) || approach(&s);
    }
    return dg_linkage_measure(linkage, linkage->values) && met;
}
