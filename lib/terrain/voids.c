/* Finds the voids that a file does not declare. Such a sample has a value that programs use for "no
 * data", and lies further from all other heights than the ground could have fallen or risen. */
#include "terrain/internal.h"

#define LEAST_DROP 100.0 /* m */

/* 0; 999, -9999.9, 8888 and the like; -10000 and the like; and the ends of integers. */
static bool is_marker(double sample)
{
    if (fabs(sample) < 999)
        return sample == 0;
    const double size = sample < 0 ? floor(-sample) : sample;
    static const double ends[] = {0x1p15, 0x1p16, 0x1p31, 0x1p32};
    for (size_t i = 0; i < DG_COUNT(ends); i++)
        if (size >= ends[i] - 2 && size <= ends[i])
            return true;
    double ones = 111;
    while (9 * ones + 1 < size)
        ones = 10 * ones + 1;
    return size == 9 * ones || size == 8 * ones || (sample == -(9 * ones + 1) && size > 1000);
}

/* Of the samples that are no markers. */
typedef struct spread {
    double low, high;
    double step; /* the greatest between neighbours */
} spread;

static inline double step_to(double sample, double neighbour, double greatest)
{
    const double step = fabs(sample - neighbour);
    return step > greatest && !is_marker(neighbour) ? step : greatest;
}

static spread spread_of(const dg_grid *grid)
{
    spread s = {INFINITY, -INFINITY, 0};
    for (size_t iy = 0; iy < grid->ny; iy++)
        for (size_t ix = 0; ix < grid->nx; ix++) {
            const double *h = &grid->heights[iy * grid->nx + ix];
            if (isnan(*h) || is_marker(*h))
                continue;
            s.low = dg_min(s.low, *h);
            s.high = dg_max(s.high, *h);
            s.step = ix ? step_to(*h, h[-1], s.step) : s.step;
            s.step = iy ? step_to(*h, *(h - grid->nx), s.step) : s.step;
        }
    return s;
}

void dg_grid_find_voids(dg_grid *grid, double unit, bool zero_may_be)
{
    const size_t count = grid->nx * grid->ny;
    double low = INFINITY, high = -INFINITY;
    for (double *h = grid->heights; h < grid->heights + count; h++) {
        if (!dg_is_coordinate(*h * unit)) /* such as -3.4e38 */
            *h = NAN;
        low = *h < low ? *h : low;
        high = *h > high ? *h : high;
    }
    if (!((high - low) * unit > LEAST_DROP && (is_marker(low) || is_marker(high))))
        return;
    bool has_zero = false;
    for (size_t i = 0; i < count && !has_zero; i++)
        has_zero = grid->heights[i] == 0;
    spread s = spread_of(grid);
    /* One level and zero are a cliff, as someone would draw it. */
    if (has_zero && !(zero_may_be && s.low < s.high))
        s = (spread){dg_min(s.low, 0), dg_max(s.high, 0), s.step};
    const double reach = dg_max(LEAST_DROP / unit, 2 * s.step);
    for (size_t i = 0; i < count && s.low <= s.high; i++)
        if (grid->heights[i] < s.low - reach || grid->heights[i] > s.high + reach)
            grid->heights[i] = NAN;
}
