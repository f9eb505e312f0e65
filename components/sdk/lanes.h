/* A batched type has one struct for up to four instances on one body, so that it can work on them
 * side by side. Each field is an array of four in it, and a number is a lane of a quad. Spare lanes
 * are zero.
 *
 * `declare`, `check`, `tune`, `reset` and `start` are called for each instance, with a `self` that
 * points to its own number in the first member. The other callbacks are called once, with the
 * struct; their queries are one after another, in the order of the lanes. */
#ifndef DG_COMPONENTS_SDK_LANES_H
#define DG_COMPONENTS_SDK_LANES_H

#include "base/assert.h"
#include "base/quads.h"

#define DG_LANES 4

/* The struct's first member. */
typedef struct dg_lanes {
    int64_t numbers[DG_LANES];
    int count;
} dg_lanes;

static inline int dg_lane_of(const void *self)
{
    const int64_t lane = *(const int64_t *)self;
    DG_ASSERT(lane >= 0 && lane < DG_LANES);
    return (int)lane;
}

/* The struct that an instance is in. */
static inline void *dg_batched(const void *self)
{
    return (int64_t *)self - dg_lane_of(self);
}

#endif
