/* Arithmetic on four doubles at a time. Each lane does what a scalar loop would, and nothing is
 * fused, so the bits are the same with vector instructions and without. */
#ifndef DG_BASE_QUADS_H
#define DG_BASE_QUADS_H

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

typedef double dg_quad
    __attribute__((vector_size(4 * sizeof(double)), aligned(sizeof(double)), may_alias));

/* The four from `numbers` on, in place. */
#define DG_QUAD(numbers) (*(dg_quad *)(numbers))

/* Each lane, or zero where its sign is negative. */
DG_INLINE dg_quad dg_quad_positive_part(dg_quad q)
{
    typedef unsigned long long bits __attribute__((vector_size(sizeof(dg_quad))));
    return (dg_quad)((bits)q & (((bits)q >> 63) - 1));
}

DG_INLINE double dg_quad_sum(dg_quad q)
{
    return (q[0] + q[2]) + (q[1] + q[3]);
}

#endif
