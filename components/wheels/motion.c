/* How wheels move on after a solve. */
#include "wheels/stages.h"

/* A shaft gives whatever the brakes, the ground and the wheel's inertia do not account for. */
DG_INLINE void balance_torques(dg_wheels *w, const dg_stance *s, double h, dg_quad spin,
                               dg_quad rate)
{
    const dg_quad brake = dg_row_forces(s->batch, DG_BRAKE);
    const dg_quad gain =
        (spin - w->speed) * (1 / h) + dg_dot4(dg_splat_vec(s->body->angular_acceleration), s->axle);
    w->torque = w->inertia * gain + w->spin_damping * spin - brake;
    DG_EACH_PATCH (k, s)
        w->torque += s->patches[k].arm * w->contacts[k].tread.force.x -
                     dg_row_forces(s->batch, k * DG_CONTACT_ROWS + DG_ROLLING_RESISTANCE);
    w->brake_power = dg_abs4(brake * (spin - w->caliper_turn * rate));
}

static DG_WIDE void advance(dg_wheels *w, const dg_step *step)
{
    const dg_system *system = step->system;
    dg_stance *s = dg_stance_of(w, system);
    const dg_quad rate = dg_own_speeds(w, system->speeds, w->rate);
    const dg_quad spin = dg_own_speeds(w, system->speeds, w->shaft);
    DG_ASSERT(w->is_prepared && !dg_any(~w->live & (w->travel != 0)));
    balance_torques(w, s, step->h, spin, rate);
    w->settled_by = dg_splat(0);
    w->travel += step->h * rate;
    w->angle = dg_quaternion_angle(w->angle + step->h * spin);
    DG_EACH_PATCH (k, s)
        dg_treads_advance(&w->contacts[k].tread, &s->patches[k].sliders, step->h);
    if (s->has_ruts)
        dg_leave_ruts(w, s, step);
}

void dg_wheels_advance(void *self, const dg_step *step)
{
    advance(self, step);
}

void dg_wheels_advance_settling(void *self, const dg_step *step)
{
    dg_wheels *w = self;
    w->settled_by = step->h * dg_own_speeds(w, step->system->speeds, w->rate);
    w->travel += w->settled_by;
}
