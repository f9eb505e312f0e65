/* Outputs that need the step's patches are published. The others are derived from the state. */
#include "wheels/axle.h"
#include "wheels/stages.h"

DG_INLINE void add_forces(dg_wheels *w, const dg_stance *s, const dg_contacts *c,
                          const dg_patches *p, dg_vec4 left)
{
    const dg_planar4 along = c->tread.force;
    const dg_quad aligning = p->moment - p->trail * along.y;
    const dg_vec4 force = dg_add_scaled4(
        dg_add_scaled4(dg_scale4(p->normal, c->tread.load), along.x, p->forward), along.y, left);
    const dg_vec4 moment = dg_cross4(dg_sub4(p->point, s->hub), force);
    w->fx += along.x + p->compaction;
    w->mz += aligning;
    w->steering_torque += dg_dot4(dg_add_scaled4(moment, aligning, p->normal), w->up);
}

/* Of the patch's middle, as it moves with the hub and scrubs with the travel. */
DG_INLINE dg_vec4 velocity_of(const dg_wheels *w, const dg_stance *s, const dg_patches *p,
                              const dg_system *system)
{
    const dg_vec4 spin = dg_splat_vec(dg_load(dg_body_speeds(system, w->mount[0]) + 3));
    dg_vec4 velocity = dg_add4(dg_splat_vec(s->body->mean_velocity), dg_cross4(spin, p->point));
    velocity =
        dg_add_scaled4(dg_sub4(velocity, p->ground_velocity), dg_gather_at(system->speeds, w->rate),
                       dg_sub4(s->guides.tread_line, w->up));
    return w->on_axles ? dg_add_scaled4(velocity, dg_gather_at(system->speeds, w->opposite),
                                        s->guides.cross_line)
                       : velocity;
}

/* Slip is that of the main contact, and is 0 without load. */
DG_INLINE void publish_patches(dg_wheels *w, const dg_stance *s, const dg_system *system, int k)
{
    const dg_contacts *c = &w->contacts[k];
    const dg_patches *p = &s->patches[k];
    const dg_vec4 left = dg_cross4(p->normal, p->forward);
    add_forces(w, s, c, p, left);

    const dg_vec4 velocity = velocity_of(w, s, p, system);
    const dg_quad along = dg_dot4(velocity, p->forward);
    const dg_quad per_speed = 1 / dg_at_least(dg_abs4(along), DG_CRAWL_SPEED);
    const dg_mask counts = (c->tread.load > 0) & (dg_second_is_main(w) == -k);
    w->slip_ratio = dg_pick(counts, (w->speed * p->lever - along) * per_speed, w->slip_ratio);
    w->side_slip = dg_pick(counts, dg_dot4(velocity, left) * per_speed, w->side_slip);
}

static DG_WIDE void publish(dg_wheels *w, const dg_system *system)
{
    w->speed = dg_own_speeds(w, system->speeds, w->shaft);
    if (!w->is_prepared)
        return;
    const dg_stance *s = dg_stance_of(w, system);
    w->is_prepared = false;
    w->fx = w->mz = w->steering_torque = w->slip_ratio = w->side_slip = dg_splat(0);
    DG_EACH_PATCH (k, s)
        publish_patches(w, s, system, k);
}

void dg_wheels_publish(void *self, const dg_system *system)
{
    publish(self, system);
}

/* It steers about z, leans about x, and spins about y. */
DG_INLINE void derive_poses(dg_wheels *w, const dg_system *system)
{
    const dg_body *body = &system->bodies[w->mount[0]];
    dg_vec4 shift = dg_splat_vec(DG_ZERO);
    if (w->on_axles)
        dg_axles_shift(w, system, &shift);
    const dg_vec4 hub = dg_add4(dg_splat_vec(body->position),
                                dg_from_axes4(&body->axes, dg_add4(dg_hubs_of(w, body), shift)));
    const dg_phasors steer = dg_phasors_of(dg_quaternion_angle(w->road_wheel_angle) / 2);
    const dg_phasors lean = dg_phasors_of(dg_quaternion_angle(w->lean) / 2);
    const dg_phasors spin = dg_phasors_of(w->angle / 2);
    const dg_vec4 v = {steer.cos * lean.sin, steer.sin * lean.sin, steer.sin * lean.cos};
    const dg_quad real = steer.cos * lean.cos;
    const dg_vec4 turn = {v.x * spin.cos - v.z * spin.sin, v.y * spin.cos + real * spin.sin,
                          v.z * spin.cos + v.x * spin.sin};
    const dg_quad turn_w = real * spin.cos - v.y * spin.sin;
    w->x = hub.x;
    w->y = hub.y;
    w->z = hub.z;
    for (int i = 0; i < w->lanes.count; i++) {
        const dg_quat mounted = dg_quat_times(body->rotation, w->rest_transform[i].rotation);
        const dg_quat own = {turn.x[i], turn.y[i], turn.z[i], turn_w[i]};
        w->pose[i] = (dg_pose){dg_lane(&hub, i), dg_quat_times(mounted, own)};
    }
}

static DG_WIDE void derive(dg_wheels *w, const dg_system *system)
{
    const dg_contacts *both = w->contacts;
    w->power = w->torque * w->speed;
    w->load = both[0].tread.load + both[1].tread.load;
    w->fy = both[0].tread.force.y + both[1].tread.force.y +
            dg_last_row_forces(system, w->batch, DG_BULLDOZING);
    w->contact = dg_keep(w->load > 0, dg_splat(1));
    w->sinkage = dg_pick(dg_second_is_main(w), both[1].sinkage, both[0].sinkage);
    w->slip_angle = dg_atan4(w->side_slip, dg_splat(1));
    derive_poses(w, system);
}

void dg_wheels_derive(void *self, const dg_system *system)
{
    derive(self, system);
}

/* A wheel that carries no load only spins. */
void dg_wheels_add_traction(const void *self, dg_traction *sum)
{
    const dg_wheels *w = self;
    for (int i = 0; i < w->lanes.count; i++) {
        const double power = fabs(w->torque[i] * w->speed[i]);
        const double wheelspin = dg_max(w->speed[i] < 0 ? -w->slip_ratio[i] : w->slip_ratio[i], 0);
        sum->power += power;
        if (w->contacts[0].tread.load[i] + w->contacts[1].tread.load[i] > 0)
            sum->useful_power += power / (1 + wheelspin);
    }
}
