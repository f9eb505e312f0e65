#include "world/extents.h"

#include "vehicle/retune.h"
#include "vehicle/solids.h"
#include "vehicle/transaction.h"
#include "world/pieces.h"

/* What a box allows for besides its speed, in m/s^2. */
#define ACCELERATION 30.0

static void include(dg_bounds *all, dg_bounds more)
{
    all->low = (dg_vec){dg_min(all->low.x, more.low.x), dg_min(all->low.y, more.low.y),
                        dg_min(all->low.z, more.low.z)};
    all->high = (dg_vec){dg_max(all->high.x, more.high.x), dg_max(all->high.y, more.high.y),
                         dg_max(all->high.z, more.high.z)};
}

static dg_bounds bounds_of_gear(const dg_vehicle *vehicle, const dg_part *part)
{
    const dg_body *body = &vehicle->system.bodies[part->body];
    dg_bounds own = DG_NO_BOUNDS;
    part->type->bound(dg_self(vehicle, part), &own);
    const dg_vec half = dg_scale(dg_sub(own.high, own.low), 0.5);
    return dg_convex_bounds(&(dg_convex){DG_BOX_SHAPE, dg_body_point(body, dg_add(own.low, half)),
                                         body->axes, .half = half});
}

void dg_measure_extent(dg_occupant *occupant)
{
    const dg_vehicle *vehicle = occupant->vehicle;
    const dg_model *model = vehicle->model;
    dg_bounds all = DG_NO_BOUNDS;
    dg_solid solid;
    for (size_t i = 0; i < model->solids.count; i++)
        if (dg_solid_of(vehicle, i, &solid)) {
            const dg_convex shape = dg_solid_in_world(vehicle, &solid);
            include(&all, dg_convex_bounds(&shape));
        }
    DG_EACH (dg_part *, part, model->probing)
        if ((*part)->type->bound && !(*part)->lane)
            include(&all, bounds_of_gear(vehicle, *part));

    const double radius = dg_is_empty(&all) ? 0 : dg_length(dg_sub(all.high, all.low)) / 2;
    occupant->speed = 0;
    for (int i = 0; i < (int)model->layout.bodies.count; i++) {
        const double *speeds = dg_body_speeds(&vehicle->system, i);
        occupant->speed = dg_max(
            dg_length(dg_load(speeds)) + radius * dg_length(dg_load(speeds + 3)), occupant->speed);
    }
    occupant->bounds = all;
    occupant->folds = dg_may_fold(vehicle);
    occupant->steps = vehicle->statistics.steps;
}

static bool retune(dg_vehicle *vehicle, const void *nothing, dg_errors *errors)
{
    (void)nothing;
    return dg_retune(vehicle, errors);
}

static bool is_due(const dg_vehicle *vehicle)
{
    DG_EACH (dg_part *, part, vehicle->model->physical)
        if (vehicle->values.retuned[(*part)->group.index])
            return vehicle->phase == DG_RUNNING;
    return false;
}

/* What cannot be tuned is left for the step to report. */
bool dg_tune_occupants(const dg_world *world)
{
    DG_EACH (dg_occupant, own, world->occupants)
        if (is_due(own->vehicle) && dg_transact(own->vehicle, retune, NULL, NULL) == DG_NO_MEMORY)
            return false;
    return true;
}

static double speed_of_object(const dg_world *world, int thing)
{
    const dg_prop *prop = dg_prop_of(world, thing);
    const dg_motion *motion = &prop->object.motion;
    const double radius = dg_length(prop->shape.center) + dg_convex_radius(&prop->shape);
    return dg_length(dg_load(motion->velocity)) + radius * dg_length(dg_load(motion->spin));
}

