/* Why a posture could not be reached. */
#include "vehicle/posture/posture.h"

static const char *joint_name(const dg_posture *posture, size_t measure)
{
    return posture->model->joints.items[measure / DG_JOINT_MEASURES]->group.info.path;
}

const char *dg_measure_name(dg_posture *posture, size_t measure)
{
    const dg_joint *joint = &posture->linkage.joints[measure / DG_JOINT_MEASURES];
    return dg_measure_of(joint, 1) == (int)(measure % DG_JOINT_MEASURES)
               ? dg_format(&posture->pool, "%s.angle", joint_name(posture, measure))
               : joint_name(posture, measure);
}

const char *dg_measure_unit(size_t measure)
{
    return measure % DG_JOINT_MEASURES < DG_TWIST ? "m" : "rad";
}

static size_t joint_measure_count(const dg_linkage *l)
{
    return dg_measure_count(l) - l->extra_count;
}

static int loop_of(const dg_linkage *l, size_t measure)
{
    return l->layout->joints.items[measure / DG_JOINT_MEASURES].loop;
}

static bool is_missed(const dg_linkage *l, size_t measure)
{
    const dg_demand *demand = &l->demands[measure];
    return demand->kind == DG_REACH && (!l->loop || loop_of(l, measure) == l->loop) &&
           fabs(demand->value - l->values[measure]) >= DG_POSE_TOLERANCE / 2;
}

static bool is_locked(const dg_linkage *l, size_t measure)
{
    return l->demands[measure].kind == DG_HOLD &&
           dg_is_freedom(&l->joints[measure / DG_JOINT_MEASURES],
                         (int)(measure % DG_JOINT_MEASURES));
}

static const char *find_cause(dg_posture *posture, size_t target)
{
    const dg_linkage *l = &posture->linkage;
    const size_t joints = joint_measure_count(l);
    dg_pool *pool = &posture->pool;
    if (l->iterations <= 0)
        return "it has run out of iterations";
    for (size_t m = 0; m < dg_measure_count(l); m++) {
        const int stop = l->demands[m].stop;
        if (stop && m >= joints)
            return dg_format(pool, "%s is on the ground", dg_depth_owner(posture, m - joints));
        if (stop)
            return dg_format(pool, "%s is at its %s", dg_measure_name(posture, m),
                             m % DG_JOINT_MEASURES == DG_SWING ? "max_swing"
                             : stop > 0                        ? "max"
                                                               : "min");
    }
    for (size_t m = 0; m < joints; m++) {
        if (m == target || !loop_of(l, m) || loop_of(l, m) != loop_of(l, target))
            continue;
        if (is_locked(l, m))
            return dg_format(pool, "%s is locked", joint_name(posture, m));
        if (l->demands[m].kind == DG_REACH)
            return dg_format(pool, "it is in conflict with %s", dg_measure_name(posture, m));
    }
    return "its linkage goes no further";
}

void dg_explain_miss(dg_posture *posture, dg_errors *errors)
{
    const dg_linkage *l = &posture->linkage;
    bool explained = false;
    for (size_t m = 0; m < joint_measure_count(l); m++) {
        if (!is_missed(l, m))
            continue;
        const char *unit = dg_measure_unit(m);
        const double target = l->demands[m].value, reached = rint(l->values[m] * 1e4) / 1e4 + 0.0;
        dg_report(errors, DG_NOWHERE,
                  "%s cannot reach %g %s: it stops at %g %s, %.4g %s short, as %s",
                  dg_measure_name(posture, m), target, unit, reached, unit,
                  fabs(target - l->values[m]), unit, find_cause(posture, m));
        explained = true;
    }
    if (!explained)
        dg_report(errors, DG_NOWHERE, "the joints of a loop cannot all be closed");
}
