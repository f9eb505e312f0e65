#include "base/chart.h"

#include "base/geometry.h"

/* Where a number lies along an axis: between two offsets, which are one beyond its ends. */
typedef struct span {
    size_t from, to;
    double share, slope; /* of the way, and of that share */
} span;

/* The axis is at the offsets from `stride` to `count` times that. */
static span locate(const double *numbers, size_t stride, size_t count, double at)
{
    size_t low = 1, high = count;
    if (!(at >= numbers[stride] && at < numbers[count * stride])) {
        const size_t end = at >= numbers[stride] ? count * stride : stride;
        return (span){end, end, 0, 0};
    }
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(numbers[middle * stride] <= at ? &low : &high) = middle;
    }
    const double first = numbers[low * stride], length = numbers[high * stride] - first;
    return (span){low * stride, high * stride, (at - first) / length, 1 / length};
}

double dg_chart_at(const dg_array *chart, double x, double y, double slopes[2])
{
    const double *numbers = chart->numbers;
    const size_t width = dg_chart_width(numbers);
    DG_ASSERT(width >= 2 && chart->count >= 2 * width && chart->count % width == 0);
    const span row = locate(numbers, width, chart->count / width - 1, x);
    const span column = locate(numbers, 1, width - 1, y);
    const double *a = numbers + row.from, *b = numbers + row.to;
    const double rise_a = a[column.to] - a[column.from], rise_b = b[column.to] - b[column.from];
    const double on_a = a[column.from] + column.share * rise_a;
    const double on_b = b[column.from] + column.share * rise_b;
    if (slopes) {
        slopes[0] = row.slope * (on_b - on_a);
        slopes[1] = column.slope * dg_lerp(rise_a, rise_b, row.share);
    }
    return dg_lerp(on_a, on_b, row.share);
}