void dg_build_grid(dg_world *world, double dt)
{
    const int vehicles = (int)world->occupants.count, objects = (int)world->props.count;
    const double margin = DG_CONTACT_MARGIN + ACCELERATION * dt * dt;
    dg_arena_clear(&world->arena);
    dg_bounds *boxes = DG_TAKE(&world->arena, dg_bounds, vehicles + objects), *box = boxes;
    DG_EACH (dg_occupant, occupant, world->occupants)
        *box++ = dg_grown(occupant->bounds, margin + dt * occupant->speed);
    for (int i = 0; i < objects; i++) {
        const dg_piece piece = dg_piece_of_object(world, ~i, 0);
        *box++ = dg_grown(dg_convex_bounds(&piece.shape), dt * speed_of_object(world, ~i));
    }
    world->grid = dg_grid_boxes(&world->arena, boxes, vehicles + objects, vehicles);
}

/* ---- Islands ---- */

static dg_occupant *root_of(const dg_world *world, int thing)
{
    dg_occupant *all = world->occupants.items;
    while (all[thing].root != thing)
        thing = all[thing].root = all[all[thing].root].root;
    return &all[thing];
}

/* A vehicle, with any other thing. */
static void unite(const dg_world *world, int thing, int other)
{
    dg_occupant *root = root_of(world, thing);
    world->occupants.items[thing].is_alone = false;
    if (dg_is_object(other))
        root->fastest = dg_max(speed_of_object(world, other), root->fastest);
    if (other < 0)
        return;
    dg_occupant *second = root_of(world, other);
    world->occupants.items[other].is_alone = false;
    root->fastest = second->fastest = dg_max(root->fastest, second->fastest);
    root->root = second->root = root < second ? root->root : second->root;
}

typedef struct search {
    const dg_world *world;
    int thing;
} search;

static void note_neighbour(void *user, int box)
{
    const search *s = user;
    const int object = box - (int)s->world->occupants.count;
    if (box != s->thing)
        unite(s->world, s->thing, object < 0 ? box : ~object);
}

/* A blow may give a vehicle the speed of the fastest in its island, so it then looks further. True
 * if any did look. */
static bool look_around(const dg_world *world, double dt)
{
    bool looked = false;
    for (int i = 0; i < (int)world->occupants.count; i++) {
        dg_occupant *own = &world->occupants.items[i];
        const double fastest = root_of(world, i)->fastest;
        if (!(own->reach < fastest))
            continue;
        const dg_bounds around = dg_grown(world->grid.boxes[i], dt * (fastest - own->speed));
        own->reach = fastest;
        dg_visit_boxes(&world->grid, &around, note_neighbour, &(search){world, i});
        looked |= !own->is_alone;
    }
    return looked;
}

void dg_find_islands(dg_world *world, double dt)
{
    const int count = (int)world->occupants.count;
    for (int i = 0; i < count; i++) {
        dg_occupant *own = &world->occupants.items[i];
        own->is_alone = !own->folds;
        own->is_at_fault = false;
        own->root = i;
        own->next = -1;
        own->reach = -1;
        own->fastest = own->speed;
        own->tethers = NULL;
    }
    DG_EACH (dg_tether *, tether, world->tethers)
        if (!(*tether)->rope.broken)
            unite(world, (*tether)->anchors[0].thing, (*tether)->anchors[1].thing);
    for (int i = 0; i < count; i++) {
        const size_t sharer = world->occupants.items[i].sharer;
        if (sharer && sharer <= (size_t)i)
            unite(world, i, i - (int)sharer);
    }
    while (look_around(world, dt))
        continue;
    for (int i = count; i-- > 0;) {
        dg_occupant *own = &world->occupants.items[i], *root = root_of(world, i);
        if (root != own) {
            own->next = root->next;
            root->next = i;
        }
    }
    DG_EACH (dg_tether *, tether, world->tethers)
        if (!(*tether)->rope.broken) {
            dg_occupant *root = root_of(world, (*tether)->anchors[0].thing);
            (*tether)->next = root->tethers;
            root->tethers = *tether;
        }
}
