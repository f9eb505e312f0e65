#include "world/overlaps.h"

#include <stdio.h>

#include "vehicle/mechanics.h"
#include "vehicle/transaction.h"
#include "world/colliders.h"

/* What may overlap, in metres; and of a tyre that is loaded, in radii. */
#define TOLERANCE 0.01
#define FLATTENING 0.25
/* What a tyre stands on has a normal with more than this along its travel. */
#define UNDER 0.7
/* More would tell nothing, and a whole fleet at one place has millions. */
#define MOST_REPORTS 20

typedef struct inspection {
    dg_world *world;
    dg_errors *errors;
    dg_colliders *colliders; /* of each vehicle, once they are needed */
    int entity, reports;
} inspection;

typedef struct overlap_call {
    int entity;
    dg_colliders *colliders;
    dg_ground_query *wheels;
} overlap_call;

/* It always fails, so that it leaves no trace. */
static bool copy_colliders(dg_vehicle *vehicle, const void *argument, dg_errors *errors)
{
    (void)errors;
    const overlap_call *s = argument;
    dg_ground_query *copy = s->wheels;
    dg_aim_probes(vehicle, &vehicle->model->stepping,
                  &(dg_step){.system = &vehicle->system, .h = 1 / DG_LOWEST_EXACT_RATE});
    s->colliders->count = dg_colliders_of(vehicle, s->entity, s->colliders->items);
    DG_EACH (dg_collider, collider, *s->colliders)
        if (collider->wheel) {
            *copy = *collider->wheel;
            collider->wheel = copy++;
        }
    return false;
}

static dg_colliders colliders_of(const inspection *in, int entity)
{
    dg_arena *arena = &in->world->arena;
    dg_vehicle *vehicle = in->world->vehicles.items[entity].vehicle;
    dg_colliders *colliders = &in->colliders[entity];
    if (colliders->items)
        return *colliders;
    colliders->items = DG_TAKE(arena, dg_collider, dg_most_colliders(vehicle->model));
    const overlap_call s = {entity, colliders,
                            DG_TAKE(arena, dg_ground_query, vehicle->model->probing.count)};
    if (dg_transact(vehicle, copy_colliders, &s, NULL) == DG_NO_MEMORY)
        dg_pool_exhausted(arena->pool);
    return *colliders;
}

/* 0 if it is no more than they may have. */
static double overlap_of(const dg_collider *a, const dg_collider *b)
{
    double depth = 0, allowed = TOLERANCE;
    dg_manifold manifold;
    dg_touch touch;
    if (!dg_may_touch(a, b, 0))
        return 0;
    if (a->wheel) {
        depth = -dg_wheel_meets(a->wheel, &b->shape, DG_ZERO, 0, &touch);
        if (dg_dot(dg_load(touch.normal), dg_load(a->wheel->axes[2])) > UNDER)
            allowed = FLATTENING * a->wheel->extent[0];
    } else if (dg_colliders_touch(a, b, DG_ZERO, 0, &manifold)) {
        for (int i = 0; i < manifold.count; i++)
            depth = dg_max(-manifold.points[i].gap, depth);
    }
    return depth > allowed ? depth : 0;
}

static const char *path_of(const dg_collider *collider)
{
    return collider->vehicle
               ? collider->vehicle->model->parts.items[collider->key.part]->group.info.path
               : "";
}

/* The deepest of the two entities' overlaps. The second is the later, or an object. */
static void compare(inspection *in, dg_colliders first, dg_colliders second)
{
    const dg_collider *worst[2] = {NULL};
    double deepest = 0;
    DG_EACH (dg_collider, a, first)
        DG_EACH (dg_collider, b, second) {
            const double depth = b->wheel && !a->wheel ? overlap_of(b, a) : overlap_of(a, b);
            if (depth > deepest) {
                deepest = depth;
                worst[0] = b->vehicle ? b : a;
                worst[1] = b->vehicle ? a : b;
            }
        }
    if (!worst[0])
        return;
    const dg_name *own = dg_name_of(in->world, worst[0]->key.entity);
    const dg_name *other = dg_name_of(in->world, worst[1]->key.entity);
    char line[32] = "";
    if (other != own && other->line > 0)
        snprintf(line, sizeof line, ", of line %d", other->line);
    dg_report(in->errors, dg_where_of(own), "%s/%s starts %.3g m inside %s%s%s%s; move them apart",
              own->id, path_of(worst[0]), deepest, other->id, worst[1]->vehicle ? "/" : "",
              path_of(worst[1]), line);
    in->reports++;
}

static void inspect(void *user, int box)
{
    inspection *in = user;
    const dg_world *world = in->world;
    const dg_vehicle_entry *own = &world->vehicles.items[in->entity];
    const int object = box - (int)world->vehicles.count;
    const bool is_new =
        object < 0 ? world->vehicles.items[box].is_new : dg_object_of(world, ~object)->is_new;
    if (box < in->entity + !own->folds || !(own->is_new || is_new) || in->reports == MOST_REPORTS)
        return;
    if (object < 0) {
        compare(in, colliders_of(in, in->entity), colliders_of(in, box));
        return;
    }
    dg_collider collider = dg_collider_of_object(world, ~object, 0);
    compare(in, colliders_of(in, in->entity), (dg_colliders){&collider, .count = 1});
}

bool dg_check_overlaps(dg_world *world, dg_errors *errors)
{
    const int count = (int)world->vehicles.count;
    inspection in = {world, errors,
                     .colliders = DG_TAKE_ZEROED(&world->arena, dg_colliders, count)};
    for (; in.entity < count && in.reports < MOST_REPORTS; in.entity++)
        dg_visit_boxes(&world->grid, &world->grid.boxes[in.entity], inspect, &in);
    return !in.reports;
}
