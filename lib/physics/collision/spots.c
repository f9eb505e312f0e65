#include "physics/collision/spots.h"

#include "base/assert.h"

/* A spot that is this much further off than the deepest counts half, in metres. The first few are
 * to make a wide base, and the rest to leave out nothing that bears load. */
#define NEAR 1e-3
#define BEARING 2e-6
#define BASE 4
/* One that adds less than this is left out, in metres. */
#define SAME 1e-4
/* What a metre of depth is worth, in metres aside. */
#define DEPTH_WORTH 10
/* Rounding must not decide ties. Gaps within AS_DEEP metres are equal, and each spot is favoured
 * over the one before by the share TIE. */
#define AS_DEEP 1e-6
#define TIE 1e-3

/* Of equally deep spots the one furthest downhill comes first: it is what a shape would tip over.
 */
static int deepest_of(const dg_spot *spots, int count)
{
    double least = INFINITY, lowest = INFINITY;
    int deepest = -1;
    for (int i = 0; i < count; i++)
        least = dg_min(spots[i].gap, least);
    for (int i = 0; i < count; i++) {
        const double height = dg_dot(spots[i].point, (dg_vec){0.0023, 0.0007, 1});
        if (spots[i].gap < least + AS_DEEP && height < lowest) {
            lowest = height;
            deepest = i;
        }
    }
    return deepest;
}

/* What a spot adds to the line between two others. */
static double novelty(const dg_spot *spot, const dg_spot *a, const dg_spot *b, double size)
{
    const dg_vec line = dg_sub(b->point, a->point), arm = dg_sub(spot->point, a->point);
    const double share = a == b ? 0 : dg_clamp(dg_dot(arm, line) / dg_dot(line, line), 0, 1);
    const dg_vec normal = dg_add_scaled(a->normal, share, dg_sub(b->normal, a->normal));
    return dg_length(dg_add_scaled(arm, -share, line)) +
           size * dg_length(dg_sub(spot->normal, normal)) +
           DEPTH_WORTH * dg_max(dg_lerp(a->gap, b->gap, share) - spot->gap, 0);
}

int dg_choose_spots(dg_spot *spots, int count, int most, double size)
{
    DG_ASSERT(count <= DG_MAX_SPOTS);
    double adds[DG_MAX_SPOTS];
    int next = deepest_of(spots, count), kept = 0;
    for (int i = 0; i < count; i++)
        adds[i] = INFINITY;
    while (next >= 0 && kept < count) {
        const dg_spot chosen = spots[next];
        spots[next] = spots[kept];
        adds[next] = adds[kept];
        spots[kept++] = chosen;
        double best = 0;
        next = -1;
        for (int i = kept; i < count && kept < most; i++) {
            for (int k = 0; k < kept; k++)
                adds[i] = dg_min(novelty(&spots[i], &spots[k], &spots[kept - 1], size), adds[i]);
            const double off = kept < BASE
                                   ? NEAR + dg_max(spots[i].gap - spots->gap, 0)
                                   : BEARING + dg_max(spots[i].gap - dg_max(spots->gap, 0), 0);
            const double score = adds[i] * (1 + TIE * i) / off;
            if (adds[i] > SAME && score > best) {
                best = score;
                next = i;
            }
        }
    }
    return kept;
}
