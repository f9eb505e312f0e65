#include "vehicle/retune.h"

bool dg_check_part(const dg_vehicle *vehicle, const dg_part *part, dg_errors *errors)
{
    char fault[256] = "";
    if (part->type->check)
        part->type->check(dg_self(vehicle, part), &(dg_writer){fault, sizeof fault, 0});
    return !*fault ||
           DG_FAIL(errors, dg_group_where(&part->group), "%s: %s", part->group.info.path, fault);
}

/* Before the start, a wired parameter has no value yet. */
static bool is_known(const dg_vehicle *vehicle, const dg_part *part)
{
    DG_EACH (dg_field *, field, part->group.fields)
        if (vehicle->phase == DG_UNSTARTED && (*field)->info.wired &&
            (*field)->info.role == DG_PARAMETER && (*field)->info.type != DG_TRANSFORM)
            return false;
    return true;
}

bool dg_check_parameters(const dg_vehicle *vehicle, bool *all_known, dg_errors *errors)
{
    bool valid = true;
    *all_known = true;
    DG_EACH (dg_part *, part, vehicle->model->physical) {
        if (is_known(vehicle, *part))
            valid &= dg_check_part(vehicle, *part, errors);
        else
            *all_known = false;
    }
    return valid;
}

/* A body's mass is in the state, which may have been put back without what it was summed from. */
static bool tune(dg_vehicle *vehicle, const dg_part *part, dg_errors *errors)
{
    if (!dg_check_part(vehicle, part, errors))
        return false;
    if (part->type->tune)
        part->type->tune(dg_self(vehicle, part), &vehicle->system);
    vehicle->system.masses_changed |= part->type->is_body;
    vehicle->values.retuned[part->group.index] = false;
    return true;
}

static bool end_tuning(dg_system *system, dg_errors *errors)
{
    const int massless = dg_tuning_end(system);
    if (massless < 0)
        return true;
    const dg_field *port = system->layout->coordinates.items[massless].owner;
    return DG_FAIL(errors, dg_group_where(port->group),
                   "%s can turn without moving any inertia; connect it to something that has "
                   "some, or give it some",
                   port->info.path);
}

/* Bodies go first, since the others are placed on them. */
bool dg_retune(dg_vehicle *vehicle, dg_errors *errors)
{
    const dg_model *model = vehicle->model;
    const bool *first = vehicle->values.retuned, *end = first + model->parts.count;
    bool any = false;
    DG_EACH (dg_part *, body, model->bodies)
        if (first[(*body)->group.index] && !(any = tune(vehicle, *body, errors)))
            return false;
    for (const bool *flag = first; (flag = memchr(flag, true, (size_t)(end - flag))); flag++) {
        const dg_part *part = model->parts.items[flag - first];
        if (part->type && !(any = tune(vehicle, part, errors)))
            return false;
    }
    if (!any)
        return true;
    DG_EACH (dg_part *, part, model->dependent)
        if (!tune(vehicle, *part, errors))
            return false;
    return end_tuning(&vehicle->system, errors);
}

bool dg_tune_all(dg_vehicle *vehicle, dg_errors *errors)
{
    const dg_field *loose = vehicle->model->loose_mount;
    if (loose)
        return DG_FAIL(errors, dg_group_where(loose->group),
                       "%s is not connected; this graph is an assembly, to be used in another",
                       loose->info.path);
    DG_EACH (dg_part *, part, vehicle->model->physical)
        if (!tune(vehicle, *part, errors))
            return false;
    vehicle->system.rotors_changed = true;
    return end_tuning(&vehicle->system, errors);
}
