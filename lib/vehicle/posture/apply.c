/* Puts a vehicle into a posture. */
#include "vehicle/joints.h"
#include "vehicle/outputs.h"
#include "vehicle/place.h"
#include "vehicle/posture/posture.h"
#include "vehicle/retune.h"
#include "vehicle/transaction.h"

typedef struct request {
    const dg_linkage *linkage;
    unsigned flags;
} request;

static void set_joints(dg_vehicle *vehicle, const dg_linkage *l)
{
    for (size_t j = 0; j < vehicle->model->joints.count; j++) {
        dg_joint_part *part = dg_self(vehicle, vehicle->model->joints.items[j]);
        dg_joint_set(part, l->values + j * DG_JOINT_MEASURES);
        for (size_t c = 0; c < DG_JOINT_COORDINATES; c++)
            part->posed |= (unsigned)(l->demands[j * DG_JOINT_MEASURES + c].kind == DG_REACH) << c;
    }
}

static bool apply(dg_vehicle *vehicle, const void *what, dg_errors *errors)
{
    const dg_linkage *l = ((const request *)what)->linkage;
    const unsigned flags = ((const request *)what)->flags;
    if (!dg_retune(vehicle, errors))
        return false;
    set_joints(vehicle, l);
    dg_body *bodies = vehicle->system.bodies;
    dg_body_put(bodies, l->poses[0], bodies->yaw);
    dg_hang_bodies(vehicle);
    dg_free_joints(vehicle);
    if (!(flags & DG_KEEP_VELOCITIES))
        return dg_bring_to_rest(vehicle, !(flags & DG_DO_NOT_SETTLE), errors);
    const dg_body *reference = &bodies[l->reference];
    const double *speeds = dg_body_speeds(&vehicle->system, l->reference);
    dg_bodies_carry(&vehicle->system, reference->position,
                    dg_from_axes(&reference->axes, dg_load(speeds)),
                    dg_from_axes(&reference->axes, dg_load(speeds + 3)));
    return dg_publish(vehicle, errors);
}

dg_status dg_posture_apply(const dg_posture *posture, dg_vehicle *vehicle, unsigned flags,
                           dg_errors *errors)
{
    if (!posture || !vehicle || posture->model != vehicle->model)
        return DG_REFUSE(errors, DG_MISUSE, "expected a posture and a vehicle of the same model");
    if (flags & ~(unsigned)(DG_KEEP_VELOCITIES | DG_DO_NOT_SETTLE))
        return DG_REFUSE(errors, DG_MISUSE, "the flags %#x are not known", flags);
    if (vehicle->phase == DG_STOPPED)
        return DG_REFUSE(errors, DG_MISUSE, "the vehicle has stopped; reset it first");
    if (vehicle->phase == DG_UNSTARTED) {
        set_joints(vehicle, &posture->linkage);
        return DG_OK;
    }
    return dg_transact(vehicle, apply, &(request){&posture->linkage, flags}, errors);
}
