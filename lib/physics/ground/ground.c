/* Asking a ground. */
#include "physics/ground/ground.h"

/* Where a host's plumb line for the topmost ground starts, in metres: above any mountain, and still
 * good to a millimetre in single precision. */
#define SKY 1e4

static const dg_material *material_at(const dg_ground *ground, const double *point)
{
    for (size_t i = ground->patches.count; i-- > 0;) {
        const dg_patch *patch = &ground->patches.items[i];
        if (point[0] >= patch->x[0] && point[0] < patch->x[1] && point[1] >= patch->y[0] &&
            point[1] < patch->y[1])
            return &patch->material;
    }
    return &ground->material;
}

static void take_short_cuts(const dg_ground_shape *shape, dg_ground_query *const *queries,
                            size_t count)
{
    for (size_t i = 0; i < count;) {
        dg_ground_query *four[4];
        int lanes = 0;
        for (; i < count && lanes < 4; i++)
            if (queries[i]->probe == DG_WHEEL_PROBE)
                four[lanes++] = queries[i];
        for (int spare = lanes; lanes && spare < 4; spare++)
            four[spare] = four[0];
        if (lanes)
            shape->wheels(shape, four);
    }
}

static void answer(void *user, dg_ground_query *const *queries, size_t count)
{
    const dg_ground *ground = user;
    const dg_ground_shape *shape = ground->shape;
    if (shape->wheels)
        take_short_cuts(shape, queries, count);
    for (size_t i = 0; i < count; i++) {
        dg_ground_query *query = queries[i];
        dg_meet_fn *meet = query->probe == DG_WHEEL_PROBE ? shape->wheel
                           : query->probe == DG_BOX_PROBE ? shape->box
                                                          : shape->plumb;
        if (!query->count)
            meet(shape, query);
        for (size_t k = 0; k < query->count; k++) {
            const dg_material *material = material_at(ground, query->touches[k].point);
            query->touches[k].friction = material->friction;
            query->touches[k].soil = material->soil;
        }
    }
}

const dg_ground dg_level_ground = {.answer = answer,
                                   .user = (void *)&dg_level_ground,
                                   .shape = &dg_level_plane.shape,
                                   .material.friction = 1};

void dg_ground_set_shape(dg_ground *ground, const dg_ground_shape *shape)
{
    ground->answer = answer;
    ground->user = ground;
    ground->shape = shape;
    ground->info = shape->info;
}

static bool is_sound(const dg_soil *soil)
{
    return soil->size >= sizeof *soil && soil->kc >= 0 && soil->kphi >= 0 &&
           soil->kc + soil->kphi > 0 && soil->n > 0 && soil->n < 3 && soil->cohesion >= 0 &&
           soil->friction_angle >= 0 && soil->friction_angle < DG_PI / 2 &&
           soil->shear_modulus > 0 && soil->depth > 0;
}

/* Hosts often work in single precision, so the normal is brought to unit length. */
static bool accept(dg_touch *touch)
{
    const dg_vec normal = dg_load(touch->normal), point = dg_load(touch->point);
    const dg_vec velocity = dg_load(touch->velocity);
    const double squared = dg_dot(normal, normal);
    if (fabs(squared - 1) > 1e-14)
        dg_store(touch->normal, dg_normalized(normal));
    return squared > 0 && touch->friction >= 0 && (!touch->soil || is_sound(touch->soil)) &&
           isfinite(squared + dg_dot(point, point) + dg_dot(velocity, velocity) + touch->depth +
                    touch->friction);
}

static bool refuse(const dg_ground *ground, const dg_ground_query *query, dg_errors *errors)
{
    if (ground->shape && ground->shape->explain)
        ground->shape->explain(ground->shape, errors);
    else
        dg_report(errors, DG_NOWHERE,
                  "the ground's answer near x = %g, y = %g is unusable; expected at most %zu "
                  "touches, with finite numbers, a normal, friction of at least 0, and a whole "
                  "soil or none",
                  query->center[0], query->center[1], query->capacity);
    return false;
}

bool dg_ground_ask(const dg_ground *ground, dg_ground_query *const *queries, size_t count,
                   dg_errors *errors)
{
    for (size_t i = 0; i < count; i++) {
        queries[i]->count = 0;
        if (!ground->shape) /* which would write whole touches */
            memset(queries[i]->touches, 0, queries[i]->capacity * sizeof(dg_touch));
    }
    if (count)
        ground->answer(ground->user, queries, count);
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < queries[i]->count; k++)
            if (k == queries[i]->capacity || !accept(&queries[i]->touches[k]))
                return refuse(ground, queries[i], errors);
    return true;
}

bool dg_ground_plumb(const dg_ground *ground, dg_vec from, dg_touch *touch, dg_errors *errors)
{
    const double z = ground->shape || isfinite(from.z) ? from.z : copysign(SKY, from.z);
    dg_ground_query query = {.probe = DG_PLUMB_PROBE,
                             .center = {from.x, from.y, z},
                             .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                             .reach = 2 * SKY,
                             .touches = touch,
                             .capacity = 1};
    *touch = (dg_touch){0};
    const bool answered = dg_ground_ask(ground, (dg_ground_query *[]){&query}, 1, errors);
    if (!answered || !query.count)
        *touch = (dg_touch){0};
    return answered;
}
