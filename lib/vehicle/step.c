/* The step. */
#include "vehicle/lifecycle.h"
#include "vehicle/mechanics.h"
#include "vehicle/outputs.h"
#include "vehicle/retune.h"
#include "vehicle/signals.h"
#include "vehicle/transaction.h"

/* In seconds. In a step shorter than a tick, rounding would pass for motion. */
#define TICK 1e-6
#define LONGEST_STEP 3600.0

typedef struct step_clock {
    double time, error; /* Kahan's sum, so that sixty steps of 1/60 s make a second */
    uint64_t substeps;
} step_clock;

/* Returns for how long the mechanics moves: in very short steps, by the ticks that they pass. */
static double advance_clock(step_clock *clock, double dt)
{
    const double from = clock->time, increment = dt - clock->error;
    clock->time += increment;
    clock->error = (clock->time - from) - increment;
    return dt >= TICK ? dt : (round(clock->time / TICK) - round(from / TICK)) * TICK;
}

static bool run_stages(dg_vehicle *vehicle, double dt, step_clock *clock, dg_errors *errors)
{
    DG_ASSERT(vehicle->phase == DG_RUNNING && dt > 0);
    const dg_solve_calls *calls = &vehicle->model->stepping;
    dg_means means = {vehicle->scratch.sums[0], 0};

    if (!dg_run_pre_step(vehicle, clock->time, dt, errors) || !dg_retune(vehicle, errors))
        return false;

    const double whole = advance_clock(clock, dt);
    for (double left = whole; left > 0; clock->substeps++) {
        dg_step substep = {.system = &vehicle->system,
                           .h = left,
                           .whole = whole,
                           .ground = vehicle->ground,
                           .rutting = &vehicle->rutting};
        if (!dg_find_contacts(vehicle, calls, &substep, whole - left, errors))
            return false;
        dg_choose_substep(vehicle, &substep);
        dg_prepare(vehicle, calls, &substep);
        if (!dg_solve_speeds(vehicle, calls, &substep, errors))
            return false;
        dg_integrate(vehicle, calls, &substep);
        if (!dg_publish(vehicle, errors))
            return false;
        if (substep.h < whole)
            dg_means_add(vehicle, &means, substep.h);
        DG_ASSERT(substep.h > 0 && substep.h <= left);
        left -= substep.h;
    }
    dg_means_publish(vehicle, &means);

    vehicle->scratch.lacks_memory |= vehicle->rutting.lacks_memory;
    return !vehicle->rutting.lacks_memory && dg_run_post_step(vehicle, clock->time, errors);
}

/* No controller holds a vehicle at such a rate, so scripts too run in each part. */
static bool run_in_parts(dg_vehicle *vehicle, double dt, step_clock *clock, dg_errors *errors)
{
    const int parts = (int)ceil(dt * DG_LOWEST_EXACT_RATE - 1e-6);
    dg_means means = {vehicle->scratch.sums[1], 0};
    for (int i = 0; i < parts; i++) {
        if (!run_stages(vehicle, dt / parts, clock, errors))
            return false;
        dg_means_add(vehicle, &means, dt / parts);
    }
    dg_means_publish(vehicle, &means);
    return true;
}

static bool step(dg_vehicle *vehicle, const void *length, dg_errors *errors)
{
    const double dt = *(const double *)length;
    const bool is_long = vehicle->model->chassis && dt * DG_LOWEST_RATE > 1 + 1e-6;
    dg_statistics *statistics = &vehicle->statistics;
    step_clock clock = {statistics->time, vehicle->time_error, statistics->substeps};
    if (!(is_long ? run_in_parts : run_stages)(vehicle, dt, &clock, errors))
        return false;
    dg_end_pushes(&vehicle->system);
    statistics->steps++;
    statistics->substeps = clock.substeps;
    statistics->time = clock.time;
    vehicle->time_error = clock.error;
    return true;
}

dg_status dg_vehicle_step(dg_vehicle *vehicle, double dt, dg_errors *errors)
{
    if (!(dt > 0 && dt <= LONGEST_STEP))
        return DG_REFUSE(errors, DG_MISUSE, "dt is %g; expected a finite time above 0, up to %g s",
                         dt, LONGEST_STEP);
    if (vehicle)
        vehicle->runtime.dt = dt;
    dg_status status = vehicle && vehicle->phase == DG_UNSTARTED
                           ? dg_vehicle_start(vehicle, NULL, errors)
                           : dg_expect_phase(vehicle, DG_RUNNING, errors);
    if (status != DG_OK)
        return status;
    return dg_transact_step(vehicle, step, &dt, errors);
}
