#include "physics/collision/probe.h"

/* Among equally deep touches the outermost wins, which gives a resting box its widest base. */
#define OUTWARD_BIAS 1e-4
#define ON_EDGE 1e-6 /* m */
/* Touches this close are the same, in metres. */
#define SAME_PLACE 1e-3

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
    struct dg_candidate *kept = deepest->in[octant];
    int *count = &deepest->counts[octant], place = 0;
    if (*count == DG_OCTANT_TOUCHES && !(score > kept[*count - 1].score))
        return;
    while (place < *count && dg_length(dg_sub(kept[place].local, local)) > SAME_PLACE)
        place++;
    if (place < *count && !(score > kept[place].score))
        return;
    if (place == DG_OCTANT_TOUCHES)
        place--;
    *count += place == *count;
    for (; place > 0 && score > kept[place - 1].score; place--)
        kept[place] = kept[place - 1];
    kept[place] = (struct dg_candidate){score, depth, local, point, normal};
}

int dg_choose_touches(const dg_deepest *deepest, const struct dg_candidate *chosen[DG_BOX_TOUCHES])
{
    int count = 0, taken[DG_BOX_TOUCHES];
    for (int i = 0; i < DG_BOX_TOUCHES; i++)
        if ((taken[i] = deepest->counts[i] > 0))
            chosen[count++] = deepest->in[i];
    while (count && count < DG_BOX_TOUCHES) {
        int best = -1;
        for (int i = 0; i < DG_BOX_TOUCHES; i++)
            if (taken[i] < deepest->counts[i] &&
                (best < 0 || deepest->in[i][taken[i]].score > deepest->in[best][taken[best]].score))
                best = i;
        if (best < 0)
            break;
        chosen[count++] = &deepest->in[best][taken[best]++];
    }
    return count;
}
