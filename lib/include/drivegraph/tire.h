/* A tyre file, by itself. */
#ifndef DRIVEGRAPH_TIRE_H
#define DRIVEGRAPH_TIRE_H

#include "errors.h"

DG_BEGIN_API

/* Reads a Magic Formula .tir file: PAC2002, 5.2 or 6.1. */
DG_API dg_status dg_tire_load(const dg_context *context, const char *file, dg_tire **tire,
                              dg_errors *errors);
DG_API void dg_tire_destroy(dg_tire *tire);
/* What was assumed where the file is silent. NULL past the last. */
DG_API const dg_error *dg_tire_note(const dg_tire *tire, size_t index);
/* FNOMIN times LFZO, in N. */
DG_API double dg_tire_nominal_load(const dg_tire *tire);
/* Stores Fx, Fy and Mz in steady state at its nominal speed, in SI units and the file's own signs.
 */
DG_API dg_status dg_tire_forces(const dg_tire *tire, double load, double slip_ratio,
                                double slip_angle, double camber, double forces[3],
                                dg_errors *errors);

DG_END_API

#endif
