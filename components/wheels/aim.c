/* Where wheels are at the start of a step, and what they ask of the ground. */
#include "base/trig.h"
#include "wheels/gang.h"

/* Ground is looked for this far beyond the step's motion, in radii; and while settling. */
#define MARGIN 0.1
#define SETTLING_MARGIN 4.0

#define SCATTER_ARRAY(four, member, v)                                       \
    (DG_SCATTER(four, member[0], (v).x), DG_SCATTER(four, member[1], (v).y), \
     DG_SCATTER(four, member[2], (v).z))

DG_INLINE dg_phasors halves_of(dg_quad angle)
{
    if (!dg_any(angle != 0))
        return (dg_phasors){{0}, dg_splat(1)};
    return dg_phasors_of(dg_quaternion_angle(angle) / 2);
}

/* They steer, and lean on that. Returns their axles, in the body's axes. */
DG_INLINE dg_vec4 steer(const dg_wheels *w, dg_vec4 up)
{
    const dg_quad angle = DG_GATHER(w->each, steering_angle) + DG_GATHER(w->each, guide.steer);
    const dg_phasors s = halves_of(angle), l = halves_of(DG_GATHER(w->each, guide.lean));
    const dg_vec4 q = {s.cos * l.sin, s.sin * l.sin, s.sin * l.cos};
    const dg_quad real = s.cos * l.cos;
    DG_SCATTER(w->each, road_wheel_angle, angle);
    DG_SCATTER(w->each, steer.x, q.x);
    DG_SCATTER(w->each, steer.y, q.y);
    DG_SCATTER(w->each, steer.z, q.z);
    DG_SCATTER(w->each, steer.w, real);
    const dg_vec4 left = DG_GATHER_VEC(w->each, rest_axes.y);
    const dg_vec4 level = dg_add_scaled4(dg_scale4(left, 1 - 2 * (q.x * q.x + q.z * q.z)),
                                         2 * (q.x * q.y - q.z * real), dg_cross4(left, up));
    return dg_add_scaled4(level, 2 * (q.y * q.z + q.x * real), up);
}

static DG_WIDE void aim(const dg_wheel *leader, const dg_step *step, dg_ground_query *first)
{
    const dg_wheels w = dg_wheels_of(leader, step->system);
    dg_ground_query *queries[4];
    DG_UNROLL
    for (int i = 0; i < 4; i++) {
        queries[i] = first + (w.each[i]->query - leader->query);
        queries[i]->probe = DG_WHEEL_PROBE;
        if (w.each[i]->is_guided)
            w.each[i]->guide = dg_guide_of(w.each[i], step->system);
    }
    const dg_vec4 up = DG_GATHER_VEC(w.each, rest_axes.z), axle = steer(&w, up), hub = dg_hubs(&w);
    DG_SCATTER_VEC(w.each, axle, axle);
    DG_SCATTER_VEC(w.each, hub, hub);

    const dg_vec4 y = dg_from_axes4(&w.body->axes, axle),
                  ahead = dg_cross4(y, dg_from_axes4(&w.body->axes, up));
    const dg_vec4 x = dg_scale4(ahead, 1 / dg_sqrt4(dg_dot4(ahead, ahead))), z = dg_cross4(x, y);
    const dg_vec4 center =
        dg_add4(dg_splat_vec(w.body->position), dg_from_axes4(&w.body->axes, hub));
    const dg_quad radius = DG_GATHER(w.each, radius);
    const dg_vec4 extent = {
        radius, dg_min4(dg_max4(DG_GATHER(w.each, width) / 2, DG_THINNEST * radius), radius),
        radius};
    const dg_vec4 velocity = dg_hub_velocities(&w, step->system, hub);
    SCATTER_ARRAY(queries, center, center);
    SCATTER_ARRAY(queries, axes[0], x);
    SCATTER_ARRAY(queries, axes[1], y);
    SCATTER_ARRAY(queries, axes[2], z);
    SCATTER_ARRAY(queries, extent, extent);
    DG_SCATTER(queries, reach,
               (step->settling ? SETTLING_MARGIN : MARGIN) * radius +
                   step->h * dg_sqrt4(dg_dot4(velocity, velocity)));
}

void dg_wheels_aim(void *leader, const dg_step *step, dg_ground_query *query)
{
    aim(leader, step, query);
}
