/* The system's memory, and what it rebuilds when it is retuned. */
#include <string.h>

#include "solver/internal.h"

/* A pivot this far below its diagonal is a rounding error. */
#define RANK_TOLERANCE 1e-12

static void carve_forces(dg_system *system, dg_carver *scratch)
{
    const dg_layout *layout = system->layout;
    system->described_count = 0;
    DG_EACH (dg_shape, shape, layout->elements)
        if (shape->kind == DG_FORCES)
            system->described_count += (size_t)shape->count * (size_t)(shape->count + 1);
    double *next = system->described = DG_CARVE(scratch, double, system->described_count);
    for (size_t i = 0; next && i < layout->elements.count; i++) {
        const ptrdiff_t count = layout->elements.items[i].count;
        if (layout->elements.items[i].kind == DG_FORCES) {
            system->elements[i].matrix = next;
            system->elements[i].force = next + count * count;
            next += count * (count + 1);
        }
    }
}

static void carve_element(dg_system *system, size_t index, int first_row, dg_carver *scratch)
{
    const dg_shape *shape = &system->layout->elements.items[index];
    const ptrdiff_t count = shape->count, width = shape->width, rows = shape->row_count;
    double *matrix = DG_CARVE(scratch, double, shape->kind == DG_INERTIA ? count * count : 0);
    double *jacobians = DG_CARVE(scratch, double, rows *count);
    double *map = shape->direct ? NULL : DG_CARVE(scratch, double, count *width);
    double *expanded = shape->direct ? jacobians : DG_CARVE(scratch, double, rows *width);
    if (!scratch->base)
        return;
    system->elements[index] =
        (dg_element){shape, matrix, NULL, jacobians, map, system->rows + first_row};
    for (int r = 0; r < rows; r++)
        system->rows[first_row + r] = (dg_row){.memory = &system->memories[first_row + r],
                                               .shape = shape,
                                               .jacobian = expanded + r * width};
}

void dg_system_carve(dg_system *system, const dg_layout *layout, dg_carver *state,
                     dg_carver *scratch)
{
    const int unknowns = layout->pattern.size, slots = layout->pattern.row_start[unknowns];
    system->layout = layout;
    system->speeds = DG_CARVE(state, double, layout->coordinates.count);
    system->bodies = DG_CARVE(state, dg_body, layout->bodies.count);
    system->memories = DG_CARVE(state, dg_row_memory, layout->row_count);

    system->rotors = DG_CARVE(scratch, dg_rotor, layout->rotors.count);
    system->coefficients = dg_carve(scratch, layout->meshes.count, sizeof *system->coefficients);
    system->weights = DG_CARVE(scratch, double, layout->weight_count);
    system->inertia = DG_CARVE(scratch, double, slots);
    system->elements = DG_CARVE(scratch, dg_element, layout->elements.count);
    system->rows = DG_CARVE(scratch, dg_row, layout->row_count);
    system->active = DG_CARVE(scratch, dg_row *, layout->row_count);
    system->smooth_matrix = DG_CARVE(scratch, double, slots);
    system->smooth_force = DG_CARVE(scratch, double, unknowns);
    system->factors = DG_CARVE(scratch, double, slots);
    system->change = DG_CARVE(scratch, double, unknowns);
    system->work = DG_CARVE(scratch, double, unknowns);
    system->basis = DG_CARVE(scratch, double, (layout->shaft_unknowns + 1) * unknowns);
    system->solved = DG_CARVE(scratch, double, layout->coordinates.count);
    system->imbalance = DG_CARVE(scratch, double, layout->coordinates.count);
    system->mesh_forces = DG_CARVE(scratch, double, layout->meshes.count);

    int first_row = 0;
    for (size_t i = 0; i < layout->elements.count; i++) {
        carve_element(system, i, first_row, scratch);
        first_row += layout->elements.items[i].row_count;
    }
    carve_forces(system, scratch);
}

void dg_system_rest(dg_system *system)
{
    const dg_layout *layout = system->layout;
    memset(system->speeds, 0, layout->coordinates.count * sizeof(double));
    memset(system->memories, 0, (size_t)layout->row_count * sizeof(dg_row_memory));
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
static void tune_rotor(dg_element *element, const dg_rotor *rotor)
{
    const double along[] = {1, rotor->axis.x, rotor->axis.y, rotor->axis.z};
    const int count = element->shape->count == 1 ? 1 : 4;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            element->matrix[i * count + j] = rotor->inertia * along[i] * along[j];
}

/* Factors a matrix that has 1 for every inertia, imposed speed and loop of meshes. It is singular
 * exactly where the shafts can move without meeting any of them. */
static int find_massless_shaft(dg_system *system)
{
    const dg_layout *layout = system->layout;
    double *matrix = memset(system->factors, 0, dg_matrix_size(system));
    DG_EACH (dg_coordinate, coordinate, layout->coordinates)
        if (!coordinate->owner)
            matrix[layout->pattern.diagonal[coordinate->unknown]] = 1;
    for (size_t i = 0; i < layout->rotors.count; i++) {
        const dg_element *element = dg_element_at(system, layout->rotors.items[i].element);
        const double own[16] = {system->rotors[i].inertia > 0 || system->rotors[i].imposed};
        dg_add_element_matrix(element, own, matrix);
    }
    for (size_t i = 0; i < layout->meshes.count; i++) {
        if (layout->meshes.items[i].follower >= 0)
            continue;
        const dg_element *element = dg_element_at(system, layout->meshes.items[i].element);
        dg_to_support(element, system->coefficients[i], system->work);
        dg_add_outer_product(element->shape, system->work, 1, matrix);
    }
    const int unknown = dg_factor(&layout->pattern, matrix, system->work, RANK_TOLERANCE);
    return unknown < 0 ? -1 : layout->unknowns[unknown];
}

int dg_tuning_end(dg_system *system)
{
    const dg_layout *layout = system->layout;
    dg_meshes_tune(system);
    dg_bodies_tune(system);
    for (size_t i = 0; i < layout->rotors.count; i++)
        tune_rotor(dg_element_at(system, layout->rotors.items[i].element), &system->rotors[i]);

    memset(system->inertia, 0, dg_matrix_size(system));
    for (size_t i = 0; i < layout->elements.count; i++)
        if (layout->elements.items[i].kind == DG_INERTIA)
            dg_add_element_matrix(&system->elements[i], system->elements[i].matrix,
                                  system->inertia);
    system->remeshed = true;
    return find_massless_shaft(system);
}
