/* A table in two dimensions, which users know as a map. Its numbers are a matrix, row after row,
 * whose corner counts the columns of values. Both axes rise.
 *
 *     n   y1  y2  ... yn
 *     x1  v11 v12 ... v1n
 *     x2  v21 v22 ... v2n */
#ifndef DG_BASE_CHART_H
#define DG_BASE_CHART_H

#include "base/array.h"
#include "base/assert.h"

#define DG_MAX_CHART_NUMBERS 100000

/* What a number of the matrix is. The first two are as in a curve's row. */
typedef enum dg_chart_part {
    DG_CHART_X,
    DG_CHART_VALUE,
    DG_CHART_Y,
    DG_CHART_CORNER
} dg_chart_part;

static inline size_t dg_chart_width(const double *numbers)
{
    const size_t width = (size_t)numbers[0] + 1;
    return width > 2 ? width : 2;
}

static inline dg_chart_part dg_chart_part_at(const double *numbers, size_t index)
{
    const size_t width = dg_chart_width(numbers);
    DG_ASSERT(width > 0);
    return index < width   ? (index ? DG_CHART_Y : DG_CHART_CORNER)
           : index % width ? DG_CHART_VALUE
                           : DG_CHART_X;
}

/* Bilinear, and flat beyond the edges. `slopes`, along x and y, may be NULL. */
double dg_chart_at(const dg_array *chart, double x, double y, double slopes[2]);

#endif
