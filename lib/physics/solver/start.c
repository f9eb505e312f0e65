/* The wishes that were granted are kept as an orthonormal basis over the unknowns. Moving along
 * the part of a new wish that is orthogonal to it disturbs none of them. */
#include "physics/solver/start.h"

#include <string.h>

#include "physics/solver/internal.h"

#define TOLERANCE 1e-9

static double dot(const double *a, const double *b, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Gram-Schmidt, twice over for accuracy. Returns the length that is left. Most wishes are for one
 * unknown and overlap no other, so the zeros at either end are passed over while they last. */
static double orthogonalize(const dg_wishes *wishes, double *direction)
{
    const int size = wishes->system->layout->pattern.size;
    int first = 0, end = size;
    while (first < end && direction[first] == 0)
        first++;
    while (first < end && direction[end - 1] == 0)
        end--;
    for (int i = 0; i < 2 * wishes->granted; i++) {
        const double *earlier = wishes->system->work->basis + i % wishes->granted * (ptrdiff_t)size;
        const double overlap = dot(earlier + first, direction + first, end - first);
        if (overlap == 0)
            continue;
        for (int k = 0; k < size; k++)
            direction[k] -= overlap * earlier[k];
        first = 0;
        end = size;
    }
    return sqrt(dot(direction, direction, size));
}

bool dg_wish(dg_wishes *wishes, const int *shafts, const double *coefficients, int count,
             double value)
{
    dg_system *system = wishes->system;
    const dg_layout *layout = system->layout;
    const int size = layout->pattern.size;
    double *direction = system->work->basis + (ptrdiff_t)wishes->granted * size;
    memset(direction, 0, dg_vector_size(system));
    double missing = value, scale = 0;
    for (int i = 0; i < count; i++) {
        dg_add_weights(system, shafts[i], coefficients[i], direction);
        missing -= coefficients[i] * system->speeds[shafts[i]];
        scale = dg_max(scale, sqrt(dot(direction, direction, size)));
    }

    const double length = orthogonalize(wishes, direction);
    if (length <= TOLERANCE * scale || wishes->granted == layout->shaft_unknowns)
        return fabs(missing) <= 1e-6 * (1 + fabs(value));
    for (size_t k = 0; k < layout->unknowns.count; k++) {
        direction[k] /= length;
        system->speeds[layout->unknowns.items[k]] += direction[k] * (missing / length);
    }
    dg_meshes_follow(system, system->speeds);
    wishes->granted++;
    return true;
}

dg_wishes dg_wishes_begin(dg_system *system)
{
    const dg_layout *layout = system->layout;
    dg_wishes wishes = {system, 0};
    for (size_t i = 0; i < layout->coordinates.count; i++)
        if (layout->coordinates.items[i].owner)
            system->speeds[i] = 0;
    for (size_t i = 0; i < layout->meshes.count; i++) {
        const dg_mesh *mesh = &layout->meshes.items[i];
        if (mesh->follower < 0)
            dg_wish(&wishes, mesh->shafts, system->coefficients[i], mesh->count, 0);
    }
    return wishes;
}
