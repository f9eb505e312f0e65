/* Where a track's wheels and spans are at the start of a step, and what they ask of the ground. A
 * span asks as a wheel would that stood on the middle of it. */
#include "tracks/stages.h"

/* Ground is looked for this far beyond the step's motion, in radii; and while settling. */
#define MARGIN 0.1
#define SETTLING_MARGIN 4.0
/* A span's probe reaches its ends, which are up to this far from it, in its radii. */
#define CORNER 0.42
/* Near a ledge of this height or an edge that leans by this much (a cosine), a track runs no more
 * than STRIDE in one substep. The lengths are in radii of a road wheel. */
#define LEDGE 0.02
#define LEANING 0.9
#define STRIDE 0.1
/* Ground is to the side if its normal has more than this along the axles. */
#define SIDEWAYS 0.9

DG_INLINE void stand(const dg_track *t, dg_track_stance *s, const dg_system *system, int b)
{
    const dg_bogie_shape *shape = &t->shapes[b];
    dg_bogie_stance *own = &s->bogies[b];
    own->batch = dg_batch_at(system, shape->batch);
    own->hub = dg_add4(dg_splat_vec(s->origin),
                       dg_from_plane(t, DG_OF_BOGIE(t->wheel_x, b), DG_OF_BOGIE(s->z, b)));
    own->line = dg_keep4(shape->sprung, dg_splat_vec(t->axes.z));
    own->rate = dg_keep(shape->sprung, dg_gather_at(system->speeds, shape->rate));
    const dg_vec4 velocity =
        dg_add_scaled4(dg_add4(s->velocity, dg_cross4(s->spin, own->hub)), own->rate, own->line);
    own->pace = dg_sqrt4(dg_dot4(velocity, velocity));
    s->stretch += dg_lower_run(t, b, s->z, &own->spans);

    const dg_straights *own_spans = &own->spans, *before = b ? &own[-1].spans : own_spans;
    const dg_quad z = own_spans->z, length = own_spans->length;
    own->slope = dg_keep(shape->sprung, dg_quad_of(before->z[3], z[0], z[1], z[2]) - z);
    own->sag =
        dg_keep(shape->sprung,
                2 / dg_quad_of(before->length[3], length[0], length[1], length[2]) + 2 / length);
    s->gearing += dg_quad_sum(dg_abs4(own->slope));
}

/* For a bogie's wheels, and for its spans. A lane without a span repeats its wheel. */
DG_INLINE void probes_of(const dg_track *t, const dg_track_stance *s, int b, double h,
                         double margin, dg_wheel_probes probes[2])
{
    const dg_bogie_stance *own = &s->bogies[b];
    const dg_straights *span = &own->spans;
    const dg_mask spanned = t->shapes[b].spanned;
    const dg_axes *axes = &s->body->axes;
    const dg_quad radius = DG_OF_BOGIE(t->radii, b), half = span->length / 2;
    const dg_quad own_radius = dg_max4(half, dg_min4(radius, DG_OF_NEXT(t->radii, b)));
    const dg_quad inwards = own_radius - radius, reach = margin * radius + h * own->pace;
    const dg_vec4 offset =
        dg_from_plane(t, half * span->x + inwards * span->z, half * span->z - inwards * span->x);
    const dg_vec4 center = dg_add4(dg_splat_vec(s->body->position), dg_from_axes4(axes, own->hub));
    const dg_vec4 axle = dg_splat_vec(dg_from_axes(axes, t->axes.y));
    probes[0] = (dg_wheel_probes){center, axle, radius, reach};
    probes[1] = (dg_wheel_probes){dg_add4(center, dg_keep4(spanned, dg_from_axes4(axes, offset))),
                                  axle, dg_pick(spanned, own_radius, radius),
                                  reach + dg_keep(spanned, CORNER * half)};
}

static void fill_queries(const dg_track *t, const dg_body *body, const dg_wheel_probes *probes,
                         dg_mask lanes, dg_ground_query *queries)
{
    const dg_axes *a = &body->axes;
    const dg_axes axes = {dg_from_axes(a, t->axes.x), dg_from_axes(a, t->axes.y),
                          dg_from_axes(a, t->axes.z)};
    const dg_quad half_width = dg_half_widths(t, probes->radius);
    DG_EACH_LANE (i, dg_bits(lanes)) {
        queries[i].probe = DG_WHEEL_PROBE;
        queries[i].reach = probes->reach[i];
        dg_store(queries[i].travel, DG_ZERO);
        dg_aim_probe(&queries[i], dg_lane(&probes->center, i), &axes,
                     (dg_vec){probes->radius[i], half_width[i], probes->radius[i]});
    }
}

