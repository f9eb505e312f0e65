/* A vehicle's life: start, steps, stop. Whatever fails leaves the state as it was before. */
#include "vehicle/means.h"

/* In seconds. A shorter step is a sliver, in which rounding would pass for motion. */
#define TICK 1e-6
#define LONGEST_STEP 3600.0

static dg_status attempt(dg_vehicle *vehicle, dg_job_fn *job, const void *argument,
                         dg_errors *errors)
{
    return dg_attempt(vehicle, job, argument, errors) ? DG_OK : DG_FAILED;
}

static dg_status expect_phase(const dg_vehicle *vehicle, dg_phase phase, dg_errors *errors)
{
    static const char *const states[] = {"has not started", "is running", "has stopped"};
    if (!vehicle)
        return DG_REFUSE(errors, DG_MISUSE, "the vehicle is null");
    if (vehicle->phase != phase)
        return DG_REFUSE(errors, DG_MISUSE, "the vehicle %s%s", states[vehicle->phase],
                         vehicle->phase > phase ? "; reset it first" : "");
    return DG_OK;
}

static dg_status read_placement(dg_placement *at, const dg_placement *given, dg_errors *errors)
{
    if (!dg_copy_sized(at, sizeof *at, given, errors))
        return DG_MISUSE;
    if (!isfinite(at->x + at->y + at->z + at->yaw + at->speed + at->roll + at->pitch))
        return DG_REFUSE(errors, DG_BAD_INPUT, "a placement's numbers must be finite");
    return DG_OK;
}

/* It always fails, so that it leaves no trace. */
static bool rehearse(dg_vehicle *vehicle, const void *verdict, dg_errors *errors)
{
    bool all_known;
    **(bool *const *)verdict =
        dg_check_parameters(vehicle, &all_known, errors) &&
        (!all_known || (dg_tune(vehicle, true, errors) &&
                        (vehicle->phase != DG_UNSTARTED || dg_start_shafts(vehicle, errors))));
    return false;
}

dg_status dg_vehicle_check(dg_vehicle *vehicle, dg_errors *errors)
{
    if (!vehicle)
        return DG_REFUSE(errors, DG_MISUSE, "the vehicle is null");
    bool valid = false;
    dg_attempt(vehicle, rehearse, &(bool *){&valid}, errors);
    return valid ? DG_OK : DG_BAD_INPUT;
}

static bool start(dg_vehicle *vehicle, const void *at, dg_errors *errors)
{
    vehicle->runtime.time = 0;
    dg_latch_signals(vehicle);
    if (!dg_runtime_open(&vehicle->runtime, vehicle->model->script_options, vehicle->seed,
                         errors) ||
        !dg_run_signals(vehicle, DG_ON_START, errors) ||
        !dg_run_signals(vehicle, DG_PAUSED_UPDATE, errors) || !dg_place(vehicle, at, errors))
        return false;
    dg_latch_signals(vehicle);
    return dg_update_links(vehicle, errors);
}

dg_status dg_vehicle_start(dg_vehicle *vehicle, const dg_placement *placement, dg_errors *errors)
{
    dg_placement at;
    dg_status status = expect_phase(vehicle, DG_UNSTARTED, errors);
    if (status != DG_OK || (status = read_placement(&at, placement, errors)) != DG_OK)
        return status;
    status = attempt(vehicle, start, &at, errors);
    if (status == DG_OK)
        vehicle->phase = DG_RUNNING;
    else
        dg_runtime_close(&vehicle->runtime);
    return status;
}

typedef struct step_clock {
    dg_statistics statistics;
    double error; /* what adding to it has rounded away */
} step_clock;

/* Slivers move the mechanics by whole ticks, as the clock passes them. */
static double motion_in(double dt, double from, double to)
{
    return dt >= TICK ? dt : (round(to / TICK) - round(from / TICK)) * TICK;
}

