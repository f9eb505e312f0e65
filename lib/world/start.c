/* Admits what is new to a world. */
#include "world/entities.h"
#include "world/extents.h"
#include "world/overlaps.h"
#include "world/readings.h"
#include "world/stacking.h"

/* A rope may start this much too short, in metres. */
#define TOLERANCE 0.01

typedef struct start_call {
    dg_world *world;
    dg_errors *errors;
    dg_status status;
} start_call;

static dg_status start_vehicle(dg_world *world, dg_vehicle_entry *own, dg_errors *errors)
{
    if (own->vehicle->phase == DG_STOPPED)
        return DG_REFUSE(errors, DG_MISUSE, "%s has stopped; reset it, or remove it from the world",
                         own->name.id);
    own->resident.status = dg_vehicle_start(own->vehicle, &own->placement, errors);
    if (own->resident.status != DG_OK)
        return DG_REFUSE(errors, own->resident.status, "%s cannot start", own->name.id);
    own->may_stack = own->placement.has_z && !own->placement.unsettled;
    own->is_new = world->has_news = true;
    own->caches.size = 0;
    return DG_OK;
}

static bool tie(const dg_world *world, dg_rope_entry *rope_entry, dg_errors *errors)
{
    dg_rope *rope = &rope_entry->rope;
    const dg_rope_def *def = &rope_entry->def;
    dg_publish_rope(world, rope_entry);
    rope->length = def->length > 0 ? def->length : rope->distance;
    return rope->length >= rope->distance - TOLERANCE ||
           DG_FAIL(errors, dg_where_of(&def->name),
                   "%s: its length is %g m, but its ends start %.4g m apart; lengthen it, or leave "
                   "the length out",
                   def->name.id, rope->length, rope->distance);
}

static void admit(void *argument)
{
    start_call *a = argument;
    dg_world *world = a->world;
    dg_build_grid(world, 0);
    if ((a->status = dg_stack_vehicles(world, a->errors)) != DG_OK)
        return;
    dg_build_grid(world, 0);
    bool sound = dg_check_overlaps(world, a->errors);
    DG_EACH (dg_rope_entry *, rope_entry, world->ropes)
        sound &= !(*rope_entry)->is_new || tie(world, *rope_entry, a->errors);
    if (!sound) {
        a->status = DG_BAD_INPUT;
        return;
    }
    DG_EACH (dg_vehicle_entry, entry, world->vehicles)
        entry->is_new = false;
    DG_EACH (dg_object_entry *, object_entry, world->objects)
        (*object_entry)->is_new = false;
    DG_EACH (dg_rope_entry *, rope_entry, world->ropes)
        (*rope_entry)->is_new = false;
    world->has_news = false;
}

dg_status dg_world_start(dg_world *world, dg_errors *errors)
{
    if (!world)
        return DG_REFUSE(errors, DG_MISUSE, "the world is null");
    dg_sweep_vacancies(world);
    DG_EACH (dg_vehicle_entry, own, world->vehicles) {
        const dg_status status =
            own->vehicle->phase == DG_RUNNING ? DG_OK : start_vehicle(world, own, errors);
        if (status != DG_OK)
            return status;
        if (!dg_is_measured(own))
            dg_measure_extent(own);
    }
    start_call a = {world, errors, DG_OK};
    return !world->has_news || dg_pool_run(&world->pool, admit, &a) ? a.status
                                                                    : DG_OUT_OF_MEMORY(errors);
}
