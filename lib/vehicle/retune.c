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

static bool is_retuned(const dg_vehicle *vehicle)
{
    if (!memchr(vehicle->values.retuned, true, vehicle->model->parts.count))
        return false;
    DG_EACH (dg_part *, part, vehicle->model->physical)
        if (vehicle->values.retuned[(*part)->group.index])
            return true;
    return false;
}

bool dg_tune_all(dg_vehicle *vehicle, dg_errors *errors)
{
    dg_system *system = &vehicle->system;
    const dg_field *loose = vehicle->model->loose_mount;
    if (loose)
        return DG_FAIL(errors, dg_group_where(loose->group),
                       "%s is not connected; this graph is an assembly, to be used in another",
                       loose->info.path);
    dg_tuning_begin(system);
    DG_EACH (dg_part *, each, vehicle->model->physical) {
        const dg_part *part = *each;
        if (!dg_check_part(vehicle, part, errors))
            return false;
        if (part->type->tune)
            part->type->tune(dg_self(vehicle, part), system);
        vehicle->values.retuned[part->group.index] = false;
    }
    const int massless = dg_tuning_end(system);
    if (massless < 0)
        return true;
    const dg_field *port = system->layout->coordinates.items[massless].owner;
    return DG_FAIL(errors, dg_group_where(port->group),
                   "%s can turn without moving any inertia; connect it to something that has "
                   "some, or give it some",
                   port->info.path);
}

bool dg_retune(dg_vehicle *vehicle, dg_errors *errors)
{
    return !is_retuned(vehicle) || dg_tune_all(vehicle, errors);
}
