/* Admits what is new to a world. */
#include "world/extents.h"
#include "world/overlaps.h"
#include "world/perches.h"
#include "world/readings.h"
#include "world/things.h"

/* A rope may start this much too short, in metres. */
#define TOLERANCE 0.01

typedef struct admission {
    dg_world *world;
    dg_errors *errors;
    dg_status status;
} admission;

static dg_status start_vehicle(dg_world *world, dg_occupant *own, dg_errors *errors)
{
    if (own->vehicle->phase == DG_STOPPED)
        return DG_REFUSE(errors, DG_MISUSE, "%s has stopped; reset it, or remove it from the world",
                         own->name.id);
    own->resident.status = dg_vehicle_start(own->vehicle, &own->placement, errors);
    if (own->resident.status != DG_OK)
        return DG_REFUSE(errors, own->resident.status, "%s cannot start", own->name.id);
    own->may_perch = own->placement.has_z && !own->placement.unsettled;
    own->is_new = world->has_news = true;
    own->grips.size = 0;
    return DG_OK;
}

static bool tie(const dg_world *world, dg_tether *tether, dg_errors *errors)
{
    dg_rope *rope = &tether->rope;
    const dg_rope_def *def = &tether->def;
    dg_publish_rope(world, tether);
    rope->length = def->length > 0 ? def->length : rope->distance;
    return rope->length >= rope->distance - TOLERANCE ||
           DG_FAIL(errors, dg_where_of(&def->name),
                   "%s: its length is %g m, but its ends start %.4g m apart; lengthen it, or leave "
                   "the length out",
                   def->name.id, rope->length, rope->distance);
}

static void admit(void *argument)
{
    admission *a = argument;
    dg_world *world = a->world;
    dg_build_grid(world, 0);
    if ((a->status = dg_perch_vehicles(world, a->errors)) != DG_OK)
        return;
    dg_build_grid(world, 0);
    bool sound = dg_check_overlaps(world, a->errors);
    DG_EACH (dg_tether *, tether, world->tethers)
        sound &= !(*tether)->is_new || tie(world, *tether, a->errors);
    if (!sound) {
        a->status = DG_BAD_INPUT;
        return;
    }
    DG_EACH (dg_occupant, occupant, world->occupants)
        occupant->is_new = false;
    DG_EACH (dg_prop *, prop, world->props)
        (*prop)->is_new = false;
    DG_EACH (dg_tether *, tether, world->tethers)
        (*tether)->is_new = false;
    world->has_news = false;
}

dg_status dg_world_start(dg_world *world, dg_errors *errors)
{
    if (!world)
        return DG_REFUSE(errors, DG_MISUSE, "the world is null");
    dg_sweep_vacancies(world);
    DG_EACH (dg_occupant, own, world->occupants) {
        const dg_status status =
            own->vehicle->phase == DG_RUNNING ? DG_OK : start_vehicle(world, own, errors);
        if (status != DG_OK)
            return status;
        if (!dg_is_measured(own))
            dg_measure_extent(own);
    }
    admission a = {world, errors, DG_OK};
    return !world->has_news || dg_pool_run(&world->pool, admit, &a) ? a.status
                                                                    : DG_OUT_OF_MEMORY(errors);
}
