/* Whether a heightfield has a cliff near a probe. Heights are sampled along a few lines, which
 * anything that comes at the probe has to cross. */
#include "physics/collision/heightfield.h"

#define MOST_SAMPLES 256 /* on a line */
#define MOST_ROWS 16     /* ahead of a box */

/* From `middle` - `half` to `middle` + `half`. What lies wholly below `middle` does not count. */
static bool crosses_cliff(dg_sampler *sampler, dg_vec middle, dg_vec half)
{
    const double length = 2 * dg_hypot(half.x, half.y);
    const int spans = (int)dg_clamp(length / sampler->field->detail + 1, 2, MOST_SAMPLES);
    double before = 0, last = 0;
    for (int i = 0; i <= spans; i++) {
        const dg_vec at = dg_add_scaled(middle, 2.0 * i / spans - 1, half);
        const double z = dg_sample_height(sampler, at.x, at.y);
        if (i >= 2 && dg_is_cliff(before - 2 * last + z, length / spans) &&
            dg_max(dg_max(before, last), z) > middle.z)
            return true;
        before = last;
        last = z;
    }
    return false;
}

/* The rectangle of the map that holds a probe and its reach, at the height of its lowest point. */
typedef struct outline {
    dg_vec middle, sides[2];
    double halves[2];
} outline;

static outline outline_of(const dg_ground_query *query)
{
    const dg_axes axes = dg_probe_axes(query);
    const dg_vec level = fabs(axes.y.z) < fabs(axes.x.z) + 0.5 ? axes.y : axes.x;
    outline o = {dg_load(query->center), {dg_normalized(dg_cross(level, DG_UP))}, {0}};
    o.sides[1] = dg_cross(DG_UP, o.sides[0]);
    o.middle.z -= dg_box_span(query, DG_UP) + query->reach;
    for (int k = 0; k < 2; k++)
        o.halves[k] = dg_box_span(query, o.sides[k]) + query->reach;
    return o;
}

static bool crosses_diagonals(dg_sampler *sampler, const outline *o)
{
    const dg_vec ahead = dg_scale(o->sides[0], o->halves[0]);
    return crosses_cliff(sampler, o->middle, dg_add_scaled(ahead, o->halves[1], o->sides[1])) ||
           crosses_cliff(sampler, o->middle, dg_add_scaled(ahead, -o->halves[1], o->sides[1]));
}

/* Two opposite edges, and behind the leading one, the strip that it sweeps in the step. */
static bool crosses_edges(dg_sampler *sampler, const outline *o, int k, dg_vec travel)
{
    const double swept = dg_dot(travel, o->sides[k]);
    const dg_vec out = dg_scale(o->sides[k], swept < 0 ? -1 : 1);
    const dg_vec half = dg_scale(o->sides[1 - k], o->halves[1 - k]);
    const int rows = (int)dg_min(fabs(swept) / sampler->field->detail, MOST_ROWS);
    for (int i = 0; i <= rows; i++) {
        const double distance = o->halves[k] - fabs(swept) * i / (rows + 1);
        if (crosses_cliff(sampler, dg_add_scaled(o->middle, distance, out), half))
            return true;
    }
    return crosses_cliff(sampler, dg_add_scaled(o->middle, -o->halves[k], out), half);
}

/* Whether its curvature rules one out. No line has samples further apart than `radius`. */
static bool is_smooth(const dg_heightfield *field, const outline *o)
{
    const double radius = dg_hypot(o->halves[0], o->halves[1]);
    const double spacing = dg_min(dg_max(field->detail, 2 * radius / MOST_SAMPLES), radius);
    const dg_discs around = {dg_splat(o->middle.x), dg_splat(o->middle.y), dg_splat(radius)};
    dg_tangents t;
    field->tangents(field->user, &around, true, &t);
    return t.crease[0] + t.curvature[0] * spacing <= 0.5;
}

bool dg_sample_for_cliff(const dg_heightfield *field, const dg_ground_query *query)
{
    dg_sampler sampler = {field, 0};
    const outline o = outline_of(query);
    if (field->tangents && is_smooth(field, &o))
        return false;
    if (query->probe == DG_WHEEL_PROBE)
        return crosses_diagonals(&sampler, &o);
    const dg_axes axes = dg_probe_axes(query);
    const dg_vec travel = dg_from_axes(&axes, dg_load(query->travel));
    return crosses_edges(&sampler, &o, 0, travel) || crosses_edges(&sampler, &o, 1, travel);
}
