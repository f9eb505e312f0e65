#include "world/sharing.h"

#include "vehicle/hosts.h"

static dg_vehicle_entry *first_of(dg_vehicle_entry *own)
{
    for (; own->sharer; own -= own->sharer)
        own->sharer += (own - own->sharer)->sharer;
    return own;
}

static void relate(dg_vehicle_entry *a, dg_vehicle_entry *b)
{
    a = first_of(a);
    b = first_of(b);
    if (a != b)
        (a < b ? b : a)->sharer = (size_t)(a < b ? b - a : a - b);
}

/* Tags are hashed onto the vehicles, which needs no memory. */
static void file(const dg_world *world, dg_vehicle_entry *own, dg_host_reaction *entry)
{
    dg_vehicle_entry *all = world->vehicles.items;
    const uint64_t tag = entry->reaction.tag;
    dg_host_reaction **place =
        &all[dg_hash_bytes(DG_FIRST_HASH, &tag, sizeof tag) % world->vehicles.count].reactions;
    while (*place && (*place)->reaction.tag != tag)
        place = &(*place)->next;
    entry->entity = (int)(own - all);
    entry->next = NULL;
    if (*place)
        relate(own, &all[(*place)->entity]);
    else
        *place = entry;
}

void dg_find_sharers(dg_world *world)
{
    DG_EACH (dg_vehicle_entry, own, world->vehicles) {
        own->reactions = NULL;
        if (own->resident.status == DG_OK || own->sharer > (size_t)(own - world->vehicles.items))
            own->sharer = 0;
    }
    DG_EACH (dg_vehicle_entry, own, world->vehicles) {
        if (!own->has_hosts)
            continue;
        DG_EACH_IN (dg_host_reaction, entry, own->vehicle->hosting->reactions)
            if (entry->is_loose)
                file(world, own, entry);
    }
}
