#include "physics/collision/probe.h"

/* Among equally deep touches the outermost wins, which gives a resting box its widest base. */
#define OUTWARD_BIAS 1e-4
#define ON_EDGE 1e-6 /* m */
/* Touches this close are the same, in metres. */
#define SAME_PLACE 1e-3
/* Normals are the same if their cosine is over this. */
#define PARALLEL 0.999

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

static double outwardness(dg_vec local)
{
    return fabs(local.x) + fabs(local.y) + fabs(local.z);
}

void dg_offer_touch(dg_deepest *deepest, dg_vec local, dg_vec point, dg_vec normal, double depth)
{
    const int octant = dg_octant_of(local);
    const double score = depth + OUTWARD_BIAS * outwardness(local);
    const struct dg_candidate fresh = {score, depth, local, point, normal};
    struct dg_candidate *kept = deepest->in[octant];
    int *count = &deepest->counts[octant], place = 0;
    struct dg_candidate *outermost = &deepest->outermost[octant];
    const double further = *count ? outwardness(local) - outwardness(outermost->local) : INFINITY;
    if (further > SAME_PLACE || (further > -SAME_PLACE && score > outermost->score))
        *outermost = fresh;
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
    kept[place] = fresh;
}

/* Whether it lies in the triangle of three others, faces their way, and is no deeper. */
static bool is_held_by(const struct dg_candidate *p, const struct dg_candidate *const three[3])
{
    const dg_vec area = dg_cross(dg_sub(three[1]->local, three[0]->local),
                                 dg_sub(three[2]->local, three[0]->local));
    dg_vec miss = p->local;
    double depth = 0;
    for (int i = 0; i < 3; i++) {
        const dg_vec part = dg_cross(dg_sub(three[(i + 1) % 3]->local, p->local),
                                     dg_sub(three[(i + 2) % 3]->local, p->local));
        const double share = dg_dot(part, area) / dg_dot(area, area);
        if (!(share > -1e-9) || dg_dot(three[i]->normal, p->normal) < PARALLEL)
            return false;
        miss = dg_add_scaled(miss, -share, three[i]->local);
        depth += share * three[i]->depth;
    }
    return dg_length(miss) < ON_EDGE && p->depth < depth + ON_EDGE;
}

static bool is_redundant(const struct dg_candidate *p, const struct dg_candidate *const *others,
                         int count)
{
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++)
            for (int k = 0; k < j; k++)
                if (is_held_by(p, (const struct dg_candidate *[]){others[i], others[j], others[k]}))
                    return true;
    return false;
}

int dg_choose_touches(const dg_deepest *deepest, const struct dg_candidate *chosen[DG_BOX_TOUCHES])
{
    const struct dg_candidate *base[DG_BOX_TOUCHES];
    int octants = 0, count = 0, taken[DG_BOX_TOUCHES];
    for (int i = 0; i < DG_BOX_TOUCHES; i++)
        if (deepest->counts[i])
            base[octants++] = &deepest->outermost[i];
    for (int i = 0; i < DG_BOX_TOUCHES; i++) {
        const struct dg_candidate *first = deepest->in[i], *outermost = &deepest->outermost[i];
        if ((taken[i] = deepest->counts[i] > 0))
            chosen[count++] = first->score > outermost->score && is_redundant(first, base, octants)
                                  ? outermost
                                  : first;
    }
    while (count && count < DG_BOX_TOUCHES) {
        int best = -1;
        for (int i = 0; i < DG_BOX_TOUCHES; i++)
            if (taken[i] < deepest->counts[i] &&
                (best < 0 || deepest->in[i][taken[i]].score > deepest->in[best][taken[best]].score))
                best = i;
        if (best < 0)
            break;
        chosen[count] = &deepest->in[best][taken[best]++];
        count += !is_redundant(chosen[count], chosen, octants);
    }
    return count;
}
