/* A host with a collision world of its own: the pickup climbs onto a platform, and brakes on its
 * ice.
 *
 *     cc own_terrain.c $(pkg-config --cflags --libs drivegraph) -lm -o own_terrain
 */
#include <drivegraph.h>
#include <math.h>
#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define RATE 60

/* The world is flat slabs, each from one (x, z) to another and endless in y. */
typedef struct slab {
    double x0, z0, x1, z1;
    double friction;
} slab;

typedef struct world {
    const slab *slabs;
    size_t count;
} world;

static const slab SLABS[] = {{-50, 0, 20, 0, 1}, {20, 0, 40, 2, 1}, {40, 2, 500, 2, 0.15}};

/* The point that is `share` of the way along a slab. */
static dg_touch touch_on(const slab *s, double share, double y)
{
    const double dx = s->x1 - s->x0, dz = s->z1 - s->z0, length = hypot(dx, dz);
    return (dg_touch){.point = {s->x0 + share * dx, y, s->z0 + share * dz},
                      .normal = {-dz / length, 0, dx / length},
                      .friction = s->friction};
}

/* A game engine would cast a ray or a cylinder here. */
static void find_closest(const world *w, dg_ground_query *query)
{
    const double x = query->center[0], z = query->center[2];
    double least = query->extent[0] + query->reach;
    for (const slab *s = w->slabs; s < w->slabs + w->count; s++) {
        const double dx = s->x1 - s->x0, dz = s->z1 - s->z0;
        const double share = ((x - s->x0) * dx + (z - s->z0) * dz) / (dx * dx + dz * dz);
        const dg_touch touch = touch_on(s, fmin(fmax(share, 0), 1), query->center[1]);
        const double distance = hypot(x - touch.point[0], z - touch.point[2]);
        if (distance < least) {
            least = distance;
            query->touches[0] = touch;
            query->count = 1;
        }
    }
}

static void find_below(const world *w, dg_ground_query *query)
{
    for (const slab *s = w->slabs; s < w->slabs + w->count; s++) {
        const double share = (query->center[0] - s->x0) / (s->x1 - s->x0);
        const dg_touch touch = touch_on(s, share, query->center[1]);
        if (share >= 0 && share <= 1 && touch.point[2] <= query->center[2]) {
            query->touches[0] = touch;
            query->count = 1;
        }
    }
}

/* All of a vehicle's questions come in one call. Its box is left unanswered, and touches nothing.
 */
static void answer(void *user, dg_ground_query *const *queries, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (queries[i]->probe == DG_WHEEL_PROBE)
            find_closest(user, queries[i]);
        else if (queries[i]->probe == DG_PLUMB_PROBE)
            find_below(user, queries[i]);
    }
}

static bool drive(const dg_model *model, dg_vehicle *vehicle, dg_errors *errors)
{
    const dg_field *pose, *brake, *acceleration;
    const dg_placement start = {.size = sizeof start, .speed = 15};
    if (dg_model_find(model, "chassis.pose", &pose, errors) != DG_OK ||
        dg_model_find(model, "chassis.ax", &acceleration, errors) != DG_OK ||
        dg_model_find(model, "vehicle_control.brake_input", &brake, errors) != DG_OK ||
        dg_vehicle_start(vehicle, &start, errors) != DG_OK)
        return false;
    for (int i = 0; i <= 14 * RATE; i++) {
        double at[7] = {0}, ax = 0;
        dg_get_numbers(vehicle, pose, at, COUNT(at), NULL);
        dg_get(vehicle, acceleration, &ax);
        if (i % (2 * RATE) == 0)
            printf("%2d s: x = %5.1f m, z = %.2f m, ax = %5.2f m/s^2\n", i / RATE, at[0], at[2],
                   ax);
        if (dg_set(vehicle, brake, at[0] > 50, errors) != DG_OK ||
            dg_vehicle_step(vehicle, 1.0 / RATE, errors) != DG_OK)
            return false;
    }
    return true;
}

int main(void)
{
    world w = {SLABS, COUNT(SLABS)};
    dg_errors *errors = dg_errors_create();
    dg_ground *ground = NULL;
    dg_model *model = NULL;
    dg_vehicle *vehicle = NULL;
    const bool ok = dg_ground_create_custom(answer, &w, &ground, errors) == DG_OK &&
                    dg_model_load(NULL, "awd_4x4.xml", &model, errors) == DG_OK &&
                    dg_vehicle_create(model, &vehicle, errors) == DG_OK &&
                    dg_vehicle_set_ground(vehicle, ground) == DG_OK &&
                    drive(model, vehicle, errors);
    fputs(dg_errors_text(errors), stderr);
    dg_vehicle_destroy(vehicle);
    dg_model_destroy(model);
    dg_ground_destroy(ground);
    dg_errors_destroy(errors);
    return ok ? 0 : 1;
}
