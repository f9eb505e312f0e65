#include "sdk/housing.h"

void dg_housing_declare(dg_housing *housing, const dg_declaration *declaration, int shaft)
{
    dg_pose *placement = DG_NEW(declaration->layout->pool, dg_pose, 1);
    *placement = declaration->placement;
    housing->placement = placement;
    housing->rotor = dg_declare_rotor(declaration->layout, shaft, housing->mount);
    if (housing->mount != DG_NO_BODY)
        housing->mass = dg_declare_point_mass(declaration->layout, housing->mount);
}

void dg_housing_tune(const dg_housing *housing, dg_system *system, double inertia)
{
    const dg_vec axis =
        dg_rotate(housing->placement->rotation, dg_normalized(housing->details->shaft_axis));
    const dg_vec at = dg_pose_apply(*housing->placement, housing->details->mount_position);
    dg_set_rotor(system, housing->rotor, (dg_rotor){.inertia = inertia, .axis = axis});
    if (housing->mount != DG_NO_BODY)
        dg_set_point_mass(system, housing->mass, (dg_point_mass){housing->shaft_mass, at});
}
