/* The rows that act where wheels meet the ground. */
#include "wheels/gang.h"
#include "wheels/tread_rows.h"

/* Unless it is given, the rim meets the ground at this share of the radius. */
#define RIM_DEPTH 0.5
/* However soft the ground, the hub stays above it: a share of the radius. */
#define MAX_DEPTH 0.9
/* The rim's row is left out while it is further than this beyond the step's motion, in metres. */
#define RIM_MARGIN 0.03
/* Ground is against the tyre's side where its girth is less than this share of the radius. */
#define SIDEWALL 0.9
/* The damping of soil, over its stiffness, in seconds. */
#define SOIL_LAG 0.05

/* One contact of each wheel. Vectors are as in dg_contact. */
typedef struct patches {
    dg_contact *const *each;
    dg_mask found;
    dg_batch *gang;
    int first; /* of its rows */
    dg_vec4 point, normal, forward, ground_velocity, tread_line, cross_line;
    dg_quad arm;
} patches;

DG_INLINE void add_rows(const patches *p, int row, dg_mask on, dg_laws law)
{
    dg_add_rows(p->gang, p->first + row, on, p->gang->rows[p->first + row].jacobian, law);
}

/* The speed along `direction` of the tread at `point`. `ahead` is forward . direction. */
DG_INLINE dg_quad *set_jacobian(const dg_wheels *w, const patches *p, int row, dg_vec4 point,
                                dg_vec4 direction, dg_quad ahead)
{
    dg_quad *jacobian = p->gang->rows[p->first + row].jacobian;
    dg_store4(jacobian, direction);
    dg_store4(jacobian + 3, dg_cross4(point, direction));
    jacobian[DG_TRAVEL] = dg_dot4(p->tread_line, direction);
    jacobian[DG_SPIN] = -p->arm * ahead;
    if (w->solid)
        jacobian[DG_OPPOSITE] = dg_dot4(p->cross_line, direction);
    return jacobian;
}

/* N = force - damping r1, and never negative, where r is the speed away from the ground. The spring
 * acts at depth - h (r1 - r0) / 4, like the suspension's, which adds no damping. In the step in
 * which it lands it acts at depth - h r1, which cannot add energy; from the air, only once the gap
 * has closed. */
DG_INLINE dg_laws spring_laws(const dg_wheels *w, const patches *p, const dg_step *step,
                              dg_quad depth, dg_quad rate)
{
    const double h = step->h;
    const dg_quad soil = DG_GATHER(p->each, rut.stiffness);
    const dg_mask soft = soil > 0;
    dg_quad k = DG_GATHER(w->each, tire_stiffness), c = DG_GATHER(w->each, tire_damping),
            load = k * depth;
    if (dg_any(soft)) {
        k = dg_pick(soft, soil, k);
        c = dg_pick(soft, SOIL_LAG * soil, c);
        load = dg_pick(soft, DG_GATHER(p->each, rut.load), load);
    }
    dg_mask steady = ~soft & (depth > 0) & (depth + h * rate > 0);
    if (step->settling) {
        c = dg_splat(0);
        steady = (dg_mask){0};
    }
    const dg_quad compliance = 1 / (dg_pick(steady, h / 4 * k, h * k) + c);
    const dg_quad force = load + dg_keep(steady, h / 4 * k * rate);
    return (dg_laws){.max = dg_splat(INFINITY),
                     .target = dg_pick(depth > 0, force * compliance, depth * (1 / h)),
                     .compliance = compliance};
}

/* A wheel that leaves its rut closes on the ground as it advances, so the load holds the hub back
 * by just the work that lifts it. Returns the ground's own speed along the row. */
DG_INLINE dg_quad set_normal(const dg_wheels *w, const patches *p, const dg_step *step, int row)
{
    dg_quad *jacobian = set_jacobian(w, p, row, p->point, p->normal, dg_splat(0));
    const dg_quad rising = dg_dot4(p->ground_velocity, p->normal);
    if (!dg_any(DG_GATHER(p->each, climb) > 0))
        return rising;
    dg_quad slope, back[6];
    for (int i = 0; i < 4; i++)
        slope[i] = dg_ramp_of(p->each[i], step->h);
    const dg_vec4 drag = dg_scale4(p->forward, -slope);
    dg_store4(back, drag);
    dg_store4(back + 3, dg_cross4(DG_GATHER_VEC(w->each, hub), drag));
    for (int i = 0; i < 6; i++)
        jacobian[i] += back[i];
    return rising + dg_dot4(p->ground_velocity, drag);
}

/* It is the same ellipsoid as the tyre, but smaller. The side is thin, and a blow elsewhere may
 * drive it through a wall within the step, so its row is never left out. */
