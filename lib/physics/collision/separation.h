/* How far apart two convex sets are, or how deep in each other. */
#ifndef DG_PHYSICS_COLLISION_SEPARATION_H
#define DG_PHYSICS_COLLISION_SEPARATION_H

#include "base/geometry.h"

typedef struct dg_separation {
    dg_vec normal; /* unit, from the second set to the first */
    double gap;    /* between their planes that have that normal; negative in overlap */
    dg_vec on[2];
} dg_separation;

/* Stores the first set's lowest point along a unit vector, and the second's highest. */
typedef void dg_facing_fn(const void *pair, dg_vec normal, dg_vec on[2]);

/* The normal with the greatest gap, and the closest points. It stops at any gap above `enough`. */
dg_separation dg_separate(dg_facing_fn *facing, const void *pair, dg_vec guess, double enough);

#endif
