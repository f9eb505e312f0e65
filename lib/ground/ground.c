#include "ground/ground.h"

#include <stdlib.h>
#include <string.h>

dg_status dg_ground_create_custom(dg_ground_fn *answer, void *user, dg_ground **ground,
                                  dg_errors *errors)
{
    if (!answer || !ground)
        return DG_REFUSE(errors, DG_MISUSE, "a ground needs a callback, and a place to be stored");
    *ground = malloc(sizeof **ground);
    if (!*ground)
        return DG_OUT_OF_MEMORY(errors);
    **ground = (dg_ground){answer, user};
    return DG_OK;
}

void dg_ground_destroy(dg_ground *ground)
{
    free(ground);
}

/* Hosts often work in single precision, so the normal is brought to unit length. */
static bool accept(dg_ground_query *query)
{
    const dg_vec normal = dg_load(query->normal), point = dg_load(query->point);
    const dg_vec velocity = dg_load(query->velocity);
    const double squared = dg_dot(normal, normal);
    if (fabs(squared - 1) > 1e-14)
        dg_store(query->normal, dg_normalized(normal));
    return squared > 0 && query->friction >= 0 &&
           isfinite(squared + dg_dot(point, point) + dg_dot(velocity, velocity) + query->friction);
}

bool dg_ground_ask(const dg_ground *ground, dg_ground_query *const *queries, size_t count,
                   dg_errors *errors)
{
    const size_t answer = offsetof(dg_ground_query, found);
    for (size_t i = 0; i < count; i++)
        memset((char *)queries[i] + answer, 0, sizeof(dg_ground_query) - answer);
    if (count)
        ground->answer(ground->user, queries, count);
    for (size_t i = 0; i < count; i++)
        if (queries[i]->found && !accept(queries[i]))
            return DG_FAIL(errors, DG_NOWHERE,
                           "the ground's answer to query %zu is unusable; expected finite numbers, "
                           "a normal, and friction of at least 0",
                           i);
    return true;
}
