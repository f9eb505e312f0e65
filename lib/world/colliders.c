#include "world/colliders.h"

#include "joints/joint.h"
#include "vehicle/solids.h"
#include "world/motion.h"

/* Wheels can stand on what leans by less than 45 degrees: the cosine of that. */
#define UPRIGHT 0.7

static dg_collider collider_on(const dg_vehicle *vehicle, int index, dg_key key, dg_convex shape)
{
    const dg_body *body = &vehicle->system.bodies[index];
    const double *speeds = dg_body_speeds(&vehicle->system, index);
    const dg_vec spin = dg_from_axes(&body->axes, dg_load(speeds + 3));
    return (dg_collider){shape,
                         key,
                         vehicle,
                         .end.body = index,
                         .velocity = dg_add(dg_from_axes(&body->axes, dg_load(speeds)),
                                            dg_cross(spin, dg_sub(shape.center, body->position))),
                         .spin = spin,
                         .radius = dg_convex_radius(&shape)};
}

static dg_convex cylinder_of(const dg_ground_query *wheel)
{
    const dg_axes axes = dg_probe_axes(wheel);
    return (dg_convex){DG_CYLINDER_SHAPE,
                       dg_load(wheel->center),
                       {axes.z, axes.x, axes.y},
                       .half = {wheel->extent[0], wheel->extent[0], wheel->extent[1]}};
}

bool dg_collider_of_solid(const dg_vehicle *vehicle, int entity, size_t index,
                          dg_collider *collider)
{
    dg_solid solid;
    if (!dg_solid_of(vehicle, index, &solid))
        return false;
    const dg_key key = {entity, (int)vehicle->model->solids.items[index]->group.index};
    *collider = collider_on(vehicle, solid.body, key, dg_solid_in_world(vehicle, &solid));
    collider->friction = solid.friction;
    collider->is_stand_in = solid.is_stand_in;
    return true;
}

size_t dg_colliders_of(const dg_vehicle *vehicle, int entity, dg_collider *colliders)
{
    const dg_model *model = vehicle->model;
    dg_collider *next = colliders;
    for (size_t i = 0; i < model->solids.count; i++)
        next += dg_collider_of_solid(vehicle, entity, i, next);
    for (size_t i = 0; i < vehicle->scratch.asked_count; i++) {
        dg_ground_query *query = vehicle->scratch.asked[i];
        const dg_part *part = model->probing.items[query - vehicle->scratch.queries];
        if (query->probe != DG_WHEEL_PROBE)
            continue;
        const dg_key key = {entity, (int)part->group.index};
        *next = collider_on(vehicle, part->body, key, cylinder_of(query));
        next++->wheel = query;
    }
    return (size_t)(next - colliders);
}

dg_collider dg_collider_of_object(const dg_world *world, int entity, double elapsed)
{
    const dg_object_entry *object_entry = dg_object_of(world, entity);
    const dg_motion *motion = &object_entry->object.motion;
    const dg_pose pose = dg_pose_after(motion, elapsed);
    const dg_axes axes = dg_axes_of(pose.rotation);
    const dg_convex shape = dg_convex_placed(&object_entry->shape, pose.position, &axes);
    const dg_vec spin = dg_load(motion->spin), arm = dg_sub(shape.center, pose.position);
    return (dg_collider){shape,
                         {entity, 0},
                         .friction = object_entry->def.friction,
                         .velocity = dg_add(dg_load(motion->velocity), dg_cross(spin, arm)),
                         .spin = spin,
                         .radius = dg_convex_radius(&shape)};
}

/* ---- Within one vehicle ---- */

/* It can turn, and no stops of its own say how far. */
static bool is_unbounded(const dg_vehicle *vehicle, size_t index)
{
    const dg_joint_part *part = dg_self(vehicle, vehicle->model->joints.items[index]);
    return (dg_is_freedom(&part->joint, DG_TWIST) && isnan(part->twist.min + part->twist.max)) ||
           (dg_is_freedom(&part->joint, DG_SWING_Y) && isnan(part->max_swing));
}

bool dg_may_fold(const dg_vehicle *vehicle)
{
    const size_t bodies = vehicle->model->layout.bodies.count;
    return bodies > 2 || (bodies == 2 && is_unbounded(vehicle, 0));
}

