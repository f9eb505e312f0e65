/* Heights that have a closed form, or that a host computes. */
#include "physics/ground/heights.h"

typedef struct hill {
    dg_heights heights;
    double x, y, height, sigma;
} hill;

static double hill_at(const dg_heights *heights, double x, double y)
{
    const hill *h = (const hill *)heights;
    const double dx = x - h->x, dy = y - h->y;
    return h->height * exp(-(dx * dx + dy * dy) / (h->sigma * h->sigma));
}

const dg_ground_shape *dg_hill_shape(dg_pool *pool, const double center[2], double height,
                                     double sigma)
{
    hill *h = DG_NEW(pool, hill, 1);
    *h = (hill){dg_heights_of("hill", hill_at, sigma / 2, dg_max(height, 0)), center[0], center[1],
                height, sigma};
    return &h->heights.shape;
}

typedef struct cone {
    dg_heights heights;
    double x, y, radius, slope;
} cone;

static double cone_at(const dg_heights *heights, double x, double y)
{
    const cone *c = (const cone *)heights;
    return (dg_hypot(x - c->x, y - c->y) - c->radius) * c->slope;
}

const dg_ground_shape *dg_cone_shape(dg_pool *pool, const double center[2], double radius,
                                     double bank)
{
    cone *c = DG_NEW(pool, cone, 1);
    *c = (cone){dg_heights_of("banked turn", cone_at, INFINITY, INFINITY), center[0], center[1],
                radius, tan(bank)};
    return &c->heights.shape;
}

/* Fine enough to find the edge of the lip, and the corner at the foot of the drop. */
#define RAMP_DETAIL 0.1

typedef struct ramp {
    dg_heights heights;
    double start, top, end, height;
} ramp;

static double ramp_at(const dg_heights *heights, double x, double y)
{
    (void)y;
    const ramp *r = (const ramp *)heights;
    if (x <= r->start || x >= r->end)
        return 0;
    return x < r->top ? r->height * (1 - cos(DG_PI * (x - r->start) / (r->top - r->start))) / 2
                      : r->height;
}

const dg_ground_shape *dg_ramp_shape(dg_pool *pool, double start, double top, double height,
                                     double lip)
{
    ramp *r = DG_NEW(pool, ramp, 1);
    *r = (ramp){dg_heights_of("ramp", ramp_at, RAMP_DETAIL, dg_max(height, 0)), start, top,
                top + lip, height};
    return &r->heights.shape;
}

/* The second sine's wavelength over the first's, its amplitude likewise, and its phase. */
#define OVERTONE 0.37
#define OVERTONE_SHARE 0.5
#define OVERTONE_PHASE 1.3

typedef struct rough {
    dg_heights heights;
    double amplitude, wavelength;
} rough;

static double rough_at(const dg_heights *heights, double x, double y)
{
    (void)y;
    const rough *r = (const rough *)heights;
    const double phase = 2 * DG_PI * x / r->wavelength;
    return r->amplitude * (sin(phase) + OVERTONE_SHARE * sin(phase / OVERTONE + OVERTONE_PHASE));
}

const dg_ground_shape *dg_rough_shape(dg_pool *pool, double amplitude, double wavelength)
{
    rough *r = DG_NEW(pool, rough, 1);
    *r = (rough){dg_heights_of("rough road", rough_at, OVERTONE * wavelength / 4,
                               (1 + OVERTONE_SHARE) * fabs(amplitude)),
                 amplitude, wavelength};
    return &r->heights.shape;
}

typedef struct hosted {
    dg_heights heights;
    dg_height_fn *height;
    void *user;
} hosted;

static double hosted_at(const dg_heights *heights, double x, double y)
{
    const hosted *h = (const hosted *)heights;
    return h->height(h->user, x, y);
}

const dg_ground_shape *dg_host_shape(dg_pool *pool, dg_height_fn *height, void *user, double detail)
{
    hosted *h = DG_NEW(pool, hosted, 1);
    *h = (hosted){dg_heights_of("surface", hosted_at, detail, INFINITY), height, user};
    return &h->heights.shape;
}

typedef struct sum {
    dg_heights heights;
    const dg_heights *parts[DG_MAX_LAYERS];
    size_t count;
    double slope_x, slope_y;
} sum;

static double sum_at(const dg_heights *heights, double x, double y)
{
    const sum *s = (const sum *)heights;
    double z = x * s->slope_x + y * s->slope_y;
    for (size_t i = 0; i < s->count; i++)
        z += s->parts[i]->at(s->parts[i], x, y);
    return z;
}

/* Only the first part can be a heightmap, which knows its own. */
static bool sum_has_cliff(dg_survey *survey, const dg_ground_query *query)
{
    const sum *s = (const sum *)survey->heights;
    for (size_t i = 0; i < s->count; i++)
        if (s->parts[i]->has_cliff == dg_scout_cliffs)
            return dg_scout_cliffs(survey, query);
    return s->parts[0]->has_cliff && s->parts[0]->has_cliff(&(dg_survey){s->parts[0], 0}, query);
}

static void explain_sum(const dg_ground_shape *shape, dg_errors *errors)
{
    const dg_ground_shape *first = &((const sum *)shape)->parts[0]->shape;
    first->explain(first, errors);
}

bool dg_is_height_function(const dg_ground_shape *shape)
{
    return shape->wheel == dg_heights_meet_wheel;
}

const dg_ground_shape *dg_sum_shape(dg_pool *pool, const dg_ground_shape *const *parts,
                                    size_t count, double grade, double bank)
{
    sum *s = DG_NEW(pool, sum, 1);
    *s = (sum){.count = count, .slope_x = tan(grade), .slope_y = tan(bank)};
    double detail = INFINITY, top = grade == 0 && bank == 0 ? 0 : INFINITY;
    for (size_t i = 0; i < count; i++) {
        s->parts[i] = (const dg_heights *)parts[i];
        detail = dg_min(detail, s->parts[i]->detail);
        top += s->parts[i]->top;
    }
    s->heights = dg_heights_of("", sum_at, detail, top);
    s->heights.has_cliff = sum_has_cliff;
    for (int i = 0; i < 2 && parts[0]->info.cell[i] > 0; i++) {
        s->heights.origin[i] = s->parts[0]->origin[i];
        s->heights.cell[i] = s->parts[0]->cell[i];
    }
    s->heights.shape.explain = parts[0]->explain ? explain_sum : NULL;

    dg_ground_info *info = &s->heights.shape.info;
    *info = parts[0]->info;
    for (int i = 0; i < 2; i++) {
        const double slope = i ? s->slope_y : s->slope_x;
        info->min[2] += dg_min(slope * info->min[i], slope * info->max[i]);
        info->max[2] += dg_max(slope * info->min[i], slope * info->max[i]);
    }
    return &s->heights.shape;
}
