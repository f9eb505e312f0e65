#include "physics/solver/mesh.h"

/* The two bodies get equal and opposite torques, and the row does no work. */
static void describe_crossing(const dg_system *system, const dg_mesh *mesh)
{
    const dg_crossing *crossing = mesh->crossing;
    const dg_axes *axes[] = {&system->bodies[crossing->bodies[0]].axes,
                             &system->bodies[crossing->bodies[1]].axes};
    const dg_vec axis =
        dg_from_axes(axes[crossing->rotor_side], system->rotors[crossing->rotor].axis);
    double jacobian[DG_CROSSING_SPEEDS] = {1, -1};
    dg_store(jacobian + 2, dg_into_axes(axes[0], axis));
    dg_store(jacobian + 5, dg_into_axes(axes[1], dg_scale(axis, -1)));
    dg_add_row(system, mesh->element, 0, jacobian, dg_friction(INFINITY));
}

void dg_meshes_describe(const dg_system *system)
{
    DG_EACH (int, index, system->layout->row_meshes) {
        const dg_mesh *mesh = &system->layout->meshes.items[*index];
        if (mesh->crossing && mesh->crossing->rotor >= 0)
            describe_crossing(system, mesh);
        else
            dg_add_row(system, mesh->element, 0, dg_coefficients_of(system, mesh),
                       dg_friction(INFINITY));
    }
}