/* The clock is Kahan's sum, so that sixty steps of 1/60 s make a second. */
static bool take_step(dg_vehicle *vehicle, double dt, step_clock *clock, dg_errors *errors)
{
    const double now = clock->statistics.time, increment = dt - clock->error, end = now + increment;
    clock->error = (end - now) - increment;
    clock->statistics.time = end;
    vehicle->runtime.dt = dt;
    vehicle->runtime.time = now;
    if (!dg_run_signals(vehicle, DG_PRE_STEP, errors))
        return false;
    dg_latch_signals(vehicle);
    vehicle->runtime.time = end;
    return dg_tune(vehicle, false, errors) &&
           dg_move(vehicle, motion_in(dt, now, end), &clock->statistics.substeps, errors) &&
           dg_run_post_step(vehicle, errors);
}

/* No controller holds a vehicle at such a rate, so scripts too run in each part. */
static bool take_long_step(dg_vehicle *vehicle, double dt, step_clock *clock, dg_errors *errors)
{
    const int parts = (int)ceil(dt * DG_LOWEST_EXACT_RATE - 1e-6);
    dg_means means = {vehicle->sums[1], 0};
    for (int i = 0; i < parts; i++) {
        if (!take_step(vehicle, dt / parts, clock, errors))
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
    step_clock clock = {vehicle->statistics, vehicle->time_error};
    if (!(is_long ? take_long_step : take_step)(vehicle, dt, &clock, errors))
        return false;
    dg_end_pushes(&vehicle->system);
    vehicle->statistics = clock.statistics;
    vehicle->statistics.steps++;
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
                           : expect_phase(vehicle, DG_RUNNING, errors);
    if (status != DG_OK)
        return status;
    return attempt(vehicle, step, &dt, errors);
}

static bool stop(dg_vehicle *vehicle, const void *nothing, dg_errors *errors)
{
    (void)nothing;
    bool succeeded = true;
    for (size_t i = 0; i < vehicle->runtime.count; i++)
        succeeded &= dg_runtime_call(&vehicle->runtime, i, DG_ON_STOP, errors);
    return succeeded;
}

dg_status dg_vehicle_stop(dg_vehicle *vehicle, dg_errors *errors)
{
    const dg_status status = expect_phase(vehicle, DG_RUNNING, errors);
    if (status != DG_OK)
        return status;
    vehicle->phase = DG_STOPPED;
    vehicle->runtime.time = vehicle->statistics.time;
    return attempt(vehicle, stop, NULL, errors);
}

static bool place(dg_vehicle *vehicle, const void *at, dg_errors *errors)
{
    return dg_place(vehicle, at, errors);
}

dg_status dg_vehicle_place(dg_vehicle *vehicle, const dg_placement *placement, dg_errors *errors)
{
    dg_placement at;
    dg_status status = expect_phase(vehicle, DG_RUNNING, errors);
    if (status != DG_OK || (status = read_placement(&at, placement, errors)) != DG_OK)
        return status;
    return attempt(vehicle, place, &at, errors);
}

dg_status dg_vehicle_push(dg_vehicle *vehicle, const double force[3], const double point[3],
                          const double torque[3], dg_errors *errors)
{
    const dg_status status = expect_phase(vehicle, DG_RUNNING, errors);
    if (status != DG_OK)
        return status;
    if (!vehicle->model->chassis)
        return DG_REFUSE(errors, DG_MISUSE, "the graph has no chassis to push");
    dg_body *body = vehicle->system.bodies;
    const dg_vec f = force ? dg_load(force) : DG_ZERO;
    const dg_vec at = point ? dg_load(point) : dg_body_point(body, body->own_center);
    const dg_vec moment =
        dg_add(torque ? dg_load(torque) : DG_ZERO, dg_cross(dg_sub(at, body->position), f));
    if (!isfinite(dg_dot(f, f) + dg_dot(moment, moment)))
        return DG_REFUSE(errors, DG_BAD_INPUT, "a push's numbers must be finite");
    body->push_force = dg_add(body->push_force, f);
    body->push_torque = dg_add(body->push_torque, moment);
    return DG_OK;
}
