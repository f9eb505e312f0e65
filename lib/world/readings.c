#include "world/readings.h"

#include "world/anchors.h"

static dg_party party_of(const dg_world *world, dg_key key, double load)
{
    if (dg_is_object(key.thing)) {
        dg_object *object = &dg_prop_of(world, key.thing)->object;
        object->contact_force += load;
        return (dg_party){.object = object};
    }
    dg_resident *resident = &world->occupants.items[key.thing].resident;
    resident->contact_force += load;
    return (dg_party){resident->vehicle, &resident->vehicle->model->parts.items[key.part]->group,
                      NULL};
}

void dg_publish_contacts(dg_world *world)
{
    size_t count = 0;
    DG_EACH (dg_prop *, prop, world->props)
        (*prop)->object.contact_force = 0;
    DG_EACH (dg_occupant, occupant, world->occupants) {
        occupant->resident.contact_force = 0;
        occupant->first_record = count;
        count += occupant->records.size / sizeof(dg_record);
    }
    world->info.contact_count = count;
    for (size_t i = 0; count && i < world->occupants.count; i++)
        DG_EACH_IN(dg_record, record, world->occupants.items[i].records)
    for (int k = 0; k < 2; k++)
        record->contact.parties[k] = party_of(world, record->keys[k], record->contact.load);
}

void dg_publish_rope(const dg_world *world, dg_tether *tether)
{
    dg_rope *rope = &tether->rope;
    dg_store(rope->from, dg_anchor_point(world, &tether->anchors[tether->is_reversed], 0));
    dg_store(rope->to, dg_anchor_point(world, &tether->anchors[!tether->is_reversed], 0));
    rope->distance = dg_length(dg_sub(dg_load(rope->to), dg_load(rope->from)));
}

const dg_world_info *dg_world_describe(const dg_world *world)
{
    return world ? &world->info : NULL;
}

const dg_resident *dg_world_resident(const dg_world *world, size_t index)
{
    return world && index < world->occupants.count ? &world->occupants.items[index].resident : NULL;
}

const dg_object *dg_world_object(const dg_world *world, size_t index)
{
    return world && index < world->props.count ? &world->props.items[index]->object : NULL;
}

const dg_rope *dg_world_rope(const dg_world *world, size_t index)
{
    return world && index < world->tethers.count ? &world->tethers.items[index]->rope : NULL;
}

const dg_contact *dg_world_contact(const dg_world *world, size_t index)
{
    if (!world || index >= world->info.contact_count)
        return NULL;
    const dg_occupant *own = world->occupants.items;
    for (size_t span = world->occupants.count; span > 1; span -= span / 2)
        own += own[span / 2].first_record <= index ? span / 2 : 0;
    return &((const dg_record *)(void *)own->records.data)[index - own->first_record].contact;
}
