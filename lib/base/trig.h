/* Sines and arctangents, four at a time, by Taylor's series. They are good to 2 parts in 10^15. */
#ifndef DG_BASE_TRIG_H
#define DG_BASE_TRIG_H

#include "base/quads.h"

typedef struct dg_phasors {
    dg_quad sin, cos;
} dg_phasors;

/* c[0] + c[1] x + ... + c[7] x^7, in an order that does not wait on itself. */
DG_INLINE dg_quad dg_polynomial(const double c[8], dg_quad x)
{
    const dg_quad x2 = x * x;
    return (c[0] + c[1] * x) + x2 * (c[2] + c[3] * x) +
           x2 * x2 * ((c[4] + c[5] * x) + x2 * (c[6] + c[7] * x));
}

/* For up to pi either way: from a quarter of the angle, doubled twice. */
DG_INLINE dg_phasors dg_phasors_of(dg_quad angle)
{
    static const double odd[] = {1,
                                 -1 / 6.0,
                                 1 / 120.0,
                                 -1 / 5040.0,
                                 1 / 362880.0,
                                 -1 / 39916800.0,
                                 1 / 6227020800.0,
                                 -1 / 1307674368000.0};
    static const double even[] = {
        -1 / 2.0,       1 / 24.0,        -1 / 720.0,         1 / 40320.0,
        -1 / 3628800.0, 1 / 479001600.0, -1 / 87178291200.0, 1 / 20922789888000.0};
    const dg_quad x = angle / 4, x2 = x * x;
    dg_phasors p = {x * dg_polynomial(odd, x2), 1 + x2 * dg_polynomial(even, x2)};
    DG_UNROLL
    for (int i = 0; i < 2; i++)
        p = (dg_phasors){2 * p.sin * p.cos, 1 - 2 * p.sin * p.sin};
    return p;
}

/* The angle of (x, y), for x >= 0 and off the origin. The point is first turned back by eighths of
 * a half turn, which leaves a tangent of at most 0.2. */
DG_INLINE dg_quad dg_atan4(dg_quad y, dg_quad x)
{
    static const double series[] = {-1 / 3.0,  1 / 5.0,  -1 / 7.0,  1 / 9.0,
                                    -1 / 11.0, 1 / 13.0, -1 / 15.0, 1 / 17.0};
    /* The tangent from which it is turned; by how much; and the tangent of that. */
    static const double turns[][3] = {{0.6681786379192989, DG_PI / 4, 1},
                                      {0.198912367379658, DG_PI / 8, 0.41421356237309503},
                                      {0.198912367379658, DG_PI / 8, 0.41421356237309503}};
    const dg_mask sign = (dg_mask)y & INT64_MIN;
    dg_quad turned = {0};
    y = dg_abs4(y);
    for (int i = 0; i < 3 && dg_any(y > turns[2][0] * x); i++) {
        const dg_mask steep = y > turns[i][0] * x;
        const dg_quad tangent = dg_keep(steep, dg_splat(turns[i][2])), lower = y - tangent * x;
        x += tangent * y;
        y = lower;
        turned += dg_keep(steep, dg_splat(turns[i][1]));
    }
    const dg_quad t = y / x, t2 = t * t, t8 = t2 * t2 * (t2 * t2);
    const dg_quad rest = dg_polynomial(series, t2) + t8 * t8 * (t2 * (1 / 21.0) - 1 / 19.0);
    return (dg_quad)((dg_mask)(turned + (t + t * t2 * rest)) ^ sign);
}

#endif
