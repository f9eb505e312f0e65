/* Arithmetic on four doubles at a time. Each lane does what a scalar loop would, and nothing is
 * fused, so the bits are the same with vector instructions and without. */
#ifndef DG_BASE_QUADS_H
#define DG_BASE_QUADS_H

#include <stdbool.h>
#include <stdint.h>

#include "base/geometry.h"

/* Compiles a static function, with all that it calls in its file, once more for AVX2. The loader
 * picks one of the two. ThreadSanitizer is not yet running when it does so. */
#if defined(HAVE_TARGET_CLONES) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define DG_WIDE __attribute__((target_clones("avx2", "default"), flatten))
#else
#define DG_WIDE
#endif

/* For whatever takes or returns a quad: the two targets would pass it in different ways. */
#define DG_INLINE static inline __attribute__((always_inline))

#define DG_UNROLL _Pragma("GCC unroll 16")

typedef double dg_quad __attribute__((vector_size(32), aligned(sizeof(double)), may_alias));
/* What comparing quads gives: all ones in a lane where it is true, and zero where it is not. */
typedef int64_t dg_mask __attribute__((vector_size(32), aligned(sizeof(double)), may_alias));

typedef struct dg_vec4 {
    dg_quad x, y, z;
} dg_vec4;

/* The four from `numbers` on, in place. */
#define DG_QUAD(numbers) (*(dg_quad *)(numbers))

/* One member of each of four structs, from an array of pointers to them. */
#define DG_GATHER(four, member) \
    dg_quad_of((four)[0]->member, (four)[1]->member, (four)[2]->member, (four)[3]->member)
#define DG_GATHER_ARRAY(four, member) \
    ((dg_vec4){DG_GATHER(four, member[0]), DG_GATHER(four, member[1]), DG_GATHER(four, member[2])})

DG_INLINE dg_quad dg_quad_of(double a, double b, double c, double d)
{
    return (dg_quad){a, b, c, d};
}

DG_INLINE dg_quad dg_gather_at(const double *numbers, const int at[4])
{
    return (dg_quad){numbers[at[0]], numbers[at[1]], numbers[at[2]], numbers[at[3]]};
}

DG_INLINE dg_quad dg_splat(double x)
{
    return (dg_quad){x, x, x, x};
}

DG_INLINE dg_quad dg_pick(dg_mask which, dg_quad if_true, dg_quad if_false)
{
    return (dg_quad)((which & (dg_mask)if_true) | (~which & (dg_mask)if_false));
}

/* Zero in the other lanes, whatever they held. */
DG_INLINE dg_quad dg_keep(dg_mask which, dg_quad q)
{
    return (dg_quad)(which & (dg_mask)q);
}

/* Whether any bit is set, so it need not be the result of a comparison. */
DG_INLINE bool dg_any(dg_mask mask)
{
    const dg_mask halves = mask | (dg_mask){mask[2], mask[3], mask[0], mask[1]};
    return halves[0] | halves[1];
}

/* A bit for each lane, the first lowest. */
DG_INLINE unsigned dg_bits(dg_mask mask)
{
#ifdef __SSE__
    typedef float floats __attribute__((vector_size(16)));
    const union {
        dg_mask whole;
        floats halves[2];
    } split = {mask};
    return (unsigned)__builtin_ia32_movmskps(
        __builtin_ia32_shufps(split.halves[0], split.halves[1], 0x88));
#else
    return (unsigned)((mask[0] & 1) | (mask[1] & 2) | (mask[2] & 4) | (mask[3] & 8));
#endif
}

DG_INLINE dg_mask dg_mask_of(unsigned bits)
{
    return ((dg_mask){1, 2, 4, 8} & bits) != 0;
}

/* For each lane that has its bit. */
#define DG_EACH_LANE(lane, bits)                                           \
    for (int lanes_left = (int)(bits), lane;                               \
         lanes_left && (lane = __builtin_ctz((unsigned)lanes_left), true); \
         lanes_left &= lanes_left - 1)

DG_INLINE double dg_quad_sum(dg_quad q)
{
    const dg_quad halves = q + (dg_quad){q[2], q[3], q[0], q[1]};
    return halves[0] + halves[1];
}

DG_INLINE dg_quad dg_abs4(dg_quad q)
{
    return (dg_quad)((dg_mask)q & INT64_MAX);
}

/* Compilers know these loops as single instructions. */
DG_INLINE dg_quad dg_min4(dg_quad a, dg_quad b)
{
    dg_quad least;
    for (int i = 0; i < 4; i++)
        least[i] = a[i] < b[i] ? a[i] : b[i];
    return least;
}

