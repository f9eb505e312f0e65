#include "physics/solver/storage.h"

#include "physics/solver/element.h"

void dg_system_carve(dg_system *system, const dg_layout *layout, dg_carver *state, dg_carver *tuned)
{
    system->layout = layout;
    system->speeds = DG_CARVE(state, double, layout->coordinates.count);
    system->bodies = DG_CARVE(state, dg_body, layout->bodies.count);
    system->mesh_forces = DG_CARVE(state, double, layout->meshes.count);
    system->row_forces = DG_CARVE(state, double, layout->row_count);
    system->row_states = DG_CARVE(state, uint8_t, layout->row_count);

    system->rotors = DG_CARVE(tuned, dg_rotor, layout->rotors.count);
    system->rotor_inertias = dg_carve(tuned, layout->bodies.count, sizeof *system->rotor_inertias);
    system->gains = DG_CARVE(tuned, double, layout->gain_count);
    system->mobilities = DG_CARVE(tuned, double, layout->coordinates.count);
    system->coefficients = DG_CARVE(tuned, double, layout->coefficient_count);
    system->masses = DG_CARVE(tuned, dg_mass, layout->masses.count);
    system->point_masses = DG_CARVE(tuned, dg_point_mass, layout->point_masses.count);
}

/* In whole cache lines. */
static inline void *take(dg_carver *carver, size_t size)
{
    void *memory = carver->base ? carver->base + carver->used : NULL;
    carver->used += (size + 63) / 64 * 64;
    return memory;
}

size_t dg_system_lend(dg_system *system, void *memory)
{
    const dg_layout *layout = system->layout;
    const size_t rows = (size_t)layout->row_count, singles = (size_t)layout->single_rows;
    dg_workspace measured;
    dg_carver carver = {memory, 0};
    system->work = take(&carver, sizeof *system->work);
    dg_workspace *work = memory ? system->work : &measured;
    system->solved = take(&carver, layout->coordinates.count * sizeof(double));
    work->smooth.matrix = take(&carver, dg_equations_size(layout));
    work->whole.matrix = take(&carver, dg_equations_size(layout));
    work->places = take(&carver, rows * sizeof(int));
    work->active = take(&carver, (rows + 3) / 4 * sizeof(dg_bundle *));
    work->rows = take(&carver, singles * sizeof(dg_row));
    work->jacobians = take(&carver, (size_t)layout->jacobian_count * sizeof(double));
    work->bundles = take(&carver, (singles + 3) / 4 * sizeof(dg_bundle));
    work->batches = take(&carver, layout->batches_size);
    system->scratch = take(&carver, layout->scratch_size);
    if (memory) {
        work->smooth.forces = work->smooth.matrix + layout->matrix_length;
        work->whole.forces = work->whole.matrix + layout->matrix_length;
    }
    return carver.used;
}
