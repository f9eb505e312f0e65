/* A world's step. A vehicle that is alone takes its own; the others take their island's. */
#include "world/extents.h"
#include "world/motion.h"
#include "world/readings.h"
#include "world/sharing.h"
#include "world/stages.h"

typedef struct step_call {
    dg_world *world;
    double dt;
} step_call;

static void step_alone(const dg_world *world, dg_vehicle_entry *own, double dt)
{
    const bool is_last = own + 1 == world->vehicles.items + world->vehicles.count;
    dg_vehicle *vehicle = own->vehicle;
    dg_prefetch next = dg_plan_prefetch(is_last ? &(dg_footprint){0} : &own[1].footprint, vehicle);
    vehicle->system.upcoming = &next;
    own->resident.status = dg_vehicle_step(vehicle, dt, &own->causes);
    vehicle->system.upcoming = NULL;
    own->is_at_fault = own->resident.status != DG_OK;
    if (!own->is_at_fault)
        own->caches.size = own->records.size = 0;
}

/* There is one for each thread, so one is free. */
static dg_worker *take_worker(const dg_world *world)
{
    size_t i = 0;
    while (atomic_exchange(&world->workers[i].is_busy, true))
        i = (i + 1) % world->info.threads;
    return &world->workers[i];
}

/* Extents are measured here, while the vehicles are in this thread's cache. */
static void step_from(void *argument, size_t index)
{
    const step_call *call = argument;
    dg_world *world = call->world;
    dg_vehicle_entry *root = &world->vehicles.items[index];
    if (root->root != (int)index)
        return;
    if (root->is_alone) {
        step_alone(world, root, call->dt);
    } else {
        dg_worker *worker = take_worker(world);
        dg_step_island(world, worker, root, call->dt);
        worker->is_busy = false;
    }
    for (int i = (int)index; i >= 0; i = world->vehicles.items[i].next) {
        dg_vehicle_entry *own = &world->vehicles.items[i];
        dg_measure_extent(own);
        own->has_ruts = own->vehicle->rutting.fresh || own->vehicle->rutting.own;
        own->has_hosts = own->vehicle->hosting;
    }
}

static void plan(void *argument)
{
    const step_call *call = argument;
    dg_build_grid(call->world, call->dt);
    dg_find_islands(call->world, call->dt);
}

static dg_status report(const dg_world *world, dg_errors *errors)
{
    dg_status first = DG_OK;
    DG_EACH (dg_vehicle_entry, root, world->vehicles) {
        if (root->resident.status == DG_OK)
            continue;
        first = first == DG_OK ? root->resident.status : first;
        const dg_vehicle_entry *own = root;
        while (!own->is_at_fault && own->next >= 0)
            own = &world->vehicles.items[own->next];
        const dg_error *cause;
        for (size_t k = 0; (cause = dg_errors_at(&root->causes, k)); k++)
            dg_report(errors, (dg_where){cause->file, cause->line}, "%s: %s", own->resident.id,
                      cause->message);
        dg_errors_clear(&root->causes);
    }
    return first;
}

dg_status dg_world_step(dg_world *world, double dt, dg_errors *errors)
{
    if (!(dt >= DG_TICK && dt * DG_LOWEST_RATE <= 1 + 1e-6))
        return DG_REFUSE(errors, DG_MISUSE, "dt is %g; in a world, expected from %g to %g s", dt,
                         DG_TICK, 1 / DG_LOWEST_RATE);
    const dg_status status = dg_world_start(world, errors);
    if (status != DG_OK)
        return status;
    step_call call = {world, dt};
    if (!dg_pool_run(&world->pool, plan, &call))
        return DG_OUT_OF_MEMORY(errors);
    DG_EACH (dg_rope_entry *, rope_entry, world->ropes)
        if ((*rope_entry)->rope.broken)
            (*rope_entry)->rope.tension = 0;

    dg_parallel_for(world->threads, world->vehicles.count, step_from, &call);

    DG_EACH (dg_vehicle_entry, entry, world->vehicles)
        if (entry->has_ruts)
            dg_keep_fresh_ruts(&entry->vehicle->rutting);
    DG_EACH (dg_object_entry *, object_entry, world->objects)
        dg_put_pose(&(*object_entry)->object.motion,
                    dg_pose_after(&(*object_entry)->object.motion, dt));
    DG_EACH (dg_rope_entry *, rope_entry, world->ropes)
        dg_publish_rope(world, *rope_entry);
    dg_publish_contacts(world);
    dg_find_sharers(world);
    return report(world, errors);
}
