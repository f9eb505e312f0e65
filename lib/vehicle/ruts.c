/* The ruts that a vehicle runs in, for a host to draw. */
#include "vehicle/vehicle.h"

dg_status dg_vehicle_get_ruts(const dg_vehicle *vehicle, dg_rut_range *range)
{
    if (!vehicle || !range)
        return DG_MISUSE;
    *range = dg_ruts_range(dg_store_of(&vehicle->rutting));
    return DG_OK;
}

bool dg_vehicle_get_rut(const dg_vehicle *vehicle, uint64_t number, dg_rut *rut)
{
    return vehicle && rut && rut->size >= offsetof(dg_rut, depth) + sizeof rut->depth &&
           dg_ruts_get(dg_store_of(&vehicle->rutting), number, rut);
}
