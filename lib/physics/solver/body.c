#include "physics/solver/body.h"

/* In radians a step. */
#define BRISK_TURN 0.05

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

dg_vec dg_swerve(const dg_system *system, int index, dg_vec center, dg_vec spin, double h)
{
    const dg_body *body = &system->bodies[index];
    const dg_vec own = dg_from_axes(&body->axes, dg_load(dg_body_speeds(system, index) + 3));
    const dg_vec w = dg_dot(own, own) < dg_dot(spin, spin) ? own : spin;
    return dg_scale(dg_cross(w, dg_cross(w, dg_sub(body->position, center))), h / 2);
}

/* A rotor's energy is I (speed + w . axis)^2 / 2, which gives the body its reaction torque. */
static void describe_rotors(dg_system *system, double *matrix)
{
    const dg_rotor *rotor = system->rotors;
    DG_SWEEP (dg_rotor_shape, shape, system->layout->rotors) {
        matrix[shape->diagonal] += rotor->inertia;
        if (shape->body != DG_NO_BODY) {
            const dg_quad moment =
                dg_quad_of(0, rotor->axis.x, rotor->axis.y, rotor->axis.z) * rotor->inertia;
            const dg_quad momentum = moment * system->speeds[shape->shaft];
            dg_vec *sum = &system->bodies[shape->body].momentum;
            double *border = matrix + shape->border;
            *sum = dg_add(*sum, (dg_vec){momentum[1], momentum[2], momentum[3]});
            DG_QUAD(border + 2) += moment;
            DG_QUAD(border + 8) += moment;
        }
        rotor++;
    }
}

static dg_vec times(double (*matrix)[3], dg_vec v)
{
    return (dg_vec){dg_dot(dg_load(matrix[0]), v), dg_dot(dg_load(matrix[1]), v),
                    dg_dot(dg_load(matrix[2]), v)};
}

/* Leaves out the part of its inertia that is the same about every axis, which gives no torque. */
static dg_vec uneven_momentum(dg_body *body, dg_vec spin)
{
    const double round = (body->inertia[0][0] + body->inertia[1][1] + body->inertia[2][2]) / 3;
    return dg_add_scaled(times(body->inertia, spin), -round, spin);
}

static dg_vec foreseen_momentum(dg_body *body, dg_vec spin, double h)
{
    return uneven_momentum(body, dg_add_scaled(spin, h / 2, body->angular_acceleration));
}

/* Turning by h w takes the gyroscopic impulse h L x w, half before the turn and half after. Where a
 * blow or another h makes a step's estimate miss that, the next step makes it up. */
static void make_up(dg_body *body, dg_vec spin, double h, double *torque)
{
    const dg_vec usual = dg_scale(dg_cross(uneven_momentum(body, spin), spin), 0.5);
    dg_store(torque, dg_add_scaled(dg_sub(dg_load(torque), usual), 1 / h, body->gyration));
}

static void account(dg_body *body, dg_vec before, dg_vec after, double h)
{
    const dg_vec given = dg_cross(foreseen_momentum(body, before, h), dg_add(before, after));
    const dg_vec first = dg_cross(uneven_momentum(body, before), before);
    const dg_vec second = dg_cross(uneven_momentum(body, after), after);
    body->gyration = dg_scale(dg_sub(dg_add_scaled(first, 2, second), given), h / 2);
}

/* Its inertia, and the gyroscopic torque L x w, which it returns. That takes w in the middle of the
 * step, so that it does no work. L is foreseen there, to keep angular momentum. */
static dg_vec describe_inertia(dg_body *body, double rotors[3][3], dg_vec spin, double h,
                               double *restrict block)
{
    const dg_vec l =
        dg_add(foreseen_momentum(body, spin, h), dg_add(body->momentum, times(rotors, spin)));
    const dg_vec k = dg_scale(l, h / 2);
    const double cross[3][3] = {{0, -k.z, k.y}, {k.z, 0, -k.x}, {-k.y, k.x, 0}};
    DG_UNROLL
    for (int i = 0; i < 3; i++) {
        block[7 * i] += body->mass;
        DG_UNROLL
        for (int j = 0; j < 3; j++)
            block[(i + 3) * 6 + j + 3] += body->inertia[i][j] + rotors[i][j] - cross[i][j];
    }
    return dg_cross(l, spin);
}

/* A light link under a heavy load would shake faster than the step can follow. It gets just the
 * inertia that slows it to 0.7 rad a step, and a body that is slower than that gets none. Half as
 * much again acts a step late, which damps in proportion to the square of the frequency. Such
 * inertia would lend energy to a link that whirls or has just been jerked, so for that it becomes a
 * damper. */
static void steady(const dg_body *body, const double *speeds, double h, double *block,
                   double *forces)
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
        block[i * 6 + i] += dg_max(lack, 0);
        forces[i] -= dg_max(lack, 0) * dg_lerp(last[i] / 2, i < 3 ? 0 : speeds[i] / h, whirl);
    }
}

static DG_WIDE void describe(dg_system *system)
{
    const dg_equations to = system->work->smooth;
    describe_rotors(system, to.matrix);
    for (size_t i = 0; i < system->layout->bodies.count; i++) {
        const dg_body_shape *shape = &system->layout->bodies.items[i];
        dg_body *body = &system->bodies[i];
        const double *speeds = system->speeds + shape->first;
        double *block = to.matrix + *shape->element->slots, *forces = to.forces + shape->first;
        const dg_vec force =
            dg_into_axes(&body->axes, dg_add_scaled(body->push_force, body->mass, system->gravity));
        const dg_vec torque = dg_add(dg_into_axes(&body->axes, body->push_torque),
                                     describe_inertia(body, system->rotor_inertias[i],
                                                      dg_load(speeds + 3), system->h, block));
        dg_store(forces, dg_add(dg_load(forces), force));
        dg_store(forces + 3, dg_add(dg_load(forces + 3), torque));
        if (system->layout->joints.count)
            make_up(body, dg_load(speeds + 3), system->h, forces + 3);
        if (body->turning_stiffness > 0)
            steady(body, speeds, system->h, block, forces);
    }
}

void dg_bodies_describe(dg_system *system)
{
    describe(system);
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
}

void dg_bodies_move(dg_system *system)
{
    for (size_t i = 0; i < system->layout->bodies.count; i++) {
        const int first = system->layout->bodies.items[i].first;
        if (system->layout->joints.count)
            account(&system->bodies[i], dg_load(system->speeds + first + 3),
                    dg_load(system->solved + first + 3), system->h);
        move(&system->bodies[i], system->speeds + first, system->solved + first, system->h);
    }
}
