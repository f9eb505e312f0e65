/* A ball whose axis has swung right round has no twist: near there, the least motion changes it by
 * a whole turn. So its spring acts on the twist times a weight that fades to nothing, and pushes
 * along the whole gradient of that product. It then has a potential, and makes no energy. */
#include "joints/joint.h"

/* The weight is 1 until 1 + cos(swing) falls to this, at 120 degrees. */
#define FADING 0.5
/* Below this alignment, from 151 degrees on, whole turns are not counted. */
#define UNWINDING 0.25

static dg_vec axis_of(const dg_joint_part *part, const dg_system *system, int end)
{
    return dg_from_axes(&system->bodies[end ? part->child : part->parent].axes,
                        dg_rotate(part->joint.frames[end].rotation, (dg_vec){1, 0, 0}));
}

double dg_ball_alignment(const dg_joint_part *part, const dg_system *system)
{
    const double cosine = dg_dot(axis_of(part, system, 0), axis_of(part, system, 1));
    return dg_clamp((1 + cosine) / FADING, 0, 1);
}

/* To pass close by the reversed axis would wind the spring by a turn. Dropping that only lowers its
 * energy. */
void dg_unwind(dg_joint_part *part, const dg_system *system)
{
    const dg_freedom *f = &part->twist;
    if (f->stiffness == 0 || part->locked || dg_alignment(part, system) >= UNWINDING)
        return;
    const double twist = dg_unwrapped(part->joint.values[DG_TWIST], f->rest);
    if (!(twist < f->min || twist > f->max))
        part->joint.values[DG_TWIST] = part->held[DG_TWIST] = twist;
}

/* With x its alignment, the weight is x (2 - x). The cosine changes by (w_child - w_parent) . (b x
 * a). The spring goes over from the trapezoidal rule to backward Euler as it fades. */
dg_row_law dg_fading_spring(const dg_joint_part *part, const dg_step *step,
                            double jacobian[DG_JOINT_SPEEDS])
{
    const dg_system *system = step->system;
    const dg_freedom *f = &part->twist;
    const double x = dg_ball_alignment(part, system), weight = dg_twist_weight(x);
    const double twist = part->joint.values[DG_TWIST] - f->rest;
    const dg_vec across = dg_cross(axis_of(part, system, 1), axis_of(part, system, 0));
    for (int end = 0; end < 2; end++) {
        double *turning = jacobian + (end ? 9 : 3);
        const dg_axes *axes = &system->bodies[end ? part->child : part->parent].axes;
        dg_store(turning, dg_add_scaled(dg_scale(dg_load(turning), weight),
                                        (end ? 2 : -2) * (1 - x) / FADING * twist,
                                        dg_into_axes(axes, across)));
    }
    dg_row_law law =
        dg_viscous(step->h * f->stiffness * dg_lerp(1, 0.25, x) + f->damping, INFINITY);
    law.target = -weight * (law.compliance * f->stiffness * (twist - x * step->h * f->speed / 4) +
                            part->curving[DG_TWIST]);
    return law;
}
