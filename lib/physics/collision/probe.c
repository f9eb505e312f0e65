#include "physics/collision/probe.h"

/* Among equally deep touches the outermost wins, which gives a resting box its widest base. */
#define OUTWARD_BIAS 1e-4
#define ON_EDGE 1e-6 /* m */

dg_vec dg_box_corner(const dg_ground_query *box, int octant)
{
    dg_vec corner = dg_load(box->center);
    for (int i = 0; i < 3; i++)
        corner = dg_add_scaled(corner, octant >> i & 1 ? box->extent[i] : -box->extent[i],
                               dg_load(box->axes[i]));
    return corner;
}

dg_vec dg_probe_start(const dg_ground_query *query)
{
    const dg_axes axes = dg_probe_axes(query);
    return dg_add_scaled(dg_load(query->center), -0.5, dg_from_axes(&axes, dg_load(query->travel)));
}

static double felt(double coordinate, double extent, double normal)
{
    return fabs(coordinate) > extent - ON_EDGE && coordinate * normal < 0 ? normal : 0;
}

dg_vec dg_felt_normal(const dg_ground_query *box, dg_vec local, dg_vec normal)
{
    return dg_normalized((dg_vec){felt(local.x, box->extent[0], normal.x),
                                  felt(local.y, box->extent[1], normal.y),
                                  felt(local.z, box->extent[2], normal.z)});
}

void dg_offer_touch(dg_deepest *deepest, dg_vec local, dg_vec point, dg_vec normal, double depth)
{
    const int octant = dg_octant_of(local);
    const double score = depth + OUTWARD_BIAS * (fabs(local.x) + fabs(local.y) + fabs(local.z));
    if (!(deepest->found >> octant & 1) || score > deepest->in[octant].score)
        deepest->in[octant] = (struct dg_candidate){score, depth, local, point, normal};
    deepest->found |= 1U << octant;
}
