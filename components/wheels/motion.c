/* How wheels move on after a solve, and their outputs. */
#include "base/trig.h"
#include "wheels/gang.h"
#include "wheels/tread_rows.h"

/* A shaft gives whatever the brakes, the ground and the wheel's inertia do not account for. */
DG_INLINE void balance_torques(const dg_wheels *w, const dg_step *step, dg_quad spin, dg_quad rate)
{
    const dg_batch *batch = dg_batch_of(step->system, w->shape);
    const dg_quad brake = dg_row_forces(batch, DG_BRAKE_ROW);
    const dg_quad gain =
        (spin - DG_GATHER(w->each, speed)) * (1 / step->h) +
        dg_dot4(dg_splat_vec(w->body->angular_acceleration), DG_GATHER_VEC(w->each, axle));
    dg_quad torque = DG_GATHER(w->each, inertia) * gain + DG_GATHER(w->each, spin_damping) * spin -
                     dg_rows_on(batch, DG_SPIN);
    DG_SCATTER(w->each, torque, torque);
    DG_SCATTER(w->each, brake_power,
               dg_abs4(brake * (spin - DG_GATHER(w->each, caliper_turn) * rate)));

    const dg_contact *main[4];
    dg_main_contacts(w, main);
    const dg_quad rolling = DG_GATHER(main, tread.speed) / DG_GATHER(w->each, radius);
    torque = dg_keep(dg_first_lanes(w->count), torque);
    w->body->wheel_power += dg_quad_sum(dg_abs4(torque * spin));
    w->body->rolling_power += dg_quad_sum(dg_abs4(torque * rolling));
}

static DG_WIDE void advance(const dg_wheel *leader, const dg_step *step)
{
    const dg_wheels w = dg_wheels_of(leader, step->system);
    const dg_quad rate = dg_own_speeds(&w, step->system->speeds, DG_TRAVEL);
    const dg_quad spin = dg_own_speeds(&w, step->system->speeds, DG_SPIN);
    if (!step->settling)
        balance_torques(&w, step, spin, rate);
    DG_SCATTER(w.each, settled_by, (step->settling ? step->h : 0) * rate);
    DG_SCATTER(w.each, travel, DG_GATHER(w.each, travel) + step->h * rate);
    DG_SCATTER(w.each, angle, dg_quaternion_angle(DG_GATHER(w.each, angle) + step->h * spin));
    for (int which = 0; which < DG_WHEEL_TOUCHES; which++) {
        if (!dg_has_contact(&w, which))
            continue;
        dg_contact *c[4];
        dg_contacts_of(&w, which, c);
        const dg_treads treads = DG_TREADS_OF(c);
        dg_treads_advance(&treads, step->h);
        if (dg_any(DG_GATHER(c, climb) > 0))
            for (int i = 0; i < w.count; i++)
                dg_climb(c[i], step->h);
    }
}

void dg_wheels_advance(void *leader, const dg_step *step)
{
    advance(leader, step);
}

typedef struct quat4 {
    dg_vec4 v;
    dg_quad w;
} quat4;

#define GATHER_QUAT(four, member) ((quat4){DG_GATHER_VEC(four, member), DG_GATHER(four, member.w)})

/* b, then a */
DG_INLINE quat4 times(quat4 a, quat4 b)
{
    return (quat4){dg_add_scaled4(dg_add_scaled4(dg_cross4(a.v, b.v), a.w, b.v), b.w, a.v),
                   a.w * b.w - dg_dot4(a.v, b.v)};
}

DG_INLINE void publish_pose(const dg_wheels *w)
{
    const dg_body *body = w->body;
    const dg_vec4 hub =
        dg_add4(dg_splat_vec(body->position), dg_from_axes4(&body->axes, dg_hubs(w)));
    DG_SCATTER_VEC(w->each, pose.position, hub);
    DG_SCATTER(w->each, x, hub.x);
    DG_SCATTER(w->each, y, hub.y);
    DG_SCATTER(w->each, z, hub.z);

    const dg_quat r = body->rotation;
    const dg_phasors half = dg_phasors_of(DG_GATHER(w->each, angle) / 2);
    const quat4 mounted = times((quat4){dg_splat_vec((dg_vec){r.x, r.y, r.z}), dg_splat(r.w)},
                                GATHER_QUAT(w->each, rest_transform.rotation));
    const quat4 s = times(mounted, GATHER_QUAT(w->each, steer));
    DG_SCATTER(w->each, pose.rotation.x, s.v.x * half.cos - s.v.z * half.sin);
    DG_SCATTER(w->each, pose.rotation.y, s.v.y * half.cos + s.w * half.sin);
    DG_SCATTER(w->each, pose.rotation.z, s.v.z * half.cos + s.v.x * half.sin);
    DG_SCATTER(w->each, pose.rotation.w, s.w * half.cos - s.v.y * half.sin);
}

