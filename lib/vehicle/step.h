/* What a vehicle's own step has in common with one that it takes beside others, in a world. */
#ifndef DG_VEHICLE_STEP_H
#define DG_VEHICLE_STEP_H

#include "base/arena.h"
#include "vehicle/outputs.h"
#include "vehicle/signals.h"

/* In seconds. In a step shorter than a tick, rounding would pass for motion. */
#define DG_TICK 1e-6

typedef struct dg_clock {
    double time, error; /* Kahan's sum, so that sixty steps of 1/60 s make a second */
    uint64_t substeps;
} dg_clock;

static inline dg_clock dg_clock_of(const dg_vehicle *vehicle)
{
    return (dg_clock){vehicle->statistics.time, vehicle->time_error, vehicle->statistics.substeps};
}

/* Returns for how long the mechanics moves: in very short steps, by the ticks that they pass. */
static inline double dg_advance_clock(dg_clock *clock, double dt)
{
    const double from = clock->time, increment = dt - clock->error;
    clock->time += increment;
    clock->error = (clock->time - from) - increment;
    return dt >= DG_TICK ? dt : (round(clock->time / DG_TICK) - round(from / DG_TICK)) * DG_TICK;
}

/* One for all that is `left`, until it is chosen. */
static inline dg_step dg_substep_of(dg_vehicle *vehicle, double left, double whole)
{
    return (dg_step){.system = &vehicle->system,
                     .h = left,
                     .whole = whole,
                     .ground = vehicle->ground,
                     .rutting = &vehicle->rutting};
}

/* Room for a substep's, in a transaction. */
static inline dg_contact_rows dg_contact_rows_of(const dg_vehicle *vehicle, dg_arena *arena)
{
    const dg_model *model = vehicle->model;
    dg_contact_rows contact_rows = {
        .touches = vehicle->scratch.touches,
        .items = DG_TAKE(arena, dg_touch_rows, DG_RANGES_A_TOUCH * model->touch_count)};
    for (size_t i = 0; i < model->layout.bodies.count; i++)
        contact_rows.mass += vehicle->system.bodies[i].mass;
    return contact_rows;
}

/* After the last substep. */
static inline bool dg_end_stages(dg_vehicle *vehicle, const dg_means *means, double time,
                                 dg_errors *errors)
{
    dg_means_publish(vehicle, means);
    vehicle->scratch.lacks_memory |= vehicle->rutting.lacks_memory;
    return !vehicle->rutting.lacks_memory && dg_run_post_step(vehicle, time, errors);
}

/* Once it has succeeded. */
static inline void dg_count_step(dg_vehicle *vehicle, const dg_clock *clock)
{
    dg_statistics *statistics = &vehicle->statistics;
    dg_end_pushes(&vehicle->system);
    statistics->steps++;
    statistics->substeps = clock->substeps;
    statistics->time = clock->time;
    vehicle->time_error = clock->error;
}

#endif
