/* What powertrain parts share: inertia on one shaft, in a housing that a body may carry. */
#ifndef DG_COMPONENTS_SDK_HOUSING_H
#define DG_COMPONENTS_SDK_HOUSING_H

#include "sdk/component.h"

typedef struct dg_housing {
    int mount, rotor, mass;
    double shaft_mass;
    const struct {
        size_t count;
        dg_vec mount_position, shaft_axis;
    } * details;
    const dg_pose *placement;
} dg_housing;

/* clang-format off */
#define DG_HOUSING_FIELD(member, its_role, its_type, its_doc) \
    .name = #member, .offset = offsetof(self_type, housing.member), .role = its_role, \
    .type = its_type, .doc = its_doc

/* For a type whose struct has a member `housing`. */
#define DG_HOUSING_FIELDS \
    {DG_HOUSING_FIELD(mount, DG_PORT, DG_BODY, \
        "The body that carries its mass and takes its reaction torque; unconnected, the nearest"), \
     .is_mount = true}, \
    {DG_HOUSING_FIELD(shaft_mass, DG_PARAMETER, DG_REAL, "Mass added to the body that carries it"), \
     .unit = "kg", .range = DG_AT_LEAST(0)}, \
    {DG_DETAIL(mount_position, housing.details, mount_position, DG_VECTOR, \
        "Where that mass is, in the body's frame; unset, at the body's centre of mass"), \
     .unit = "m", .optional = true}, \
    {DG_DETAIL(shaft_axis, housing.details, shaft_axis, DG_VECTOR, \
        "What its shaft turns about, in the body's frame; 0 0 0 for no reaction"), \
     .initial = "1 0 0"}
/* clang-format on */

void dg_housing_declare(dg_housing *housing, const dg_declaration *declaration, int shaft);
void dg_housing_tune(const dg_housing *housing, dg_system *system, double inertia);

/* Replaces an estimate of a friction that follows a torque. True if it was out by enough to solve
 * again: 2 % of `scale`. */
static inline bool dg_revise(double *estimate, double revised, double scale)
{
    const bool far = fabs(revised - *estimate) > 0.02 * scale + 1e-3;
    *estimate = revised;
    return far;
}

/* The same, for the friction at the output of a mesh that gives it `torque` before losses. Losses
 * oppose the flow of power: driven from its output, the mesh needs torque / efficiency there. Near
 * no torque it is always far out, so it must also matter to the speed of `shaft`, by 0.1 %. */
static inline bool dg_revise_loss(double *loss, double efficiency, double torque, double speed,
                                  const dg_system *system, int shaft)
{
    const double share = torque * speed >= 0 ? 1 - efficiency : 1 / efficiency - 1;
    const double effect =
        fabs(share * fabs(torque) - *loss) * system->h * system->mobilities[shaft];
    return dg_revise(loss, share * fabs(torque), fabs(torque)) &&
           (effect == 0 || effect > 1e-3 * fabs(system->solved[shaft]));
}

/* The torque, or less where it would take more than `power`, which may be unset. */
static inline double dg_power_limited(double torque, double power, double speed)
{
    return torque * fabs(speed) > power ? power / fabs(speed) : torque;
}

#endif
