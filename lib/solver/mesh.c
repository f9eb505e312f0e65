/* Rigid meshes at run time: the speeds of their followers, and the torques through them. One set
 * of coefficients gives both, so a mesh conserves power. */
#include <string.h>

#include "solver/internal.h"

void dg_set_mesh(dg_system *system, int mesh, const double *coefficients)
{
    const int count = system->layout->meshes.items[mesh].count;
    memcpy(system->coefficients[mesh], coefficients, (size_t)count * sizeof(double));
}

void dg_add_weights(const dg_system *system, int index, double scale, double *dense)
{
    const dg_coordinate *coordinate = &system->layout->coordinates.items[index];
    const double *weight = system->weights + coordinate->first_weight;
    DG_EACH (int, term, coordinate->terms)
        dense[*term] = dg_cancelling_sum(dense[*term], scale * *weight++);
}

/* Moves the listed entries out of `dense`, leaving zeros. */
static void gather(double *dense, const int *listed, size_t count, double *packed)
{
    for (size_t k = 0; k < count; k++) {
        packed[k] = dense[listed[k]];
        dense[listed[k]] = 0;
    }
}

static void weigh_follower(dg_system *system, int index)
{
    const dg_mesh *mesh = &system->layout->meshes.items[index];
    const double *c = system->coefficients[index];
    for (int k = 0; k < mesh->count; k++)
        if (k != mesh->follower)
            dg_add_weights(system, mesh->shafts[k], -c[k] / c[mesh->follower], system->work);
    const dg_coordinate *follower =
        &system->layout->coordinates.items[mesh->shafts[mesh->follower]];
    gather(system->work, follower->terms.items, follower->terms.count,
           system->weights + follower->first_weight);
}

void dg_meshes_tune(dg_system *system)
{
    const dg_layout *layout = system->layout;
    memset(system->work, 0, dg_vector_size(system));
    DG_EACH (dg_coordinate, coordinate, layout->coordinates)
        if (coordinate->unknown >= 0)
            system->weights[coordinate->first_weight] = 1;
    for (size_t i = layout->eliminated.count; i-- > 0;)
        weigh_follower(system, layout->eliminated.items[i]);

    for (size_t e = 0; e < layout->elements.count; e++) {
        const dg_shape *shape = &layout->elements.items[e];
        for (ptrdiff_t i = 0; i < shape->count && !shape->direct; i++) {
            dg_add_weights(system, shape->coordinates[i], 1, system->work);
            gather(system->work, shape->support, (size_t)shape->width,
                   system->elements[e].map + i * shape->width);
        }
    }
}

void dg_meshes_describe(dg_system *system)
{
    const dg_layout *layout = system->layout;
    for (size_t i = 0; i < layout->meshes.count; i++)
        if (layout->meshes.items[i].follower < 0)
            dg_set_row(dg_element_at(system, layout->meshes.items[i].element), 0,
                       system->coefficients[i], dg_friction(INFINITY));
}

void dg_meshes_follow(const dg_system *system, double *speeds)
{
    const dg_layout *layout = system->layout;
    for (size_t i = layout->eliminated.count; i-- > 0;) {
        const dg_mesh *mesh = &layout->meshes.items[layout->eliminated.items[i]];
        const double *c = system->coefficients[layout->eliminated.items[i]];
        double sum = 0;
        for (int k = 0; k < mesh->count; k++)
            if (k != mesh->follower)
                sum -= c[k] * speeds[mesh->shafts[k]];
        speeds[mesh->shafts[mesh->follower]] = sum / c[mesh->follower];
    }
}

/* Adds what the element applies to each follower among its coordinates, less what their inertia
 * takes. */
static void add_imbalance(dg_system *system, const dg_element *element)
{
    const dg_shape *shape = element->shape;
    const int count = shape->count;
    for (int i = 0; i < count; i++) {
        if (system->layout->coordinates.items[shape->coordinates[i]].unknown >= 0)
            continue;
        double impulse = 0;
        for (int j = 0; j < count && shape->kind != DG_ROWS_ONLY; j++) {
            const int other = shape->coordinates[j];
            impulse +=
                element->matrix[i * count + j] * (system->solved[other] - system->speeds[other]);
        }
        double force = (element->force ? element->force[i] : 0) - impulse / system->h;
        for (int r = 0; r < shape->row_count; r++)
            force += element->jacobians[r * count + i] * dg_row_force(element, r);
        system->imbalance[shape->coordinates[i]] += force;
    }
}

/* What is out of balance on a follower can only have come from its mesh, or from earlier ones. */
static void recover(dg_system *system)
{
    const dg_layout *layout = system->layout;
    memset(system->imbalance, 0, layout->coordinates.count * sizeof(double));
    for (size_t e = 0; e < layout->elements.count; e++)
        if (!layout->elements.items[e].direct)
            add_imbalance(system, &system->elements[e]);
    DG_EACH (int, index, layout->eliminated) {
        const dg_mesh *mesh = &layout->meshes.items[*index];
        const double *c = system->coefficients[*index];
        const double force = -system->imbalance[mesh->shafts[mesh->follower]] / c[mesh->follower];
        for (int k = 0; k < mesh->count; k++)
            system->imbalance[mesh->shafts[k]] += c[k] * force;
        system->mesh_forces[*index] = force;
    }
    system->recovered = true;
}

double dg_mesh_force(dg_system *system, int index)
{
    const dg_mesh *mesh = &system->layout->meshes.items[index];
    if (mesh->follower < 0)
        return dg_row_force(dg_element_at(system, mesh->element), 0);
    if (!system->recovered)
        recover(system);
    return system->mesh_forces[index];
}
