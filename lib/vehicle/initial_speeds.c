#include "vehicle/initial_speeds.h"

/* Returns the first component whose imposed speed cannot be met, or NULL. */
static const dg_part *run_stages(dg_vehicle *vehicle, const double *first_guess,
                                 const double *speeds, const bool *known)
{
    const dg_layout *layout = &vehicle->model->layout;
    const dg_part *unmet = NULL;
    dg_start start = {dg_wishes_begin(&vehicle->system), DG_IMPOSED, first_guess, 0};
    for (int i = 0; known && i < (int)layout->coordinates.count; i++)
        if (layout->coordinates.items[i].owner && known[i])
            dg_wish_speed(&start.wishes, i, speeds[i]);
    for (; start.stage < DG_STAGES; start.stage++)
        DG_EACH (dg_part *, each, vehicle->model->physical) {
            const dg_part *part = *each;
            if (!part->type->start)
                continue;
            start.seed = vehicle->seed + dg_hash(part->group.info.path);
            if (!part->type->start(dg_self(vehicle, part), &start) && !unmet)
                unmet = part;
        }
    return unmet;
}

/* A gearbox chooses its gear by the speeds of a first pass. */
static const dg_part *run_twice(dg_vehicle *vehicle, const double *speeds, const bool *known)
{
    const dg_part *first = run_stages(vehicle, NULL, speeds, known);
    memcpy(vehicle->scratch.first_guess, vehicle->system.speeds,
           vehicle->model->layout.coordinates.count * sizeof(double));
    const dg_part *second = run_stages(vehicle, vehicle->scratch.first_guess, speeds, known);
    return first ? first : second;
}

bool dg_start_shafts(dg_vehicle *vehicle, dg_errors *errors)
{
    const dg_part *unmet = run_twice(vehicle, NULL, NULL);
    return !unmet || DG_FAIL(errors, dg_group_where(&unmet->group),
                             "%s cannot start at its speed: the shafts and gears that it is "
                             "connected to have been given another",
                             unmet->group.info.path);
}

void dg_start_other_shafts(dg_vehicle *vehicle, const double *speeds, const bool *known)
{
    run_twice(vehicle, speeds, known);
}
