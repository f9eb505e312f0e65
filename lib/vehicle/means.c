/* A force that is read once a step must stand for all of that step, or its impulse is lost. Where a
 * step is divided, such outputs are the means over its parts. */
#include "vehicle/means.h"

void dg_means_add(dg_vehicle *vehicle, dg_means *means, double h)
{
    double *sum = means->sums;
    DG_EACH (size_t, offset, vehicle->model->means) {
        *sum = (means->time > 0 ? *sum : 0) + h * *dg_numbers_at(vehicle->state, *offset);
        sum++;
    }
    means->time += h;
}

void dg_means_publish(dg_vehicle *vehicle, const dg_means *means)
{
    const double *sum = means->sums;
    DG_EACH (size_t, offset, vehicle->model->means)
        *dg_numbers_at(vehicle->state, *offset) = *sum++ / means->time;
}
