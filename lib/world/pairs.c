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
    const bool is_object = box >= (int)s->island->world->occupants.count;
    if (box <= s->own->thing || !(is_object || dg_find_islander(s->island, box)))
        return;
    dg_crew *crew = s->island->crew;
    int *place = DG_PUSH(&crew->pool, crew->neighbours);
    for (; place > crew->neighbours.items + s->own->first_neighbour && place[-1] > box; place--)
        *place = place[-1];
    *place = box;
}

void dg_find_neighbours(dg_island *island)
{
    const dg_grid_of_boxes *grid = &island->world->grid;
    dg_crew *crew = island->crew;
    crew->neighbours.count = 0;
    DG_EACH (dg_islander, own, island->islanders) {
        const dg_bounds around = dg_grown(grid->boxes[own->thing],
                                          island->dt * (island->fastest - own->occupant->speed));
        own->first_neighbour = crew->neighbours.count;
        dg_visit_boxes(grid, &around, note_neighbour, &(search){island, own});
        own->end_neighbour = crew->neighbours.count;
    }
}

static void pair_with(dg_island *island, const dg_piece *a, const dg_piece *others, size_t count)
{
    const double reach = DG_CONTACT_MARGIN + 2 * island->h * island->fastest;
    for (const dg_piece *b = others; b < others + count; b++) {
        const dg_pair_of_pieces pair =
            b->wheel && !a->wheel ? (dg_pair_of_pieces){b, a} : (dg_pair_of_pieces){a, b};
        if (dg_may_touch(pair.a, pair.b,
                         reach + (pair.a->wheel ? WHEEL_MARGIN * pair.a->radius : 0)))
            *DG_PUSH(&island->crew->pool, island->crew->pairs) = pair;
    }
}

static dg_pieces pieces_of_neighbour(dg_island *island, int box)
{
    const int object = box - (int)island->world->occupants.count;
    if (object < 0)
        return dg_find_islander(island, box)->pieces;
    dg_piece *piece = DG_TAKE(&island->crew->for_substep, dg_piece, 1);
    *piece = dg_piece_of_object(island->world, ~object, island->elapsed);
    return (dg_pieces){piece, .count = 1};
}

void dg_find_pairs(dg_island *island)
{
    dg_crew *crew = island->crew;
    crew->pairs.count = 0;
    DG_EACH (dg_islander, own, island->islanders) {
        own->pieces.count = dg_pieces_of(own->vehicle, own->thing, own->pieces.items);
        DG_EACH (dg_piece, piece, own->pieces)
            piece->end.member = &own->member;
    }
    DG_EACH (dg_islander, own, island->islanders) {
        const dg_piece *pieces = own->pieces.items;
        for (size_t i = 1; own->occupant->folds && i < own->pieces.count; i++)
            pair_with(island, &pieces[i], pieces, i);
        for (size_t k = own->first_neighbour; k < own->end_neighbour; k++) {
            const dg_pieces others = pieces_of_neighbour(island, crew->neighbours.items[k]);
            for (size_t i = 0; i < own->pieces.count; i++)
                pair_with(island, &pieces[i], others.items, others.count);
        }
    }
}
