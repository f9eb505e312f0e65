#include "vehicle/scratch.h"

#include "physics/solver/storage.h"

static void carve(dg_vehicle *vehicle, dg_carver *carver)
{
    const dg_model *model = vehicle->model;
    dg_scratch *scratch = &vehicle->scratch;
    scratch->queries = DG_CARVE(carver, dg_ground_query, model->probing.count);
    scratch->asked = DG_CARVE(carver, dg_ground_query *, model->probing.count);
    scratch->touches = DG_CARVE(carver, dg_touch, model->touch_count);
    scratch->sums[0] = DG_CARVE(carver, double, model->means.count);
    scratch->sums[1] = DG_CARVE(carver, double, model->means.count);
}

size_t dg_scratch_lend(dg_vehicle *vehicle, void *memory)
{
    dg_carver carver = {memory, dg_system_lend(&vehicle->system, memory)};
    carve(vehicle, &carver);
    return dg_whole_lines(carver.used);
}

void dg_scratch_take_back(dg_vehicle *vehicle)
{
    vehicle->scratch = (dg_scratch){0};
    vehicle->system.work = NULL;
    vehicle->system.solved = NULL;
}
