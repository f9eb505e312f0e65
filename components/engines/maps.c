#include "engines/maps.h"

static double first_column(const dg_array *map)
{
    return map->numbers[1];
}

static double last_column(const dg_array *map)
{
    return map->numbers[dg_chart_width(map->numbers) - 1];
}

/* Columns that end at 100 are in percent, whether or not their file says so. */
static double full_throttle(const dg_array *map)
{
    return last_column(map) == 100 ? 100 : 1;
}

static const dg_array *fuel_map_of(const dg_engine_maps *maps)
{
    return maps->fuel->count ? maps->fuel : maps->bsfc;
}

bool dg_engine_maps_check(const dg_engine_maps *maps, dg_writer *fault)
{
    const dg_array *map = maps->torque, *fuel = fuel_map_of(maps);
    if (map->count && (first_column(map) < 0 || last_column(map) > full_throttle(map)))
        dg_write(fault,
                 "torque_map has columns from %g to %g; expected the throttle along its first row, "
                 "from 0 to 1 or in %%, and rpm down its first column",
                 first_column(map), last_column(map));
    else if (maps->fuel->count && maps->bsfc->count)
        dg_write(fault, "it has both a fuel_map and a bsfc_map; set one to none");
    else if (fuel->count && last_column(fuel) == 1)
        dg_write(fault, "its map of fuel has columns up to 1; expected torques, and no throttle");
    return !fault->length;
}

/* Below its first column, a map runs straight to the friction at closed throttle. */
static double net_torque(const dg_array *map, double speed, double throttle, double friction,
                         double *slope)
{
    double slopes[2];
    const double at = throttle * full_throttle(map);
    const double share = at < first_column(map) ? at / first_column(map) : 1;
    const double torque = dg_chart_at(map, speed / DG_RPM, at, slopes);
    *slope = share * slopes[0] / DG_RPM;
    return share * torque - (1 - share) * friction;
}

double dg_mapped_braking(const dg_engine_maps *maps, double speed, double friction)
{
    return dg_max(-net_torque(maps->torque, fabs(speed), 0, friction, &(double){0}), 0);
}

double dg_mapped_drive(const dg_engine_maps *maps, double speed, double throttle, double friction,
                       double *slope)
{
    double closed_slope;
    const double net = net_torque(maps->torque, speed, throttle, friction, slope);
    const double closed = net_torque(maps->torque, speed, 0, friction, &closed_slope);
    const double share = closed < 0 ? 1 - throttle : 0;
    *slope -= share * closed_slope;
    return net - share * closed;
}

/* Below the first column, a Willans line runs straight to no fuel at the braking torque. */
double dg_mapped_fuel(const dg_engine_maps *maps, double speed, double torque, double braking)
{
    const dg_array *map = fuel_map_of(maps);
    const double *column = map->numbers + 1;
    while (map == maps->bsfc && *column <= 0 && *column < last_column(map))
        column++;
    const double mapped = dg_max(torque, *column);
    const double rate = dg_chart_at(map, speed / DG_RPM, mapped, NULL) *
                        (map == maps->bsfc ? dg_max(mapped * speed, 0) : 1);
    if (speed <= 0 || torque == mapped)
        return speed > 0 ? rate : 0;
    return torque + braking > 0 ? rate * (torque + braking) / (mapped + braking) : 0;
}
