/* Computes a posture from copies of a vehicle's joints. */
#include <limits.h>
#include <stdlib.h>

#include "bodies/body.h"
#include "vehicle/posture/posture.h"
#include "vehicle/retune.h"

#define ITERATIONS 1000

typedef struct request {
    const dg_vehicle *vehicle;
    dg_posture_def def;
    dg_posture *posture;
    dg_errors *errors;
    dg_status status;
} request;

/* -1 and an error if there is none of that name. */
static int find_part(request *r, const dg_parts *parts, const char *name, const char *kind)
{
    for (size_t i = 0; i < parts->count; i++)
        if (dg_same(parts->items[i]->group.info.path, name))
            return (int)i;
    dg_hint hint = {.word = name};
    DG_EACH (dg_part *, part, *parts)
        dg_hint_offer(&hint, (*part)->group.info.path);
    r->status = DG_REFUSE(r->errors, DG_BAD_INPUT, "there is no %s '%s'%s", kind, name,
                          dg_hint_text(&hint));
    return -1;
}

static const dg_joint_part *joint_at(const request *r, size_t index)
{
    return dg_self(r->vehicle, r->vehicle->model->joints.items[index]);
}

static dg_pose home_of(const request *r, int body)
{
    return dg_home_of(dg_self(r->vehicle, r->vehicle->model->bodies.items[body]));
}

/* A range is widened to take in where the joint is now. */
static dg_demand demand_within(dg_demand_kind kind, double value, double min, double max)
{
    return (dg_demand){kind, value, isnan(min) ? -INFINITY : dg_min(min, value),
                       isnan(max) ? INFINITY : dg_max(max, value), 0};
}

static void copy_joint(request *r, size_t index)
{
    dg_linkage *l = &r->posture->linkage;
    const dg_joint_part *part = joint_at(r, index);
    double *values = l->values + index * DG_JOINT_MEASURES;
    dg_demand *demands = l->demands + index * DG_JOINT_MEASURES;
    l->joints[index] = dg_joint_of(part, home_of(r, part->parent), home_of(r, part->child));
    for (int c = 0; c < DG_JOINT_COORDINATES; c++) {
        const dg_freedom *f = dg_freedom_of(part, c);
        const bool free = dg_is_freedom(&part->joint, c);
        values[c] = free ? part->joint.values[c] : 0;
        demands[c] = demand_within(free && !part->locked ? DG_STAY : DG_HOLD, values[c],
                                   f ? f->min : NAN, f ? f->max : NAN);
    }
    demands[DG_SWING] =
        demand_within(DG_ANYTHING, dg_swing_angle(values), NAN,
                      dg_is_freedom(&part->joint, DG_SWING_Y) ? part->max_swing : NAN);
}

static void check_range(request *r, size_t measure, const dg_freedom *f, double value)
{
    const bool high = value > f->max + DG_POSE_TOLERANCE;
    if (!high && !(value < f->min - DG_POSE_TOLERANCE))
        return;
    const char *unit = dg_measure_unit(measure);
    const double limit = high ? f->max : f->min;
    dg_report(r->errors, DG_NOWHERE, "%s cannot reach %g %s: that is %g %s past its %s, %g %s",
              dg_measure_name(r->posture, measure), value, unit, fabs(value - limit), unit,
              high ? "max" : "min", limit, unit);
    r->status = r->status == DG_OK ? DG_FAILED : r->status;
}

static void add_target(request *r, const dg_joint_target *target)
{
    dg_linkage *l = &r->posture->linkage;
    const int joint = find_part(r, &r->vehicle->model->joints, target->joint, "joint");
    const int c = joint < 0 ? -1 : dg_measure_of(&l->joints[joint], target->coordinate);
    if (joint >= 0 && (c < 0 || !isfinite(target->value)))
        r->status =
            DG_REFUSE(r->errors, DG_BAD_INPUT, "%s: %s", target->joint,
                      !l->joints[joint].freedoms ? "a fixed joint cannot be posed"
                      : c < 0 ? "only a cylindrical joint has a second coordinate, its angle"
                              : "a target must be finite");
    if (c < 0 || !isfinite(target->value))
        return;
    const size_t measure = (size_t)joint * DG_JOINT_MEASURES + (size_t)c;
    dg_demand *demand = &l->demands[measure];
    if (demand->kind == DG_REACH && demand->value != target->value) {
        dg_report(r->errors, DG_NOWHERE, "%s has two targets in conflict, %g %s apart",
                  dg_measure_name(r->posture, measure), fabs(demand->value - target->value),
                  dg_measure_unit(measure));
        r->status = r->status == DG_OK ? DG_FAILED : r->status;
    }
    check_range(r, measure, dg_freedom_of(joint_at(r, (size_t)joint), c), target->value);
    *demand = (dg_demand){DG_REACH, target->value, -INFINITY, INFINITY, 0};
}

static void copy_linkage(request *r)
{
    const dg_model *model = r->vehicle->model;
    dg_pool *pool = &r->posture->pool;
    dg_linkage *l = &r->posture->linkage;
    const uint32_t most = INT_MAX - ITERATIONS;
    *l = (dg_linkage){.layout = &model->layout,
                      .joints = DG_NEW(pool, dg_joint, model->joints.count),
                      .poses = DG_NEW(pool, dg_pose, model->bodies.count),
                      .iterations = ITERATIONS + (int)dg_min(r->def.extra_iterations, most)};
    if (r->def.respect_ground)
        dg_watch_ground(r->posture, r->vehicle, r->errors);
    l->values = DG_NEW(pool, double, dg_measure_count(l));
    l->demands = DG_NEW(pool, dg_demand, dg_measure_count(l));
    for (size_t i = 0; i < model->joints.count; i++)
        copy_joint(r, i);
}

