#include "physics/solver/tuning.h"

#include <string.h>

#include "physics/solver/body.h"
#include "physics/solver/mesh.h"
#include "physics/solver/scalars.h"

/* A pivot this far below the most that its diagonal has been is a rounding error. */
#define RANK_TOLERANCE 1e-12

/* True if that changed anything. */
static bool overwrite(void *to, const void *from, size_t size)
{
    const bool differs = memcmp(to, from, size) != 0;
    memcpy(to, from, size);
    return differs;
}

void dg_set_mass(dg_system *system, int index, dg_mass mass)
{
    system->masses_changed |= overwrite(&system->masses[index], &mass, sizeof mass);
}

void dg_set_rotor(dg_system *system, int index, dg_rotor rotor)
{
    system->shafts_changed |=
        overwrite(&system->rotors[index], &rotor, offsetof(dg_rotor, imposed) + sizeof(bool));
}

void dg_set_mesh(dg_system *system, int index, const double *coefficients)
{
    const dg_mesh *mesh = &system->layout->meshes.items[index];
    system->shafts_changed |= overwrite(system->coefficients + mesh->first_coefficient,
                                        coefficients, (size_t)mesh->count * sizeof(double));
}

/* By the parallel-axis theorem, with the reduced mass. */
dg_mass dg_join_masses(dg_mass a, dg_mass b)
{
    const double share = b.mass > 0 ? b.mass / (a.mass + b.mass) : 0;
    const dg_vec r = dg_sub(b.at, a.at);
    const dg_vec squares = {r.y * r.y + r.z * r.z, r.z * r.z + r.x * r.x, r.x * r.x + r.y * r.y};
    const dg_vec products = {r.x * r.y, r.x * r.z, r.y * r.z};
    return (dg_mass){a.mass + b.mass, dg_add_scaled(a.at, share, r),
                     dg_add_scaled(dg_add(a.moments, b.moments), a.mass * share, squares),
                     dg_add_scaled(dg_add(a.products, b.products), -a.mass * share, products)};
}

/* The centre of mass may move within the body; the body's frame keeps its place and its motion. */
static void weigh_body(dg_system *system, int index)
{
    const dg_layout *layout = system->layout;
    const int own = layout->bodies.items[index].mass;
    dg_body *body = &system->bodies[index];
    dg_mass all = system->masses[own];
    body->own_center = all.at;
    for (int i = own + 1; i < (int)layout->masses.count; i++) {
        if (layout->masses.items[i] != index)
            continue;
        dg_mass load = system->masses[i];
        load.at = isnan(load.at.x) ? body->own_center : load.at;
        all = dg_join_masses(all, load);
    }
    double *speeds = dg_body_speeds(system, index);
    const dg_vec shift = dg_sub(all.at, body->center), d = all.moments, p = all.products;
    dg_store(speeds, dg_add(dg_load(speeds), dg_cross(dg_load(speeds + 3), shift)));
    body->position = dg_body_point(body, all.at);
    body->center = all.at;
    body->mass = all.mass;
    memcpy(body->inertia, (double[3][3]){{d.x, p.x, p.y}, {p.x, d.y, p.z}, {p.y, p.z, d.z}},
           sizeof body->inertia);
}

static void sum_rotors(dg_system *system)
{
    memset(system->rotor_inertias, 0,
           system->layout->bodies.count * sizeof *system->rotor_inertias);
    for (size_t i = 0; i < system->layout->rotors.count; i++) {
        const int body = system->layout->rotors.items[i].body;
        const dg_rotor *rotor = &system->rotors[i];
        if (body == DG_NO_BODY)
            continue;
        double(*sum)[3] = system->rotor_inertias[body];
        const dg_vec moment = dg_scale(rotor->axis, rotor->inertia);
        dg_store(sum[0], dg_add_scaled(dg_load(sum[0]), rotor->axis.x, moment));
        dg_store(sum[1], dg_add_scaled(dg_load(sum[1]), rotor->axis.y, moment));
        dg_store(sum[2], dg_add_scaled(dg_load(sum[2]), rotor->axis.z, moment));
    }
}