/* A contact that is not found is all zero. Returns the lanes that carry load. */
DG_INLINE dg_mask publish_forces(const dg_wheels *w, dg_vec4 up)
{
    dg_quad load = {0}, fx = {0}, fy = {0}, mz = {0}, steering = {0};
    for (int which = 0; which < DG_WHEEL_TOUCHES; which++) {
        if (!dg_has_contact(w, which))
            continue;
        dg_contact *c[4];
        dg_contacts_of(w, which, c);
        const dg_planar4 along = DG_GATHER_PLANAR(c, tread.force);
        const dg_quad pressed = DG_GATHER(c, tread.load);
        const dg_quad aligning = DG_GATHER(c, moment) - DG_GATHER(c, trail) * along.y;
        const dg_vec4 normal = DG_GATHER_VEC(c, normal), forward = DG_GATHER_VEC(c, forward);
        const dg_vec4 force =
            dg_add_scaled4(dg_add_scaled4(dg_scale4(normal, pressed), along.x, forward), along.y,
                           dg_cross4(normal, forward));
        const dg_vec4 arm = dg_sub4(DG_GATHER_VEC(c, point), DG_GATHER_VEC(w->each, hub));
        load += pressed;
        fx += along.x + DG_GATHER(c, compaction);
        fy += along.y;
        mz += aligning;
        steering += dg_dot4(dg_add_scaled4(dg_cross4(arm, force), aligning, normal), up);
    }
    DG_SCATTER(w->each, load, load);
    DG_SCATTER(w->each, fx, fx);
    DG_SCATTER(w->each, fy, fy);
    DG_SCATTER(w->each, mz, mz);
    DG_SCATTER(w->each, steering_torque, steering);
    DG_SCATTER(w->each, contact, dg_keep(load > 0, dg_splat(1)));
    return load > 0;
}

DG_INLINE void publish_slip(const dg_wheels *w, const double *speeds, dg_vec4 up, dg_mask loaded)
{
    const dg_contact *c[4];
    dg_main_contacts(w, c);
    dg_vec4 velocity = dg_add4(dg_splat_vec(w->body->mean_velocity),
                               dg_cross4(dg_body_spin4(w), DG_GATHER_VEC(c, point)));
    velocity = dg_add_scaled4(dg_sub4(velocity, DG_GATHER_VEC(c, ground_velocity)),
                              dg_own_speeds(w, speeds, DG_TRAVEL),
                              dg_sub4(DG_GATHER_VEC(w->each, guide.tread_line), up));
    if (w->solid)
        velocity = dg_add_scaled4(velocity, dg_own_speeds(w, speeds, DG_OPPOSITE),
                                  DG_GATHER_VEC(w->each, guide.cross_line));
    const dg_vec4 forward = DG_GATHER_VEC(c, forward);
    const dg_quad along = dg_dot4(velocity, forward);
    const dg_quad across = dg_dot4(velocity, dg_cross4(DG_GATHER_VEC(c, normal), forward));
    const dg_quad reference = dg_at_least(dg_abs4(along), DG_CRAWL_SPEED);
    const dg_quad tread = dg_own_speeds(w, speeds, DG_SPIN) * DG_GATHER(c, lever);
    DG_SCATTER(w->each, slip_ratio, dg_keep(loaded, (tread - along) / reference));
    DG_SCATTER(w->each, slip_angle, dg_keep(loaded, dg_atan4(across, reference)));
    DG_SCATTER(w->each, sinkage, DG_GATHER(c, rut.sinkage));
}

static DG_WIDE void publish(const dg_wheel *leader, const dg_system *system)
{
    const dg_wheels w = dg_wheels_of(leader, system);
    DG_UNROLL
    for (int i = 0; i < 4; i++)
        if (w.each[i]->suspension)
            w.each[i]->guide.shift = dg_guide_of(w.each[i], system).shift;
    publish_pose(&w);
    const dg_quad spin = dg_own_speeds(&w, system->speeds, DG_SPIN);
    DG_SCATTER(w.each, speed, spin);
    DG_SCATTER(w.each, power, DG_GATHER(w.each, torque) * spin);
    const dg_vec4 up = DG_GATHER_VEC(w.each, rest_axes.z);
    publish_slip(&w, system->speeds, up, publish_forces(&w, up));
}

void dg_wheels_publish(void *leader, const dg_system *system)
{
    publish(leader, system);
}
