/* An engine as a dynamometer measured it. Speeds are in rad/s. */
#ifndef DG_COMPONENTS_ENGINES_MAPS_H
#define DG_COMPONENTS_ENGINES_MAPS_H

#include "sdk/component.h"

/* Each is empty if it is unset. */
typedef struct dg_engine_maps {
    const dg_array *torque, *fuel, *bsfc;
} dg_engine_maps;

bool dg_engine_maps_check(const dg_engine_maps *maps, dg_writer *fault);

/* `friction` stands in for a torque map that has no column for the closed throttle. */
double dg_mapped_braking(const dg_engine_maps *maps, double speed, double friction);
/* The net torque, plus (1 - throttle) times that. */
double dg_mapped_drive(const dg_engine_maps *maps, double speed, double throttle, double friction,
                       double *slope);

/* In kg/s, at a net torque. */
double dg_mapped_fuel(const dg_engine_maps *maps, double speed, double torque, double braking);

#endif
