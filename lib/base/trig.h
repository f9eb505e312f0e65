/* Sines and arctangents for the step's inner loops, where a call into the C library costs more than
 * the sum. They are good to a few parts in 10^16. */
#ifndef DG_BASE_TRIG_H
#define DG_BASE_TRIG_H

#include "base/geometry.h"

typedef struct dg_phasor {
    double sin, cos;
} dg_phasor;

/* Taylor's two series side by side, for up to pi / 4 either way. */
static inline dg_phasor dg_small_phasor(double x)
{
    typedef double pair __attribute__((vector_size(2 * sizeof(double))));
    const double x2 = x * x, x4 = x2 * x2;
    const pair a = (pair){-1 / 6.0, -1 / 2.0} + x2 * (pair){1 / 120.0, 1 / 24.0};
    const pair b = (pair){-1 / 5040.0, -1 / 720.0} + x2 * (pair){1 / 362880.0, 1 / 40320.0};
    const pair c =
        (pair){-1 / 39916800.0, -1 / 3628800.0} + x2 * (pair){1 / 6227020800.0, 1 / 479001600.0};
    const pair d = (pair){-1 / 1307674368000.0, -1 / 87178291200.0} +
                   x2 * (pair){1 / 355687428096000.0, 1 / 20922789888000.0};
    const pair rest = x2 * (a + x4 * b + x4 * x4 * (c + x4 * d));
    return (dg_phasor){x + x * rest[0], 1 + rest[1]};
}

/* Takes whole quarter turns off, with pi / 2 in two parts of which the first multiplies exactly. */
static inline dg_phasor dg_phasor_of(double x)
{
    if (fabs(x) <= DG_PI / 4)
        return dg_small_phasor(x);
    if (!(fabs(x) < 100))
        return (dg_phasor){sin(x), cos(x)};
    const int quarters = (int)(x * (2 / DG_PI) + 64.5) - 64;
    const dg_phasor p =
        dg_small_phasor(x - quarters * 1.5707963267341256 - quarters * 6.077100506506192e-11);
    const double round[] = {p.sin, p.cos, -p.sin, -p.cos};
    return (dg_phasor){round[quarters & 3], round[(quarters + 1) & 3]};
}

/* Taylor's series, for up to 1 / 8 either way. */
static inline double dg_small_atan(double x)
{
    const double x2 = x * x, x4 = x2 * x2;
    const double low = (-1 / 3.0 + x2 * (1 / 5.0)) + x4 * (-1 / 7.0 + x2 * (1 / 9.0));
    const double high = (-1 / 11.0 + x2 * (1 / 13.0)) + x4 * (-1 / 15.0 + x2 * (1 / 17.0));
    return x + x * x2 * (low + x4 * x4 * high);
}

/* atan x = atan c + atan((x - c) / (1 + x c)), for the nearest quarter c. */
static inline double dg_atan(double x)
{
    static const double quarters[] = {0, 0.24497866312686414, 0.4636476090008061,
                                      0.6435011087932844, DG_PI / 4};
    const double size = fabs(x);
    if (size <= 0.125)
        return dg_small_atan(x);
    if (!(size < 1.125))
        return atan(x);
    const int k = (int)(4 * size + 0.5);
    return copysign(quarters[k] + dg_small_atan((size - k / 4.0) / (1 + size * (k / 4.0))), x);
}

static inline double dg_atan2(double y, double x)
{
    if (fabs(y) > fabs(x))
        return copysign(DG_PI / 2, y) - dg_atan(x / y);
    return x > 0 ? dg_atan(y / x) : x < 0 ? copysign(DG_PI, y) + dg_atan(y / x) : atan2(y, x);
}

#endif
