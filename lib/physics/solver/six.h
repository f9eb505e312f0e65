/* Six numbers, one for each of a body's speeds, as a quad and a pair. */
#ifndef DG_PHYSICS_SOLVER_SIX_H
#define DG_PHYSICS_SOLVER_SIX_H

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
    const dg_quad wide = dg_splat(factor);
    return (dg_six){s.head * wide, s.tail * *(const dg_pair *)&wide};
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

/* Turns six quads into the six numbers of each lane. */
DG_INLINE void dg_transpose6(const dg_quad q[6], dg_six lanes[4])
{
    dg_quad pairs[3][2];
    DG_UNROLL
    for (int i = 0; i < 3; i++) {
        pairs[i][0] = DG_SHUFFLE(q[2 * i], q[2 * i + 1], 0, 4, 2, 6);
        pairs[i][1] = DG_SHUFFLE(q[2 * i], q[2 * i + 1], 1, 5, 3, 7);
    }
    DG_UNROLL
    for (int i = 0; i < 2; i++) {
        const dg_quad last = pairs[2][i];
        lanes[i] = (dg_six){DG_SHUFFLE(pairs[0][i], pairs[1][i], 0, 1, 4, 5), {last[0], last[1]}};
        lanes[i + 2] =
            (dg_six){DG_SHUFFLE(pairs[0][i], pairs[1][i], 2, 3, 6, 7), {last[2], last[3]}};
    }
}

/* The sum of each quad's lanes. */
DG_INLINE dg_six dg_sum_lanes6(const dg_quad q[6])
{
    dg_quad pairs[3];
    DG_UNROLL
    for (int i = 0; i < 3; i++)
        pairs[i] = DG_SHUFFLE(q[2 * i], q[2 * i + 1], 0, 4, 2, 6) +
                   DG_SHUFFLE(q[2 * i], q[2 * i + 1], 1, 5, 3, 7);
    const dg_quad last = pairs[2];
    return (dg_six){DG_SHUFFLE(pairs[0], pairs[1], 0, 1, 6, 7) +
                        DG_SHUFFLE(pairs[0], pairs[1], 2, 3, 4, 5),
                    (dg_pair){last[0], last[1]} + (dg_pair){last[2], last[3]}};
}

#endif
