/* Arithmetic on two doubles at a time. Each lane does what a scalar loop would, so the bits are the
 * same on targets that have no vector instructions. */
#ifndef DG_SOLVER_PAIRS_H
#define DG_SOLVER_PAIRS_H

typedef double dg_pair
    __attribute__((vector_size(2 * sizeof(double)), aligned(sizeof(double)), may_alias));

/* y += a x */
static inline void dg_add_multiple(double *restrict y, double a, const double *restrict x,
                                   int count)
{
    int i = 0;
    for (; i + 2 <= count; i += 2)
        *(dg_pair *)(y + i) += a * *(const dg_pair *)(x + i);
    if (i < count)
        y[i] += a * x[i];
}

#endif
