/* For that placing alone, the shapes below a vehicle are part of its ground. A shape counts only
 * once it has been met from above, so a vehicle does not climb out of what it starts inside. */
#include "world/stacking.h"

#include "world/colliders.h"
#include "world/extents.h"

#define MOST_SHAPES 256
/* A body lands on what has a normal with more z than this, and is no deeper in it, in metres. */
#define LEVEL 0.7
#define TOLERANCE 0.01

typedef struct stack {
    dg_world *world;
    dg_vehicle_entry *entry;
    const dg_ground *ground; /* its own */
    dg_errors *errors;
    bool failed;
    size_t count, met; /* those that have been met come first */
    dg_collider *shapes;
    dg_touch floor; /* where its own shapes land; without a normal if they do not */
} stack;

static void consider(stack *p, const dg_collider *collider)
{
    if (!collider->is_stand_in && p->count < MOST_SHAPES &&
        dg_convex_bounds(&collider->shape).low.z < p->entry->placement.z)
        p->shapes[p->count++] = *collider;
}

static void gather(void *user, int box)
{
    stack *p = user;
    const int object = box - (int)p->world->vehicles.count;
    if (object >= 0) {
        const dg_collider collider = dg_collider_of_object(p->world, ~object, 0);
        consider(p, &collider);
        return;
    }
    const dg_vehicle_entry *other = &p->world->vehicles.items[box];
    dg_collider collider;
    for (size_t i = 0; !other->may_stack && i < other->vehicle->model->solids.count; i++)
        if (dg_collider_of_solid(other->vehicle, box, i, &collider))
            consider(p, &collider);
}

static void finish(const dg_collider *collider, dg_touch *touch)
{
    touch->friction = dg_friction_on(collider);
    touch->soil = NULL;
    dg_store(touch->velocity, dg_velocity_at(collider, dg_load(touch->point)));
}

static void note_as_met(stack *p, size_t index)
{
    if (index < p->met || index >= p->count)
        return;
    const dg_collider met = p->shapes[index];
    p->shapes[index] = p->shapes[p->met];
    p->shapes[p->met++] = met;
}

/* A crate may overhang with all its corners, so it is lowered as a whole, to where it now is. */
static void find_floor(stack *p)
{
    const dg_vehicle *vehicle = p->entry->vehicle;
    const dg_body *chassis = vehicle->system.bodies;
    const double drop = p->entry->placement.z - dg_body_point(chassis, chassis->own_center).z;
    double least = drop;
    size_t first = p->count;
    dg_collider own;
    dg_manifold m;
    for (size_t k = 0; k < vehicle->model->solids.count; k++) {
        if (!dg_collider_of_solid(vehicle, 0, k, &own))
            continue;
        own.shape.center.z += drop;
        for (size_t i = 0; i < p->count; i++) {
            if (!dg_collide(&own.shape, &p->shapes[i].shape, dg_scale(DG_UP, -drop), 0, &m))
                continue;
            for (int n = 0; n < m.count && m.normal.z > LEVEL; n++)
                if (m.points[n].gap > -TOLERANCE && m.points[n].gap < least * m.normal.z) {
                    least = m.points[n].gap / m.normal.z;
                    dg_store(p->floor.point, m.points[n].on[1]);
                    dg_store(p->floor.normal, m.normal);
                    finish(&p->shapes[first = i], &p->floor);
                }
        }
    }
    note_as_met(p, first);
}

static void answer_plumb(stack *p, dg_ground_query *query)
{
    size_t highest = p->count;
    if (dg_is_found(&p->floor)) {
        const dg_vec below = {query->center[0], query->center[1], 0};
        const double z = -dg_height_above(&p->floor, below) / p->floor.normal[2];
        *query->touches = p->floor;
        dg_store(query->touches->point, dg_add_scaled(below, z, DG_UP));
        query->count = 1;
    }
    for (size_t i = 0; i < p->count; i++) {
        dg_touch touch = {0};
        dg_ground_query own = *query;
        own.touches = &touch;
        own.count = 0;
        dg_convex_answer(&p->shapes[i].shape, &own);
        if (own.count && (!query->count || touch.point[2] > query->touches->point[2])) {
            finish(&p->shapes[highest = i], &touch);
            *query->touches = touch;
            query->count = 1;
        }
    }
    note_as_met(p, highest);
}

static void answer_with(const dg_collider *collider, dg_ground_query *query)
{
    dg_touch touch;
    int sources[DG_WHEEL_TOUCHES];
    if (query->probe != DG_WHEEL_PROBE) {
        const size_t first = query->count;
        dg_convex_answer(&collider->shape, query);
        for (size_t i = first; i < query->count; i++)
            finish(collider, &query->touches[i]);
    } else if (isfinite(dg_wheel_meets(query, &collider->shape, DG_ZERO, query->reach, &touch))) {
        finish(collider, &touch);
        dg_offer_to_wheel(query, &touch, sources);
    }
}

static void answer(void *user, dg_ground_query *const *queries, size_t count)
{
    stack *p = user;
    p->failed |= !dg_ground_ask(p->ground, queries, count, p->errors);
    for (dg_ground_query *const *each = queries; each < queries + count && !p->failed; each++) {
        dg_ground_query *query = *each;
        memset(query->bodies, 0, sizeof query->bodies);
        if (query->probe == DG_PLUMB_PROBE) {
            answer_plumb(p, query);
            continue;
        }
        for (size_t i = 0; i < p->met; i++)
            answer_with(&p->shapes[i], query);
    }
}

static dg_status place(stack *p)
{
    dg_vehicle_entry *own = p->entry;
    dg_bounds column = own->bounds;
    column.low.z = -INFINITY;
    column.high.z = own->placement.z;
    dg_visit_boxes(&p->world->grid, &column, gather, p);
    if (!p->count || !own->vehicle->model->chassis)
        return DG_OK;
    bool has_running_gear = false;
    DG_EACH (dg_body_shape, body, own->vehicle->model->layout.bodies)
        has_running_gear |= body->has_running_gear;
    if (!has_running_gear)
        find_floor(p);
    const dg_ground both = {.answer = answer, .user = p};
    own->vehicle->ground = &both;
    const dg_status status = dg_vehicle_place(own->vehicle, &own->placement, p->errors);
    own->vehicle->ground = p->ground;
    dg_measure_extent(own);
    return p->failed ? DG_FAILED : status;
}

static int by_height(const void *a, const void *b)
{
    const dg_vehicle_entry *first = *(dg_vehicle_entry *const *)a,
                           *second = *(dg_vehicle_entry *const *)b;
    const double rise = first->placement.z - second->placement.z;
    return rise != 0 ? (rise > 0) - (rise < 0) : (first > second) - (first < second);
}

dg_status dg_stack_vehicles(dg_world *world, dg_errors *errors)
{
    dg_vehicle_entry **order = DG_TAKE(&world->arena, dg_vehicle_entry *, world->vehicles.count);
    size_t count = 0;
    DG_EACH (dg_vehicle_entry, entry, world->vehicles)
        if (entry->may_stack)
            order[count++] = entry;
    dg_sort(order, count, sizeof *order, by_height);
    dg_collider *shapes = DG_TAKE(&world->arena, dg_collider, count ? MOST_SHAPES : 0);
    dg_status status = DG_OK;
    for (size_t i = 0; i < count && status == DG_OK; i++) {
        status =
            place(&(stack){world, order[i], order[i]->vehicle->ground, errors, .shapes = shapes});
        order[i]->may_stack = status != DG_OK;
    }
    return status;
}