static void find_gains(dg_system *system, const dg_pivot *node)
{
    const dg_mesh *mesh = &system->layout->meshes.items[node->mesh];
    const double *c = dg_coefficients_of(system, mesh);
    double *gains = system->gains + node->first_gain;
    int own = 0;
    while (mesh->shafts[own] != node->coordinate)
        own++;
    DG_ASSERT(c[own] != 0);
    gains[node->count] = 1 / c[own];
    for (int j = 0; j < node->count; j++) {
        double sum = 0;
        for (int k = 0; k < mesh->count; k++)
            sum += mesh->shafts[k] == node->later[j] ? c[k] : 0;
        gains[j] = -sum / c[own];
    }
}

/* Adds 1 for each mesh that is a row. */
static void add_row_meshes(const dg_system *system, double *matrix)
{
    DG_EACH (int, index, system->layout->row_meshes) {
        const dg_mesh *mesh = &system->layout->meshes.items[*index];
        const double *c = dg_coefficients_of(system, mesh);
        for (int i = 0; i < mesh->count; i++)
            for (int j = 0; j < mesh->count; j++)
                matrix[mesh->element->slots[i * mesh->element->count + j]] += c[i] * c[j];
    }
}

/* Eliminates the matrix of the rotors, with the bodies held. A pivot that vanishes is made
 * infinite. Returns the first shaft that has one, or -1.
 *
 * The `structural` matrix has 1 for every inertia, imposed speed and loop of meshes. It is singular
 * exactly where the shafts can move without meeting any of them. */
static int reduce_rotors(const dg_system *system, bool structural)
{
    const dg_layout *layout = system->layout;
    double *matrix = memset(system->work->whole.matrix, 0, dg_equations_size(layout));
    double *peaks = memset(system->solved, 0, layout->coordinates.count * sizeof(double));
    for (size_t i = 0; i < layout->rotors.count; i++) {
        const dg_rotor *rotor = &system->rotors[i];
        matrix[layout->rotors.items[i].diagonal] +=
            structural ? rotor->inertia > 0 || rotor->imposed : rotor->inertia;
    }
    if (structural)
        add_row_meshes(system, matrix);
    int massless = -1;
    DG_EACH (dg_pivot, node, layout->scalars) {
        for (int j = 0; j < node->count; j++)
            peaks[node->later[j]] =
                dg_max(peaks[node->later[j]], matrix[node->targets[j * (node->count + 1)]]);
        if (node->mesh < 0 && !(matrix[node->diagonal] >
                                RANK_TOLERANCE * dg_max(peaks[node->coordinate], RANK_TOLERANCE))) {
            matrix[node->diagonal] = INFINITY;
            if (massless < 0 && layout->coordinates.items[node->coordinate].owner)
                massless = node->coordinate;
        }
        dg_scalar_reduce(system, node);
    }
    return massless;
}

/* From the reduced matrix: the diagonal of its inverse, but for the cross terms. */
static void find_mobilities(dg_system *system)
{
    const dg_layout *layout = system->layout;
    for (size_t i = layout->scalars.count; i-- > 0;) {
        const dg_pivot *node = &layout->scalars.items[i];
        const double *own = system->work->whole.matrix + node->diagonal;
        double mobility = node->mesh < 0 ? *own : 0;
        for (int j = 0; j < node->count; j++) {
            const double gain =
                node->mesh < 0 ? *own * own[1 + j] : system->gains[node->first_gain + j];
            mobility += gain != 0 ? gain * gain * system->mobilities[node->later[j]] : 0;
        }
        if (layout->coordinates.items[node->coordinate].owner)
            system->mobilities[node->coordinate] = mobility;
    }
}

static int tune_shafts(dg_system *system)
{
    sum_rotors(system);
    DG_EACH (dg_pivot, node, system->layout->scalars)
        if (node->mesh >= 0)
            find_gains(system, node);
    const bool is_doubtful = reduce_rotors(system, false) >= 0;
    find_mobilities(system);
    return is_doubtful ? reduce_rotors(system, true) : -1;
}

int dg_tuning_end(dg_system *system)
{
    for (int i = 0; system->masses_changed && i < (int)system->layout->bodies.count; i++) {
        const dg_body *body = &system->bodies[i];
        double *mobilities = system->mobilities + system->layout->bodies.items[i].first;
        weigh_body(system, i);
        for (int k = 0; k < 3; k++) {
            mobilities[k] = 1 / body->mass;
            mobilities[k + 3] = 1 / body->inertia[k][k];
        }
    }
    const int massless = system->shafts_changed ? tune_shafts(system) : -1;
    system->masses_changed = false;
    system->shafts_changed = massless >= 0;
    return massless;
}
