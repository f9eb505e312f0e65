#include "world/tallies.h"

static dg_tally *tally_of(dg_island *island, dg_pair_of_pieces pair, dg_vec point)
{
    const dg_key keys[] = {pair.a->key, pair.b->key};
    dg_tally **place = &dg_islander_at(pair.a->end)->tallies;
    while (*place && !dg_same_keys((*place)->keys, keys))
        place = &(*place)->next;
    if (!*place) {
        *place = DG_TAKE(&island->crew->for_step, dg_tally, 1);
        **place = (dg_tally){.keys = {keys[0], keys[1]}, .origin = point};
    }
    return *place;
}

void dg_tally_force(dg_island *island, dg_pair_of_pieces pair, dg_vec point, dg_vec normal,
                    dg_vec force)
{
    const double pressing = island->h * dg_dot(force, normal);
    if (!(pressing > 0))
        return;
    dg_tally *tally = tally_of(island, pair, point);
    tally->offset = dg_add_scaled(tally->offset, pressing, dg_sub(point, tally->origin));
    tally->normal = dg_add_scaled(tally->normal, pressing, normal);
    tally->impulse = dg_add_scaled(tally->impulse, island->h, force);
    tally->pressing += pressing;
}

size_t dg_tallies_size(const dg_islander *islander)
{
    size_t size = 0;
    for (const dg_tally *tally = islander->tallies; tally; tally = tally->next)
        size += sizeof(dg_record);
    return size;
}

void dg_record_tallies(const dg_islander *islander, double dt)
{
    dg_bytes *records = &islander->occupant->records;
    dg_bytes_clear(records);
    for (const dg_tally *tally = islander->tallies; tally; tally = tally->next) {
        dg_record record = {{tally->keys[0], tally->keys[1]}, {.load = tally->pressing / dt}};
        dg_store(record.contact.point,
                 dg_add_scaled(tally->origin, 1 / tally->pressing, tally->offset));
        dg_store(record.contact.normal, dg_normalized(tally->normal));
        dg_store(record.contact.force, dg_scale(tally->impulse, 1 / dt));
        dg_put(records, &record, sizeof record);
    }
}
