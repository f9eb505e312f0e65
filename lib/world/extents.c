#include "world/extents.h"

#include "vehicle/retune.h"
#include "vehicle/solids.h"
#include "vehicle/transaction.h"
#include "world/colliders.h"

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

void dg_measure_extent(dg_vehicle_entry *entry)
{
    const dg_vehicle *vehicle = entry->vehicle;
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
    entry->speed = 0;
    for (int i = 0; i < (int)model->layout.bodies.count; i++) {
        const double *speeds = dg_body_speeds(&vehicle->system, i);
        entry->speed = dg_max(dg_length(dg_load(speeds)) + radius * dg_length(dg_load(speeds + 3)),
                              entry->speed);
    }
    entry->bounds = all;
    entry->folds = dg_may_fold(vehicle);
    entry->steps = vehicle->statistics.steps;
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
bool dg_tune_vehicles(const dg_world *world)
{
    DG_EACH (dg_vehicle_entry, own, world->vehicles)
        if (is_due(own->vehicle) && dg_transact(own->vehicle, retune, NULL, NULL) == DG_NO_MEMORY)
            return false;
    return true;
}

static double speed_of_object(const dg_world *world, int entity)
{
    const dg_object_entry *object_entry = dg_object_of(world, entity);
    const dg_motion *motion = &object_entry->object.motion;
    const double radius =
        dg_length(object_entry->shape.center) + dg_convex_radius(&object_entry->shape);
    return dg_length(dg_load(motion->velocity)) + radius * dg_length(dg_load(motion->spin));
}

void dg_build_grid(dg_world *world, double dt)
{
    const int vehicles = (int)world->vehicles.count, objects = (int)world->objects.count;
    const double margin = DG_CONTACT_MARGIN + ACCELERATION * dt * dt;
    dg_arena_clear(&world->arena);
    dg_bounds *boxes = DG_TAKE(&world->arena, dg_bounds, vehicles + objects), *box = boxes;
    DG_EACH (dg_vehicle_entry, entry, world->vehicles)
        *box++ = dg_grown(entry->bounds, margin + dt * entry->speed);
    for (int i = 0; i < objects; i++) {
        const dg_collider collider = dg_collider_of_object(world, ~i, 0);
        *box++ = dg_grown(dg_convex_bounds(&collider.shape), dt * speed_of_object(world, ~i));
    }
    world->grid = dg_grid_boxes(&world->arena, boxes, vehicles + objects, vehicles);
}

/* ---- Islands ---- */

static dg_vehicle_entry *root_of(const dg_world *world, int entity)
{
    dg_vehicle_entry *all = world->vehicles.items;
    while (all[entity].root != entity)
        entity = all[entity].root = all[all[entity].root].root;
    return &all[entity];
}

/* A vehicle, with any other entity. */
static void unite(const dg_world *world, int entity, int other)
{
    dg_vehicle_entry *root = root_of(world, entity);
    world->vehicles.items[entity].is_alone = false;
    if (dg_is_object(other))
        root->fastest = dg_max(speed_of_object(world, other), root->fastest);
    if (other < 0)
        return;
    dg_vehicle_entry *second = root_of(world, other);
    world->vehicles.items[other].is_alone = false;
    root->fastest = second->fastest = dg_max(root->fastest, second->fastest);
    root->root = second->root = root < second ? root->root : second->root;
}

typedef struct search {
    const dg_world *world;
    int entity;
} search;

static void note_neighbour(void *user, int box)
{
    const search *s = user;
    const int object = box - (int)s->world->vehicles.count;
    if (box != s->entity)
        unite(s->world, s->entity, object < 0 ? box : ~object);
}

/* A blow may give a vehicle the speed of the fastest in its island, so it then looks further. True
 * if any did look. */
static bool look_around(const dg_world *world, double dt)
{
    bool looked = false;
    for (int i = 0; i < (int)world->vehicles.count; i++) {
        dg_vehicle_entry *own = &world->vehicles.items[i];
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
    const int count = (int)world->vehicles.count;
    for (int i = 0; i < count; i++) {
        dg_vehicle_entry *own = &world->vehicles.items[i];
        own->is_alone = !own->folds;
        own->is_at_fault = false;
        own->root = i;
        own->next = -1;
        own->reach = -1;
        own->fastest = own->speed;
        own->ropes = NULL;
    }
    DG_EACH (dg_rope_entry *, rope_entry, world->ropes)
        if (!(*rope_entry)->rope.broken)
            unite(world, (*rope_entry)->anchors[0].entity, (*rope_entry)->anchors[1].entity);
    for (int i = 0; i < count; i++) {
        const size_t sharer = world->vehicles.items[i].sharer;
        if (sharer && sharer <= (size_t)i)
            unite(world, i, i - (int)sharer);
    }
    while (look_around(world, dt))
        continue;
    for (int i = count; i-- > 0;) {
        dg_vehicle_entry *own = &world->vehicles.items[i], *root = root_of(world, i);
        if (root != own) {
            own->next = root->next;
            root->next = i;
        }
    }
    DG_EACH (dg_rope_entry *, rope_entry, world->ropes)
        if (!(*rope_entry)->rope.broken) {
            dg_vehicle_entry *root = root_of(world, (*rope_entry)->anchors[0].entity);
            (*rope_entry)->next = root->ropes;
            root->ropes = *rope_entry;
        }
}
