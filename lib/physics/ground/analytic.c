/* Heightfields that have a closed form. */
#include "physics/ground/expression.h"
#include "physics/ground/shape.h"

/* The rough road's second sine: its wavelength over the first's, its amplitude likewise, its phase.
 */
#define OVERTONE 0.37
#define OVERTONE_SHARE 0.5
#define OVERTONE_PHASE 1.3
/* Fine enough to find the edge of a ramp's lip, and the corner at the foot of its drop. */
#define RAMP_DETAIL 0.1

static const dg_ground_shape *shape_of(dg_pool *pool, const char *kind, const char *formula,
                                       double detail, double top)
{
    const dg_heightfield field = {dg_expression_at,
                                  dg_expression_parse(pool, formula),
                                  detail,
                                  top,
                                  .has_cliff = dg_sample_for_cliff,
                                  .tangents = dg_expression_tangents};
    DG_ASSERT(field.user);
    return dg_heightfield_shape(pool, kind, &field);
}

const dg_ground_shape *dg_hill_shape(dg_pool *pool, const double center[2], double height,
                                     double sigma)
{
    const char *formula = dg_format(pool, "%.17g * exp(-((x - %.17g)^2 + (y - %.17g)^2) / %.17g^2)",
                                    height, center[0], center[1], sigma);
    return shape_of(pool, "hill", formula, sigma / 2, dg_max(height, 0));
}

const dg_ground_shape *dg_cone_shape(dg_pool *pool, const double center[2], double radius,
                                     double bank)
{
    const char *formula = dg_format(pool, "(sqrt((x - %.17g)^2 + (y - %.17g)^2) - %.17g) * %.17g",
                                    center[0], center[1], radius, tan(bank));
    return shape_of(pool, "banked turn", formula, INFINITY, INFINITY);
}

const dg_ground_shape *dg_rough_shape(dg_pool *pool, double amplitude, double wavelength)
{
    const double k = 2 * DG_PI / wavelength;
    const char *formula = dg_format(pool, "%.17g * (sin(%.17g * x) + %g * sin(%.17g * x + %g))",
                                    amplitude, k, OVERTONE_SHARE, k / OVERTONE, OVERTONE_PHASE);
    return shape_of(pool, "rough road", formula, OVERTONE * wavelength / 4,
                    (1 + OVERTONE_SHARE) * fabs(amplitude));
}

typedef struct ramp {
    double start, top, end, height;
} ramp;

static double ramp_at(void *user, double x, double y)
{
    (void)y;
    const ramp *r = user;
    if (x <= r->start || x >= r->end)
        return 0;
    return x < r->top ? r->height * (1 - cos(DG_PI * (x - r->start) / (r->top - r->start))) / 2
                      : r->height;
}

static void ramp_tangents(const void *user, const dg_discs *at, bool bounded, dg_tangents *t)
{
    const ramp *r = user;
    const double k = DG_PI / (r->top - r->start);
    *t = (dg_tangents){{0}, {0}, {0}, {0}, {0}};
    for (int i = 0; i < 4; i++) {
        const double x = at->x[i], radius = bounded ? at->radius[i] : 0;
        t->z[i] = ramp_at((void *)r, x, 0);
        if (x > r->start && x < r->top)
            t->slope_x[i] = r->height / 2 * k * sin(k * (x - r->start));
        if (x + radius > r->start && x - radius < r->end)
            t->curvature[i] = x + radius < r->end ? fabs(r->height) / 2 * k * k : INFINITY;
    }
}

const dg_ground_shape *dg_ramp_shape(dg_pool *pool, double start, double top, double height,
                                     double lip)
{
    DG_ASSERT(top > start && lip >= 0);
    ramp *r = DG_NEW(pool, ramp, 1);
    *r = (ramp){start, top, top + lip, height};
    const dg_heightfield field = {ramp_at,
                                  r,
                                  RAMP_DETAIL,
                                  dg_max(height, 0),
                                  .has_cliff = dg_sample_for_cliff,
                                  .tangents = ramp_tangents};
    return dg_heightfield_shape(pool, "ramp", &field);
}
