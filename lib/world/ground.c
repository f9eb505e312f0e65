/* Grounds, as a host makes and reads them. */
#include <stdlib.h>

#include "physics/ground/ground.h"

typedef struct order {
    dg_ground *ground;
    double grade, bank;
    dg_height_fn *height; /* NULL for a plane */
    void *user;
    double detail;
} order;

static void build(void *argument)
{
    const order *o = argument;
    dg_pool *pool = &o->ground->pool;
    dg_ground_set_shape(o->ground, o->height ? dg_host_shape(pool, o->height, o->user, o->detail)
                                             : dg_plane_shape(pool, o->grade, o->bank));
}

static dg_status create(order o, double friction, dg_ground **ground, dg_errors *errors)
{
    if (!(friction >= 0 && isfinite(friction)))
        return DG_REFUSE(errors, DG_BAD_INPUT, "friction is %g; expected at least 0", friction);
    o.ground = calloc(1, sizeof *o.ground);
    if (!o.ground || !dg_pool_run(&o.ground->pool, build, &o)) {
        dg_ground_destroy(o.ground);
        return DG_OUT_OF_MEMORY(errors);
    }
    o.ground->material.friction = friction;
    *ground = o.ground;
    return DG_OK;
}

dg_status dg_ground_create_plane(double grade, double bank, double friction, dg_ground **ground,
                                 dg_errors *errors)
{
    if (!ground)
        return DG_REFUSE(errors, DG_MISUSE, "a ground needs a place to be stored");
    if (!(fabs(grade) < DG_PI / 2 && fabs(bank) < DG_PI / 2))
        return DG_REFUSE(errors, DG_BAD_INPUT, "a grade or a bank must be less than a right angle");
    return create((order){.grade = grade, .bank = bank}, friction, ground, errors);
}

dg_status dg_ground_create_surface(dg_height_fn *height, void *user, double detail, double friction,
                                   dg_ground **ground, dg_errors *errors)
{
    if (!height || !ground)
        return DG_REFUSE(errors, DG_MISUSE, "a ground needs a callback, and a place to be stored");
    if (!(detail > 0))
        return DG_REFUSE(errors, DG_BAD_INPUT, "detail is %g; expected a width above 0", detail);
    return create((order){.height = height, .user = user, .detail = detail}, friction, ground,
                  errors);
}

dg_status dg_ground_create_custom(dg_ground_fn *answer, void *user, dg_ground **ground,
                                  dg_errors *errors)
{
    if (!answer || !ground)
        return DG_REFUSE(errors, DG_MISUSE, "a ground needs a callback, and a place to be stored");
    *ground = malloc(sizeof **ground);
    if (!*ground)
        return DG_OUT_OF_MEMORY(errors);
    **ground = (dg_ground){.answer = answer, .user = user, .info.kind = "custom"};
    return DG_OK;
}

void dg_ground_destroy(dg_ground *ground)
{
    if (ground)
        dg_pool_free(&ground->pool);
    free(ground);
}

const dg_ground_info *dg_ground_describe(const dg_ground *ground)
{
    return ground ? &ground->info : NULL;
}

const dg_error *dg_ground_note(const dg_ground *ground, size_t index)
{
    return ground ? dg_errors_at(ground->notes, index) : NULL;
}

dg_status dg_ground_sample(const dg_ground *ground, double x, double y, double z, dg_touch *touch,
                           bool *found, dg_errors *errors)
{
    if (!ground || !touch || !found)
        return DG_REFUSE(errors, DG_MISUSE, "sampling needs a ground, and places for the answer");
    if (!isfinite(x + y) || isnan(z))
        return DG_REFUSE(errors, DG_BAD_INPUT, "x and y must be finite, and z a number");
    const bool answered = dg_ground_plumb(ground, NULL, (dg_vec){x, y, z}, touch, errors);
    *found = dg_is_found(touch);
    return answered ? DG_OK : DG_FAILED;
}

bool dg_ground_get_area(const dg_ground *ground, size_t index, dg_ground_area *area)
{
    if (!ground || !ground->shape || index > ground->patches.count || !area ||
        area->size < offsetof(dg_ground_area, soil) + sizeof area->soil)
        return false;
    const dg_patch all = {{-INFINITY, INFINITY}, {-INFINITY, INFINITY}, ground->material};
    const dg_patch *patch = index ? &ground->patches.items[index - 1] : &all;
    memcpy(area->x, patch->x, sizeof area->x);
    memcpy(area->y, patch->y, sizeof area->y);
    area->friction = patch->material.friction;
    area->soil = patch->material.soil;
    return true;
}

bool dg_ground_get_triangle(const dg_ground *ground, size_t index, double corners[3][3])
{
    if (!ground || !ground->shape || !ground->shape->triangles || !corners)
        return false;
    const dg_triangles *triangles = ground->shape->triangles;
    for (int k = 0; k < 3 && index < triangles->count; k++)
        dg_store(corners[k], triangles->vertices[triangles->corners[index][k]]);
    return index < triangles->count;
}
