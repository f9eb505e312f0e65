/* Six numbers, one for each of a body's speeds, as a quad and a pair; and two sixes as three quads.
 */
#ifndef DG_PHYSICS_SOLVER_SIX_H
#define DG_PHYSICS_SOLVER_SIX_H

#include <stddef.h>

#include "base/quads.h"

typedef double dg_pair __attribute__((vector_size(16), aligned(sizeof(double)), may_alias));

typedef struct dg_six {
    dg_quad head;
    dg_pair tail;
} dg_six;

DG_INLINE dg_six dg_load6(const double *numbers)
{
    return (dg_six){*(const dg_quad *)numbers, *(const dg_pair *)(numbers + 4)};
}

DG_INLINE void dg_store6(double *numbers, dg_six s)
{
    *(dg_quad *)numbers = s.head;
    *(dg_pair *)(numbers + 4) = s.tail;
}

DG_INLINE dg_six dg_scale6(dg_six s, double factor)
{
    return (dg_six){s.head * factor, s.tail * factor};
}

DG_INLINE dg_six dg_times6(dg_six a, dg_six b)
{
    return (dg_six){a.head * b.head, a.tail * b.tail};
}

DG_INLINE dg_six dg_add6(dg_six a, dg_six b)
{
    return (dg_six){a.head + b.head, a.tail + b.tail};
}

DG_INLINE dg_six dg_sub6(dg_six a, dg_six b)
{
    return (dg_six){a.head - b.head, a.tail - b.tail};
}

DG_INLINE void dg_add_to6(double *numbers, dg_six s)
{
    dg_store6(numbers, dg_add6(s, dg_load6(numbers)));
}

DG_INLINE dg_six dg_abs6(dg_six s)
{
    return (dg_six){dg_abs4(s.head), {fabs(s.tail[0]), fabs(s.tail[1])}};
}

DG_INLINE double dg_sum6(dg_six s)
{
    const dg_pair halves =
        (dg_pair){s.head[0], s.head[1]} + (dg_pair){s.head[2], s.head[3]} + s.tail;
    return halves[0] + halves[1];
}

DG_INLINE double dg_dot6(const double *a, const double *b)
{
    return dg_sum6(dg_times6(dg_load6(a), dg_load6(b)));
}

/* Lanes 0 to 3 are those of `a`, and 4 to 7 those of `b`. */
#ifdef __clang__
#define DG_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define DG_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (dg_mask){__VA_ARGS__})
#endif

/* A border, or two rows of a block. */
typedef struct __attribute__((may_alias)) dg_twelve {
    dg_quad q[3];
} dg_twelve;

DG_INLINE dg_twelve dg_load12(const double *numbers)
{
    return (dg_twelve){{DG_QUAD(numbers), DG_QUAD(numbers + 4), DG_QUAD(numbers + 8)}};
}

DG_INLINE dg_twelve dg_load_sixes(const double *first, const double *second)
{
    const dg_pair low = *(const dg_pair *)(first + 4), high = *(const dg_pair *)second;
    return (dg_twelve){{DG_QUAD(first), {low[0], low[1], high[0], high[1]}, DG_QUAD(second + 2)}};
}

DG_INLINE void dg_store_sixes(double *first, double *second, dg_twelve t)
{
    dg_store6(first, (dg_six){t.q[0], {t.q[1][0], t.q[1][1]}});
    *(dg_pair *)second = (dg_pair){t.q[1][2], t.q[1][3]};
    DG_QUAD(second + 2) = t.q[2];
}

DG_INLINE void dg_add_to12(void *twelve, dg_twelve t)
{
    dg_twelve *to = twelve;
    DG_UNROLL
    for (int i = 0; i < 3; i++)
        to->q[i] += t.q[i];
}

/* Whether `count` quads are all zero, of either sign. */
DG_INLINE bool dg_are_zero(const double *numbers, ptrdiff_t count)
{
    dg_mask bits = {0};
    DG_UNROLL
    for (ptrdiff_t i = 0; i < count; i++)
        bits |= (dg_mask)DG_QUAD(numbers + 4 * i);
    return !dg_any(bits & INT64_MAX);
}

/* The first six by `a`, and the second by `b`. */
DG_INLINE dg_twelve dg_scale12(dg_twelve t, double a, double b)
{
    const dg_quad x = dg_splat(a), y = dg_splat(b);
    return (dg_twelve){{t.q[0] * x, t.q[1] * DG_SHUFFLE(x, y, 0, 1, 6, 7), t.q[2] * y}};
}

DG_INLINE dg_twelve dg_first_twice(dg_twelve t)
{
    return (dg_twelve){
        {t.q[0], DG_SHUFFLE(t.q[1], t.q[0], 0, 1, 4, 5), DG_SHUFFLE(t.q[0], t.q[1], 2, 3, 4, 5)}};
}

DG_INLINE dg_six dg_second(dg_twelve t)
{
    return (dg_six){DG_SHUFFLE(t.q[1], t.q[2], 2, 3, 4, 5), {t.q[2][2], t.q[2][3]}};
}

/* The low halves of two quads side by side, and their high halves. */
#define DG_LOWS(a, b) DG_SHUFFLE(a, b, 0, 1, 4, 5)
#define DG_HIGHS(a, b) DG_SHUFFLE(a, b, 2, 3, 6, 7)

/* Turns six quads into the six numbers of each lane, twice over. */
DG_INLINE void dg_transpose_twice(const dg_quad q[6], dg_twelve lanes[4])
{
    DG_UNROLL
    for (int i = 0; i < 2; i++) {
        dg_quad p[3];
        DG_UNROLL
        for (int k = 0; k < 3; k++)
            p[k] = i ? DG_SHUFFLE(q[2 * k], q[2 * k + 1], 1, 5, 3, 7)
                     : DG_SHUFFLE(q[2 * k], q[2 * k + 1], 0, 4, 2, 6);
        lanes[i] = (dg_twelve){{DG_LOWS(p[0], p[1]), DG_LOWS(p[2], p[0]), DG_LOWS(p[1], p[2])}};
        lanes[i + 2] =
            (dg_twelve){{DG_HIGHS(p[0], p[1]), DG_HIGHS(p[2], p[0]), DG_HIGHS(p[1], p[2])}};
    }
}

/* The sum of each quad's lanes. */
DG_INLINE dg_quad dg_sum_lanes(dg_quad a, dg_quad b, dg_quad c, dg_quad d)
{
    const dg_quad x = DG_SHUFFLE(a, b, 0, 4, 2, 6) + DG_SHUFFLE(a, b, 1, 5, 3, 7);
    const dg_quad y = DG_SHUFFLE(c, d, 0, 4, 2, 6) + DG_SHUFFLE(c, d, 1, 5, 3, 7);
    return DG_SHUFFLE(x, y, 0, 1, 6, 7) + DG_SHUFFLE(x, y, 2, 3, 4, 5);
}

#endif