/* Until a vehicle starts, its chassis is at home in the graph's frame. */
static bool anchor(request *r, int reference)
{
    dg_linkage *l = &r->posture->linkage;
    l->reference_pose = home_of(r, 0);
    if (r->vehicle->phase == DG_UNSTARTED)
        dg_linkage_measure(l, l->values);
    l->reference = reference;
    l->reference_pose = r->vehicle->phase == DG_UNSTARTED
                            ? l->poses[reference]
                            : dg_body_pose(&r->vehicle->system.bodies[reference], DG_ZERO);
    return dg_linkage_measure(l, l->values);
}

static void list_results(dg_posture *posture)
{
    const dg_model *model = posture->model;
    const dg_linkage *l = &posture->linkage;
    posture->bodies = DG_NEW(&posture->pool, dg_body_place, model->bodies.count);
    for (size_t i = 0; i < model->bodies.count; i++) {
        posture->bodies[i].body = model->bodies.items[i]->group.info.path;
        memcpy(posture->bodies[i].pose, &l->poses[i], sizeof posture->bodies[i].pose);
    }
    for (size_t j = 0; j < model->joints.count; j++)
        for (int k = 0, c; (c = dg_measure_of(&l->joints[j], k)) >= 0; k++)
            *DG_PUSH(&posture->pool, posture->coordinates) =
                (dg_joint_target){model->joints.items[j]->group.info.path, k,
                                  l->values[j * DG_JOINT_MEASURES + (size_t)c]};
    for (size_t m = 0; m < dg_measure_count(l); m++) {
        const dg_demand *demand = &l->demands[m];
        const double off = demand->kind >= DG_HOLD
                               ? fabs(l->values[m] - demand->value)
                               : dg_max(l->values[m] - demand->max, demand->min - l->values[m]);
        posture->info.max_violation = dg_max(posture->info.max_violation, off);
    }
}

static void compute(void *argument)
{
    request *r = argument;
    dg_posture *posture = r->posture;
    const dg_model *model = posture->model;
    const int reference =
        r->def.reference ? find_part(r, &model->bodies, r->def.reference, "body") : 0;
    DG_EACH (dg_part *, part, model->joints)
        if (!dg_check_part(r->vehicle, *part, r->errors))
            r->status = DG_BAD_INPUT;
    if (r->status != DG_OK)
        return;
    copy_linkage(r);
    for (size_t i = 0; i < r->def.target_count; i++)
        add_target(r, &r->def.targets[i]);
    if (r->status != DG_OK)
        return;
    r->status = DG_FAILED;
    if (!anchor(r, reference))
        return;
    dg_limit_depths(posture);
    if (!dg_linkage_solve(&posture->linkage, &posture->pool)) {
        dg_explain_miss(posture, r->errors);
        return;
    }
    list_results(posture);
    r->status = DG_OK;
}

static dg_status check_request(const request *r, dg_errors *errors)
{
    bool whole = r->def.targets || !r->def.target_count;
    for (size_t i = 0; whole && i < r->def.target_count; i++)
        whole = r->def.targets[i].joint != NULL;
    if (!whole)
        return DG_REFUSE(errors, DG_MISUSE, "each target needs a joint's name");
    if (!r->vehicle->model->chassis || r->vehicle->model->loose_mount)
        return DG_REFUSE(errors, DG_BAD_INPUT, "the graph has no whole machine to pose");
    if (r->def.respect_ground && r->vehicle->phase == DG_UNSTARTED)
        return DG_REFUSE(errors, DG_MISUSE, "a vehicle is on the ground only once it has started");
    return DG_OK;
}

dg_status dg_posture_compute(const dg_vehicle *vehicle, const dg_posture_def *def,
                             dg_posture **posture, dg_errors *errors)
{
    request r = {.vehicle = vehicle, .errors = errors};
    if (!vehicle || !posture)
        return DG_REFUSE(errors, DG_MISUSE, "a posture needs a vehicle, and a place to be stored");
    *posture = NULL;
    if (!dg_copy_sized(&r.def, sizeof r.def, def, errors))
        return DG_MISUSE;
    if ((r.status = check_request(&r, errors)) != DG_OK)
        return r.status;
    r.posture = calloc(1, sizeof *r.posture);
    if (!r.posture)
        return DG_OUT_OF_MEMORY(errors);
    r.posture->model = vehicle->model;
    if (!dg_pool_run(&r.posture->pool, compute, &r))
        r.status = DG_OUT_OF_MEMORY(errors);
    if (r.status == DG_OK)
        *posture = r.posture;
    else
        dg_posture_destroy(r.posture);
    return r.status;
}

void dg_posture_destroy(dg_posture *posture)
{
    if (posture)
        dg_pool_free(&posture->pool);
    free(posture);
}

const dg_posture_info *dg_posture_describe(const dg_posture *posture)
{
    return posture ? &posture->info : NULL;
}

const dg_body_place *dg_posture_body(const dg_posture *posture, size_t index)
{
    return posture && index < posture->model->bodies.count ? &posture->bodies[index] : NULL;
}

const dg_joint_target *dg_posture_coordinate(const dg_posture *posture, size_t index)
{
    return posture && index < posture->coordinates.count ? &posture->coordinates.items[index]
                                                         : NULL;
}
