/* How deep a posture's wheels and shapes are in the ground. Their bodies carry them rigidly. */
#include "vehicle/posture/posture.h"

#include "vehicle/mechanics.h"
#include "vehicle/scratch.h"

/* Ground is looked for this far away, in metres. */
#define REACH 0.5
/* A wheel may go this much deeper than it is, in radii, for its suspension to take up. */
#define WHEEL_GIVE 0.2

typedef struct probe {
    const dg_part *part;
    dg_ground_query query;
    dg_vec center; /* in its body's frame */
    dg_axes axes;
    size_t first; /* of its measures */
} probe;

typedef struct clearance {
    const dg_ground *ground;
    DG_LIST_OF(probe) probes;
    dg_errors *errors;
} clearance;

/* What has corners has a depth in each octant. */
static size_t depth_count(const probe *f)
{
    const dg_ground_query *q = &f->query;
    const bool is_round =
        q->probe == DG_WHEEL_PROBE ||
        (q->probe == DG_SHAPE_PROBE && !q->shape->hull && q->shape->kind != DG_BOX_SHAPE);
    return is_round ? 1 : DG_BOX_TOUCHES;
}

static dg_axes turned(dg_quat rotation, dg_axes axes)
{
    return (dg_axes){dg_rotate(rotation, axes.x), dg_rotate(rotation, axes.y),
                     dg_rotate(rotation, axes.z)};
}

static bool measure(const clearance *w, probe *f, dg_pose pose, double *depths)
{
    dg_ground_query *query = &f->query;
    const dg_axes axes = turned(pose.rotation, f->axes);
    query->reach = REACH;
    dg_aim_probe(query, dg_pose_apply(pose, f->center), &axes, dg_load(query->extent));
    if (!dg_ground_ask(w->ground, &query, 1, w->errors))
        return false;
    for (size_t i = 0; i < depth_count(f); i++)
        depths[i] = -REACH;
    for (const dg_touch *touch = query->touches; touch < query->touches + query->count; touch++) {
        const dg_vec normal = dg_load(touch->normal);
        const dg_vec on_box = dg_add_scaled(dg_load(touch->point), -touch->depth, normal);
        const bool is_wheel = query->probe == DG_WHEEL_PROBE;
        double *depth =
            &depths[depth_count(f) > 1
                        ? dg_octant_of(dg_into_axes(&axes, dg_sub(on_box, dg_load(query->center))))
                        : 0];
        *depth =
            dg_max(*depth, !is_wheel ? touch->depth
                                     : -dg_height_above(touch, dg_probe_extreme(query, normal)));
    }
    return true;
}

static bool measure_depths(void *user, const dg_pose *poses, double *values)
{
    const clearance *w = user;
    DG_EACH (probe, f, w->probes)
        if (!measure(w, f, poses[f->part->body], values + f->first))
            return false;
    return true;
}

/* A probe writes to its component, so they are given a copy of the values. */
static dg_vehicle aim_copy(dg_pool *pool, const dg_vehicle *vehicle)
{
    const dg_model *model = vehicle->model;
    dg_vehicle copy = {
        .model = model, .system = vehicle->system, .state = dg_alloc(pool, 1, model->values_size)};
    dg_scratch_lend(&copy, dg_next_line(dg_alloc(pool, 1, vehicle->scratch_size + DG_CACHE_LINE)));
    memcpy(copy.state, vehicle->state, model->values_size);
    dg_aim_probes(&copy, &model->stepping, &(dg_step){.system = &copy.system});
    return copy;
}

static probe make_probe(dg_pool *pool, const dg_vehicle *vehicle, const dg_ground_query *query)
{
    const dg_part *part = vehicle->model->probing.items[query - vehicle->scratch.queries];
    const dg_pose back =
        dg_pose_inverse(dg_body_pose(&vehicle->system.bodies[part->body], DG_ZERO));
    probe f = {part, *query, dg_pose_apply(back, dg_load(query->center)),
               turned(back.rotation, dg_probe_axes(query)), 0};
    f.query.touches = DG_NEW(pool, dg_touch, part->type->touches);
    f.query.capacity = part->type->touches;
    return f;
}

void dg_watch_ground(dg_posture *posture, const dg_vehicle *vehicle, dg_errors *errors)
{
    dg_linkage *l = &posture->linkage;
    clearance *w = DG_NEW(&posture->pool, clearance, 1);
    *w = (clearance){.ground = vehicle->ground, .errors = errors};
    const dg_vehicle copy = aim_copy(&posture->pool, vehicle);
    for (size_t i = 0; i < copy.scratch.asked_count; i++) {
        probe f = make_probe(&posture->pool, &copy, copy.scratch.asked[i]);
        f.query.vehicle = vehicle;
        f.query.body = dg_body_asking(&copy, copy.scratch.asked[i]);
        f.query.dt = 0;
        f.first = l->extra_count;
        l->extra_count += depth_count(&f);
        *DG_PUSH(&posture->pool, w->probes) = f;
    }
    l->measure_extra = measure_depths;
    l->user = w;
}

static const probe *probe_of(const dg_posture *posture, size_t extra)
{
    const probe *f = ((const clearance *)posture->linkage.user)->probes.items;
    while (extra >= f->first + depth_count(f))
        f++;
    return f;
}

void dg_limit_depths(const dg_posture *posture)
{
    const dg_linkage *l = &posture->linkage;
    const size_t first = dg_measure_count(l) - l->extra_count;
    for (size_t i = 0; i < l->extra_count; i++) {
        const dg_ground_query *query = &probe_of(posture, i)->query;
        const double give = query->probe == DG_WHEEL_PROBE ? WHEEL_GIVE * query->extent[0] : 0;
        l->demands[first + i] =
            (dg_demand){DG_ANYTHING, 0, -INFINITY, dg_max(l->values[first + i], 0) + give, 0};
    }
}

const char *dg_depth_owner(const dg_posture *posture, size_t extra)
{
    return probe_of(posture, extra)->part->group.info.path;
}
