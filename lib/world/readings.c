#include "world/readings.h"

#include "world/anchors.h"

static dg_party party_of(const dg_world *world, dg_key key, double load)
{
    if (dg_is_object(key.entity)) {
        dg_object *object = &dg_object_of(world, key.entity)->object;
        object->contact_force += load;
        return (dg_party){.object = object};
    }
    dg_resident *resident = &world->vehicles.items[key.entity].resident;
    resident->contact_force += load;
    return (dg_party){resident->vehicle, &resident->vehicle->model->parts.items[key.part]->group,
                      NULL};
}

void dg_publish_contacts(dg_world *world)
{
    size_t count = 0;
    DG_EACH (dg_object_entry *, object_entry, world->objects)
        (*object_entry)->object.contact_force = 0;
    DG_EACH (dg_vehicle_entry, entry, world->vehicles) {
        entry->resident.contact_force = 0;
        entry->first_record = count;
        count += entry->records.size / sizeof(dg_record);
    }
    world->info.contact_count = count;
    for (size_t i = 0; count && i < world->vehicles.count; i++)
        DG_EACH_IN (dg_record, record, world->vehicles.items[i].records)
            for (int k = 0; k < 2; k++)
                record->contact.parties[k] = party_of(world, record->keys[k], record->contact.load);
}

void dg_publish_rope(const dg_world *world, dg_rope_entry *rope_entry)
{
    dg_rope *rope = &rope_entry->rope;
    dg_store(rope->from, dg_anchor_point(world, &rope_entry->anchors[rope_entry->is_reversed], 0));
    dg_store(rope->to, dg_anchor_point(world, &rope_entry->anchors[!rope_entry->is_reversed], 0));
    rope->distance = dg_length(dg_sub(dg_load(rope->to), dg_load(rope->from)));
}

const dg_world_info *dg_world_describe(const dg_world *world)
{
    return world ? &world->info : NULL;
}

const dg_resident *dg_world_resident(const dg_world *world, size_t index)
{
    return world && index < world->vehicles.count ? &world->vehicles.items[index].resident : NULL;
}

const dg_object *dg_world_object(const dg_world *world, size_t index)
{
    return world && index < world->objects.count ? &world->objects.items[index]->object : NULL;
}

const dg_rope *dg_world_rope(const dg_world *world, size_t index)
{
    return world && index < world->ropes.count ? &world->ropes.items[index]->rope : NULL;
}

const dg_contact *dg_world_contact(const dg_world *world, size_t index)
{
    if (!world || index >= world->info.contact_count)
        return NULL;
    const dg_vehicle_entry *own = world->vehicles.items;
    for (size_t span = world->vehicles.count; span > 1; span -= span / 2)
        own += own[span / 2].first_record <= index ? span / 2 : 0;
    return &((const dg_record *)(void *)own->records.data)[index - own->first_record].contact;
}