DG_INLINE dg_quad dg_max4(dg_quad a, dg_quad b)
{
    dg_quad most;
    for (int i = 0; i < 4; i++)
        most[i] = a[i] > b[i] ? a[i] : b[i];
    return most;
}

DG_INLINE dg_quad dg_sqrt4(dg_quad q)
{
    dg_quad root;
    for (int i = 0; i < 4; i++)
        root[i] = sqrt(q[i]);
    return root;
}

DG_INLINE dg_quad dg_at_least(dg_quad q, double least)
{
    return dg_max4(q, dg_splat(least));
}

DG_INLINE dg_quad dg_at_most(dg_quad q, double most)
{
    return dg_min4(q, dg_splat(most));
}

/* ---- Four vectors, as in geometry.h ---------------------------------------------------------- */

DG_INLINE dg_vec4 dg_splat_vec(dg_vec v)
{
    return (dg_vec4){dg_splat(v.x), dg_splat(v.y), dg_splat(v.z)};
}

DG_INLINE dg_vec4 dg_vec4_of(dg_vec a, dg_vec b, dg_vec c, dg_vec d)
{
    return (dg_vec4){{a.x, b.x, c.x, d.x}, {a.y, b.y, c.y, d.y}, {a.z, b.z, c.z, d.z}};
}

DG_INLINE dg_vec dg_lane(const dg_vec4 *v, int lane)
{
    return (dg_vec){v->x[lane], v->y[lane], v->z[lane]};
}

DG_INLINE void dg_set_lane(dg_vec4 *v, int lane, dg_vec value)
{
    v->x[lane] = value.x;
    v->y[lane] = value.y;
    v->z[lane] = value.z;
}

DG_INLINE dg_vec4 dg_pick4(dg_mask which, dg_vec4 if_true, dg_vec4 if_false)
{
    return (dg_vec4){dg_pick(which, if_true.x, if_false.x), dg_pick(which, if_true.y, if_false.y),
                     dg_pick(which, if_true.z, if_false.z)};
}

DG_INLINE dg_vec4 dg_keep4(dg_mask which, dg_vec4 v)
{
    return (dg_vec4){dg_keep(which, v.x), dg_keep(which, v.y), dg_keep(which, v.z)};
}

/* For a copy from memory to memory, which compilers would otherwise make in halves of quads. */
DG_INLINE dg_vec4 dg_copy4(const dg_vec4 *v)
{
    return (dg_vec4){v->x, v->y, v->z};
}

DG_INLINE dg_vec4 dg_load4(const dg_quad *quads)
{
    return (dg_vec4){quads[0], quads[1], quads[2]};
}

DG_INLINE void dg_store4(dg_quad *quads, dg_vec4 v)
{
    quads[0] = v.x;
    quads[1] = v.y;
    quads[2] = v.z;
}

DG_INLINE dg_vec4 dg_add4(dg_vec4 a, dg_vec4 b)
{
    return (dg_vec4){a.x + b.x, a.y + b.y, a.z + b.z};
}

DG_INLINE dg_vec4 dg_sub4(dg_vec4 a, dg_vec4 b)
{
    return (dg_vec4){a.x - b.x, a.y - b.y, a.z - b.z};
}

DG_INLINE dg_vec4 dg_scale4(dg_vec4 v, dg_quad factor)
{
    return (dg_vec4){v.x * factor, v.y * factor, v.z * factor};
}

DG_INLINE dg_vec4 dg_add_scaled4(dg_vec4 a, dg_quad factor, dg_vec4 b)
{
    return dg_add4(a, dg_scale4(b, factor));
}

DG_INLINE dg_quad dg_dot4(dg_vec4 a, dg_vec4 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

DG_INLINE dg_vec4 dg_cross4(dg_vec4 a, dg_vec4 b)
{
    return (dg_vec4){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

DG_INLINE dg_vec4 dg_into_axes4(const dg_axes *axes, dg_vec4 v)
{
    return (dg_vec4){dg_dot4(dg_splat_vec(axes->x), v), dg_dot4(dg_splat_vec(axes->y), v),
                     dg_dot4(dg_splat_vec(axes->z), v)};
}

DG_INLINE dg_vec4 dg_from_axes4(const dg_axes *axes, dg_vec4 v)
{
    const dg_vec4 along_x = dg_scale4(dg_splat_vec(axes->x), v.x);
    return dg_add_scaled4(dg_add_scaled4(along_x, v.y, dg_splat_vec(axes->y)), v.z,
                          dg_splat_vec(axes->z));
}

#endif
