#include "world/impulses.h"

static dg_impulse_sum *sum_of(dg_island *island, dg_collider_pair pair, dg_vec point)
{
    const dg_key keys[] = {pair.a->key, pair.b->key};
    dg_impulse_sum **place = &dg_islander_at(pair.a->end)->impulses;
    while (*place && !dg_same_keys((*place)->keys, keys))
        place = &(*place)->next;
    if (!*place) {
        *place = DG_TAKE(&island->worker->for_step, dg_impulse_sum, 1);
        **place = (dg_impulse_sum){.keys = {keys[0], keys[1]}, .origin = point};
    }
    return *place;
}

void dg_sum_force(dg_island *island, dg_collider_pair pair, dg_vec point, dg_vec normal,
                  dg_vec force)
{
    const double pressing = island->h * dg_dot(force, normal);
    if (!(pressing > 0))
        return;
    dg_impulse_sum *sum = sum_of(island, pair, point);
    sum->offset = dg_add_scaled(sum->offset, pressing, dg_sub(point, sum->origin));
    sum->normal = dg_add_scaled(sum->normal, pressing, normal);
    sum->impulse = dg_add_scaled(sum->impulse, island->h, force);
    sum->pressing += pressing;
}

size_t dg_records_size(const dg_islander *islander)
{
    size_t size = 0;
    for (const dg_impulse_sum *sum = islander->impulses; sum; sum = sum->next)
        size += sizeof(dg_record);
    return size;
}

void dg_record_contacts(const dg_islander *islander, double dt)
{
    dg_bytes *records = &islander->entry->records;
    dg_bytes_clear(records);
    for (const dg_impulse_sum *sum = islander->impulses; sum; sum = sum->next) {
        dg_record record = {{sum->keys[0], sum->keys[1]}, {.load = sum->pressing / dt}};
        dg_store(record.contact.point, dg_add_scaled(sum->origin, 1 / sum->pressing, sum->offset));
        dg_store(record.contact.normal, dg_normalized(sum->normal));
        dg_store(record.contact.force, dg_scale(sum->impulse, 1 / dt));
        dg_put(records, &record, sizeof record);
    }
}
