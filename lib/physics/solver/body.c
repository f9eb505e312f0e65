/* Rigid bodies. Each step is solved in the body's axes as they are at its start, where the body's
 * inertia is constant. */
#include <string.h>

#include "physics/solver/internal.h"

/* In radians a step. */
#define BRISK_TURN 0.05

/* inertia += mass (|r|^2 1 - r r') */
static void add_point_inertia(double inertia[3][3], double mass, dg_vec at)
{
    const double r[] = {at.x, at.y, at.z};
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            inertia[i][j] += mass * ((i == j ? dg_dot(at, at) : 0) - r[i] * r[j]);
}

void dg_add_mass(dg_system *system, int index, double mass, dg_vec at, dg_vec inertia)
{
    dg_body *body = &system->bodies[index];
    body->mass += mass;
    body->first_moment = dg_add_scaled(body->first_moment, mass, at);
    add_point_inertia(body->inertia, mass, at);
    body->inertia[0][0] += inertia.x;
    body->inertia[1][1] += inertia.y;
    body->inertia[2][2] += inertia.z;
}

void dg_body_move(dg_body *body, dg_quat rotation, dg_vec point, dg_vec position)
{
    body->rotation = rotation;
    body->axes = dg_axes_of(rotation);
    body->position = dg_add(position, dg_from_axes(&body->axes, dg_sub(body->center, point)));
}

void dg_bodies_carry(dg_system *system, dg_vec point, dg_vec velocity, dg_vec spin)
{
    for (int i = 0; i < (int)system->layout->bodies.count; i++) {
        dg_body *body = &system->bodies[i];
        const dg_vec swing = dg_cross(spin, dg_sub(body->position, point));
        body->mean_velocity = dg_into_axes(&body->axes, dg_add(velocity, swing));
        dg_store(dg_body_speeds(system, i), body->mean_velocity);
        dg_store(dg_body_speeds(system, i) + 3, dg_into_axes(&body->axes, spin));
    }
}

void dg_body_put(dg_body *body, dg_pose pose, double near)
{
    dg_body_move(body, dg_quat_normalized(pose.rotation), DG_ZERO, pose.position);
    body->yaw = dg_unwrapped(atan2(body->axes.x.y, body->axes.x.x), near);
}

dg_pose dg_body_pose(const dg_body *body, dg_vec origin)
{
    return (dg_pose){
        dg_sub(dg_sub(body->position, origin), dg_from_axes(&body->axes, body->center)),
        body->rotation};
}

dg_pose dg_body_ahead(const dg_system *system, int index, const double *speeds, double h,
                      dg_vec origin)
{
    const dg_body *body = &system->bodies[index];
    const double *own = speeds + system->layout->bodies.items[index].first;
    const dg_quat rotation =
        dg_quat_times(body->rotation, dg_quat_from_turn(dg_scale(dg_load(own + 3), h)));
    const dg_vec center =
        dg_add_scaled(dg_sub(body->position, origin), h, dg_from_axes(&body->axes, dg_load(own)));
    return (dg_pose){dg_sub(center, dg_rotate(rotation, body->center)), rotation};
}

/* The centre of mass may move within the body; the body's frame keeps its place and its motion. */
static void recenter(dg_body *body, double *speeds)
{
    const dg_vec center = dg_scale(body->first_moment, 1 / body->mass);
    const dg_vec shift = dg_sub(center, body->center);
    body->position = dg_body_point(body, center);
    body->center = center;
    dg_store(speeds, dg_add(dg_load(speeds), dg_cross(dg_load(speeds + 3), shift)));
    add_point_inertia(body->inertia, -body->mass, center);
}

void dg_bodies_tune(dg_system *system, double *matrix)
{
    const dg_layout *layout = system->layout;
    for (int i = 0; i < (int)layout->bodies.count; i++) {
        dg_body *body = &system->bodies[i];
        recenter(body, dg_body_speeds(system, i));
        double own[36] = {0};
        for (ptrdiff_t k = 0; k < 3; k++) {
            own[k * 6 + k] = body->mass;
            memcpy(&own[(k + 3) * 6 + 3], body->inertia[k], sizeof body->inertia[k]);
        }
        dg_add_matrix(system, &layout->elements.items[layout->bodies.items[i].inertia], own,
                      matrix);
    }
}

static void add_rotor_momenta(dg_system *system)
{
    const dg_rotor *rotor = system->rotors;
    DG_EACH (dg_rotor_shape, shape, system->layout->rotors) {
        if (shape->body != DG_NO_BODY) {
            const dg_vec spin = dg_load(dg_body_speeds(system, shape->body) + 3);
            const double speed = system->speeds[shape->shaft] + dg_dot(spin, rotor->axis);
            dg_body *body = &system->bodies[shape->body];
            body->momentum = dg_add_scaled(body->momentum, rotor->inertia * speed, rotor->axis);
        }
        rotor++;
    }
}

