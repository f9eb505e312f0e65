/* Asking a ground. */
#include "physics/ground/ground.h"

/* Where a host's plumb line for the topmost ground starts, in metres: above any mountain, and still
 * good to a millimetre in single precision. */
#define SKY 1e4

static const dg_material *material_at(const dg_ground *ground, double x, double y)
{
    for (size_t i = ground->patches.count; i-- > 0;) {
        const dg_patch *patch = &ground->patches.items[i];
        if (x >= patch->x[0] && x < patch->x[1] && y >= patch->y[0] && y < patch->y[1])
            return &patch->material;
    }
    return &ground->material;
}

const dg_ground dg_level_ground = {.shape = &dg_level_plane.shape, .material.friction = 1};

void dg_ground_set_shape(dg_ground *ground, const dg_ground_shape *shape)
{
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
    const dg_heightfield *field = ground->shape ? ground->shape->heightfield : NULL;
    if (field && field->explain)
        field->explain(field->user, errors);
    else
        dg_report(errors, DG_NOWHERE,
                  "the ground's answer near x = %g, y = %g is unusable; expected at most %zu "
                  "touches, with finite numbers, a normal, friction of at least 0, and a whole "
                  "soil or none",
                  query->center[0], query->center[1], query->capacity);
    return false;
}

static bool check(const dg_ground *ground, const dg_ground_query *query, dg_errors *errors)
{
    for (size_t k = 0; k < query->count; k++)
        if (k == query->capacity || !accept(&query->touches[k]))
            return refuse(ground, query, errors);
    return true;
}

static bool ask_host(const dg_ground *ground, dg_ground_query *const *queries, size_t count,
                     dg_errors *errors)
{
    for (size_t i = 0; i < count; i++) {
        queries[i]->count = 0;
        memset(queries[i]->touches, 0, queries[i]->capacity * sizeof(dg_touch));
    }
    if (count)
        ground->answer(ground->user, queries, count);
    for (size_t i = 0; i < count; i++)
        if (!check(ground, queries[i], errors))
            return false;
    return true;
}

static __attribute__((noinline)) bool ask_shape(const dg_ground *ground, dg_ground_query *query,
                                                dg_errors *errors)
{
    const dg_ground_shape *shape = ground->shape;
    dg_collide_fn *collide = query->probe == DG_WHEEL_PROBE ? shape->wheel
                             : query->probe == DG_BOX_PROBE ? shape->box
                                                            : shape->plumb;
    query->count = 0;
    collide(shape, query);
    for (dg_touch *touch = query->touches; touch < query->touches + query->count; touch++) {
        const dg_material *material = material_at(ground, touch->point[0], touch->point[1]);
        touch->friction = material->friction;
        touch->soil = material->soil;
    }
    return check(ground, query, errors);
}

unsigned dg_ground_ask_wheels(const dg_ground *ground, const dg_wheel_probes *wheels,
                              dg_wheel_touches *touches)
{
    if (!ground->shape || !ground->shape->wheels)
        return 0;
    const unsigned answered = ground->shape->wheels(ground->shape, wheels, touches);
    DG_UNROLL
    for (int i = 0; i < 4; i++) {
        const dg_material *material = material_at(ground, touches->point.x[i], touches->point.y[i]);
        touches->friction[i] = material->friction;
        touches->soil[i] = material->soil;
    }
    return answered;
}

/* Spare lanes repeat the first. */
static DG_WIDE bool ask_four(const dg_ground *ground, dg_ground_query *const four[4], int count,
                             dg_errors *errors)
{
    const dg_wheel_probes wheels = {DG_GATHER_ARRAY(four, center), DG_GATHER_ARRAY(four, axes[1]),
                                    DG_GATHER(four, extent[0]), DG_GATHER(four, reach)};
    dg_wheel_touches found;
    const unsigned answered = dg_ground_ask_wheels(ground, &wheels, &found);
    DG_UNROLL
    for (int i = 0; i < 4; i++) {
        if (answered >> i & 1) {
            four[i]->count = 0;
            dg_add_touch(four[i], dg_lane(&found.point, i), dg_lane(&found.normal, i), 0);
            four[i]->touches->friction = found.friction[i];
            four[i]->touches->soil = found.soil[i];
        } else if (i < count && !ask_shape(ground, four[i], errors)) {
            return false;
        }
    }
    return true;
}

bool dg_ground_ask(const dg_ground *ground, dg_ground_query *const *queries, size_t count,
                   dg_errors *errors)
{
    if (!ground->shape)
        return ask_host(ground, queries, count, errors);
    dg_ground_query *four[4];
    int lanes = 0;
    for (size_t i = 0; i < count; i++) {
        if (queries[i]->probe == DG_WHEEL_PROBE)
            four[lanes++] = queries[i];
        else if (!ask_shape(ground, queries[i], errors))
            return false;
        if (lanes == 4 && !ask_four(ground, four, lanes, errors))
            return false;
        lanes %= 4;
    }
    for (int spare = lanes; lanes && spare < 4; spare++)
        four[spare] = four[0];
    return !lanes || ask_four(ground, four, lanes, errors);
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
