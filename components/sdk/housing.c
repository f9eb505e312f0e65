#include "sdk/housing.h"

void dg_housing_declare(dg_housing *housing, const dg_declaration *declaration, int shaft)
{
    housing->placement = declaration->placement;
    housing->rotor = dg_declare_rotor(declaration->layout, shaft, housing->mount);
    if (housing->mount != DG_NO_BODY)
        housing->mass = dg_declare_mass(declaration->layout, housing->mount);
}

void dg_housing_tune(const dg_housing *housing, dg_system *system, double inertia)
{
    const dg_vec axis = dg_rotate(housing->placement.rotation, dg_normalized(housing->shaft_axis));
    const dg_vec at = dg_pose_apply(housing->placement, housing->mount_position);
    dg_set_rotor(system, housing->rotor, (dg_rotor){.inertia = inertia, .axis = axis});
    if (housing->mount != DG_NO_BODY)
        dg_set_mass(system, housing->mass, (dg_mass){housing->shaft_mass, .at = at});
}
