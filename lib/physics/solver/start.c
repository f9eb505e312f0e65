/* The conditions that were met are kept as an orthonormal basis, over the shafts that are
 * downstream of all the meshes. Moving along the part of a new one that is orthogonal to it
 * disturbs none of them. */
#include "physics/solver/start.h"

#include <string.h>

#include "physics/solver/mesh.h"

#define TOLERANCE 1e-9

static double dot(const double *a, const double *b, int count)
{
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Gram-Schmidt, twice over for accuracy. Returns the length that is left. Most conditions are on
 * one shaft and overlap no other, so the zeros at either end are passed over while they last. */
static double orthogonalize(const dg_conditions *conditions, double *direction)
{
    const int size = (int)conditions->system->layout->coordinates.count;
    int first = 0, end = size;
    while (first < end && direction[first] == 0)
        first++;
    while (first < end && direction[end - 1] == 0)
        end--;
    for (int i = 0; i < 2 * conditions->rank; i++) {
        const double *earlier = conditions->basis + i % conditions->rank * (ptrdiff_t)size;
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

/* Passes the weights of upstream shafts on to the others. Two paths through a loop of gears cancel
 * if their ratios agree, and what rounding left of them would bind the loop. */
static void pass_downstream(const dg_system *system, double *weights)
{
    DG_EACH (int, index, system->layout->peeled) {
        const dg_mesh *mesh = &system->layout->meshes.items[*index];
        const double *c = dg_coefficients_of(system, mesh);
        const double share = weights[mesh->shafts[mesh->upstream]] / c[mesh->upstream];
        for (int k = 0; k < mesh->count; k++) {
            double *weight = &weights[mesh->shafts[k]];
            const double sum = *weight - share * c[k];
            *weight = fabs(sum) > 1e-12 * fabs(*weight) ? sum : 0;
        }
    }
}

static void turn_upstream_shafts(const dg_system *system)
{
    for (size_t i = system->layout->peeled.count; i-- > 0;) {
        const dg_mesh *mesh = &system->layout->meshes.items[system->layout->peeled.items[i]];
        const double *c = dg_coefficients_of(system, mesh);
        double sum = 0;
        for (int k = 0; k < mesh->count; k++)
            sum -= k == mesh->upstream ? 0
                                       : c[k] / c[mesh->upstream] * system->speeds[mesh->shafts[k]];
        system->speeds[mesh->shafts[mesh->upstream]] = sum;
    }
}

static int full_rank(const dg_layout *layout)
{
    return (int)(layout->coordinates.count - layout->peeled.count);
}

size_t dg_conditions_room(const dg_layout *layout)
{
    return (size_t)(full_rank(layout) + 1) * layout->coordinates.count;
}

bool dg_prescribe(dg_conditions *conditions, const int *shafts, const double *coefficients,
                  int count, double value)
{
    dg_system *system = conditions->system;
    const int size = (int)system->layout->coordinates.count;
    double *direction = conditions->basis + (ptrdiff_t)conditions->rank * size;
    memset(direction, 0, (size_t)size * sizeof(double));
    double missing = value, scale = 0;
    for (int i = 0; i < count; i++) {
        DG_ASSERT(system->layout->coordinates.items[shafts[i]].owner);
        direction[shafts[i]] += coefficients[i];
        pass_downstream(system, direction);
        missing -= coefficients[i] * system->speeds[shafts[i]];
        scale = dg_max(scale, sqrt(dot(direction, direction, size)));
    }

    const double length = orthogonalize(conditions, direction);
    if (length <= TOLERANCE * scale || conditions->rank == full_rank(system->layout))
        return fabs(missing) <= 1e-6 * (1 + fabs(value));
    for (int k = 0; k < size; k++) {
        direction[k] /= length;
        system->speeds[k] += direction[k] * (missing / length);
    }
    turn_upstream_shafts(system);
    conditions->rank++;
    return true;
}

dg_conditions dg_conditions_begin(dg_system *system, double *basis)
{
    const dg_layout *layout = system->layout;
    dg_conditions conditions = {system, basis, 0};
    for (size_t i = 0; i < layout->coordinates.count; i++)
        if (layout->coordinates.items[i].owner)
            system->speeds[i] = 0;
    DG_EACH (int, index, layout->row_meshes) {
        const dg_mesh *mesh = &layout->meshes.items[*index];
        dg_prescribe(&conditions, mesh->shafts, dg_coefficients_of(system, mesh), mesh->count, 0);
    }
    return conditions;
}
