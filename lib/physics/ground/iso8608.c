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

/* A Catmull-Rom spline, so that the slope is continuous. The profile runs from one sample before
 * the period to two after it. */
static double height_at(void *profile, double x, double y)
{
    (void)y;
    const double place = dg_clamp(x, -DG_MAX_COORDINATE, DG_MAX_COORDINATE) * PER_METRE;
    const int64_t whole = (int64_t)place - (place < 0);
    const double t = place - (double)whole;
    const double *z = (const double *)profile + ((uint64_t)whole & (SAMPLES - 1));
    return z[1] + t / 2 *
                      (z[2] - z[0] +
                       t * (2 * z[0] - 5 * z[1] + 4 * z[2] - z[3] +
                            t * (3 * (z[1] - z[2]) + z[3] - z[0])));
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

    double *profile = DG_NEW(pool, double, SAMPLES + 3), top = 0;
    for (size_t i = 0; i < SAMPLES + 3; i++) {
        profile[i] = creal(terms[(i + SAMPLES - 1) % SAMPLES]);
        top = dg_max(top, profile[i]);
    }
    dg_pool_free(scratch);
    const dg_heightfield field = {height_at, profile, .detail = 1 / (2 * HIGHEST), .top = top};
    return dg_heightfield_shape(pool, "ISO 8608 road", &field);
}
