/* The system's memory, and what it rebuilds when it is retuned. */
#include <string.h>

#include "physics/solver/internal.h"

/* A pivot this far below its diagonal is a rounding error. */
#define RANK_TOLERANCE 1e-12

void dg_system_carve(dg_system *system, const dg_layout *layout, dg_carver *state, dg_carver *tuned)
{
    system->layout = layout;
    system->speeds = DG_CARVE(state, double, layout->coordinates.count);
    system->bodies = DG_CARVE(state, dg_body, layout->bodies.count);
    system->row_forces = DG_CARVE(state, double, layout->row_count);
    system->row_states = DG_CARVE(state, uint16_t, layout->row_count);

    system->rotors = DG_CARVE(tuned, dg_rotor, layout->rotors.count);
    system->gearings = DG_CARVE(tuned, dg_gearing, layout->eliminated.count);
    system->mobilities = DG_CARVE(tuned, double, layout->coordinates.count);
    system->weights = DG_CARVE(tuned, double, layout->weight_count);
    system->inertia = DG_CARVE(tuned, double, layout->pattern.length - layout->inertia_from);
    system->coefficients = dg_carve(tuned, layout->meshes.count, sizeof *system->coefficients);
}

/* In whole cache lines. */
static inline void *take(dg_carver *carver, size_t count, size_t size)
{
    void *memory = carver->base ? carver->base + carver->used : NULL;
    carver->used += (count * size + 63) / 64 * 64;
    return memory;
}

#define TAKE(type, count) ((type *)take(&carver, (size_t)(count), sizeof(type)))

size_t dg_system_lend(dg_system *system, void *memory)
{
    const dg_layout *layout = system->layout;
    const size_t coordinates = layout->coordinates.count, elements = layout->elements.count;
    const int unknowns = layout->pattern.size;
    const size_t bundles = ((size_t)layout->single_rows + 3) / 4;
    dg_workspace measured;
    dg_carver carver = {memory, 0};
    system->work = TAKE(dg_workspace, 1);
    dg_workspace *work = memory ? system->work : &measured;
    system->solved = TAKE(double, coordinates);
    work->change = TAKE(double, coordinates);
    work->impulse = TAKE(double, coordinates);
    work->unknowns = TAKE(double, unknowns);
    work->spread[0] = TAKE(double, 2 * unknowns);
    work->factors = TAKE(double, layout->pattern.length);
    work->forces = TAKE(double, layout->forces_length);
    work->described = TAKE(uint64_t, elements);
    work->live = TAKE(dg_live, layout->singles.count);
    work->mesh_forces = TAKE(double, layout->meshes.count);
    work->slips = TAKE(double, layout->row_count);
    work->laws = TAKE(double, layout->rows_length);
    work->jacobians = TAKE(const double *, layout->single_rows);
    work->active = TAKE(dg_bundle *, bundles + DG_GANG_ROWS * layout->gangs.count);
    work->bundles = TAKE(dg_bundle, bundles);
    work->gangs = TAKE(dg_gang, layout->gangs.count);
    system->scratch = TAKE(unsigned char, layout->scratch_size);
    work->basis = TAKE(double, (layout->shaft_unknowns + 1) * unknowns);
    if (memory) {
        work->spread[1] = work->spread[0] + unknowns;
        memset(work->spread[0], 0, 2 * dg_vector_size(system));
    }
    return carver.used;
}

void dg_forget_rows(const dg_system *system)
{
    memset(system->row_forces, 0, (size_t)system->layout->row_count * sizeof(double));
    memset(system->row_states, 0, (size_t)system->layout->row_count * sizeof(uint16_t));
}

void dg_system_rest(dg_system *system)
{
    const dg_layout *layout = system->layout;
    memset(system->speeds, 0, layout->coordinates.count * sizeof(double));
    dg_forget_rows(system);
    for (size_t i = 0; i < layout->bodies.count; i++) {
        dg_body *body = &system->bodies[i];
        body->mean_velocity = body->acceleration = body->angular_acceleration = DG_ZERO;
    }
    dg_end_pushes(system);
}

void dg_end_pushes(dg_system *system)
{
    for (size_t i = 0; i < system->layout->bodies.count; i++)
        system->bodies[i].push_force = system->bodies[i].push_torque = DG_ZERO;
}

