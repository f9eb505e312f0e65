#include "vehicle/support.h"

/* Ground whose normal has less z cannot be stood on. */
#define STEEPEST 0.01
/* The plumb lines under a shape, each way. */
#define LINES 12
/* Ground is taken to bend, and not to be merely rough, if over this many spans of this length, in
 * metres, its curvature differs from the mean by less than this share. */
#define BEND_SPANS 4
#define BEND_SPAN 0.5
#define BEND_SPREAD 0.4

typedef struct search {
    const dg_vehicle *vehicle;
    dg_vec center;
    double ceiling;
    dg_support *support;
    dg_errors *errors;
} search;

/* A slope may carry the ground above the ceiling, by up to the distance from the centre. */
static bool plumb(const search *s, dg_vec foot, dg_touch *touch)
{
    const double distance = dg_hypot(foot.x - s->center.x, foot.y - s->center.y);
    const dg_ground *ground = s->vehicle->ground;
    foot.z = s->ceiling;
    return dg_ground_plumb(ground, s->vehicle, foot, touch, s->errors) &&
           (dg_is_found(touch) ||
            dg_ground_plumb(ground, s->vehicle, dg_add_scaled(foot, distance, DG_UP), touch,
                            s->errors));
}

/* `wheel` is NULL for a point of a body. */
static bool add_foot(const search *s, dg_vec foot, const dg_ground_query *wheel)
{
    dg_touch touch;
    if (!plumb(s, foot, &touch))
        return false;
    const dg_vec normal = dg_load(touch.normal);
    if (normal.z < STEEPEST)
        return true;
    const double height = dg_height_above(&touch, wheel ? dg_probe_extreme(wheel, normal) : foot);
    s->support->normal = dg_add(s->support->normal, normal);
    s->support->rise = dg_max(s->support->rise, -height / normal.z);
    return true;
}

/* Its point that a plane would touch; and for other ground, points all over its underside, which
 * plumb lines onto its mirror image find. */
static bool add_underside(const search *s, const dg_ground_query *query)
{
    const dg_convex shape = dg_probed_shape(query);
    const dg_convex image =
        dg_convex_placed(&shape, DG_ZERO, &(dg_axes){{1, 0, 0}, {0, 1, 0}, {0, 0, -1}});
    const dg_bounds b = dg_convex_bounds(&shape);
    dg_touch below;
    if (!plumb(s, shape.center, &below))
        return false;
    const dg_vec lowest = dg_convex_extreme(&shape, dg_scale(dg_load(below.normal), -1));
    bool answered = add_foot(s, dg_add(shape.center, lowest), NULL);
    for (int i = 0; i < LINES && answered; i++)
        for (int j = 0; j < LINES && answered; j++) {
            dg_touch at;
            dg_ground_query line = {DG_PLUMB_PROBE,
                                    {dg_lerp(b.low.x, b.high.x, (i + 0.5) / LINES),
                                     dg_lerp(b.low.y, b.high.y, (j + 0.5) / LINES), INFINITY},
                                    .touches = &at,
                                    .capacity = 1};
            dg_convex_answer(&image, &line);
            answered =
                !line.count || add_foot(s, (dg_vec){at.point[0], at.point[1], -at.point[2]}, NULL);
        }
    return answered;
}

static bool add_body(const search *s, const dg_ground_query *query)
{
    bool answered = query->probe != DG_SHAPE_PROBE || add_underside(s, query);
    for (int k = 0; k < DG_BOX_TOUCHES && answered && query->probe == DG_BOX_PROBE; k++)
        answered = add_foot(s, dg_box_corner(query, k), NULL);
    return answered;
}

static bool drop_plumb_lines(const search *s)
{
    const dg_vehicle *vehicle = s->vehicle;
    bool answered = true;
    *s->support = (dg_support){DG_ZERO, -INFINITY};
    for (size_t i = 0; i < vehicle->scratch.asked_count && answered; i++)
        if (vehicle->scratch.asked[i]->probe == DG_WHEEL_PROBE)
            answered =
                add_foot(s, dg_load(vehicle->scratch.asked[i]->center), vehicle->scratch.asked[i]);
    const bool on_wheels = isfinite(s->support->rise);
    for (size_t i = 0; i < vehicle->scratch.asked_count && !on_wheels && answered; i++)
        answered = add_body(s, vehicle->scratch.asked[i]);
    s->support->normal = dg_normalized(s->support->normal);
    return answered;
}

bool dg_find_support(const dg_vehicle *vehicle, dg_vec center, double *ceiling, dg_support *support,
                     dg_errors *errors)
{
    search s = {vehicle, center, *ceiling, support, errors};
    if (!drop_plumb_lines(&s))
        return false;
    if (isfinite(support->rise) || isinf(*ceiling)) {
        *ceiling = dg_max(*ceiling, center.z + support->rise);
        return true;
    }
    s.ceiling = *ceiling = INFINITY;
    return drop_plumb_lines(&s);
}

/* From one touch to the next, the ground turns by this much a metre. */
static dg_vec bend_between(const dg_touch *a, const dg_touch *b)
{
    const double length = dg_length(dg_sub(dg_load(b->point), dg_load(a->point)));
    return dg_scale(dg_cross(dg_load(a->normal), dg_load(b->normal)), 1 / length);
}

bool dg_find_bend(const dg_vehicle *vehicle, dg_vec center, dg_vec heading, dg_vec *bend,
                  dg_errors *errors)
{
    dg_touch touches[BEND_SPANS + 1];
    *bend = DG_ZERO;
    for (int i = 0; i <= BEND_SPANS; i++) {
        const dg_vec from = dg_add_scaled(center, BEND_SPAN * (i - BEND_SPANS / 2.0), heading);
        if (!dg_ground_plumb(vehicle->ground, vehicle, from, &touches[i], errors))
            return false;
        if (!dg_is_found(&touches[i]))
            return true;
    }
    const dg_vec mean = bend_between(&touches[0], &touches[BEND_SPANS]);
    for (int i = 0; i < BEND_SPANS; i++)
        if (!(dg_length(dg_sub(bend_between(&touches[i], &touches[i + 1]), mean)) <
              BEND_SPREAD * dg_length(mean)))
            return true;
    /* Above a hollow, the centre's path bends more tightly than the ground. */
    const dg_touch *below = &touches[BEND_SPANS / 2];
    const double hollow = dg_dot(dg_cross(mean, heading), dg_load(below->normal));
    *bend = dg_scale(mean, 1 / dg_max(1 - hollow * dg_height_above(below, center), 0.5));
    return true;
}
