/* The ground of one heightfield, or of the sum of several. */
#include "physics/ground/shape.h"

typedef struct heightfield_shape {
    dg_ground_shape shape;
    dg_heightfield field;
} heightfield_shape;

static void collide_wheel(const dg_ground_shape *shape, dg_ground_query *query)
{
    dg_collide_wheel_heightfield(shape->heightfield, query);
}

static unsigned collide_wheels(const dg_ground_shape *shape, const dg_wheel_probes *wheels,
                               dg_wheel_touches *touches)
{
    return dg_collide_wheels_heightfield(shape->heightfield, wheels, touches);
}

static void collide_box(const dg_ground_shape *shape, dg_ground_query *query)
{
    dg_collide_box_heightfield(shape->heightfield, query);
}

static void collide_convex(const dg_ground_shape *shape, dg_ground_query *query)
{
    dg_collide_convex_heightfield(shape->heightfield, query);
}

static void collide_plumb(const dg_ground_shape *shape, dg_ground_query *query)
{
    dg_sampler sampler = {shape->heightfield, 0};
    dg_vec point = dg_load(query->center);
    point.z = dg_sample_height(&sampler, point.x, point.y);
    if (point.z <= query->center[2])
        dg_add_touch(query, point, dg_sample_normal(&sampler, point), 0);
    dg_sampler_finish(&sampler, query);
}

dg_ground_shape *dg_heightfield_shape(dg_pool *pool, const char *kind, const dg_heightfield *field)
{
    DG_ASSERT(field->at && field->detail > 0);
    heightfield_shape *h = DG_NEW(pool, heightfield_shape, 1);
    *h = (heightfield_shape){{.wheel = collide_wheel,
                              .box = collide_box,
                              .plumb = collide_plumb,
                              .convex = collide_convex,
                              .wheels = field->tangents ? collide_wheels : NULL,
                              .info.kind = kind,
                              .heightfield = &h->field},
                             *field};
    return &h->shape;
}

const dg_ground_shape *dg_host_shape(dg_pool *pool, dg_height_fn *height, void *user, double detail)
{
    const dg_heightfield field = {height, user, detail, INFINITY, .has_cliff = dg_sample_for_cliff};
    return dg_heightfield_shape(pool, "surface", &field);
}

typedef struct sum {
    DG_LIST_OF(dg_heightfield) parts;
    double slope[2];
} sum;

static double sum_at(void *user, double x, double y)
{
    const sum *s = user;
    double z = x * s->slope[0] + y * s->slope[1];
    DG_EACH (dg_heightfield, part, s->parts)
        z += part->at(part->user, x, y);
    return z;
}

static DG_WIDE void sum_tangents(const void *user, const dg_discs *at, bool bounded, dg_tangents *t)
{
    const sum *s = user;
    *t = (dg_tangents){at->x * s->slope[0] + at->y * s->slope[1],
                       dg_splat(s->slope[0]),
                       dg_splat(s->slope[1]),
                       {0},
                       {0}};
    dg_tangents own = *t;
    DG_EACH (dg_heightfield, part, s->parts) {
        part->tangents(part->user, at, bounded, &own);
        *t = (dg_tangents){t->z + own.z, t->slope_x + own.slope_x, t->slope_y + own.slope_y,
                           t->curvature + own.curvature, t->crease + own.crease};
    }
}

/* Only the first part can be a heightmap, which knows its own. */
static bool sum_has_cliff(const dg_heightfield *field, const dg_ground_query *query)
{
    const sum *s = field->user;
    DG_EACH (dg_heightfield, part, s->parts)
        if (part->has_cliff == dg_sample_for_cliff)
            return dg_sample_for_cliff(field, query);
    const dg_heightfield *first = s->parts.items;
    return first->has_cliff && first->has_cliff(first, query);
}

static void explain_sum(const void *user, dg_errors *errors)
{
    const dg_heightfield *first = ((const sum *)user)->parts.items;
    first->explain(first->user, errors);
}

const dg_ground_shape *dg_sum_shape(dg_pool *pool, const dg_ground_shape *const *parts,
                                    size_t count, double grade, double bank)
{
    sum *s = DG_NEW(pool, sum, 1);
    *s = (sum){.slope = {tan(grade), tan(bank)}};
    dg_heightfield all = {sum_at,
                          s,
                          INFINITY,
                          grade == 0 && bank == 0 ? 0 : INFINITY,
                          .has_cliff = sum_has_cliff,
                          .tangents = sum_tangents,
                          .explain = parts[0]->heightfield->explain ? explain_sum : NULL};
    for (size_t i = 0; i < count; i++) {
        const dg_heightfield *part = parts[i]->heightfield;
        DG_ASSERT(part && (i == 0 || !part->explain));
        *DG_PUSH(pool, s->parts) = *part;
        all.detail = dg_min(all.detail, part->detail);
        all.top += part->top;
        all.tangents = part->tangents ? all.tangents : NULL;
    }
    memcpy(all.origin, parts[0]->heightfield->origin, sizeof all.origin);
    memcpy(all.cell, parts[0]->heightfield->cell, sizeof all.cell);

    dg_ground_shape *shape = dg_heightfield_shape(pool, NULL, &all);
    dg_ground_info *info = &shape->info;
    *info = parts[0]->info;
    for (int i = 0; i < 2; i++) {
        info->min[2] += dg_min(s->slope[i] * info->min[i], s->slope[i] * info->max[i]);
        info->max[2] += dg_max(s->slope[i] * info->min[i], s->slope[i] * info->max[i]);
    }
    return shape;
}
