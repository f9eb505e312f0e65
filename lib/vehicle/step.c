/* The step. */
#include "vehicle/step.h"

#include "vehicle/lifecycle.h"
#include "vehicle/mechanics.h"
#include "vehicle/retune.h"
#include "vehicle/transaction.h"

#define LONGEST_STEP 3600.0 /* s */

static bool run_stages(dg_vehicle *vehicle, double dt, dg_clock *clock, dg_errors *errors)
{
    DG_ASSERT(vehicle->phase == DG_RUNNING && dt > 0);
    const dg_solve_calls *calls = &vehicle->model->stepping;
    dg_means means = {vehicle->scratch.sums[0], 0};

    if (!dg_run_pre_step(vehicle, clock->time, dt, errors) || !dg_retune(vehicle, errors))
        return false;

    const double whole = dg_advance_clock(clock, dt);
    for (double left = whole; left > 0; clock->substeps++) {
        dg_step substep = dg_substep_of(vehicle, left, whole);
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

    return dg_end_stages(vehicle, &means, clock->time, errors);
}

/* No controller holds a vehicle at such a rate, so scripts too run in each part. */
static bool run_in_parts(dg_vehicle *vehicle, double dt, dg_clock *clock, dg_errors *errors)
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
    dg_clock clock = dg_clock_of(vehicle);
    if (!(is_long ? run_in_parts : run_stages)(vehicle, dt, &clock, errors))
        return false;
    dg_count_step(vehicle, &clock);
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