static bool are_bounded(const dg_vehicle *vehicle, int a, int b)
{
    const dg_layout *layout = &vehicle->model->layout;
    for (size_t i = 0; i < layout->joints.count; i++) {
        const dg_joint_shape *joint = &layout->joints.items[i];
        if (((joint->parent == a && joint->child == b) ||
             (joint->parent == b && joint->child == a)) &&
            !is_unbounded(vehicle, i))
            return true;
    }
    return false;
}

/* With every joint at zero. */
static dg_convex at_home(const dg_collider *collider)
{
    const dg_body *body = &collider->vehicle->system.bodies[collider->end.body];
    const dg_pose back =
        dg_pose_times(body->home, dg_pose_inverse(dg_body_pose(body, body->position)));
    const dg_axes axes = dg_axes_of(back.rotation);
    dg_convex shape = collider->shape;
    shape.center = dg_sub(shape.center, body->position);
    return dg_convex_placed(&shape, back.position, &axes);
}

static bool touch_at_home(const dg_collider *a, const dg_collider *b)
{
    const dg_convex first = at_home(a), second = at_home(b);
    dg_manifold manifold;
    return dg_collide(&first, &second, DG_ZERO, DG_CONTACT_MARGIN, &manifold);
}

/* ---- Pairs ---- */

/* Whether a collider's sphere is within reach of the box that holds another. */
static bool nears(const dg_collider *ball, const dg_collider *box, double reach)
{
    const dg_vec at = dg_into_axes(&box->shape.axes, dg_sub(ball->shape.center, box->shape.center));
    const dg_vec half = box->shape.half;
    const dg_vec out = {dg_max(fabs(at.x) - half.x, 0), dg_max(fabs(at.y) - half.y, 0),
                        dg_max(fabs(at.z) - half.z, 0)};
    return dg_dot(out, out) <= (ball->radius + reach) * (ball->radius + reach);
}

bool dg_may_touch(const dg_collider *a, const dg_collider *b, double reach)
{
    const bool are_own = a->key.entity == b->key.entity;
    if (are_own && (a->end.body == b->end.body || a->is_stand_in || b->is_stand_in))
        return false;
    if (!nears(a, b, reach) || !nears(b, a, reach))
        return false;
    return !are_own || !(are_bounded(a->vehicle, a->end.body, b->end.body) || touch_at_home(a, b));
}

static bool is_left_to_wheels(const dg_collider *collider, dg_vec normal)
{
    if (!collider->is_stand_in)
        return false;
    const dg_system *system = &collider->vehicle->system;
    const int body = collider->end.body;
    const int carrier = system->layout->bodies.items[body].has_running_gear ? body : 0;
    return dg_dot(system->bodies[carrier].axes.z, normal) > UPRIGHT;
}

bool dg_colliders_touch(const dg_collider *a, const dg_collider *b, dg_vec travel, double margin,
                        dg_manifold *manifold)
{
    return dg_collide(&a->shape, &b->shape, travel, margin, manifold) &&
           !is_left_to_wheels(a, manifold->normal) &&
           !is_left_to_wheels(b, dg_scale(manifold->normal, -1));
}

double dg_wheel_meets(const dg_ground_query *wheel, const dg_convex *shape, dg_vec shift,
                      double reach, dg_touch *touch)
{
    dg_ground_query query = *wheel;
    dg_store(query.center, dg_add(dg_load(wheel->center), shift));
    *touch = (dg_touch){0};
    query.reach = reach;
    query.touches = touch;
    query.capacity = 1;
    query.count = 0;
    dg_convex_answer(shape, &query);
    return query.count ? dg_height_above(touch, dg_probe_extreme(&query, dg_load(touch->normal)))
                       : INFINITY;
}

void dg_offer_to_wheel(dg_ground_query *wheel, const dg_touch *touch, int sources[DG_WHEEL_TOUCHES])
{
    dg_touch all[DG_WHEEL_TOUCHES + 1];
    DG_ASSERT(wheel->capacity >= DG_WHEEL_TOUCHES && wheel->count <= DG_WHEEL_TOUCHES);
    memcpy(all, wheel->touches, wheel->count * sizeof *all);
    all[wheel->count] = *touch;
    wheel->count = (size_t)dg_choose_wheel_touches(wheel, all, (int)wheel->count + 1, sources);
    for (size_t i = 0; i < wheel->count; i++)
        wheel->touches[i] = all[sources[i]];
}
