#include "world/sharing.h"

#include "vehicle/hosts.h"

static dg_occupant *first_of(dg_occupant *own)
{
    for (; own->sharer; own -= own->sharer)
        own->sharer += (own - own->sharer)->sharer;
    return own;
}

static void relate(dg_occupant *a, dg_occupant *b)
{
    a = first_of(a);
    b = first_of(b);
    if (a != b)
        (a < b ? b : a)->sharer = (size_t)(a < b ? b - a : a - b);
}

/* Tags are hashed onto the occupants, which needs no memory. */
static void file(const dg_world *world, dg_occupant *own, dg_host_reaction *entry)
{
    dg_occupant *all = world->occupants.items;
    const uint64_t tag = entry->reaction.tag;
    dg_host_reaction **place =
        &all[dg_hash_bytes(DG_FIRST_HASH, &tag, sizeof tag) % world->occupants.count].reactions;
    while (*place && (*place)->reaction.tag != tag)
        place = &(*place)->next;
    entry->thing = (int)(own - all);
    entry->next = NULL;
    if (*place)
        relate(own, &all[(*place)->thing]);
    else
        *place = entry;
}

void dg_find_sharers(dg_world *world)
{
    DG_EACH (dg_occupant, own, world->occupants) {
        own->reactions = NULL;
        if (own->resident.status == DG_OK || own->sharer > (size_t)(own - world->occupants.items))
            own->sharer = 0;
    }
    DG_EACH (dg_occupant, own, world->occupants) {
        if (!own->has_hosts)
            continue;
        DG_EACH_IN (dg_host_reaction, entry, own->vehicle->hosting->reactions)
            if (entry->is_loose)
                file(world, own, entry);
    }
}