/* The gyroscopic torque L x w, with w taken in the middle of the step so that it does no work. L is
 * foreseen there, to keep angular momentum, and leaves out the part of the inertia that is the same
 * about every axis, which gives no torque. */
static void add_gyroscopic(dg_element *element, const dg_body *body, dg_vec spin, double h)
{
    const dg_vec middle = dg_add_scaled(spin, h / 2, body->angular_acceleration);
    const double round = (body->inertia[0][0] + body->inertia[1][1] + body->inertia[2][2]) / 3;
    const dg_vec own = {dg_dot(dg_load(body->inertia[0]), middle),
                        dg_dot(dg_load(body->inertia[1]), middle),
                        dg_dot(dg_load(body->inertia[2]), middle)};
    const dg_vec l = dg_add(dg_add_scaled(own, -round, middle), body->momentum);
    const double cross[3][3] = {{0, -l.z, l.y}, {l.z, 0, -l.x}, {-l.y, l.x, 0}};
    dg_store(element->force + 3, dg_add(dg_load(element->force + 3), dg_cross(l, spin)));
    DG_UNROLL
    for (int i = 0; i < 3; i++)
        DG_UNROLL
    for (int j = 0; j < 3; j++)
        element->matrix[(i + 3) * 6 + j + 3] -= h / 2 * cross[i][j];
}

/* A light link under a heavy load would shake faster than the step can follow. It gets just the
 * inertia that slows it to 0.7 rad a step, and a body that is slower than that gets none. Half as
 * much again acts a step late, which damps in proportion to the square of the frequency. Such
 * inertia would lend energy to a link that whirls or has just been jerked, so for that it becomes a
 * damper. */
static void steady(dg_element *element, const dg_body *body, const double *speeds, double h)
{
    const double jerk = h * dg_length(body->angular_acceleration);
    const double whirl = 1 - dg_fade(h * (dg_length(dg_load(speeds + 3)) + jerk) / BRISK_TURN);
    double last[6];
    dg_store(last, body->acceleration);
    dg_store(last + 3, body->angular_acceleration);
    for (int i = 0; i < 6; i++) {
        const double lack = i < 3
                                ? 2 * h * h * body->moving_stiffness - body->mass
                                : 2 * h * h * body->turning_stiffness - body->inertia[i - 3][i - 3];
        element->matrix[i * 6 + i] += dg_max(lack, 0);
        element->force[i] -=
            dg_max(lack, 0) * dg_lerp(last[i] / 2, i < 3 ? 0 : speeds[i] / h, whirl);
    }
}

void dg_bodies_describe(dg_system *system)
{
    add_rotor_momenta(system);
    for (int i = 0; i < (int)system->layout->bodies.count; i++) {
        dg_body *body = &system->bodies[i];
        dg_element *element = dg_body_forces(system, i);
        const dg_vec force = dg_add_scaled(body->push_force, body->mass, system->gravity);
        dg_store(element->force, dg_add(dg_load(element->force), dg_into_axes(&body->axes, force)));
        dg_store(element->force + 3,
                 dg_add(dg_load(element->force + 3), dg_into_axes(&body->axes, body->push_torque)));
        add_gyroscopic(element, body, dg_load(dg_body_speeds(system, i) + 3), system->h);
        if (body->turning_stiffness > 0)
            steady(element, body, dg_body_speeds(system, i), system->h);
    }
}

/* Symplectic Euler: the new velocity moves the body, and is then expressed in its new axes. */
static void move(dg_body *body, const double *before, double *after, double h)
{
    const dg_vec velocity = dg_load(after), spin = dg_load(after + 3);
    body->acceleration = dg_scale(dg_sub(velocity, dg_load(before)), 1 / h);
    body->angular_acceleration = dg_scale(dg_sub(spin, dg_load(before + 3)), 1 / h);

    const dg_vec in_world = dg_from_axes(&body->axes, velocity);
    body->position = dg_add_scaled(body->position, h, in_world);
    body->rotation =
        dg_quat_normalized(dg_quat_times(body->rotation, dg_quat_from_turn(dg_scale(spin, h))));
    body->axes = dg_axes_of(body->rotation);
    body->yaw = dg_unwrapped(dg_angles_of(&body->axes).z, body->yaw);
    dg_store(after, dg_into_axes(&body->axes, in_world));

    const dg_vec halfway = dg_normalized(dg_add(velocity, dg_load(after)));
    body->mean_velocity = dg_scale(halfway, dg_length(velocity));
    body->wheel_power = body->rolling_power = 0;
}

void dg_bodies_move(dg_system *system)
{
    for (size_t i = 0; i < system->layout->bodies.count; i++) {
        const int first = system->layout->bodies.items[i].first;
        move(&system->bodies[i], system->speeds + first, system->solved + first, system->h);
    }
}
