/* Where wheels are at the start of a step, and what they ask of the ground. */
#include "wheels/axle.h"
#include "wheels/stages.h"

/* Ground is looked for this far beyond the step's motion, in radii; and while settling. */
#define MARGIN 0.1
#define SETTLING_MARGIN 4.0

DG_INLINE void guide(const dg_wheels *w, const dg_system *system, dg_guides *guides)
{
    dg_quad toe = w->details->toe + w->details->bump_steer * w->travel;
    DG_EACH_LANE (i, w->with_steer_tables)
        toe[i] += dg_curve_at(w->bump_steer_table[i], w->travel[i], NULL);
    guides->steer = -w->tire.outward * toe;
    guides->lean = -w->tire.outward * w->details->camber;
    guides->line = dg_copy4(&w->path);
    guides->tread_line = dg_copy4(&w->path);
    if (w->on_axles)
        dg_axles_guide(w, system, guides);
}

DG_INLINE dg_phasors turn_by(dg_quad angle)
{
    if (dg_any(dg_abs4(angle) > DG_PI))
        angle = dg_quaternion_angle(2 * angle) / 2;
    return dg_phasors_of(angle);
}

/* They steer, and lean on that. */
DG_INLINE dg_vec4 axles_of(const dg_wheels *w)
{
    dg_vec4 axle = w->left;
    if (dg_any(w->road_wheel_angle != 0)) {
        const dg_phasors steer = turn_by(w->road_wheel_angle);
        axle = dg_add_scaled4(dg_scale4(axle, steer.cos), steer.sin, dg_cross4(w->up, axle));
    }
    if (dg_any(w->lean != 0)) {
        const dg_phasors lean = turn_by(w->lean);
        axle = dg_add_scaled4(dg_scale4(axle, lean.cos), lean.sin, w->up);
    }
    return axle;
}

DG_INLINE void stand(dg_wheels *w, dg_stance *s, const dg_system *system)
{
    const dg_body *body = s->body = &system->bodies[w->mount[0]];
    const double *speeds = dg_body_speeds(system, w->mount[0]);
    s->batch = dg_batch_at(system, w->batch);
    guide(w, system, &s->guides);
    w->road_wheel_angle = w->steering_angle + s->guides.steer;
    w->lean = s->guides.lean;
    s->axle = axles_of(w);
    s->hub = dg_hubs_of(w, body);
    if (w->on_axles)
        s->hub = dg_add4(s->hub, s->guides.shift);
    s->center = dg_add4(dg_splat_vec(body->position), dg_from_axes4(&body->axes, s->hub));
    s->rate = dg_own_speeds(w, system->speeds, w->rate);
    s->spin = dg_own_speeds(w, system->speeds, w->shaft);
    s->body_velocity = dg_splat_vec(dg_load(speeds));
    s->body_spin = dg_splat_vec(dg_load(speeds + 3));
    s->velocity = dg_add_scaled4(dg_add4(s->body_velocity, dg_cross4(s->body_spin, s->hub)),
                                 s->rate, s->guides.line);
}

DG_INLINE void fill_queries(const dg_wheels *w, const dg_body *body, const dg_wheel_probes *probes,
                            dg_ground_query *queries)
{
    const dg_vec4 ahead = dg_cross4(probes->axle, dg_from_axes4(&body->axes, w->up));
    const dg_vec4 x = dg_scale4(ahead, 1 / dg_sqrt4(dg_dot4(ahead, ahead)));
    const dg_vec4 z = dg_cross4(x, probes->axle);
    for (int i = 0; i < w->lanes.count; i++) {
        const dg_axes axes = {dg_lane(&x, i), dg_lane(&probes->axle, i), dg_lane(&z, i)};
        queries[i].probe = DG_WHEEL_PROBE;
        queries[i].reach = probes->reach[i];
        dg_store(queries[i].travel, DG_ZERO);
        dg_aim_probe(&queries[i], dg_lane(&probes->center, i), &axes,
                     (dg_vec){probes->radius[i], w->half_width[i], probes->radius[i]});
    }
}

/* Most ground can answer for all four at once. Spare lanes then ask what the first does. A second
 * contact takes a query, to tell which of the two goes on. */
DG_INLINE bool ask_at_once(const dg_wheels *w, const dg_ground *ground, dg_wheel_probes *probes,
                           dg_wheel_touches *touches)
{
    for (int i = w->lanes.count; i < 4; i++) {
        dg_set_lane(&probes->center, i, dg_lane(&probes->center, 0));
        dg_set_lane(&probes->axle, i, dg_lane(&probes->axle, 0));
        probes->radius[i] = probes->radius[0];
        probes->reach[i] = probes->reach[0];
    }
    return ground && !dg_any(w->contacts[1].found) &&
           dg_ground_ask_wheels(ground, probes, touches) == 0xf;
}

static DG_WIDE bool aim(dg_wheels *w, const dg_step *step, double margin, dg_ground_query *queries)
{
    dg_stance *s = dg_stance_of(w, step->system);
    stand(w, s, step->system);
    dg_wheel_probes probes = {.center = dg_copy4(&s->center),
                              .axle = dg_from_axes4(&s->body->axes, s->axle),
                              .radius = w->tire.radius,
                              .reach = margin * w->tire.radius +
                                       step->h * dg_sqrt4(dg_dot4(s->velocity, s->velocity))};
    s->is_answered = ask_at_once(w, step->ground, &probes, &s->patches[0].touch);
    if (!s->is_answered)
        fill_queries(w, s->body, &probes, queries);
    return !s->is_answered;
}

bool dg_wheels_aim(void *self, const dg_step *step, dg_ground_query *queries)
{
    return aim(self, step, MARGIN, queries);
}

bool dg_wheels_aim_settling(void *self, const dg_step *step, dg_ground_query *queries)
{
    return aim(self, step, SETTLING_MARGIN, queries);
}

/* Each is an ellipsoid, with an allowance for how it steers and leans. */
static DG_WIDE void bound(const dg_wheels *w, dg_bounds *bounds)
{
    const dg_quad r = w->tire.radius, flattening = r * r - w->half_width * w->half_width;
    const dg_quad turn = r * (dg_abs4(w->road_wheel_angle) + dg_abs4(w->lean) + MARGIN);
    dg_quad hub[3], axle[3];
    dg_store4(hub, dg_hubs_of(w, &(dg_body){0}));
    dg_store4(axle, w->left);
    double low[3], high[3];
    dg_store(low, bounds->low);
    dg_store(high, bounds->high);
    for (int k = 0; k < 3; k++) {
        const dg_quad half =
            dg_min4(dg_sqrt4(dg_abs4(r * r - flattening * axle[k] * axle[k])) + turn, r) +
            MARGIN * r;
        for (int i = 0; i < w->lanes.count; i++) {
            low[k] = dg_min(hub[k][i] - half[i], low[k]);
            high[k] = dg_max(hub[k][i] + half[i], high[k]);
        }
    }
    *bounds = (dg_bounds){dg_load(low), dg_load(high)};
}

void dg_wheels_bound(const void *self, dg_bounds *bounds)
{
    bound(self, bounds);
}
