/* SplitMix64: the one source of all that is random. */
#ifndef DG_BASE_RANDOM_H
#define DG_BASE_RANDOM_H

#include <stdint.h>

static inline uint64_t dg_random_bits(uint64_t *state)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

/* At least 0, and below 1. */
static inline double dg_random_share(uint64_t *state)
{
    return (double)(dg_random_bits(state) >> 11) * 0x1p-53;
}

#endif
