/* The broad phase: which boxes overlap, in a time that is in proportion to their number. */
#ifndef DG_WORLD_GRID_H
#define DG_WORLD_GRID_H

#include "base/arena.h"
#include "physics/collision/convex.h"

#define DG_NO_BOUNDS \
    ((dg_bounds){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

/* Square cells on the map, which are hashed. */
typedef struct dg_grid_of_boxes {
    const dg_bounds *boxes;
    int count;
    double per_metre;
    uint32_t mask;
    int *starts; /* of each bucket's entries, and then of those that are too large for cells */
    struct dg_grid_entry *entries;
} dg_grid_of_boxes;

typedef void dg_visit_fn(void *user, int box);

/* Its cells suit the first `typical` boxes. It refers to them all. Empty ones are left out. */
dg_grid_of_boxes dg_grid_boxes(dg_arena *arena, const dg_bounds *boxes, int count, int typical);
/* Visits each box that overlaps `around` once, in no useful order. */
void dg_visit_boxes(const dg_grid_of_boxes *grid, const dg_bounds *around, dg_visit_fn *visit,
                    void *user);

static inline bool dg_is_empty(const dg_bounds *box)
{
    return !(box->low.x <= box->high.x);
}

static inline dg_bounds dg_grown(dg_bounds box, double by)
{
    const dg_vec all = {by, by, by};
    return (dg_bounds){dg_sub(box.low, all), dg_add(box.high, all)};
}

#endif