void dg_tuning_begin(dg_system *system)
{
    for (size_t i = 0; i < system->layout->bodies.count; i++) {
        dg_body *body = &system->bodies[i];
        body->mass = 0;
        body->first_moment = DG_ZERO;
        memset(body->inertia, 0, sizeof body->inertia);
    }
}

/* Its energy is I (speed + w . axis)^2 / 2, which gives the body its reaction torque. */
static void add_rotor(dg_system *system, size_t index, double inertia, dg_vec axis, double *matrix)
{
    const dg_layout *layout = system->layout;
    dg_add_outer(system, &layout->elements.items[layout->rotors.items[index].element],
                 (const double[]){1, axis.x, axis.y, axis.z}, inertia, matrix);
}

/* A matrix that is zero, but for the unknowns that only fill a band up. */
static double *clear(const dg_system *system, double *matrix)
{
    const dg_layout *layout = system->layout;
    memset(matrix, 0, dg_matrix_size(system));
    for (int i = (int)layout->unknowns.count; i < layout->pattern.size; i++)
        matrix[dg_pattern_diagonal(&layout->pattern, i)] = 1;
    return matrix;
}

/* Factors a matrix that has 1 for every inertia, imposed speed and loop of meshes. It is singular
 * exactly where the shafts can move without meeting any of them. */
static int find_massless_shaft(dg_system *system)
{
    const dg_layout *layout = system->layout;
    const dg_pattern *pattern = &layout->pattern;
    double *matrix = clear(system, system->work->factors), *diagonal = system->work->unknowns;
    DG_EACH (dg_coordinate, coordinate, layout->coordinates)
        if (!coordinate->owner)
            matrix[dg_pattern_diagonal(pattern, coordinate->unknown)] = 1;
    for (size_t i = 0; i < layout->rotors.count; i++)
        add_rotor(system, i, system->rotors[i].inertia > 0 || system->rotors[i].imposed, DG_ZERO,
                  matrix);
    for (size_t i = 0; i < layout->meshes.count; i++) {
        const dg_mesh *mesh = &layout->meshes.items[i];
        double jacobian[DG_CROSSING_SPEEDS] = {0};
        memcpy(jacobian, system->coefficients[i], sizeof system->coefficients[i]);
        if (mesh->follower < 0)
            dg_add_outer(system, &layout->elements.items[mesh->element], jacobian, 1, matrix);
    }
    for (int i = 0; i < pattern->size; i++)
        diagonal[i] = matrix[dg_pattern_diagonal(pattern, i)];
    dg_factor(pattern, matrix);
    for (int i = 0; i < (int)layout->unknowns.count; i++) {
        const double pivot = 1 / matrix[dg_pattern_diagonal(pattern, i)];
        if (!(pivot > RANK_TOLERANCE * diagonal[i] &&
              diagonal[i] > RANK_TOLERANCE * RANK_TOLERANCE))
            return layout->unknowns.items[i];
    }
    return -1;
}

static void find_mobilities(dg_system *system, const double *matrix)
{
    const dg_layout *layout = system->layout;
    for (size_t c = 0; c < layout->coordinates.count; c++) {
        const dg_coordinate *coordinate = &layout->coordinates.items[c];
        const double *weight = system->weights + coordinate->first_weight;
        system->mobilities[c] = 0;
        for (size_t k = 0; k < coordinate->terms.count; k++) {
            const double inertia =
                matrix[dg_pattern_diagonal(&layout->pattern, coordinate->terms.items[k])];
            system->mobilities[c] += inertia > 0 ? weight[k] * weight[k] / inertia : 0;
        }
    }
}

int dg_tuning_end(dg_system *system)
{
    const dg_layout *layout = system->layout;
    double *matrix = clear(system, system->work->factors);
    dg_meshes_tune(system);
    dg_bodies_tune(system, matrix);
    for (size_t i = 0; i < layout->rotors.count; i++)
        add_rotor(system, i, system->rotors[i].inertia, system->rotors[i].axis, matrix);
    find_mobilities(system, matrix);
    memcpy(system->inertia, matrix + layout->inertia_from,
           (size_t)(layout->pattern.length - layout->inertia_from) * sizeof(double));
    system->remeshed = true;
    return find_massless_shaft(system);
}
