#include "physics/collision/heightfield.h"

/* Slopes are taken over this distance each way, in metres. */
#define STENCIL 1e-3
/* Two slopes that differ by more have an edge between them. */
#define EDGE 0.1

/* At an edge it takes the gentler side, so that a cliff beside a point does not tilt it. */
double dg_sample_slope(dg_sampler *sampler, dg_vec point, dg_vec direction)
{
    const double dx = STENCIL * direction.x, dy = STENCIL * direction.y;
    const double ahead =
        (dg_sample_height(sampler, point.x + dx, point.y + dy) - point.z) / STENCIL;
    const double behind =
        (point.z - dg_sample_height(sampler, point.x - dx, point.y - dy)) / STENCIL;
    if (fabs(ahead - behind) < EDGE)
        return (ahead + behind) / 2;
    return ahead * behind <= 0 ? 0 : fabs(ahead) < fabs(behind) ? ahead : behind;
}

dg_vec dg_sample_normal(dg_sampler *sampler, dg_vec point)
{
    return dg_normalized((dg_vec){0 - dg_sample_slope(sampler, point, (dg_vec){1, 0, 0}),
                                  0 - dg_sample_slope(sampler, point, (dg_vec){0, 1, 0}), 1});
}

void dg_sampler_finish(const dg_sampler *sampler, dg_ground_query *query)
{
    if (sampler->faults == 0)
        return;
    query->count = 0;
    dg_add_touch(query, DG_ZERO, DG_UP, NAN);
}
