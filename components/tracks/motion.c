/* How a track moves on after a solve, and its outputs. */
#include "tracks/stages.h"

DG_INLINE void move_wheels(dg_track *t, const dg_step *step)
{
    for (int b = 0; b < t->bogie_count; b++)
        DG_OF_BOGIE(t->travel, b) +=
            step->h *
            dg_keep(t->shapes[b].sprung, dg_gather_at(step->system->speeds, t->shapes[b].rate));
}

/* Its shaft gives whatever friction, the ground and its inertia do not account for. */
static DG_WIDE void advance(dg_track *t, const dg_step *step)
{
    const dg_system *system = step->system;
    const dg_track_stance *s = dg_track_stance_of(t, system);
    const double speed = system->speeds[t->shaft], friction = dg_row_force(system, t->element, 0);
    dg_quad torque = {0};
    for (int b = 0; b < t->bogie_count; b++)
        DG_EACH_LANE (k, s->bogies[b].contacts) {
            const dg_band_patches *p = &s->bogies[b].patches[k];
            dg_treads *tread = &t->bogies[b].contacts[k].tread;
            torque += p->arm * tread->force.x;
            dg_treads_advance(tread, &p->sliders, step->h);
        }
    t->torque = t->inertia * (speed - t->speed) / step->h +
                t->coupling * dg_dot(s->body->angular_acceleration, t->axes.y) +
                dg_quad_sum(torque) - friction;
    const double heat = fabs(friction * speed), brake = dg_brake_of(t);
    t->brake_power = brake > 0 ? heat * brake / (brake + s->loss) : 0;
    t->loss_power = heat - t->brake_power;
    t->distance += step->h * t->sprocket_radius * speed;
    t->last_h = step->h;
    move_wheels(t, step);
}

void dg_track_advance(void *self, const dg_step *step)
{
    dg_track *t = self;
    const dg_track_stance *s = dg_track_stance_of(t, step->system);
    advance(t, step);
    if (s->has_soil)
        dg_track_move_on(t, s, step);
    else
        t->on_soil = 0;
}

void dg_track_advance_settling(void *self, const dg_step *step)
{
    move_wheels(self, step);
}

/* The mean over its contacts, by their loads; without any, that of its body. */
static DG_WIDE double ground_speed(const dg_track *t, const dg_system *system)
{
    const dg_track_stance *s = dg_track_stance_of(t, system);
    const dg_vec4 velocity = dg_splat_vec(s->body->mean_velocity);
    const dg_vec4 spin = dg_splat_vec(dg_load(dg_body_speeds(system, t->mount) + 3));
    dg_quad sum = {0}, weight = {0};
    for (int b = 0; b < t->bogie_count; b++)
        DG_EACH_LANE (k, s->bogies[b].contacts) {
            const dg_band_patches *p = &s->bogies[b].patches[k];
            const dg_quad load = t->bogies[b].contacts[k].tread.load;
            const dg_vec4 own = dg_add4(velocity, dg_cross4(spin, p->point));
            sum += load * dg_dot4(dg_sub4(own, p->touch.velocity), p->forward);
            weight += load;
        }
    const double load = dg_quad_sum(weight);
    return load > 0 ? dg_quad_sum(sum) / load : dg_dot(s->body->mean_velocity, t->axes.x);
}

double dg_track_ground_speed(const dg_track *t, const dg_system *system)
{
    return ground_speed(t, system);
}

static DG_WIDE void publish_forces(dg_track *t, const dg_track_stance *s)
{
    const dg_vec4 middle = dg_splat_vec(dg_sub(dg_middle_of_run(t), s->body->center));
    dg_quad fx = {0}, fy = {0}, mz = {0}, load = {0};
    for (int b = 0; b < t->bogie_count; b++)
        DG_EACH_LANE (k, s->bogies[b].contacts) {
            const dg_band_patches *p = &s->bogies[b].patches[k];
            const dg_treads *tread = &t->bogies[b].contacts[k].tread;
            fx += tread->force.x;
            fy += tread->force.y;
            mz += tread->force.y * dg_dot4(dg_sub4(p->point, middle), p->forward);
            load += tread->load;
            fx += p->drag;
        }
    t->fx = dg_quad_sum(fx);
    t->fy = dg_quad_sum(fy);
    t->mz = dg_quad_sum(mz);
    t->load = dg_quad_sum(load);
}

void dg_track_publish(void *self, const dg_system *system)
{
    dg_track *t = self;
    t->speed = system->speeds[t->shaft];
    t->band_speed = t->sprocket_radius * t->speed;
    if (!t->is_prepared)
        return;
    t->is_prepared = false;
    publish_forces(t, dg_track_stance_of(t, system));
    const double along = ground_speed(t, system);
    t->slip_ratio = t->load > 0 ? (t->band_speed - along) / dg_max(fabs(along), DG_CRAWL_SPEED) : 0;
}

static double load_on(const dg_track *t, int wheel)
{
    double load = 0;
    for (int k = 0; k < DG_BAND_CONTACTS; k++)
        load += t->bogies[wheel / DG_LANES].contacts[k].tread.load[wheel % DG_LANES];
    return load;
}

void dg_track_derive(void *self, const dg_system *system)
{
    dg_track *t = self;
    if (!t->count)
        return;
    const dg_body *body = &system->bodies[t->mount];
    const dg_vec middle = dg_body_point(body, dg_middle_of_run(t));
    t->pose = dg_pose_times(dg_body_pose(body, DG_ZERO), dg_pose_times(t->placement, t->transform));
    t->x = middle.x;
    t->y = middle.y;
    t->z = middle.z;
    t->power = t->torque * t->speed;
    t->band_length = t->length;
    t->ground_length = t->wheel_x[t->ends[0]] - t->wheel_x[t->ends[1]];
    t->sprocket_load = load_on(t, t->sprocket_at);
    t->idler_load = load_on(t, t->count - 1 - t->sprocket_at);
    t->sinkage = 0;
    for (int i = 0; i < t->count; i++)
        t->sinkage = dg_max(t->bogies[i / DG_LANES].sinkage[i % DG_LANES], t->sinkage);
    for (int i = 0; i < t->count - 2; i++)
        t->loads[i] = load_on(t, i + 1);
}

/* A band that carries no load only spins. */
void dg_track_add_traction(const void *self, dg_traction *sum)
{
    const dg_track *t = self;
    const double power = fabs(t->torque * t->speed);
    sum->power += power;
    if (t->load > 0)
        sum->useful_power += power / (1 + dg_max(t->speed < 0 ? -t->slip_ratio : t->slip_ratio, 0));
}
