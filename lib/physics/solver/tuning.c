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

void dg_set_point_mass(dg_system *system, int index, dg_point_mass mass)
{
    system->masses_changed |= overwrite(&system->point_masses[index], &mass, sizeof mass);
}

void dg_set_rotor(dg_system *system, int index, dg_rotor rotor)
{
    system->rotors_changed |=
        overwrite(&system->rotors[index], &rotor, offsetof(dg_rotor, imposed) + sizeof(bool));
}

static void find_gains(const dg_mesh *mesh, const double *c, double *gains)
{
    const dg_pivot *node = mesh->follower;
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

void dg_set_mesh(dg_system *system, int index, const double *coefficients)
{
    const dg_mesh *mesh = &system->layout->meshes.items[index];
    system->meshes_changed |= overwrite(system->coefficients + mesh->first_coefficient,
                                        coefficients, (size_t)mesh->count * sizeof(double));
    if (mesh->follower)
        find_gains(mesh, coefficients, system->gains + mesh->follower->first_gain);
}

DG_INLINE dg_mass carry(dg_mass all, dg_mass load, const dg_body *body)
{
    load.at = isnan(load.at.x) ? body->own_center : load.at;
    return dg_join_masses(all, load);
}

/* The centre of mass may move within the body; the body's frame keeps its place and its motion. */
static void weigh_body(dg_system *system, int index)
{
    const dg_layout *layout = system->layout;
    const int own = layout->bodies.items[index].mass;
    dg_body *body = &system->bodies[index];
    dg_mass all = system->masses[own];
    body->own_center = all.at;
    for (size_t i = 0; i < layout->point_masses.count; i++) {
        const dg_point_mass *point = &system->point_masses[i];
        if (layout->point_masses.items[i] == index)
            all = carry(all, (dg_mass){point->mass, .at = point->at}, body);
    }
    for (int i = own + 1; i < (int)layout->masses.count; i++)
        if (layout->masses.items[i] == index)
            all = carry(all, system->masses[i], body);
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

/* Each shaft that is downstream of all the meshes has the inertia that it would with the others
 * held, and the rest move with those. Returns whether each of the first kind turns some inertia
 * whatever the others do, which proves that none is massless. */
static bool find_mobilities(dg_system *system)
{
    const dg_layout *layout = system->layout;
    const size_t size = layout->coordinates.count * sizeof(double);
    double *inertias = memset(system->solved, 0, size), *mobilities = system->mobilities;
    for (size_t i = 0; i < layout->rotors.count; i++)
        inertias[layout->rotors.items[i].shaft] += system->rotors[i].inertia;
    double *least = memcpy(system->work->whole.forces, inertias, size);
    DG_SWEEP (int, index, layout->peeled) {
        const dg_mesh *mesh = &layout->meshes.items[*index];
        const double *c = system->coefficients + mesh->first_coefficient;
        const int upstream = mesh->shafts[mesh->upstream];
        const double scale = 1 / (c[mesh->upstream] * c[mesh->upstream]),
                     inertia = scale * inertias[upstream];
        for (int k = 0; k < mesh->count; k++)
            inertias[mesh->shafts[k]] += c[k] * c[k] * inertia;
        if (mesh->count == 2)
            least[mesh->shafts[!mesh->upstream]] +=
                c[!mesh->upstream] * c[!mesh->upstream] * scale * least[upstream];
        inertias[upstream] = least[upstream] = INFINITY;
    }
    bool proven = true;
    DG_SWEEP (dg_pivot, node, layout->scalars) {
        const int i = node->coordinate;
        if (layout->coordinates.items[i].owner) {
            mobilities[i] = inertias[i] > 0 ? 1 / inertias[i] : 0;
            proven &= least[i] > RANK_TOLERANCE;
        }
    }
    for (size_t i = layout->peeled.count; i-- > 0;) {
        const dg_mesh *mesh = &layout->meshes.items[layout->peeled.items[i]];
        const double *c = system->coefficients + mesh->first_coefficient;
        double sum = 0;
        for (int k = 0; k < mesh->count; k++)
            sum += c[k] * c[k] * mobilities[mesh->shafts[k]];
        mobilities[mesh->shafts[mesh->upstream]] = sum / (c[mesh->upstream] * c[mesh->upstream]);
    }
    return proven;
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

/* Eliminates a matrix that has 1 for every inertia, imposed speed and loop of meshes, with all else
 * held. It is singular exactly where the shafts can move without meeting any of those. */
static int find_massless_shaft(const dg_system *system)
{
    const dg_layout *layout = system->layout;
    double *matrix = memset(system->work->whole.matrix, 0, dg_equations_size(layout));
    double *peaks = memset(system->solved, 0, layout->coordinates.count * sizeof(double));
    for (size_t i = 0; i < layout->rotors.count; i++)
        matrix[layout->rotors.items[i].diagonal] +=
            system->rotors[i].inertia > 0 || system->rotors[i].imposed;
    add_row_meshes(system, matrix);
    DG_SWEEP (dg_pivot, node, layout->scalars) {
        const double least = RANK_TOLERANCE * dg_max(peaks[node->coordinate], RANK_TOLERANCE);
        if (!layout->coordinates.items[node->coordinate].owner)
            continue;
        if (node->mesh < 0 && !(matrix[node->diagonal] > least))
            return node->coordinate;
        for (ptrdiff_t j = 0; j < node->count; j++)
            peaks[node->later[j]] =
                dg_max(peaks[node->later[j]], matrix[node->targets[j * (node->count + 1)]]);
        dg_scalar_reduce(system, node);
    }
    return -1;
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
    if (system->rotors_changed)
        sum_rotors(system);
    const bool is_doubtful =
        (system->rotors_changed || system->meshes_changed) && !find_mobilities(system);
    const int massless = is_doubtful ? find_massless_shaft(system) : -1;
    system->masses_changed = system->meshes_changed = false;
    system->rotors_changed = massless >= 0;
    return massless;
}
