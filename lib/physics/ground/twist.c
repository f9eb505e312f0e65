#include "physics/ground/twist.h"

/* Touches tell nothing of a spin about a line that they are all this near to, in metres. */
#define NARROW 0.01

static void add_moments(dg_twist_fit *fit, double weight, dg_vec r, dg_vec u)
{
    const dg_vec w = dg_scale(r, weight);
    dg_axes *m = &fit->inertia;
    fit->moment = dg_add(fit->moment, dg_cross(w, u));
    m->x = dg_add(m->x, dg_cross(w, dg_cross((dg_vec){1, 0, 0}, r)));
    m->y = dg_add(m->y, dg_cross(w, dg_cross((dg_vec){0, 1, 0}, r)));
    m->z = dg_add(m->z, dg_cross(w, dg_cross(DG_UP, r)));
}

void dg_fit_touch(dg_twist_fit *fit, const dg_touch *touch)
{
    if (!dg_is_moving(touch))
        return;
    const dg_vec r = dg_sub(dg_load(touch->point), fit->origin), u = dg_load(touch->velocity);
    add_moments(fit, 1, r, u);
    fit->r = dg_add(fit->r, r);
    fit->u = dg_add(fit->u, u);
    fit->count++;
}

dg_twist dg_fitted_twist(dg_twist_fit fit)
{
    if (fit.count == 0)
        return (dg_twist){DG_ZERO, DG_ZERO};
    const dg_vec r = dg_scale(fit.r, 1 / fit.count), u = dg_scale(fit.u, 1 / fit.count);
    add_moments(&fit, -fit.count, r, u);
    dg_axes m = fit.inertia;
    m.x.x += NARROW * NARROW;
    m.y.y += NARROW * NARROW;
    m.z.z += NARROW * NARROW;
    const dg_axes adjugate = {dg_cross(m.y, m.z), dg_cross(m.z, m.x), dg_cross(m.x, m.y)};
    const dg_vec spin = dg_scale(dg_into_axes(&adjugate, fit.moment), 1 / dg_dot(m.x, adjugate.x));
    return (dg_twist){dg_sub(u, dg_cross(spin, r)), spin};
}
