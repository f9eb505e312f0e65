/* Finds the voids that a file does not declare. Such samples share a value that lies further from
 * all other heights than the ground could have fallen or risen. */
#include "formats/terrain/internal.h"

/* In metres, between a void and all other heights. */
#define TO_MARKER 100.0
#define DOWN_A_SHAFT 30.0
#define DOWN_A_CLIFF 400.0 /* a survey of a higher one has samples on its face */
#define TO_ANYTHING 5000.0
#define SHEER 5.0 /* cells; any less is a slope, to a value that is no marker */

/* -999, 9999.9, -8888 and the like; -10000 and the like; and the ends of integers. */
static bool is_marker(double sample)
{
    if (sample > -999 && sample < 8888)
        return false;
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

/* The two lowest values, and the two highest. */
typedef struct extremes {
    double low, next_low, high, next_high;
} extremes;

static extremes extremes_of(const dg_grid *grid)
{
    extremes e = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (const double *h = grid->heights; h < grid->heights + grid->nx * grid->ny; h++) {
        if (*h < e.next_low && *h != e.low) {
            e.next_low = dg_max(*h, e.low);
            e.low = dg_min(*h, e.low);
        }
        if (*h > e.next_high && *h != e.high) {
            e.next_high = dg_min(*h, e.high);
            e.high = dg_max(*h, e.high);
        }
    }
    return e;
}

/* A suspect of NaN stands for every marker. */
static inline bool is_suspect(double sample, double suspect)
{
    return isnan(suspect) ? is_marker(sample) : sample == suspect;
}

/* Of the samples that are not suspects. */
typedef struct spread {
    double low, high;
    double step; /* the greatest between neighbours */
} spread;

static spread spread_of(const dg_grid *grid, double suspect)
{
    spread s = {INFINITY, -INFINITY, 0};
    for (size_t iy = 0; iy < grid->ny; iy++)
        for (size_t ix = 0; ix < grid->nx; ix++) {
            const double *h = &grid->heights[iy * grid->nx + ix];
            if (isnan(*h) || is_suspect(*h, suspect))
                continue;
            s.low = dg_min(s.low, *h);
            s.high = dg_max(s.high, *h);
            const double neighbours[] = {ix ? h[-1] : NAN, iy ? *(h - grid->nx) : NAN};
            for (int k = 0; k < 2; k++)
                if (fabs(*h - neighbours[k]) > s.step && !is_suspect(neighbours[k], suspect))
                    s.step = fabs(*h - neighbours[k]);
        }
    return s;
}

static void remove_suspects(dg_grid *grid, double suspect, double least)
{
    const spread s = spread_of(grid, suspect);
    const double reach = dg_max(least, 2 * s.step);
    for (size_t i = 0; i < grid->nx * grid->ny && s.low <= s.high; i++)
        if (grid->heights[i] < s.low - reach || grid->heights[i] > s.high + reach)
            grid->heights[i] = NAN;
}

/* Whether a value is only in holes inside the grid, and nowhere three samples wide both ways. */
static bool is_in_shafts(const dg_grid *grid, double value)
{
    for (size_t iy = 0; iy < grid->ny; iy++)
        for (size_t ix = 0; ix < grid->nx; ix++) {
            const double *h = &grid->heights[iy * grid->nx + ix];
            if (*h == value && (!ix || !iy || ix + 1 == grid->nx || iy + 1 == grid->ny ||
                                (h[-1] == value && h[1] == value && *(h - grid->nx) == value &&
                                 h[grid->nx] == value)))
                return false;
        }
    return true;
}

/* Two levels are a cliff, as someone would draw it. */
static double least_drop(const dg_grid *grid, const extremes *e)
{
    return is_in_shafts(grid, e->low) ? DOWN_A_SHAFT
           : e->next_low < e->high    ? DOWN_A_CLIFF
                                      : TO_ANYTHING;
}

void dg_grid_find_voids(dg_grid *grid, double unit, bool any_value)
{
    for (double *h = grid->heights; h < grid->heights + grid->nx * grid->ny; h++)
        if (!dg_is_coordinate(*h * unit)) /* such as -3.4e38 */
            *h = NAN;
    extremes e = extremes_of(grid);
    if ((e.high - e.low) * unit > TO_MARKER && (is_marker(e.low) || is_marker(e.high))) {
        remove_suspects(grid, NAN, TO_MARKER / unit);
        e = extremes_of(grid);
    }
    if (!any_value || !(e.low < e.high))
        return;
    const double sheer = SHEER * dg_max(grid->dx, grid->dy);
    /* Of two levels, the one that is further from the sea's is the void. */
    const bool rises = e.next_low < e.high || e.high > -e.low;
    if ((e.high - e.next_high) * unit > TO_ANYTHING && rises)
        remove_suspects(grid, e.high, dg_max(TO_ANYTHING, sheer) / unit);
    if ((e.next_low - e.low) * unit > DOWN_A_SHAFT)
        remove_suspects(grid, e.low, dg_max(least_drop(grid, &e), sheer) / unit);
}
