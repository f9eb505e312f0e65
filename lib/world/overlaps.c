#include "world/overlaps.h"

#include <stdio.h>

#include "vehicle/mechanics.h"
#include "vehicle/transaction.h"
#include "world/pieces.h"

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
    dg_pieces *pieces; /* of each vehicle, once they are needed */
    int thing, reports;
} inspection;

typedef struct sitting {
    int thing;
    dg_pieces *pieces;
    dg_ground_query *wheels;
} sitting;

/* It always fails, so that it leaves no trace. */
static bool copy_pieces(dg_vehicle *vehicle, const void *argument, dg_errors *errors)
{
    (void)errors;
    const sitting *s = argument;
    dg_ground_query *copy = s->wheels;
    dg_aim_probes(vehicle, &vehicle->model->stepping,
                  &(dg_step){.system = &vehicle->system, .h = 1 / DG_LOWEST_EXACT_RATE});
    s->pieces->count = dg_pieces_of(vehicle, s->thing, s->pieces->items);
    DG_EACH (dg_piece, piece, *s->pieces)
        if (piece->wheel) {
            *copy = *piece->wheel;
            piece->wheel = copy++;
        }
    return false;
}

static dg_pieces pieces_of(const inspection *in, int thing)
{
    dg_arena *arena = &in->world->arena;
    dg_vehicle *vehicle = in->world->occupants.items[thing].vehicle;
    dg_pieces *pieces = &in->pieces[thing];
    if (pieces->items)
        return *pieces;
    pieces->items = DG_TAKE(arena, dg_piece, dg_most_pieces(vehicle->model));
    const sitting s = {thing, pieces,
                       DG_TAKE(arena, dg_ground_query, vehicle->model->probing.count)};
    if (dg_transact(vehicle, copy_pieces, &s, NULL) == DG_NO_MEMORY)
        dg_pool_exhausted(arena->pool);
    return *pieces;
}

/* 0 if it is no more than they may have. */
static double overlap_of(const dg_piece *a, const dg_piece *b)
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
    } else if (dg_pieces_meet(a, b, DG_ZERO, 0, &manifold)) {
        for (int i = 0; i < manifold.count; i++)
            depth = dg_max(-manifold.points[i].gap, depth);
    }
    return depth > allowed ? depth : 0;
}

static const char *path_of(const dg_piece *piece)
{
    return piece->vehicle ? piece->vehicle->model->parts.items[piece->key.part]->group.info.path
                          : "";
}

/* The deepest of the two things' overlaps. The second is the later, or an object. */
static void compare(inspection *in, dg_pieces first, dg_pieces second)
{
    const dg_piece *worst[2] = {NULL};
    double deepest = 0;
    DG_EACH (dg_piece, a, first)
        DG_EACH (dg_piece, b, second) {
            const double depth = b->wheel && !a->wheel ? overlap_of(b, a) : overlap_of(a, b);
            if (depth > deepest) {
                deepest = depth;
                worst[0] = b->vehicle ? b : a;
                worst[1] = b->vehicle ? a : b;
            }
        }
    if (!worst[0])
        return;
    const dg_name *own = dg_name_of(in->world, worst[0]->key.thing);
    const dg_name *other = dg_name_of(in->world, worst[1]->key.thing);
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
    const dg_occupant *own = &world->occupants.items[in->thing];
    const int object = box - (int)world->occupants.count;
    const bool is_new =
        object < 0 ? world->occupants.items[box].is_new : dg_prop_of(world, ~object)->is_new;
    if (box < in->thing + !own->folds || !(own->is_new || is_new) || in->reports == MOST_REPORTS)
        return;
    if (object < 0) {
        compare(in, pieces_of(in, in->thing), pieces_of(in, box));
        return;
    }
    dg_piece piece = dg_piece_of_object(world, ~object, 0);
    compare(in, pieces_of(in, in->thing), (dg_pieces){&piece, .count = 1});
}

bool dg_check_overlaps(dg_world *world, dg_errors *errors)
{
    const int count = (int)world->occupants.count;
    inspection in = {world, errors, .pieces = DG_TAKE_ZEROED(&world->arena, dg_pieces, count)};
    for (; in.thing < count && in.reports < MOST_REPORTS; in.thing++)
        dg_visit_boxes(&world->grid, &world->grid.boxes[in.thing], inspect, &in);
    return !in.reports;
}
