#include "vehicle/lifecycle.h"

#include "vehicle/initial_speeds.h"
#include "vehicle/place.h"
#include "vehicle/retune.h"
#include "vehicle/signals.h"
#include "vehicle/transaction.h"

dg_status dg_expect_phase(const dg_vehicle *vehicle, dg_phase phase, dg_errors *errors)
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
static bool dry_run(dg_vehicle *vehicle, const void *verdict, dg_errors *errors)
{
    bool all_known;
    **(bool *const *)verdict =
        dg_check_parameters(vehicle, &all_known, errors) &&
        (!all_known || (dg_tune_all(vehicle, errors) &&
                        (vehicle->phase != DG_UNSTARTED || dg_start_shafts(vehicle, errors))));
    return false;
}

dg_status dg_vehicle_check(dg_vehicle *vehicle, dg_errors *errors)
{
    if (!vehicle)
        return DG_REFUSE(errors, DG_MISUSE, "the vehicle is null");
    bool valid = false;
    const dg_status status = dg_transact(vehicle, dry_run, &(bool *){&valid}, errors);
    return status == DG_NO_MEMORY ? status : valid ? DG_OK : DG_BAD_INPUT;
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
    dg_status status = dg_expect_phase(vehicle, DG_UNSTARTED, errors);
    if (status != DG_OK || (status = read_placement(&at, placement, errors)) != DG_OK)
        return status;
    status = dg_transact(vehicle, start, &at, errors);
    if (status == DG_OK)
        vehicle->phase = DG_RUNNING;
    else
        dg_runtime_close(&vehicle->runtime);
    return status;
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
    const dg_status status = dg_expect_phase(vehicle, DG_RUNNING, errors);
    if (status != DG_OK)
        return status;
    vehicle->phase = DG_STOPPED;
    vehicle->runtime.time = vehicle->statistics.time;
    return dg_transact(vehicle, stop, NULL, errors);
}

static bool place(dg_vehicle *vehicle, const void *at, dg_errors *errors)
{
    return dg_place(vehicle, at, errors);
}

dg_status dg_vehicle_place(dg_vehicle *vehicle, const dg_placement *placement, dg_errors *errors)
{
    dg_placement at;
    dg_status status = dg_expect_phase(vehicle, DG_RUNNING, errors);
    if (status != DG_OK || (status = read_placement(&at, placement, errors)) != DG_OK)
        return status;
    return dg_transact(vehicle, place, &at, errors);
}

dg_status dg_vehicle_push(dg_vehicle *vehicle, const double force[3], const double point[3],
                          const double torque[3], dg_errors *errors)
{
    double center[3];
    if (!point && vehicle && vehicle->model->chassis) {
        const dg_body *chassis = vehicle->system.bodies;
        dg_store(center, dg_body_point(chassis, chassis->own_center));
        point = center;
    }
    return dg_vehicle_push_body(vehicle, 0, force, point, torque, errors);
}

dg_status dg_vehicle_push_body(dg_vehicle *vehicle, size_t index, const double force[3],
                               const double point[3], const double torque[3], dg_errors *errors)
{
    const dg_status status = dg_expect_phase(vehicle, DG_RUNNING, errors);
    if (status != DG_OK)
        return status;
    if (!vehicle->model->chassis)
        return DG_REFUSE(errors, DG_MISUSE, "the graph has no chassis to push");
    if (index >= vehicle->model->bodies.count)
        return DG_REFUSE(errors, DG_MISUSE, "there is no body %zu to push; the last is %zu", index,
                         vehicle->model->bodies.count - 1);
    dg_body *body = &vehicle->system.bodies[index];
    const dg_vec f = force ? dg_load(force) : DG_ZERO;
    const dg_vec at = point ? dg_load(point) : body->position;
    const dg_vec moment =
        dg_add(torque ? dg_load(torque) : DG_ZERO, dg_cross(dg_sub(at, body->position), f));
    if (!isfinite(dg_dot(f, f) + dg_dot(moment, moment)))
        return DG_REFUSE(errors, DG_BAD_INPUT, "a push's numbers must be finite");
    body->push_force = dg_add(body->push_force, f);
    body->push_torque = dg_add(body->push_torque, moment);
    return DG_OK;
}
