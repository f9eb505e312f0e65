/* A road of an ISO 8608 class: cosines with random phases, whose amplitudes follow the spectrum
 *
 *     G(n) = 16e-6 4^class (n / 0.1)^-2 m^3,   for n from 0.011 to 4 cycles a metre.
 *
 * An inverse Fourier transform sums them once, over one period. */
#include <complex.h>

#include "base/random.h"
#include "physics/ground/shape.h"

#define LOWEST 0.011
#define HIGHEST 4.0
#define SAMPLES 65536
#define PER_METRE 32.0 /* eight samples for the shortest wave */
#define PERIOD (SAMPLES / PER_METRE)

/* A Catmull-Rom spline, so that the slope is continuous. */
typedef struct road {
    double profile[SAMPLES + 3]; /* from one sample before the period to two after it */
    double curvature;            /* the greatest */
} road;

/* z + t (b + t (c + t d)), where t runs from 0 to 1 between two samples. */
typedef struct cubic {
    double t, z, b, c, d;
} cubic;

static inline cubic cubic_at(const road *r, double x)
{
    const double place = dg_clamp(x, -DG_MAX_COORDINATE, DG_MAX_COORDINATE) * PER_METRE;
    const int64_t whole = (int64_t)place - (place < 0);
    const double *z = r->profile + ((uint64_t)whole & (SAMPLES - 1));
    return (cubic){place - (double)whole, z[1], (z[2] - z[0]) / 2,
                   z[0] - 2.5 * z[1] + 2 * z[2] - z[3] / 2,
                   1.5 * (z[1] - z[2]) + (z[3] - z[0]) / 2};
}

static double height_at(void *user, double x, double y)
{
    (void)y;
    const cubic p = cubic_at(user, x);
    return p.z + p.t * (p.b + p.t * (p.c + p.t * p.d));
}

static void tangents(const void *user, const dg_discs *at, bool bounded, dg_tangents *t)
{
    (void)bounded;
    for (int i = 0; i < 4; i++) {
        const cubic p = cubic_at(user, at->x[i]);
        t->z[i] = p.z + p.t * (p.b + p.t * (p.c + p.t * p.d));
        t->slope_x[i] = (p.b + p.t * (2 * p.c + p.t * 3 * p.d)) * PER_METRE;
    }
    t->slope_y = t->crease = dg_splat(0);
    t->curvature = dg_splat(((const road *)user)->curvature);
}

static size_t reversed(size_t index)
{
    size_t bits = 0;
    for (size_t bit = 1; bit < SAMPLES; bit <<= 1)
        bits = bits << 1 | ((index & bit) != 0);
    return bits;
}

/* Cooley and Tukey's butterflies, on terms that are in bit-reversed order. */
static void transform(double complex *terms)
{
    for (size_t half = 1; half < SAMPLES; half *= 2)
        for (size_t k = 0; k < half; k++) {
            const double complex turn = cexp(I * DG_PI * (double)k / (double)half);
            for (size_t i = k; i < SAMPLES; i += 2 * half) {
                const double complex turned = turn * terms[i + half];
                terms[i + half] = terms[i] - turned;
                terms[i] += turned;
            }
        }
}

/* A cosine that stands for a band of width dn has the amplitude sqrt(2 G dn). */
static void draw_terms(double complex *terms, int road_class, uint64_t seed)
{
    for (size_t k = (size_t)ceil(LOWEST * PERIOD); k <= (size_t)(HIGHEST * PERIOD); k++) {
        const double n = (double)k / PERIOD;
        const double density = ldexp(16e-6, 2 * road_class) * (0.1 / n) * (0.1 / n);
        terms[reversed(k)] =
            sqrt(2 * density / PERIOD) * cexp(2 * I * DG_PI * dg_random_share(&seed));
    }
}

const dg_ground_shape *dg_iso8608_shape(dg_pool *pool, int road_class, uint64_t seed)
{
    dg_pool *scratch = dg_pool_child(pool);
    double complex *terms = DG_NEW(scratch, double complex, SAMPLES);
    draw_terms(terms, road_class, seed);
    transform(terms);

    road *r = DG_NEW(pool, road, 1);
    for (size_t i = 0; i < DG_COUNT(r->profile); i++)
        r->profile[i] = creal(terms[(i + SAMPLES - 1) % SAMPLES]);
    dg_pool_free(scratch);
    dg_heightfield field = {height_at, r, .detail = 1 / (2 * HIGHEST), .tangents = tangents};
    for (int i = 0; i < SAMPLES; i++) {
        const cubic p = cubic_at(r, i / PER_METRE);
        const double bend = 2 * dg_max(fabs(p.c), fabs(p.c + 3 * p.d));
        r->curvature = dg_max(r->curvature, bend * PER_METRE * PER_METRE);
        field.top = dg_max(field.top, p.z);
    }
    return dg_heightfield_shape(pool, "ISO 8608 road", &field);
}
