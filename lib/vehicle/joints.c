#include "vehicle/joints.h"

#include "joints/joint.h"
#include "physics/kinematics/linkage.h"

/* Gravity has no say in a twist about an axis with more z than this, or a slide with less. */
#define UPRIGHT 0.9
#define LEVEL 0.1
/* A waist is this near the graph's centre line, in metres, which a kingpin is not. */
#define MIDWAY 0.2

static dg_joint_part *joint_at(const dg_vehicle *vehicle, size_t index)
{
    return dg_self(vehicle, vehicle->model->joints.items[index]);
}

/* Its weight rests on wheels or on a spring through it. */
static bool is_suspension(const dg_vehicle *vehicle, size_t index)
{
    const dg_joint_part *part = joint_at(vehicle, index);
    return vehicle->model->layout.joints.items[index].carries_running_gear ||
           part->slide.stiffness > 0 || part->twist.stiffness > 0;
}

static bool is_ram(const dg_vehicle *vehicle, size_t index)
{
    return joint_at(vehicle, index)->is_ram;
}

/* Whether it, or any joint of its loop, passes a test. */
static bool is_with(const dg_vehicle *vehicle, size_t index, bool test(const dg_vehicle *, size_t))
{
    const dg_layout *layout = &vehicle->model->layout;
    const int loop = layout->joints.items[index].loop;
    for (size_t i = 0; loop && i < layout->joints.count; i++)
        if (layout->joints.items[i].loop == loop && test(vehicle, i))
            return true;
    return test(vehicle, index);
}

/* The vertical share of its axis, as it is drawn. */
static double rise_of(const dg_joint_part *part, const dg_system *system)
{
    const dg_quat frame =
        dg_quat_times(system->bodies[part->parent].home.rotation, part->joint.frames[0].rotation);
    return fabs(dg_rotate(frame, (dg_vec){1, 0, 0}).z);
}

/* A waist or a hitch that nothing centres would creep round, step by step. */
static unsigned find_indifferent(const dg_joint_part *part, const dg_system *system)
{
    const double rise = rise_of(part, system);
    return (unsigned)(rise > UPRIGHT && part->twist.stiffness == 0) << DG_TWIST |
           (unsigned)(rise < LEVEL && part->slide.stiffness == 0) << DG_SLIDE;
}

void dg_free_joints(dg_vehicle *vehicle)
{
    for (size_t i = 0; i < vehicle->model->joints.count; i++) {
        dg_joint_part *part = joint_at(vehicle, i);
        const dg_joint_shape *shape = &vehicle->model->layout.joints.items[i];
        const bool steers = shape->carries_running_gear || !shape->loop;
        const unsigned kept = part->posed | (steers ? find_indifferent(part, &vehicle->system) : 0);
        /* A loop is held by its rams, so that their oil takes the load, or else by its tree. */
        if (is_with(vehicle, i, is_suspension))
            part->settles = ~kept;
        else if (is_with(vehicle, i, is_ram))
            part->settles = part->is_ram ? 0 : ~0U;
        else
            part->settles = shape->in_tree ? 0 : ~kept;
        part->posed = 0;
    }
}

void dg_hang_bodies(dg_vehicle *vehicle)
{
    const dg_layout *layout = &vehicle->model->layout;
    dg_body *bodies = vehicle->system.bodies;
    for (size_t i = 1; i < layout->descent.count; i++) {
        const int index = layout->descent.items[i], joint = layout->bodies.items[index].joint;
        const dg_joint_shape *shape = &layout->joints.items[joint];
        const dg_joint *kinematics = &joint_at(vehicle, (size_t)joint)->joint;
        const dg_body *above = &bodies[shape->parent + shape->child - index];
        const dg_pose pose = dg_pose_below(shape, kinematics, kinematics->values, index,
                                           dg_body_pose(above, DG_ZERO));
        dg_body_put(&bodies[index], pose, above->yaw);
    }
}

static double station_of(const dg_body *body)
{
    return dg_pose_apply(body->home, body->center).x;
}

int dg_front_frame(const dg_vehicle *vehicle)
{
    const dg_body *bodies = vehicle->system.bodies;
    for (size_t i = 0; i < vehicle->model->joints.count; i++) {
        const dg_joint_part *part = joint_at(vehicle, i);
        const dg_vec at = dg_pose_apply(bodies[part->parent].home, part->joint.frames[0].position);
        const int front = station_of(&bodies[part->child]) > at.x ? part->child : part->parent;
        if (station_of(bodies) < at.x && station_of(&bodies[front]) > at.x && fabs(at.y) < MIDWAY &&
            vehicle->model->layout.bodies.items[front].has_running_gear &&
            dg_is_freedom(&part->joint, DG_TWIST) && rise_of(part, &vehicle->system) > UPRIGHT)
            return front;
    }
    return DG_NO_BODY;
}
