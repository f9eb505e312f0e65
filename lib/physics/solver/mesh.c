/* Rigid meshes at run time: the speeds of their followers, and the torques through them. One set
 * of coefficients gives both, so a mesh conserves power. */
#include <string.h>

#include "physics/solver/internal.h"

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

static dg_gearing gearing_of(const dg_system *system, int index)
{
    const dg_mesh *mesh = &system->layout->meshes.items[index];
    const double *c = system->coefficients[index];
    dg_gearing gearing = {.follower = mesh->shafts[mesh->follower],
                          .mesh = index,
                          .per_torque = -1 / c[mesh->follower]};
    for (int i = 0; i < 2; i++) {
        const int k = (mesh->follower + 1 + i % (mesh->count - 1)) % mesh->count;
        gearing.shafts[i] = mesh->shafts[k];
        gearing.gains[i] = i < mesh->count - 1 ? -c[k] / c[mesh->follower] : 0;
    }
    return gearing;
}

static void weigh_follower(dg_system *system, const dg_gearing *gearing)
{
    double *dense = system->work->spread[0];
    for (int i = 0; i < 2; i++)
        dg_add_weights(system, gearing->shafts[i], gearing->gains[i], dense);
    const dg_coordinate *follower = &system->layout->coordinates.items[gearing->follower];
    double *weight = system->weights + follower->first_weight;
    DG_EACH (int, term, follower->terms) {
        *weight++ = dense[*term];
        dense[*term] = 0;
    }
}

void dg_meshes_tune(dg_system *system)
{
    const dg_layout *layout = system->layout;
    DG_EACH (dg_coordinate, coordinate, layout->coordinates)
        if (coordinate->unknown >= 0)
            system->weights[coordinate->first_weight] = 1;
    for (size_t i = 0; i < layout->meshes.count; i++)
        if (layout->meshes.items[i].crossing)
            dg_set_mesh(system, (int)i, (const double[DG_MAX_MESH]){1, -1});
    for (size_t i = layout->eliminated.count; i-- > 0;) {
        system->gearings[i] = gearing_of(system, layout->eliminated.items[i]);
        weigh_follower(system, &system->gearings[i]);
    }
}

/* The two bodies get equal and opposite torques, and the row does no work. */
static void describe_crossing(dg_system *system, const dg_mesh *mesh)
{
    const dg_crossing *crossing = mesh->crossing;
    double jacobian[DG_CROSSING_SPEEDS] = {1, -1};
    if (crossing->rotor >= 0) {
        const dg_axes *axes[] = {&system->bodies[crossing->bodies[0]].axes,
                                 &system->bodies[crossing->bodies[1]].axes};
        const dg_vec axis =
            dg_from_axes(axes[crossing->rotor_side], system->rotors[crossing->rotor].axis);
        dg_store(jacobian + 2, dg_into_axes(axes[0], axis));
        dg_store(jacobian + 5, dg_into_axes(axes[1], dg_scale(axis, -1)));
    }
    dg_set_row(dg_element_at(system, mesh->element), 0, jacobian, dg_friction(INFINITY));
}

/* Shafts that are held must not hold the joints that they cross. */
void dg_meshes_describe(dg_system *system)
{
    const dg_layout *layout = system->layout;
    const bool has_loops = layout->eliminated.count < layout->meshes.count;
    for (size_t i = 0; has_loops && i < layout->meshes.count; i++) {
        const dg_mesh *mesh = &layout->meshes.items[i];
        if (mesh->crossing && !system->shafts_held)
            describe_crossing(system, mesh);
        else if (!mesh->crossing && mesh->follower < 0)
            dg_set_row(dg_element_at(system, mesh->element), 0, system->coefficients[i],
                       dg_friction(INFINITY));
    }
}

static void add_product(const dg_shape *shape, const double *matrix, const double *gains,
                        double scale, double *forces)
{
    const int count = shape->count, *at = shape->coordinates;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            forces[at[i]] += scale * matrix[i * count + j] * gains[at[j]];
}

static void add_gang_momenta(const dg_system *system, const double *gains, double scale,
                             double *forces)
{
    const dg_gang *gang = system->work->gangs;
    DG_EACH (dg_gang_shape, shape, system->layout->gangs) {
        for (int lane = 0; !shape->direct && gang->forceful && lane < shape->lanes; lane++) {
            double matrix[DG_GANG_SIZE * DG_GANG_SIZE] = {0};
            dg_lane_matrix(gang->matrix, lane, shape->size, matrix);
            add_product(&system->layout->elements.items[shape->elements[lane]], matrix, gains,
                        scale, forces);
        }
        gang++;
    }
}

void dg_add_momenta(const dg_system *system, const double *gains, double scale, double *forces)
{
    const dg_layout *layout = system->layout;
    for (size_t i = 0; i < layout->rotors.count; i++) {
        const dg_rotor_shape *shape = &layout->rotors.items[i];
        if (layout->coordinates.items[shape->shaft].unknown >= 0)
            continue;
        const dg_rotor *rotor = &system->rotors[i];
        if (shape->body == DG_NO_BODY) {
            forces[shape->shaft] += scale * rotor->inertia * gains[shape->shaft];
            continue;
        }
        const int spin = layout->bodies.items[shape->body].first + 3;
        const double torque = scale * rotor->inertia *
                              (gains[shape->shaft] + dg_dot(dg_load(gains + spin), rotor->axis));
        forces[shape->shaft] += torque;
        dg_store(forces + spin, dg_add_scaled(dg_load(forces + spin), torque, rotor->axis));
    }
    DG_EACH (int, index, layout->indirect)
        add_product(&layout->elements.items[*index], dg_element_of(system, *index).matrix, gains,
                    scale, forces);
    if (layout->has_indirect_gang)
        add_gang_momenta(system, gains, scale, forces);
}

/* What is out of balance on a follower can only have come from its mesh, or from earlier ones. */
static void recover(dg_system *system)
{
    dg_workspace *work = system->work;
    double *imbalance = work->impulse, *gains = work->change;
    for (size_t i = 0; i < system->layout->coordinates.count; i++) {
        gains[i] = system->solved[i] - system->speeds[i];
        imbalance[i] = 0;
    }
    dg_add_momenta(system, gains, -1 / system->h, imbalance);
    dg_add_indirect_forces(system, imbalance);
    dg_meshes_fold(system, imbalance);
    for (size_t i = 0; i < system->layout->eliminated.count; i++) {
        const dg_gearing *gearing = &system->gearings[i];
        work->mesh_forces[gearing->mesh] = imbalance[gearing->follower] * gearing->per_torque;
    }
    work->recovered = true;
}

double dg_mesh_force(dg_system *system, int index)
{
    const dg_mesh *mesh = &system->layout->meshes.items[index];
    if (mesh->follower < 0)
        return dg_row_force(dg_element_at(system, mesh->element), 0);
    if (!system->work->recovered)
        recover(system);
    return system->work->mesh_forces[index];
}