DG_INLINE void describe_rim(const dg_wheels *w, const patches *p, const dg_step *step, dg_quad rate)
{
    const dg_quad radius = DG_GATHER(w->each, radius), given = DG_GATHER(w->each, tire_travel);
    const dg_quad girth = DG_GATHER(p->each, girth), share = girth / radius;
    const dg_quad travel = share * dg_pick(given > 0, given, RIM_DEPTH * radius);
    const dg_quad gap = dg_min4(travel + DG_GATHER(p->each, rut.sinkage), MAX_DEPTH * girth) -
                        DG_GATHER(p->each, depth);
    const dg_mask near =
        p->found &
        ((gap + step->h * rate < (step->settling ? INFINITY : RIM_MARGIN)) | (share < SIDEWALL));
    if (!dg_any(near))
        return;
    dg_laws law = step->settling ? dg_settling_barriers(gap, step->h) : dg_barriers(gap, step->h);
    law.target += set_normal(w, p, step, DG_RIM);
    add_rows(p, DG_RIM, near, law);
}

DG_INLINE void describe_normal(const dg_wheels *w, const patches *p, const dg_step *step)
{
    const double *speeds = step->system->speeds;
    const dg_quad rising = set_normal(w, p, step, DG_NORMAL), depth = DG_GATHER(p->each, depth);
    const dg_quad *jacobian = p->gang->rows[p->first + DG_NORMAL].jacobian;
    dg_quad rate = jacobian[DG_TRAVEL] * dg_own_speeds(w, speeds, DG_TRAVEL) - rising;
    DG_UNROLL
    for (int i = 0; i < 6; i++)
        rate += jacobian[i] * w->speeds[i];
    if (w->solid)
        rate += jacobian[DG_OPPOSITE] * dg_own_speeds(w, speeds, DG_OPPOSITE);
    dg_laws law = spring_laws(w, p, step, depth, rate);
    law.target += rising;
    add_rows(p, DG_NORMAL, p->found, law);
    describe_rim(w, p, step, rate);
}

/* Positions lead velocities by half a step, so the body's axes have turned by h w / 2 less than
 * its new velocity has. Without allowing for that, cornering would cost energy. The rows turn the
 * wheel at its torque arm, so what a longer rolling radius adds to the tread's speed is here too.
 */
DG_INLINE dg_vec4 matching_velocity(const dg_wheels *w, const patches *p, const dg_step *step)
{
    const dg_vec4 over_ground = dg_sub4(dg_splat_vec(dg_load(w->speeds)), p->ground_velocity);
    const dg_quad turn = step->h / 2 * dg_dot4(dg_body_spin4(w), p->normal);
    const dg_quad extra =
        (DG_GATHER(p->each, lever) - p->arm) * dg_own_speeds(w, step->system->speeds, DG_SPIN);
    return dg_add_scaled4(dg_add_scaled4(p->ground_velocity, extra, p->forward), turn,
                          dg_cross4(p->normal, over_ground));
}

/* Held treads that scrub would stop the suspension from settling. Their rows then leave the scrub
 * out, and the links' share of the last force acts instead, as with the brake on. */
DG_INLINE void describe_jacking(const dg_wheels *w, const patches *p, dg_planar4 force,
                                dg_batch *first)
{
    const dg_vec4 up = DG_GATHER_VEC(w->each, rest_axes.z);
    for (int row = DG_ALONG; row <= DG_ACROSS; row++) {
        dg_quad *jacobian = p->gang->rows[p->first + row].jacobian;
        jacobian[DG_TRAVEL] = dg_dot4(up, (dg_vec4){jacobian[0], jacobian[1], jacobian[2]});
        jacobian[DG_OPPOSITE] = dg_splat(0);
    }
    const dg_vec4 traction =
        dg_add_scaled4(dg_scale4(p->forward, force.x), force.y, dg_cross4(p->normal, p->forward));
    first->force[DG_TRAVEL] += dg_dot4(dg_sub4(p->tread_line, up), traction) -
                               force.x * p->arm * DG_GATHER(w->each, caliper_turn);
}

DG_INLINE void describe_grip(const dg_wheels *w, const patches *p, const dg_treads *treads,
                             const dg_step *step)
{
    dg_laws laws[2];
    dg_treads_describe(treads, step, laws);
    const dg_vec4 left = dg_cross4(p->normal, p->forward);
    const dg_vec4 point = dg_add_scaled4(p->point, -DG_GATHER(p->each, trail), p->forward);
    const dg_vec4 ground = step->settling ? dg_splat_vec(DG_ZERO) : matching_velocity(w, p, step);
    dg_planar4 n = treads->direction;
    DG_UNROLL
    for (int i = 0; i < 2; i++, n = (dg_planar4){-n.y, n.x}) {
        const dg_vec4 direction = dg_add_scaled4(dg_scale4(p->forward, n.x), n.y, left);
        set_jacobian(w, p, DG_ALONG + i, point, direction, n.x);
        laws[i].target += dg_dot4(ground, direction);
        add_rows(p, DG_ALONG + i, p->found, laws[i]);
        dg_guess_forces(p->gang, p->first + DG_ALONG + i,
                        treads->force.x * n.x + treads->force.y * n.y);
    }
}

