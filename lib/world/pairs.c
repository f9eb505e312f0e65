#include "world/pairs.h"

/* Beyond the contact margin, a wheel looks this far, in radii. */
#define WHEEL_MARGIN 0.1

typedef struct search {
    dg_island *island;
    const dg_islander *own;
} search;

/* Keeps them in order, so that nothing depends on the grid's cells. */
static void note_neighbour(void *user, int box)
{
    const search *s = user;
    const bool is_object = box >= (int)s->island->world->vehicles.count;
    if (box <= s->own->entity || !(is_object || dg_find_islander(s->island, box)))
        return;
    dg_worker *worker = s->island->worker;
    int *place = DG_PUSH(&worker->pool, worker->neighbours);
    for (; place > worker->neighbours.items + s->own->first_neighbour && place[-1] > box; place--)
        *place = place[-1];
    *place = box;
}

void dg_find_neighbours(dg_island *island)
{
    const dg_grid_of_boxes *grid = &island->world->grid;
    dg_worker *worker = island->worker;
    worker->neighbours.count = 0;
    DG_EACH (dg_islander, own, island->islanders) {
        const dg_bounds around =
            dg_grown(grid->boxes[own->entity], island->dt * (island->fastest - own->entry->speed));
        own->first_neighbour = worker->neighbours.count;
        dg_visit_boxes(grid, &around, note_neighbour, &(search){island, own});
        own->end_neighbour = worker->neighbours.count;
    }
}

static void pair_with(dg_island *island, const dg_collider *a, const dg_collider *others,
                      size_t count)
{
    const double reach = DG_CONTACT_MARGIN + 2 * island->h * island->fastest;
    for (const dg_collider *b = others; b < others + count; b++) {
        const dg_collider_pair pair =
            b->wheel && !a->wheel ? (dg_collider_pair){b, a} : (dg_collider_pair){a, b};
        if (dg_may_touch(pair.a, pair.b,
                         reach + (pair.a->wheel ? WHEEL_MARGIN * pair.a->radius : 0)))
            *DG_PUSH(&island->worker->pool, island->worker->pairs) = pair;
    }
}

static dg_colliders colliders_of_neighbour(dg_island *island, int box)
{
    const int object = box - (int)island->world->vehicles.count;
    if (object < 0)
        return dg_find_islander(island, box)->colliders;
    dg_collider *collider = DG_TAKE(&island->worker->for_substep, dg_collider, 1);
    *collider = dg_collider_of_object(island->world, ~object, island->elapsed);
    return (dg_colliders){collider, .count = 1};
}

void dg_find_pairs(dg_island *island)
{
    dg_worker *worker = island->worker;
    worker->pairs.count = 0;
    DG_EACH (dg_islander, own, island->islanders) {
        own->colliders.count = dg_colliders_of(own->vehicle, own->entity, own->colliders.items);
        DG_EACH (dg_collider, collider, own->colliders)
            collider->end.member = &own->member;
    }
    DG_EACH (dg_islander, own, island->islanders) {
        const dg_collider *colliders = own->colliders.items;
        for (size_t i = 1; own->entry->folds && i < own->colliders.count; i++)
            pair_with(island, &colliders[i], colliders, i);
        for (size_t k = own->first_neighbour; k < own->end_neighbour; k++) {
            const dg_colliders others = colliders_of_neighbour(island, worker->neighbours.items[k]);
            for (size_t i = 0; i < own->colliders.count; i++)
                pair_with(island, &colliders[i], others.items, others.count);
        }
    }
}
