/* Level or inclined ground, through the origin. */
#include <stdlib.h>

#include "ground/ground.h"

typedef struct plane {
    dg_ground ground; /* first, so that freeing it frees the plane */
    dg_vec normal;
    double friction;
} plane;

static void answer(void *user, dg_ground_query *const *queries, size_t count)
{
    const plane *p = user;
    for (size_t i = 0; i < count; i++) {
        dg_ground_query *query = queries[i];
        const dg_vec hub = dg_load(query->hub);
        query->found = true;
        query->friction = p->friction;
        dg_store(query->point, dg_add_scaled(hub, -dg_dot(hub, p->normal), p->normal));
        dg_store(query->normal, p->normal);
    }
}

static const plane LEVEL = {.normal = {0, 0, 1}, .friction = 1};
const dg_ground dg_level_ground = {answer, (void *)&LEVEL};

dg_status dg_ground_create_plane(double grade, double bank, double friction, dg_ground **ground,
                                 dg_errors *errors)
{
    if (!ground)
        return DG_REFUSE(errors, DG_MISUSE, "a ground needs a place to be stored");
    if (!(fabs(grade) < DG_PI / 2 && fabs(bank) < DG_PI / 2))
        return DG_REFUSE(errors, DG_BAD_INPUT, "a grade or a bank must be less than a right angle");
    if (!(friction >= 0 && isfinite(friction)))
        return DG_REFUSE(errors, DG_BAD_INPUT, "friction is %g; expected at least 0", friction);
    plane *p = malloc(sizeof *p);
    if (!p)
        return DG_OUT_OF_MEMORY(errors);
    *p = (plane){{answer, p}, dg_normalized((dg_vec){-tan(grade), -tan(bank), 1}), friction};
    *ground = &p->ground;
    return DG_OK;
}
