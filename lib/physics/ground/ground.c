/* Asking a ground. */
#include "physics/ground/ground.h"

#include "physics/ground/twist.h"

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

/* So that a wheel gets the same bits, whether it asks alone or with three others. */
static bool take_short_cut(const dg_ground_shape *shape, dg_ground_query *query)
{
    const dg_wheel_probes wheel = {dg_splat_vec(dg_load(query->center)),
                                   dg_splat_vec(dg_load(query->axes[1])),
                                   dg_splat(query->extent[0]), dg_splat(query->reach)};
    dg_wheel_touches found;
    if (shape->wheels(shape, &wheel, &found))
        dg_add_touch(query, dg_lane(&found.point, 0), dg_lane(&found.normal, 0), 0);
    return query->count > 0;
}

static void answer(const dg_ground *ground, dg_ground_query *query)
{
    const dg_ground_shape *shape = ground->shape;
    if (query->probe != DG_WHEEL_PROBE)
        (query->probe == DG_BOX_PROBE     ? shape->box
         : query->probe == DG_PLUMB_PROBE ? shape->plumb
                                          : shape->convex)(shape, query);
    else if (!shape->wheels || !take_short_cut(shape, query))
        shape->wheel(shape, query);
    for (dg_touch *touch = query->touches; touch < query->touches + query->count; touch++) {
        const dg_material *material = material_at(ground, touch->point[0], touch->point[1]);
        touch->friction = material->friction;
        touch->soil = material->soil;
    }
}

static bool accept_all(const dg_ground *ground, dg_ground_query *const *queries, size_t count,
                       dg_errors *errors)
{
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < queries[i]->count; k++)
            if (k == queries[i]->capacity || !accept(&queries[i]->touches[k]))
                return refuse(ground, queries[i], errors);
    return true;
}

/* NULL if nothing is wrong with it. */
static const char *fault_of(const dg_host_body *body)
{
    if (body->size < offsetof(dg_host_body, angular_acceleration) + sizeof(double[3]))
        return "its size to be set";
    const double *vectors[] = {body->center, body->velocity, body->angular_velocity,
                               body->acceleration, body->angular_acceleration};
    double sum = body->inverse_mass;
    for (size_t i = 0; i < DG_COUNT(vectors); i++)
        sum += dg_dot(dg_load(vectors[i]), dg_load(vectors[i]));
    if (!isfinite(sum) || body->inverse_mass < 0)
        return "finite numbers, and an inverse mass of at least 0";
    if (!dg_matrix_root(body->inverse_inertia, &(dg_axes){0}))
        return "an inverse inertia that is symmetric, and negative about no axis";
    return NULL;
}

/* `sound` is the last that was checked. */
static bool accept_bodies(dg_ground_query *query, const dg_host_body **sound, dg_errors *errors)
{
    for (size_t k = 0; k < query->count; k++) {
        const dg_host_body *body = query->bodies[k];
        if (!body)
            continue;
        const char *fault = body == *sound ? NULL : fault_of(body);
        if (fault)
            return DG_FAIL(errors, DG_NOWHERE,
                           "the host's body near x = %g, y = %g is unusable; expected %s",
                           query->center[0], query->center[1], fault);
        *sound = body;
        const dg_vec arm = dg_sub(dg_load(query->touches[k].point), dg_load(body->center));
        dg_store(query->touches[k].velocity,
                 dg_add(dg_load(body->velocity), dg_cross(dg_load(body->angular_velocity), arm)));
    }
    return true;
}

/* To a host, a sphere is a wheel, and any other shape the box that holds it. */
static void disguise(dg_ground_query *query)
{
    if (query->shape->kind != DG_SPHERE_SHAPE) {
        query->probe = DG_BOX_PROBE;
        return;
    }
    query->probe = DG_WHEEL_PROBE;
    query->reach += dg_length(dg_load(query->travel));
    dg_store(query->center, dg_probe_start(query));
    dg_store(query->extent, query->shape->half);
    dg_store(query->travel, DG_ZERO);
}

static void reveal(dg_ground_query *query)
{
    query->probe = DG_SHAPE_PROBE;
    if (query->shape->kind == DG_BOX_SHAPE)
        return;
    dg_twist_fit fit = {.origin = dg_load(query->center)};
    for (size_t k = 0; k < query->count; k++)
        dg_fit_touch(&fit, &query->touches[k]);
    dg_collide_convex_planes(query, dg_fitted_twist(fit).spin);
}

static bool ask_host(const dg_ground *ground, dg_ground_query *const *queries, size_t count,
                     dg_errors *errors)
{
    for (size_t i = 0; i < count; i++) {
        DG_ASSERT(queries[i]->capacity <= DG_COUNT(queries[i]->bodies));
        queries[i]->count = 0;
        memset(queries[i]->bodies, 0, sizeof queries[i]->bodies);
        memset(queries[i]->touches, 0, queries[i]->capacity * sizeof(dg_touch));
        if (queries[i]->probe == DG_SHAPE_PROBE)
            disguise(queries[i]);
        else
            queries[i]->shape = NULL;
    }
    if (count)
        ground->answer(ground->user, queries, count);
    if (!accept_all(ground, queries, count, errors))
        return false;
    const dg_host_body *sound = NULL;
    for (size_t i = 0; i < count; i++) {
        if (queries[i]->shape)
            reveal(queries[i]);
        if (!accept_bodies(queries[i], &sound, errors))
            return false;
    }
    return true;
}

bool dg_ground_ask(const dg_ground *ground, dg_ground_query *const *queries, size_t count,
                   dg_errors *errors)
{
    DG_ASSERT(!ground->shape != !ground->answer);
    if (!ground->shape)
        return ask_host(ground, queries, count, errors);
    for (size_t i = 0; i < count; i++) {
        queries[i]->count = 0;
        answer(ground, queries[i]);
    }
    return accept_all(ground, queries, count, errors);
}

bool dg_ground_plumb(const dg_ground *ground, const dg_vehicle *asker, dg_vec from, dg_touch *touch,
                     dg_errors *errors)
{
    const double z = ground->shape || isfinite(from.z) ? from.z : copysign(SKY, from.z);
    dg_ground_query query = {.probe = DG_PLUMB_PROBE,
                             .center = {from.x, from.y, z},
                             .axes = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
                             .reach = 2 * SKY,
                             .touches = touch,
                             .capacity = 1,
                             .vehicle = asker};
    *touch = (dg_touch){0};
    const bool answered = dg_ground_ask(ground, (dg_ground_query *[]){&query}, 1, errors);
    if (!answered || !query.count)
        *touch = (dg_touch){0};
    return answered;
}