/* The wheels' queries come first, and then the spans'. */
static DG_WIDE bool aim(const dg_track *t, const dg_step *step, double margin,
                        dg_ground_query *queries)
{
    dg_track_stance *s = dg_track_stance_of(t, step->system);
    const double *speeds = dg_body_speeds(step->system, t->mount);
    s->body = &step->system->bodies[t->mount];
    s->origin = dg_sub(t->frame.position, s->body->center);
    s->velocity = dg_splat_vec(dg_load(speeds));
    s->spin = dg_splat_vec(dg_load(speeds + 3));
    s->stretch = -t->rest_length;
    s->gearing = 0;
    for (int i = 0; i < DG_WHEEL_SLOTS; i++)
        s->z[i] = t->wheel_z[i] + t->travel[i];

    dg_wheel_probes probes[DG_BOGIES][2];
    s->is_answered = step->ground != NULL;
    for (int b = 0; b < t->bogie_count; b++) {
        stand(t, s, step->system, b);
        probes_of(t, s, b, step->h, margin, probes[b]);
        for (int k = 0; k < 2 && s->is_answered; k++)
            s->is_answered = dg_ground_ask_wheels(step->ground, &probes[b][k],
                                                  &s->bogies[b].short_cuts[k]) == 0xf;
    }
    for (int b = 0; b < t->bogie_count && !s->is_answered; b++, queries += DG_LANES) {
        fill_queries(t, s->body, &probes[b][0], t->shapes[b].live, queries);
        fill_queries(t, s->body, &probes[b][1], t->shapes[b].spanned, queries + t->count);
    }
    return !s->is_answered;
}

bool dg_track_aim(void *self, const dg_step *step, dg_ground_query *queries)
{
    return aim(self, step, MARGIN, queries);
}

bool dg_track_aim_settling(void *self, const dg_step *step, dg_ground_query *queries)
{
    return aim(self, step, SETTLING_MARGIN, queries);
}

/* The band is within the box round its wheels. */
void dg_track_bound(const void *self, dg_bounds *bounds)
{
    const dg_track *t = self;
    const dg_vec y = t->axes.y;
    for (int i = 0; i < t->count; i++) {
        const dg_vec own = {t->wheel_x[i], 0, t->wheel_z[i] + t->travel[i]};
        const dg_vec hub = dg_add(t->frame.position, dg_from_axes(&t->axes, own));
        const double r = t->radii[i], margin = MARGIN * r;
        const dg_vec disc = {dg_hypot(y.y, y.z), dg_hypot(y.z, y.x), dg_hypot(y.x, y.y)};
        const dg_vec half = dg_add_scaled(dg_add_scaled((dg_vec){margin, margin, margin}, r, disc),
                                          t->width / 2, (dg_vec){fabs(y.x), fabs(y.y), fabs(y.z)});
        const dg_vec low = dg_sub(hub, half), high = dg_add(hub, half);
        bounds->low = (dg_vec){dg_min(low.x, bounds->low.x), dg_min(low.y, bounds->low.y),
                               dg_min(low.z, bounds->low.z)};
        bounds->high = (dg_vec){dg_max(high.x, bounds->high.x), dg_max(high.y, bounds->high.y),
                                dg_max(high.z, bounds->high.z)};
    }
}

static bool meets_obstacle(const dg_ground_query *query, double ledge)
{
    for (size_t k = 0; k < query->count; k++) {
        const dg_touch *touch = &query->touches[k];
        const dg_vec normal = dg_load(touch->normal);
        if (fabs(dg_dot(normal, dg_load(query->axes[1]))) < SIDEWAYS &&
            (fabs(dg_dot(normal, dg_load(query->axes[2]))) < LEANING ||
             dg_height_above(query->touches, dg_load(touch->point)) > ledge))
            return true;
    }
    return false;
}

double dg_track_pace(const void *self, const dg_step *step, const dg_ground_query *ground)
{
    const dg_track *t = self;
    const dg_track_stance *s = dg_track_stance_of(t, step->system);
    const double radius = t->radii[1];
    double longest = INFINITY;
    for (int k = 0; !s->is_answered && k < 2 * t->count - 1; k++) {
        const int i = k % t->count;
        if (meets_obstacle(&ground[k], LEDGE * radius))
            longest = dg_min(STRIDE * radius / s->bogies[i / DG_LANES].pace[i % DG_LANES], longest);
    }
    return longest;
}
