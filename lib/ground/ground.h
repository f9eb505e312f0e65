/* A ground answers wheels' queries. The built-in ones use the interface that a host's does. */
#ifndef DG_GROUND_GROUND_H
#define DG_GROUND_GROUND_H

#include "base/errors.h"
#include "base/geometry.h"

struct dg_ground {
    dg_ground_fn *answer;
    void *user;
};

/* The plane z = 0, with friction 1. */
extern const dg_ground dg_level_ground;

/* Clears the answers, asks, and checks what comes back. False and an error if it is unusable. */
bool dg_ground_ask(const dg_ground *ground, dg_ground_query *const *queries, size_t count,
                   dg_errors *errors);

#endif
