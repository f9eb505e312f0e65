/* Values whose size varies: lists, curves and strings. */
#ifndef DG_BASE_ARRAY_H
#define DG_BASE_ARRAY_H

#include "base/assert.h"
#include "base/pool.h"

/* Never changed once filled, so that fields can share one. A curve holds x y, x y, ... with x
 * rising; a string holds its terminated text, padded with zeros. */
typedef struct dg_array {
    size_t count;
    double numbers[];
} dg_array;

static inline dg_array *dg_array_new(dg_pool *pool, size_t count)
{
    dg_array *array = dg_alloc(pool, 1, sizeof(dg_array) + count * sizeof(double));
    array->count = count;
    return array;
}

/* The point of a curve that begins the segment which holds `x`. Beyond the ends, that is the first
 * segment or the last. Bisection leaves a few, which are quicker to walk. */
static inline const double *dg_curve_segment(const dg_array *curve, double x)
{
    DG_ASSERT(curve->count >= 4 && curve->count % 2 == 0);
    const double *point = curve->numbers, *last = point + curve->count - 4;
    for (size_t span = curve->count / 2 - 1; span > 8; span -= span / 2)
        point += point[2 * (span / 2)] <= x ? 2 * (span / 2) : 0;
    while (point[2] <= x && point < last)
        point += 2;
    return point;
}

/* Linear between points and flat beyond the ends. `slope` may be NULL. */
static inline double dg_curve_at(const dg_array *curve, double x, double *slope)
{
    const double *first = curve->numbers, *last = first + curve->count - 2;
    if (!(x >= first[0] && x < last[0])) {
        if (slope)
            *slope = 0;
        return x >= last[0] ? last[1] : first[1];
    }
    const double *point = dg_curve_segment(curve, x);
    const double rise = (point[3] - point[1]) / (point[2] - point[0]);
    if (slope)
        *slope = rise;
    return point[1] + rise * (x - point[0]);
}

#endif