/* The tyre's own is dry friction on the wheel's whole spin, since it acts against the ground and
 * not the body. The soil's is dry friction on the hub's advance. */
DG_INLINE void describe_resistance(const dg_wheels *w, const patches *p, dg_quad load)
{
    dg_quad *jacobian = p->gang->rows[p->first + DG_ROLLING_RESISTANCE].jacobian;
    dg_store4(jacobian, dg_splat_vec(DG_ZERO));
    dg_store4(jacobian + 3, DG_GATHER_VEC(w->each, axle));
    jacobian[DG_TRAVEL] = jacobian[DG_OPPOSITE] = dg_splat(0);
    jacobian[DG_SPIN] = dg_splat(1);
    const dg_quad arm = DG_GATHER(w->each, rolling_resistance) * DG_GATHER(w->each, radius);
    add_rows(p, DG_ROLLING_RESISTANCE, p->found, dg_frictions(arm * load));

    dg_laws law = dg_frictions(DG_GATHER(p->each, rut.resistance));
    if (dg_any(law.max > 0)) {
        set_jacobian(w, p, DG_COMPACTION, DG_GATHER_VEC(w->each, hub), p->forward, dg_splat(0));
        law.target = dg_dot4(p->ground_velocity, p->forward);
        add_rows(p, DG_COMPACTION, p->found, law);
    }
}

/* A solid axle swings about its roll centre, so a wall at the hub has less leverage than the road.
 */
DG_INLINE void swing_patches(const dg_wheels *w, patches *p)
{
    const dg_quad height = DG_GATHER(p->each, height);
    const dg_vec4 swing = DG_GATHER_VEC(w->each, guide.swing);
    p->tread_line = dg_add_scaled4(p->tread_line, -height, swing);
    p->cross_line = dg_add_scaled4(DG_GATHER_VEC(w->each, guide.cross_line), height, swing);
}

DG_INLINE void describe_patches(const dg_wheels *w, int which, const dg_step *step)
{
    dg_contact *c[4];
    const dg_mask found = dg_contacts_of(w, which, c);
    patches p = {c,
                 found,
                 dg_batch_of(step->system, w->shape),
                 which * DG_CONTACT_ROWS,
                 .point = DG_GATHER_VEC(c, point),
                 .normal = DG_GATHER_VEC(c, normal),
                 .forward = DG_GATHER_VEC(c, forward),
                 .ground_velocity =
                     dg_scale4(DG_GATHER_VEC(c, ground_velocity), dg_splat(!step->settling)),
                 .tread_line = DG_GATHER_VEC(w->each, guide.tread_line),
                 .arm = DG_GATHER(c, arm)};
    if (w->solid)
        swing_patches(w, &p);
    describe_normal(w, &p, step);

    dg_batch *first = p.gang;
    const dg_vec4 torque = {first->force[3], first->force[4], first->force[5]};
    dg_store4(first->force + 3, dg_add_scaled4(torque, DG_GATHER(p.each, moment), p.normal));
    const dg_treads treads = DG_TREADS_OF(p.each);
    describe_grip(w, &p, &treads, step);
    if (step->settling)
        describe_jacking(w, &p, treads.force, first);
    else
        describe_resistance(w, &p, treads.load);
}

static DG_WIDE void describe(const dg_wheel *leader, const dg_step *step)
{
    const dg_wheels w = dg_wheels_of(leader, step->system);
    for (int which = 0; which < DG_WHEEL_TOUCHES; which++)
        if (dg_has_contact(&w, which))
            describe_patches(&w, which, step);
}

void dg_contacts_describe(void *leader, const dg_step *step)
{
    describe(leader, step);
}

/* A lane that has no contact has no force, and so stays idle. */
static DG_WIDE bool review(const dg_wheel *leader, const dg_step *step)
{
    const dg_wheels w = dg_wheels_of(leader, step->system);
    dg_mask repeat = {0};
    for (int which = 0; which < DG_WHEEL_TOUCHES; which++) {
        if (!dg_has_contact(&w, which))
            continue;
        dg_contact *c[4];
        const dg_mask found = dg_contacts_of(&w, which, c);
        const dg_batch *gang = dg_batch_of(step->system, w.shape);
        const int first = which * DG_CONTACT_ROWS;
        dg_treads treads = DG_TREADS_OF(c);
        repeat |= found & dg_treads_review(&treads, step,
                                           (dg_planar4){dg_row_forces(gang, first + DG_ALONG),
                                                        dg_row_forces(gang, first + DG_ACROSS)},
                                           (dg_planar4){dg_row_slips(gang, first + DG_ALONG),
                                                        dg_row_slips(gang, first + DG_ACROSS)},
                                           dg_row_forces(gang, first + DG_NORMAL) +
                                               dg_row_forces(gang, first + DG_RIM));
        DG_SCATTER(c, compaction, dg_row_forces(gang, first + DG_COMPACTION));
    }
    return dg_any(repeat);
}

bool dg_contacts_review(void *leader, const dg_step *step)
{
    return review(leader, step);
}
