/* The step. */
#include "vehicle/step.h"

#include "vehicle/decks.h"
#include "vehicle/hosts.h"
#include "vehicle/lifecycle.h"
#include "vehicle/mechanics.h"
#include "vehicle/retune.h"
#include "vehicle/transaction.h"

#define LONGEST_STEP 3600.0 /* s */

/* ---- On a host's bodies ---- */

typedef struct hosted_substep {
    dg_vehicle *vehicle;
    dg_step *step;
    double elapsed;
    dg_errors *errors;
    bool is_solved;
} hosted_substep;

static void solve_with_hosts(void *argument)
{
    hosted_substep *s = argument;
    dg_vehicle *vehicle = s->vehicle;
    const dg_solve_calls *calls = &vehicle->model->stepping;
    dg_hosts *hosts = &vehicle->hosting->hosts;
    dg_arena *arena = &vehicle->hosting->for_substep;
    dg_arena_clear(arena);
    dg_contact_rows contact_rows = dg_contact_rows_of(vehicle, arena);
    dg_step step = *s->step;
    step.contact_rows = &contact_rows;

    dg_meet_hosts(hosts, vehicle);
    dg_choose_substep(vehicle, &step);
    dg_foresee_decks(vehicle, &step, s->elapsed);
    dg_ride_hosts(hosts, vehicle, &step);
    dg_prepare(vehicle, calls, &step);

    dg_joined member = {.system = &vehicle->system}, *members = &member;
    const dg_host_bearings bearings =
        dg_find_host_bearings(hosts, vehicle, &member, &contact_rows, arena);
    dg_join join = {arena, .members = {&members, .count = 1},
                    .bearings.items = DG_TAKE(arena, dg_bearing *, bearings.count)};
    DG_EACH (dg_host_bearing, each, bearings)
        join.bearings.items[join.bearings.count++] = &each->bearing;
    dg_join_plan(&join);
    s->is_solved = dg_solve_speeds(vehicle, calls, &step, &join, s->errors);
    if (s->is_solved)
        dg_add_reactions(hosts, vehicle, bearings, step.h);
    dg_advance_hosts(hosts, step.h);
    s->step->h = step.h;
}

/* Its bodies are as far into the step as the vehicle, which has `left` of it to go. */
static bool solve_on_hosts(hosted_substep *s, double left)
{
    dg_vehicle *vehicle = s->vehicle;
    if (dg_provide_hosting(vehicle)) {
        dg_hosts *hosts = &vehicle->hosting->hosts;
        dg_advance_hosts(hosts, dg_max(vehicle->scratch.dt - left - hosts->elapsed, 0));
        if (dg_pool_run(&vehicle->hosting->pool, solve_with_hosts, s))
            return s->is_solved;
    }
    vehicle->scratch.lacks_memory = true;
    return false;
}

/* ---- The stages ---- */

/* From its contacts to its new speeds. `later` is what follows the present part of a long step. */
static bool solve(dg_vehicle *vehicle, dg_step *step, double elapsed, double later,
                  dg_errors *errors)
{
    const dg_solve_calls *calls = &vehicle->model->stepping;
    const bool is_hosts = vehicle->ground->answer;
    if (is_hosts && dg_touches_hosts(vehicle))
        return solve_on_hosts(&(hosted_substep){vehicle, step, elapsed, errors, false},
                              step->h + later);
    dg_choose_substep(vehicle, step);
    if (is_hosts)
        dg_foresee_decks(vehicle, step, elapsed);
    dg_prepare(vehicle, calls, step);
    return dg_solve_speeds(vehicle, calls, step, NULL, errors);
}

static bool run_stages(dg_vehicle *vehicle, double dt, double later, dg_clock *clock,
                       dg_errors *errors)
{
    DG_ASSERT(vehicle->phase == DG_RUNNING && dt > 0);
    const dg_solve_calls *calls = &vehicle->model->stepping;
    dg_means means = {vehicle->scratch.sums[0], 0};

    if (!dg_run_pre_step(vehicle, clock->time, dt, errors) || !dg_retune(vehicle, errors))
        return false;

    const double whole = dg_advance_clock(clock, dt);
    for (double left = whole; left > 0; clock->substeps++) {
        dg_step substep = dg_substep_of(vehicle, left, whole);
        if (!dg_find_contacts(vehicle, calls, &substep, whole - left, errors) ||
            !solve(vehicle, &substep, whole - left, later, errors))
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
        if (!run_stages(vehicle, dt / parts, dt / parts * (parts - 1 - i), clock, errors))
            return false;
        dg_means_add(vehicle, &means, dt / parts);
    }
    dg_means_publish(vehicle, &means);
    return true;
}

static bool step(dg_vehicle *vehicle, const void *length, dg_errors *errors)
{
    const double dt = vehicle->scratch.dt = *(const double *)length;
    const bool is_long = vehicle->model->chassis && dt * DG_LOWEST_RATE > 1 + 1e-6;
    dg_clock clock = dg_clock_of(vehicle);
    dg_forget_hosts(vehicle);
    if (!(is_long ? run_in_parts(vehicle, dt, &clock, errors)
                  : run_stages(vehicle, dt, 0, &clock, errors))) {
        dg_forget_hosts(vehicle);
        return false;
    }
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
