#include "vehicle/initial_speeds.h"

#include <stdlib.h>

/* Returns the first component whose imposed speed cannot be met, or NULL. */
static const dg_part *run_stages(dg_vehicle *vehicle, dg_start start, const double *speeds,
                                 const bool *known)
{
    const dg_layout *layout = &vehicle->model->layout;
    const dg_part *unmet = NULL;
    for (int i = 0; known && i < (int)layout->coordinates.count; i++)
        if (layout->coordinates.items[i].owner && known[i])
            dg_prescribe_speed(&start.conditions, i, speeds[i]);
    for (start.stage = DG_IMPOSED; start.stage < DG_STAGES; start.stage++)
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

/* It runs twice, since a gearbox chooses its gear by the speeds of a first pass. The basis grows as
 * the square of the shafts, so it is no part of a step's scratch. */
bool dg_start_other_shafts(dg_vehicle *vehicle, const double *speeds, const bool *known,
                           dg_errors *errors)
{
    dg_system *system = &vehicle->system;
    const size_t count = system->layout->coordinates.count;
    double *first_guess = malloc((count + dg_conditions_room(system->layout) + 1) * sizeof(double));
    vehicle->scratch.lacks_memory = !first_guess;
    if (!first_guess)
        return false;
    const dg_part *unmet = NULL;
    for (int pass = 0; pass < 2; pass++) {
        const dg_start start = {dg_conditions_begin(system, first_guess + count),
                                .first_guess = pass ? first_guess : NULL};
        const dg_part *part = run_stages(vehicle, start, speeds, known);
        unmet = unmet ? unmet : part;
        memcpy(first_guess, system->speeds, count * sizeof(double));
    }
    free(first_guess);
    return known || !unmet ||
           DG_FAIL(errors, dg_group_where(&unmet->group),
                   "%s cannot start at its speed: the shafts and gears that it is "
                   "connected to have been given another",
                   unmet->group.info.path);
}

bool dg_start_shafts(dg_vehicle *vehicle, dg_errors *errors)
{
    return dg_start_other_shafts(vehicle, NULL, NULL, errors);
}
