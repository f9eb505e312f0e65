/* For that placing alone, the shapes below a vehicle are part of its ground. A shape counts only
 * once a plumb line has met it, so a vehicle does not climb out of what it starts inside. */
#include "world/perches.h"

#include "world/extents.h"
#include "world/pieces.h"

#define MOST_SHAPES 256

typedef struct perch {
    dg_world *world;
    dg_occupant *occupant;
    const dg_ground *ground; /* its own */
    dg_errors *errors;
    bool failed;
    size_t count, met; /* those that a plumb line has met come first */
    dg_piece *shapes;
} perch;

static void consider(perch *p, const dg_piece *piece)
{
    if (!piece->is_stand_in && p->count < MOST_SHAPES &&
        dg_convex_bounds(&piece->shape).low.z < p->occupant->placement.z)
        p->shapes[p->count++] = *piece;
}

static void gather(void *user, int box)
{
    perch *p = user;
    const int object = box - (int)p->world->occupants.count;
    if (object >= 0) {
        const dg_piece piece = dg_piece_of_object(p->world, ~object, 0);
        consider(p, &piece);
        return;
    }
    const dg_occupant *other = &p->world->occupants.items[box];
    dg_piece piece;
    for (size_t i = 0; !other->may_perch && i < other->vehicle->model->solids.count; i++)
        if (dg_piece_of_solid(other->vehicle, box, i, &piece))
            consider(p, &piece);
}

static void finish(const dg_piece *piece, dg_touch *touch)
{
    touch->friction = dg_grip_on(piece);
    touch->soil = NULL;
    dg_store(touch->velocity, dg_velocity_at(piece, dg_load(touch->point)));
}

static void answer_plumb(perch *p, dg_ground_query *query)
{
    size_t highest = p->count;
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
    if (highest >= p->met && highest < p->count) {
        const dg_piece met = p->shapes[highest];
        p->shapes[highest] = p->shapes[p->met];
        p->shapes[p->met++] = met;
    }
}

static void answer_with(const dg_piece *piece, dg_ground_query *query)
{
    dg_touch touch;
    int sources[DG_WHEEL_TOUCHES];
    if (query->probe != DG_WHEEL_PROBE) {
        const size_t first = query->count;
        dg_convex_answer(&piece->shape, query);
        for (size_t i = first; i < query->count; i++)
            finish(piece, &query->touches[i]);
    } else if (isfinite(dg_wheel_meets(query, &piece->shape, DG_ZERO, query->reach, &touch))) {
        finish(piece, &touch);
        dg_offer_to_wheel(query, &touch, sources);
    }
}

static void answer(void *user, dg_ground_query *const *queries, size_t count)
{
    perch *p = user;
    p->failed |= !dg_ground_ask(p->ground, queries, count, p->errors);
    for (dg_ground_query *const *each = queries; each < queries + count && !p->failed; each++) {
        dg_ground_query *query = *each;
        if (query->probe == DG_PLUMB_PROBE) {
            answer_plumb(p, query);
            continue;
        }
        for (size_t i = 0; i < p->met; i++)
            answer_with(&p->shapes[i], query);
    }
}

static dg_status place(perch *p)
{
    dg_occupant *own = p->occupant;
    dg_bounds column = own->bounds;
    column.low.z = -INFINITY;
    column.high.z = own->placement.z;
    dg_visit_boxes(&p->world->grid, &column, gather, p);
    own->may_perch = false;
    if (!p->count)
        return DG_OK;
    const dg_ground both = {.answer = answer, .user = p};
    own->vehicle->ground = &both;
    const dg_status status = dg_vehicle_place(own->vehicle, &own->placement, p->errors);
    own->vehicle->ground = p->ground;
    dg_measure_extent(own);
    return p->failed ? DG_FAILED : status;
}

static int by_height(const void *a, const void *b)
{
    const dg_occupant *first = *(dg_occupant *const *)a, *second = *(dg_occupant *const *)b;
    const double rise = first->placement.z - second->placement.z;
    return rise != 0 ? (rise > 0) - (rise < 0) : (first > second) - (first < second);
}

dg_status dg_perch_vehicles(dg_world *world, dg_errors *errors)
{
    dg_occupant **order = DG_TAKE(&world->arena, dg_occupant *, world->occupants.count);
    size_t count = 0;
    DG_EACH (dg_occupant, occupant, world->occupants)
        if (occupant->may_perch)
            order[count++] = occupant;
    dg_sort(order, count, sizeof *order, by_height);
    dg_piece *shapes = DG_TAKE(&world->arena, dg_piece, count ? MOST_SHAPES : 0);
    dg_status status = DG_OK;
    for (size_t i = 0; i < count && status == DG_OK; i++)
        status =
            place(&(perch){world, order[i], order[i]->vehicle->ground, errors, .shapes = shapes});
    return status;
}
