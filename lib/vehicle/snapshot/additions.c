/* Fits components that a snapshot lacks into a vehicle that is under way. They are started as if
 * the vehicle were being placed, but around the speeds that are saved. */
#include <stdlib.h>

#include "joints/joint.h"
#include "physics/kinematics/linkage.h"
#include "vehicle/initial_speeds.h"
#include "vehicle/mechanics.h"
#include "vehicle/outputs.h"
#include "vehicle/retune.h"
#include "vehicle/snapshot/restoring.h"
#include "vehicle/transaction.h"

#define ANY_STEP 0.005 /* s: for finding the ground; nothing moves */

static bool is_new(const dg_restoring *r, const dg_part *part)
{
    return !dg_match_of(r, part)->records.found;
}

/* It moves as one with the body that it hangs from. */
static void carry_along(dg_system *system, int index, int from)
{
    const dg_body *body = &system->bodies[index], *above = &system->bodies[from];
    const double *known = dg_body_speeds(system, from);
    const dg_vec spin = dg_from_axes(&above->axes, dg_load(known + 3));
    const dg_vec velocity = dg_add(dg_from_axes(&above->axes, dg_load(known)),
                                   dg_cross(spin, dg_sub(body->position, above->position)));
    dg_store(dg_body_speeds(system, index), dg_into_axes(&body->axes, velocity));
    dg_store(dg_body_speeds(system, index) + 3, dg_into_axes(&body->axes, spin));
}

static void hang_bodies(const dg_restoring *r)
{
    const dg_model *model = r->spare->model;
    const dg_layout *layout = &model->layout;
    dg_system *system = &r->spare->system;
    for (size_t i = 1; i < layout->descent.count; i++) {
        const int index = layout->descent.items[i], joint = layout->bodies.items[index].joint;
        const dg_joint_shape *shape = &layout->joints.items[joint];
        const int from = shape->parent + shape->child - index;
        const dg_joint_part *part = dg_self(r->spare, model->joints.items[joint]);
        const bool is_new_body = is_new(r, model->bodies.items[index]);
        if (is_new_body || r->reshaped || r->rewired)
            dg_body_put(&system->bodies[index],
                        dg_pose_below(shape, &part->joint, part->joint.values, index,
                                      dg_body_pose(&system->bodies[from], DG_ZERO)),
                        is_new_body ? system->bodies[from].yaw : system->bodies[index].yaw);
        if (is_new_body)
            carry_along(system, index, from);
    }
}

static void copy_lanes(const dg_saved *table, unsigned char *to, const unsigned char *from)
{
    for (const dg_saved *saved = table; saved->name; saved++) {
        const size_t stride = saved->count ? saved->size / saved->count : sizeof(dg_quad);
        for (size_t at = saved->offset; at < saved->offset + saved->size; at += stride)
            if (saved->count)
                copy_lanes(saved->members, to + at, from + at);
            else
                memcpy(to + at, from + at, sizeof(double));
    }
}

/* From one block to another, and without the others of its batch. */
static void copy_part(const dg_part *part, unsigned char *to, const unsigned char *from)
{
    if (!part->type->is_batched) {
        memcpy(to + part->offset, from + part->offset, part->type->size);
        return;
    }
    copy_lanes(part->type->saved, to + part->offset, from + part->offset);
    DG_EACH (dg_field *, field, part->group.fields)
        if ((*field)->info.role == DG_OUTPUT)
            memcpy(to + (*field)->offset, from + (*field)->offset,
                   dg_field_width(*field) * sizeof(double));
}

/* All take part, and `kept` then gets what that has made of the additions alone. */
static bool start_all(const dg_restoring *r, unsigned char *kept)
{
    dg_vehicle *spare = r->spare;
    const dg_layout *layout = &spare->model->layout;
    double *speeds = spare->system.speeds;
    double *saved = dg_numbers_at(kept, (size_t)((unsigned char *)speeds - spare->state));
    const dg_step step = {.system = &spare->system, .h = ANY_STEP};
    if (!dg_find_contacts(spare, &spare->model->settling, &step, 0, r->errors))
        return false;
    dg_prepare(spare, &spare->model->settling, &step);
    if (!dg_start_other_shafts(spare, saved, r->known, r->errors) || !dg_publish(spare, r->errors))
        return false;
    dg_derive_all(spare);
    for (size_t i = 0; i < layout->coordinates.count; i++)
        saved[i] = r->known[i] ? saved[i] : speeds[i];
    DG_EACH (dg_part *, part, spare->model->physical)
        if (is_new(r, *part))
            copy_part(*part, kept, spare->state);
    return true;
}

static bool has_additions(const dg_restoring *r)
{
    const dg_model *model = r->spare->model;
    bool any = false;
    for (size_t i = 0; i < model->layout.coordinates.count; i++)
        any |= model->layout.coordinates.items[i].owner && !r->known[i];
    DG_EACH (dg_part *, part, model->physical)
        any |= is_new(r, *part);
    return any;
}

static bool start_additions(dg_vehicle *spare, const void *restoring, dg_errors *errors)
{
    dg_restoring *r = *(dg_restoring *const *)restoring;
    const dg_model *model = spare->model;
    if (model->chassis && is_new(r, model->chassis))
        return DG_FAIL(r->errors, DG_NOWHERE, "the snapshot does not say where %s is",
                       model->chassis->group.info.path);
    DG_EACH (dg_part *, part, model->physical)
        if (is_new(r, *part) && (*part)->type->reset)
            (*part)->type->reset(dg_self(spare, *part));
    if (!dg_tune_all(spare, errors))
        return false;
    hang_bodies(r);
    dg_join_shafts(r);
    if (!has_additions(r))
        return true;
    unsigned char *kept = malloc(spare->state_size);
    r->image->state.failed |= !kept;
    if (!kept)
        return false;
    const bool started = start_all(r, memcpy(kept, spare->state, spare->state_size));
    memcpy(spare->state, kept, spare->state_size);
    free(kept);
    return started;
}

bool dg_start_additions(dg_restoring *r)
{
    const dg_status status = dg_transact(r->spare, start_additions, &r, r->errors);
    r->lacks_memory = status == DG_NO_MEMORY;
    return status == DG_OK;
}
